//! A polynomial in the index as a product: n(n + 1)(2n + 1), or binomial(n + 9, 9).
//!
//! Small integer roots are divided out by trial, in O(d²) operations at the degree d. What is left
//! is factored if it is short.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::scaling::{compress, split_content};
use crate::integer::norms::height;
use crate::poly::factor::factor;
use crate::poly::{self, cyclotomic, primitive};
use crate::ring::Integers;

/// Integer roots are tried this far past the degree.
const ROOT_MARGIN: i64 = 8;
/// A trial is made modulo this prime first.
const PRIME: i64 = (1 << 31) - 1;
/// The longest rest that is factored, and the most bits of its coefficients.
const MAX_DEGREE: usize = 32;
const MAX_BITS: u64 = 256;
/// So many consecutive roots are written as a binomial coefficient.
const BINOMIAL_RUN: usize = 5;

/// `content`·binomial(m − r, k)·Π fᵉ.
pub(super) struct ProductForm {
    pub content: BigInt,
    /// r and k.
    pub binomial: Option<(i64, usize)>,
    /// Primitive, with positive leading coefficients.
    pub factors: Vec<(Vec<BigInt>, usize)>,
}

impl ProductForm {
    /// A trimmed, nonzero polynomial, with only its content taken out.
    pub fn whole(f: &[BigInt]) -> Self {
        let (content, rest) = split_content(f, f.last());
        Self {
            content,
            binomial: None,
            factors: Vec::from_iter((rest.len() > 1).then_some((rest, 1))),
        }
    }

    pub fn factored(f: &[BigInt]) -> Self {
        let mut weight = Self::whole(f);
        let Some((mut rest, _)) = weight.factors.pop() else {
            return weight;
        };
        let residue = |c: &BigInt| c.mod_floor(&PRIME.into()).to_i64().unwrap_or(0);
        let residues = Vec::from_iter(rest.iter().rev().map(residue));
        let may_be_root = |r: &i64| residues.iter().fold(0, |sum, c| (sum * r + c) % PRIME) == 0;
        let reach = f.len() as i64 + ROOT_MARGIN;
        // The integer roots, rising, each with its multiplicity.
        let mut roots: Vec<(i64, usize)> = Vec::new();
        for root in (-reach..=reach).filter(may_be_root) {
            let mut exponent = 0;
            while let Some(quotient) = without_root(&rest, root) {
                (rest, exponent) = (quotient, exponent + 1);
            }
            roots.extend((exponent > 0).then_some((root, exponent)));
        }
        let runs = roots.chunk_by_mut(|a, b| a.0 + 1 == b.0);
        let longest = runs.max_by_key(|run| run.len());
        if let Some(run) = longest.filter(|run| run.len() >= BINOMIAL_RUN) {
            weight.binomial = Some((run[0].0, run.len()));
            for ((_, exponent), k) in run.iter_mut().zip(1usize..) {
                *exponent -= 1;
                weight.content *= k;
            }
        }
        let linear = |(r, e): (i64, usize)| (vec![(-r).into(), 1.into()], e);
        weight.factors.extend(roots.into_iter().map(linear));
        weight
            .factors
            .extend(irreducibles(&rest).unwrap_or_else(|| vec![(rest, 1)]));
        weight
            .factors
            .retain(|(f, exponent)| f.len() > 1 && *exponent > 0);
        weight
    }
}

/// f/(x − `root`) by Horner's rule, if that leaves no remainder.
fn without_root(f: &[BigInt], root: i64) -> Option<Vec<BigInt>> {
    let mut quotient = f.to_vec();
    for i in (1..f.len()).rev() {
        let carried = &quotient[i] * root;
        quotient[i - 1] += carried;
    }
    quotient.remove(0).is_zero().then_some(quotient)
}

/// The factors of a short, primitive `f`. With the leading coefficient l, lᵈ⁻¹·f(x/l) is monic.
fn irreducibles(f: &[BigInt]) -> Option<Vec<(Vec<BigInt>, usize)>> {
    let lead = f.last()?;
    if !(2..=MAX_DEGREE).contains(&(f.len() - 1)) || height(f) > MAX_BITS {
        return None;
    }
    let factors = factor(&cyclotomic::split(&primitive(&compress(f, lead))).ok()?).ok()?;
    let restored = factors.iter().map(|g| {
        (
            primitive(&poly::dilated(&Integers, &g.polynomial, lead)),
            g.exponent,
        )
    });
    Some(restored.collect())
}
