//! Random systems, against their equations evaluated one index at a time.

use std::fmt::Write;

use fastrand::Rng;
use grab7::Method;
use grab7::num_bigint::BigInt;
use grab7::parse::Input;
use num_integer::Integer;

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
