//! What is written of random sequences of fractions, against plain iteration.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::evaluate::{evaluate, roots};
use crate::integer::rational::{Rational, Scale};
use crate::poly::samples::{integers, iterate, product, random};
use crate::poly::{self, cyclotomic};
use crate::ring::tests::test_size;
use crate::{Formula, Notation, Recurrence};

/// Small roots of every kind that is written in a way of its own, and the first `count` terms.
fn sample(rng: &mut fastrand::Rng, count: usize) -> (Formula<Rational>, Vec<Rational>) {
    let mut monic = integers(&[1]);
    for _ in 0..rng.usize(1..4) {
        let (degree, t) = (rng.usize(1..4), [1i64, 1, 2, 3][rng.usize(..4)]);
        let factor = match rng.u8(..7) {
            0 => integers(&[rng.i64(-9..=9), 1]),
            1 => product(&vec![&integers(&[-1, 1])[..]; rng.usize(1..4)]),
            2 | 3 => {
                let unit = cyclotomic::polynomial(rng.usize(1..7)).unwrap();
                Vec::from_iter(
                    (0..unit.len()).map(|i| &unit[i] * t.pow((unit.len() - 1 - i) as u32)),
                )
            }
            4 => integers(&[[-t * t, -t, 1], [t * t, 3 * t, 1], [-1, -2, 1]][rng.usize(..3)]),
            5 => integers(&[vec![rng.i64(-4..=4)], vec![0; degree], vec![1]].concat()),
            _ => [random(rng, degree, 2), integers(&[1])].concat(),
        };
        monic = product(
            &[
                vec![&monic[..]],
                vec![&factor[..]; [1, 1, 1, 2][rng.usize(..4)]],
            ]
            .concat(),
        );
    }
    let signature = Vec::from_iter(poly::reversed(&monic).into_iter().skip(1).map(|c| -c));
    let (length, is_sparse) = (signature.len() + rng.usize(..4) / 2, rng.bool());
    let entry = |i| {
        if is_sparse && i + 1 < length {
            0
        } else {
            rng.i64(-8..=8)
        }
    };
    let init = Vec::from_iter((0..length).map(entry).map(BigInt::from));
    let [divisor, ratio] = [(); 2].map(|()| BigInt::from([1, 1, 1, 2, 3, 6][rng.usize(..6)]));

    let scaled = |c: &BigInt, by: &BigInt, k| Rational::new(c.clone(), by * ratio.pow(k));
    let lags = Vec::from_iter(signature.iter().zip(0..).map(|(c, k)| scaled(c, &ratio, k)));
    let first = Vec::from_iter(init.iter().zip(0..).map(|(c, k)| scaled(c, &divisor, k)));
    let sequence = Recurrence::new(signature, init)
        .unwrap()
        .with_offset(rng.i64(-3..9));
    let formula = Formula::scaled(sequence.sequence(), &Scale { divisor, ratio }).unwrap();
    (formula, iterate(&lags, first, count))
}

fn float(value: &Rational) -> f64 {
    value.numer().to_f64().unwrap() / value.denom().to_f64().unwrap()
}

#[test]
fn written_series_and_closed_forms_give_the_terms() {
    let mut rng = fastrand::Rng::with_seed(11);
    for _ in 0..test_size(200) {
        let (formula, terms) = sample(&mut rng, 60);
        assert_eq!(
            iterate(formula.signature(), formula.init().to_vec(), 60),
            terms
        );
        // At x = 1/64, the terms that are left out add less than a float holds.
        let series = formula.generating_function(Notation::SymPy);
        let x = Rational::new(1.into(), 64.into());
        let sum = terms
            .iter()
            .rev()
            .fold(Rational::zero(), |sum, term| sum * &x + term);
        let expected = float(&(sum * x.pow(formula.offset().to_i32().unwrap())));
        let ([found, _], _) = evaluate(&series.replace('x', "(1/64)"), 0);
        assert!(
            (found - expected).abs() <= 1e-12 * expected.abs(),
            "{series}"
        );

        let form = formula.closed_form().unwrap();
        let lines = form.equations(Notation::SymPy, 'n');
        let mut texts = vec![form.to_string()];
        if lines.len() > 1 && lines[1..].iter().all(|line| line.contains(" numbers ")) {
            texts.push(lines[0][7..lines[0].find(" for").unwrap()].into());
        }
        let [offset, start] = [formula.offset(), form.start()].map(|n| n.to_i64().unwrap());
        for text in &texts {
            for n in start..start + 7 {
                let expected = float(&terms[(n - offset) as usize]);
                let ([real, imaginary], largest) = evaluate(text, n);
                let error = (real - expected).abs() + imaginary.abs();
                assert!(
                    error <= 1e-11 * largest,
                    "{text} at {n}: {real}, not {expected}"
                );
            }
        }
    }
}

/// A number as [`Formula::growth`] writes it.
fn number(text: &str) -> Rational {
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let places = digits
        .split_once('.')
        .map_or(0, |(_, places)| places.len() as i32);
    let power = Rational::from(BigInt::from(10)).pow(exponent.parse::<i32>().unwrap() - places);
    digits.replace('.', "").parse::<Rational>().unwrap() * power
}

/// The modulus and the multiplicity of each root, the largest last.
fn moduli(formula: &Formula<Rational>) -> Vec<(f64, usize)> {
    let mut all = Vec::new();
    for (f, exponent) in formula
        .factors()
        .unwrap()
        .iter()
        .filter(|(f, _)| !f[0].is_zero())
    {
        let term = |(k, c)| format!(" + ({c})*x^{k}");
        let lower: String = f[..f.len() - 1].iter().enumerate().map(term).collect();
        let found = roots(&format!("x^{}{lower}", f.len() - 1)).into_iter();
        all.extend(found.map(|[a, b]| ((libm::hypot(a, b) * 1e9).round() / 1e9, *exponent)));
    }
    all.sort_by(|a, b| a.partial_cmp(b).unwrap());
    all
}

#[test]
fn a_leading_term_is_given_where_a_root_dominates() {
    const LAST: usize = 160;
    let (mut rng, mut seen) = (fastrand::Rng::with_seed(12), [0; 3]);
    for _ in 0..test_size(200) {
        let (formula, terms) = sample(&mut rng, 28);
        let mut moduli = moduli(&formula);
        let Some((growth, multiplicity)) = moduli.pop() else {
            continue;
        };
        assert!((float(&number(formula.growth().unwrap())) - growth).abs() < 1e-8);
        let is_alone = moduli.last() != Some(&(growth, multiplicity));
        let written = formula.characteristic(Notation::Plain);
        assert_eq!(formula.asymptotic().is_some(), is_alone, "{written}");
        seen[usize::from(is_alone)] += 1;
        let has_gap = moduli.iter().all(|other| other.0 < 0.7 * growth);
        let Some(leading) = formula.asymptotic().filter(|_| has_gap) else {
            continue;
        };
        // The k-th difference of a(n)/rⁿ tends to c·k!.
        let (k, r, unit) = (
            leading.power(),
            number(leading.base()),
            BigInt::from(10).pow(60),
        );
        let terms = iterate(formula.signature(), terms, LAST + 1);
        let quotient = |i: usize| {
            let power = r.pow((formula.offset() + i).to_i32().unwrap());
            terms[i].numer() * power.denom() * &unit / (terms[i].denom() * power.numer())
        };
        let mut values = Vec::from_iter((LAST - k..=LAST).map(quotient));
        for j in 1..=k {
            values = values
                .windows(2)
                .map(|pair| (&pair[1] - &pair[0]) / j)
                .collect();
        }
        let ratio = Rational::new(values.remove(0), unit) / number(leading.constant());
        let error = float(&(ratio - BigInt::one()).abs());
        assert!(error < 6e-15, "{written}: {leading:?}");
        seen[2] += 1;
    }
    assert!(seen.iter().all(|&count| count > test_size(30)), "{seen:?}");
}
