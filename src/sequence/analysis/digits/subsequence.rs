//! Roots whose ratio is a root of unity, which can cancel on a residue class of positions.
//!
//! If the ratio has order q, the two roots have one q-th power. So they are one root of the
//! subsequence of every q-th term, and if they cancel there, its minimal recurrence lacks it
//! (Berstel and Mignotte 1976). At order d, the search takes O(d) gcds modulo primes, and the
//! subsequence O(q·d²) products.

use std::collections::HashMap;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::scaled_term::ScaledTerm;
use crate::integer::factor::trial_division;
use crate::integer::primes::is_word_prime;
use crate::poly;
use crate::poly::gcd::{gcd_mod, gcd_mod_cost};
use crate::poly::roots::growth::log2_radius;
use crate::poly::{cyclotomic, dilated};
use crate::ring::power::element_power;
use crate::ring::{Integers, Ring, WordResidues, cost};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::sequence::generating_function::GeneratingFunction;
use crate::sequence::source::Definition;

impl ScaledTerm {
    /// The same value from a subsequence with fewer roots, if there is one.
    pub fn in_subsequence(&self, fuel: &mut Fuel) -> Result<Option<Self>> {
        // Roots of unity stay small, so it does no harm if they cancel each other.
        let growing = cyclotomic::split(&self.series.characteristic(&Integers))?.rest;
        match ratio_order(&growing, fuel)? {
            Some(stride) => self.with_stride(stride, fuel),
            None => Ok(None),
        }
    }

    /// The same value as a term of the subsequence with this `stride`, if that is affordable.
    pub fn with_stride(&self, stride: usize, fuel: &mut Fuel) -> Result<Option<Self>> {
        let class = (&self.position % stride).to_usize().unwrap_or(0);
        let Some(mut sections) = sections(&self.series, stride, &[class], fuel)? else {
            return Ok(None);
        };
        let GeneratingFunction {
            numerator,
            denominator,
        } = sections.remove(0);
        Self::of(
            numerator,
            denominator,
            &self.position / stride,
            self.scale.section(stride, class)?,
        )
        .map(Some)
    }
}

/// For each of the `classes`, the series of the terms at `stride`·n + class, if that is affordable.
/// They are not in lowest terms.
pub(crate) fn sections(
    series: &GeneratingFunction,
    stride: usize,
    classes: &[usize],
    fuel: &mut Fuel,
) -> Result<Option<Vec<GeneratingFunction>>> {
    let (order, denominator) = (series.order(), &series.denominator);
    let words = stride as f64 * order as f64 * log2_radius(&poly::reversed(denominator))? / 64.0;
    let product = |c: &BigInt| 50.0 + words * (1.0 + c.bits() as f64 / 64.0).min(60.0);
    let step: f64 = denominator
        .iter()
        .filter(|c| !c.is_zero())
        .map(product)
        .sum();
    let newton = (order + 8 * (classes.len() - 1)) as f64 * (30.0 + words * words.min(300.0) / 4.0);
    let held =
        Cost::memory((4 + 3 * classes.len()) as f64 * order as f64 * cost::bytes(64.0 * words));
    if !held.fits()
        || !fuel.affords(WORD_OP * order as f64 * (2.0 * stride as f64 * step + newton))?
    {
        return Ok(None);
    }
    let terms = Definition::with_numerator(series.numerator.clone(), denominator.clone());
    let bottom = poly::with_roots_raised(denominator, stride)?;
    let mut starts: HashMap<usize, Vec<BigInt>> =
        classes.iter().map(|&class| (class, Vec::new())).collect();
    for (k, term) in (0..stride * order).zip(terms.step_naively(None)) {
        starts
            .entry(k % stride)
            .and_modify(|start| start.push(term));
    }
    let section = |class| {
        let top = poly::mul_low(&Integers, &starts[class], &bottom, order)?;
        Ok(GeneratingFunction::new(&Integers, top, bottom.clone()))
    };
    classes.iter().map(section).collect::<Result<_>>().map(Some)
}

/// The least q ≥ 2 for which two roots of `f` seem to have a ratio of order q: modulo a prime with
/// a root of unity ζ of that order, f(x) and f(ζx) share a root. A false hit would only waste time.
///
/// If there is any such ratio, there is one with φ(q) at most the degree, and then q < 6·φ(q).
pub(crate) fn ratio_order(f: &[BigInt], fuel: &mut Fuel) -> Result<Option<usize>> {
    let degree = f.len() as u64 - 1;
    // Half of the fuel is kept for more precision, which may be all that is needed.
    let reserve = fuel.left() / 2.0;
    for q in 2..6 * degree {
        let primes = trial_division(q.into()).into_iter();
        let primes: Vec<u64> = primes.filter_map(|(p, _)| p.to_u64()).collect();
        if primes.iter().fold(q, |totient, p| totient / p * (p - 1)) > degree {
            continue;
        }
        // The search for a prime, and the gcd.
        let seconds = 20_000.0 * WORD_OP + gcd_mod_cost(f.len()).seconds;
        if fuel.left() < reserve || !fuel.affords(seconds)? {
            break;
        }
        let Some((field, zeta)) = root_of_unity(q, &primes) else {
            continue;
        };
        if gcd_mod(&field, &field.embed_all(f), &dilated(&field, f, &zeta))?.len() > 1 {
            return Ok(Some(q as usize));
        }
    }
    Ok(None)
}

/// A large prime field, and an element of it of order `q`, which has these `primes`.
fn root_of_unity(q: u64, primes: &[u64]) -> Option<(WordResidues, u64)> {
    let cofactor = (0..(1 << 48) / q)
        .rev()
        .find(|k| is_word_prime(k * q + 1))?;
    let field = WordResidues::new(cofactor * q + 1);
    let power = |base: u64, exponent: u64| element_power(&field, &base, &exponent.into()).ok();
    let mut roots = (2..field.word()).filter_map(|base| power(base, cofactor));
    let zeta = roots.find(|&root| primes.iter().all(|p| power(root, q / p) != Some(1)))?;
    Some((field, zeta))
}
