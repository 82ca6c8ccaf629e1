//! Random systems, against their equations evaluated one index at a time.

use std::fmt::Write;

use fastrand::Rng;
use grab7::num_bigint::BigInt;
use grab7::parse::Input;
use grab7::{AnySequence, Method, Rational};
use num_integer::Integer;
use num_traits::Zero;

const LONGEST_LAG: i64 = 3;
const LATEST_FIRST: i64 = 4;

struct Equation {
    first: i64,
    stated: Vec<i64>,
    /// Coefficient, sequence and lag.
    links: Vec<(i64, usize, i64)>,
    /// Each (w, d, c) adds w·n^d·cⁿ.
    forcing: Vec<(i64, u32, i64)>,
}

/// The equations of `count` sequences. Each refers to the next, so that all are needed.
fn random_system(rng: &mut Rng, count: usize, forced: bool) -> Vec<Equation> {
    let firsts: Vec<i64> = (0..count).map(|_| rng.i64(0..=LATEST_FIRST)).collect();
    let equation = |i: usize| {
        let mut links = vec![(rng.i64(1..3), (i + 1) % count, rng.i64(1..=LONGEST_LAG))];
        for _ in 0..rng.usize(0..4) {
            let other = rng.usize(..count);
            links.push((
                rng.i64(0..3) * 3 - 3,
                other,
                rng.i64(i64::from(other <= i)..=LONGEST_LAG),
            ));
        }
        let ready = links
            .iter()
            .map(|&(_, other, lag)| firsts[other] + lag)
            .max()
            .unwrap();
        let stated = (ready - firsts[i]).max(1) + rng.i64(0..3);
        let forcings = if forced { rng.usize(0..3) } else { 0 };
        Equation {
            first: firsts[i],
            stated: (0..stated).map(|_| rng.i64(-9..10)).collect(),
            links,
            forcing: (0..forcings)
                .map(|_| (rng.i64(-3..4), rng.u32(0..3), rng.i64(-2..3)))
                .collect(),
        }
    };
    (0..count).map(equation).collect()
}

fn spelled(system: &[Equation], rng: &mut Rng) -> String {
    let mut text = String::new();
    for (i, equation) in system.iter().enumerate() {
        let shift = rng.i64(-2..3);
        write!(text, "u{i}(n{shift:+}) =").unwrap();
        for (c, other, lag) in &equation.links {
            write!(text, " {c:+}u{other}[n{:+}]", shift - lag).unwrap();
        }
        for (w, d, c) in &equation.forcing {
            write!(text, " {w:+}(n{shift:+})^{d}*({c})^(n{shift:+})").unwrap();
        }
        for (index, value) in (equation.first..).zip(&equation.stated) {
            write!(text, "; u{i}_{index} = {value}").unwrap();
        }
        text.push('\n');
    }
    text
}

/// All values at each index below `end`.
fn evaluated(system: &[Equation], end: i64) -> Vec<Vec<BigInt>> {
    let mut table = vec![vec![BigInt::ZERO; system.len()]; end as usize];
    for n in 0..end {
        for (i, equation) in system
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, e)| e.first <= n)
        {
            let linked =
                |&(c, other, lag): &(i64, usize, i64)| c * &table[(n - lag) as usize][other];
            let forced =
                |&(w, d, c): &(i64, u32, i64)| w * n.pow(d) * BigInt::from(c).pow(n as u32);
            table[n as usize][i] = match equation.stated.get((n - equation.first) as usize) {
                Some(&value) => value.into(),
                None => equation
                    .links
                    .iter()
                    .map(linked)
                    .chain(equation.forcing.iter().map(forced))
                    .sum(),
            };
        }
    }
    table
}

#[test]
fn every_method_agrees_with_the_equations() {
    let mut rng = Rng::with_seed(4);
    // Up to 12 sequences are eliminated, and more go through a transfer matrix.
    let small = (0..120).map(|round| (1 + round % 4, round % 3 > 0));
    for (count, forced) in small.chain([
        (12, false),
        (13, false),
        (13, false),
        (12, true),
        (20, true),
    ]) {
        let system = random_system(&mut rng, count, forced);
        let (text, table) = (spelled(&system, &mut rng), evaluated(&system, 300));
        let target = rng.usize(..count);
        let sequence = Input::from(&*text)
            .equations(Some(&format!("u{target}")))
            .unwrap();
        let first = system[target].first;
        assert_eq!(*sequence.offset(), first.into(), "{text}");
        for n in [first, first + 1, first + 9, 299] {
            let expected = &table[n as usize][target];
            assert_eq!(sequence.term_bigint(n).unwrap(), *expected, "{text}");
            let stepped = sequence.clone().with_method(Method::Dp);
            assert_eq!(stepped.term_bigint(n).unwrap(), *expected, "{text}");
            let residue = BigInt::from(sequence.term_mod(n, 360).unwrap());
            assert_eq!(residue, expected.mod_floor(&360.into()), "{text}");
        }
    }
}

fn ratio(above: impl Into<BigInt>, below: impl Into<BigInt>) -> Rational {
    Rational::new(above.into(), below.into())
}

fn fibonacci(n: i64) -> Rational {
    let (a, _) = (0..n.abs()).fold((BigInt::ZERO, BigInt::from(1)), |(a, b), _| {
        (b.clone(), a + b)
    });
    ratio(a, if n < 0 && n % 2 == 0 { -1 } else { 1 })
}

fn factorial(n: i64) -> Rational {
    (1..=n).map(|k| ratio(k, 1)).product()
}

/// A function of n as it is written, and its values.
type Function = (&'static str, fn(i64) -> Rational);

/// Those that keep the coefficients constant come first.
const CONSTANT_FORCINGS: usize = 12;
const FORCINGS: [Function; 18] = [
    ("n", |n| ratio(n, 1)),
    ("(-2/3)^(n-1)", |n| ratio(-2, 3).pow(n as i32 - 1)),
    ("floor(n^2/3)", |n| ratio(n * n / 3, 1)),
    ("ceiling((1-n)/2)", |n| ratio(1 - n, 2).ceil()),
    ("round(-(n+3)^2/12)", |n| {
        ratio(-(n + 3) * (n + 3), 12).round()
    }),
    ("((n-5) mod 4)", |n| ratio((n - 5).rem_euclid(4), 1)),
    ("2^floor(n/2)", |n| ratio(1i64 << (n / 2), 1)),
    ("Fibonacci(2n-7)", |n| fibonacci(2 * n - 7)),
    ("Lucas(3-n)", |n| fibonacci(2 - n) + fibonacci(4 - n)),
    ("g(2n+1)", |n| ratio(1, 4).pow(n as i32) + ratio(1, 1)),
    ("g(n)^2", |n| {
        (ratio(1, 2).pow(n as i32 - 1) + ratio(1, 1)).pow(2)
    }),
    ("(Sum_{k=2..n-1} k*g(k+1))", |n| {
        (2..n).map(|k| ratio(k, 1i64 << k) + ratio(k, 1)).sum()
    }),
    ("(1/(2n+1))", |n| ratio(1, 2 * n + 1)),
    ("(2n+1)!", |n| factorial(2 * n + 1)),
    ("(1/n!)", |n| factorial(n).recip()),
    ("binomial(2n-9, n-3)", |n| match n {
        ..3 => ratio(0, 1),
        _ => (0..n - 3).map(|i| ratio(2 * n - 9 - i, i + 1)).product(),
    }),
    ("binomial(n+6, 2n)", |n| {
        (0..2 * n).map(|i| ratio(n + 6 - i, i + 1)).product()
    }),
    ("(1/binomial(2n, n))", |n| {
        factorial(n).pow(2) / factorial(2 * n)
    }),
];

const CONSTANT_COEFFICIENTS: usize = 4;
const COEFFICIENTS: [Function; 7] = [
    ("1", |_| ratio(1, 1)),
    ("(-2)", |_| ratio(-2, 1)),
    ("0.75", |_| ratio(3, 4)),
    ("(2/3)", |_| ratio(2, 3)),
    ("(n+1)", |n| ratio(n + 1, 1)),
    ("((2n-1)/(n+2))", |n| ratio(2 * n - 1, n + 2)),
    ("(1/2-n^2)", |n| ratio(1 - 2 * n * n, 2)),
];

#[test]
fn rounding_is_refused_only_where_a_tie_can_occur() {
    let read = |text| Input::from(text).equations(None);
    let triangles = read("a(n) = round(n^2/12) + round(-7/3)").unwrap();
    assert_eq!(triangles.term(1_000_000).unwrap(), 83_333_333_331u64);
    for text in [
        "a(n) = round(n/2)",
        "a(n) = round((n^2+5)/12)",
        "a(n) = round(n/1000)",
        "a(n) = round(n + 1/2)",
        "a(n) = n + round(2.5)",
    ] {
        crate::assert_bad(text, read(text), "halfway");
    }
}

#[test]
fn systems_with_fractions_products_and_varying_coefficients_agree_with_iteration() {
    const END: i64 = 24;
    let mut rng = Rng::with_seed(5);
    for round in 0..if cfg!(debug_assertions) { 24 } else { 120 } {
        let (count, varies) = (1 + round % 3, round % 2 == 1);
        let coefficients = &COEFFICIENTS[..if varies {
            COEFFICIENTS.len()
        } else {
            CONSTANT_COEFFICIENTS
        }];
        let forcings = &FORCINGS[..if varies {
            FORCINGS.len()
        } else {
            CONSTANT_FORCINGS
        }];
        let mut text = String::from("g(n) = (g(n-1) + 1)/2; g(0) = 3");
        let mut table = vec![vec![Rational::zero(); END as usize]; count];
        let mut equations = Vec::new();
        for (i, values) in table.iter_mut().enumerate() {
            let mut pick = |from: &'static [Function]| &from[rng.usize(..from.len())];
            let (leading, forcing) = (
                pick(coefficients),
                [pick(forcings), pick(forcings), pick(forcings)],
            );
            let weights = [pick(coefficients), pick(coefficients)];
            let links = weights.map(|weight| {
                let other = rng.usize(..count);
                (weight, other, rng.i64(i64::from(other >= i)..3))
            });
            let [f, g, h] = forcing.map(|function| function.0);
            write!(text, "\n{}*u{i}(n) = {f}*{g} - {h}", leading.0).unwrap();
            for (weight, other, lag) in links {
                write!(text, " + {}*u{other}(n-{lag})", weight.0).unwrap();
            }
            let start = rng.i64(2..5);
            for (n, value) in values.iter_mut().enumerate().take(start as usize) {
                *value = ratio(rng.i8(-5..6), rng.i8(1..4));
                write!(text, "; u{i}({n}) = {value}").unwrap();
            }
            equations.push((start, leading, forcing, links));
        }
        for n in 0..END {
            for (i, (_, leading, [f, g, h], links)) in
                equations.iter().enumerate().filter(|(_, e)| e.0 <= n)
            {
                let linked = links
                    .iter()
                    .map(|(weight, other, lag)| weight.1(n) * &table[*other][(n - lag) as usize]);
                table[i][n as usize] =
                    (f.1(n) * g.1(n) - h.1(n) + linked.sum::<Rational>()) / leading.1(n);
            }
        }
        let target = rng.usize(..count);
        let defined = Input::from(&*text).any_equations(Some(&format!("u{target}")), None, None);
        let sequence = defined
            .unwrap_or_else(|error| panic!("{text}\n{error}"))
            .sequence;
        assert!(
            varies || !matches!(sequence, AnySequence::Holonomic(_)),
            "{text}"
        );
        for method in [Method::Auto, Method::Dp] {
            let terms = sequence.clone().with_method(method).terms(0..END).unwrap();
            let terms = Vec::from_iter(terms.map(|term| Rational::from(&term.unwrap())));
            assert_eq!(terms, table[target], "{text}");
        }
        let (last, prime) = (&table[target][END as usize - 1], BigInt::from(1_000_003));
        let residue = BigInt::from(sequence.modulo(&prime).unwrap().term(END - 1).unwrap());
        assert!(
            (residue * last.denom() - last.numer()).is_multiple_of(&prime),
            "{text}"
        );
    }
}
