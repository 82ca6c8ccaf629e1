//! The generating function as text, with its denominator as a product.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::notation::{Notation, Text};
use super::product_form::ProductForm;
use super::roots::Roots;
use super::scaling::{compress, fraction, length, split_content};
use crate::integer::norms::height;
use crate::integer::rational::Scale;
use crate::poly;
use crate::poly::factored::Factored;
use crate::poly::sparse::SparsePolynomial;
use crate::runtime::error::Result;
use crate::runtime::sort;

/// A longer numerator is not factored.
const MAX_NUMERATOR_LENGTH: usize = 256;

/// Polynomials with the constant term 1, each with its exponent.
pub(super) type FactorList = Vec<(Vec<BigInt>, usize)>;

/// The `denominator` in the factors that were `given`, if none of them cancels. Else in its own
/// factors, unless they have twice as many terms as their product.
pub(super) fn factors(
    denominator: &[BigInt],
    given: Option<Factored>,
    roots: &Roots,
    ratio: &BigInt,
) -> Result<FactorList> {
    let is_kept = |given: &Factored| {
        given.degree() + 1 == denominator.len() && !matches!(given.0[..], [(_, 1)])
    };
    if let Some(given) = given.filter(is_kept) {
        let dense = |(f, exponent): (SparsePolynomial, _)| Ok((f.to_dense()?, exponent));
        return given.0.into_iter().map(dense).collect();
    }
    let terms = |f: &[BigInt]| f[1..].iter().filter(|c| !c.is_zero()).count();
    let own = roots.refusal.is_none().then(|| own_factors(roots, ratio));
    let is_short = |own: &FactorList| {
        own.iter().map(|(f, _)| terms(f)).sum::<usize>() < 2 * terms(denominator)
    };
    let whole = || vec![(denominator.to_vec(), 1)];
    Ok(own.filter(is_short).unwrap_or_else(whole))
}

/// The irreducible factors, but 1 − (tx)ᵏ for those that multiply to it, the highest k first.
fn own_factors(roots: &Roots, ratio: &BigInt) -> FactorList {
    let parts = &roots.parts;
    let mut left = Vec::from_iter(parts.iter().map(|part| part.factor.exponent));
    let periodic = parts
        .iter()
        .filter_map(|part| Some((part.unit().period?, &part.scale)));
    let mut periodic = Vec::from_iter(periodic.filter(|(k, _)| *k > 1));
    sort::by(&mut periodic, Ord::cmp);
    let mut product = FactorList::new();
    for (k, scale) in periodic.into_iter().rev() {
        let divides = |i: &usize| {
            parts[*i].scale == *scale && parts[*i].unit().period.is_some_and(|d| k % d == 0)
        };
        let members = Vec::from_iter((0..parts.len()).filter(divides));
        if members.iter().map(|&i| parts[i].degree()).sum::<usize>() == k {
            let copies = members.iter().map(|&i| left[i]).min().unwrap_or(0);
            members.iter().for_each(|&i| left[i] -= copies);
            let mut binomial = vec![BigInt::ZERO; k + 1];
            (binomial[0], binomial[k]) = (BigInt::one(), -scale.pow(k as u32));
            product.push((binomial, copies));
        }
    }
    let rest = parts
        .iter()
        .map(|part| poly::reversed(&part.factor.polynomial));
    product.extend(rest.zip(left));
    product.retain(|(_, exponent)| *exponent > 0);
    sort::by_key(&mut product, |(f, _)| {
        (
            f.len(),
            height(&poly::primitive(&compress(f, ratio))),
            f[f.len() - 1].abs(),
            f.clone(),
        )
    });
    product
}

/// The factors of a primitive `f`, if they are shorter. All have positive constant terms.
fn shorter_factors(f: &[BigInt]) -> Option<FactorList> {
    let weight = (f.len() <= MAX_NUMERATOR_LENGTH).then(|| ProductForm::factored(f))?;
    let room: u64 = weight.factors.iter().map(|(g, _)| length(g)).sum();
    let signed = |(g, exponent): &(Vec<BigInt>, usize)| (split_content(g, g.first()).1, *exponent);
    let is_all = weight.binomial.is_none() && weight.content.magnitude().is_one();
    (is_all && room < length(f)).then(|| weight.factors.iter().map(signed).collect())
}

/// x^`offset`·P(x/ρ)/(D·Q(x/ρ)) with integer coefficients, for the `scale` D·ρᵏ.
pub(super) fn write(
    notation: Notation,
    numerator: &[BigInt],
    denominator: &FactorList,
    scale: &Scale,
    offset: &BigInt,
) -> Text {
    if numerator.is_empty() {
        return Text::atom(0);
    }
    let (zeros, x) = (poly::valuation(numerator), Text::atom('x'));
    let series = |f: &[BigInt]| Text::sum(notation.terms(f, &x));
    let unscaled = |f: &[BigInt]| split_content(&compress(f, &scale.ratio), f.first());
    let (mut above, top) = unscaled(&numerator[zeros..]);
    let mut bottom = Vec::new();
    for (f, exponent) in denominator {
        let (_, f) = unscaled(f);
        above *= f[0].pow(*exponent as u32);
        bottom.push(notation.power(series(&f), Text::atom(exponent)));
    }
    let below = &scale.divisor * scale.ratio.pow(numerator.len() as u32 - 1);
    let shift = notation.power(x.clone(), Text::integer(&(offset + zeros)));
    let top = shorter_factors(&top).unwrap_or_else(|| vec![(top, 1)]);
    let top = top
        .iter()
        .map(|(f, e)| notation.power(series(f), Text::atom(e)));
    notation.term(
        &fraction(&above, &below),
        [shift].into_iter().chain(top).collect(),
        bottom,
    )
}
