//! Euclid's algorithm for polynomials modulo a prime, by the half-gcd (Moenck 1973).
//!
//! The top 2k + 1 coefficients of a pair fix the steps that lower its degree by k. Those steps are
//! found recursively and applied as one 2×2 matrix, in O(M(n)·log n) for degree n.

use crate::poly;
use crate::poly::Polynomial;
use crate::poly::division::{div_rem, leading_inverse, monic};
use crate::ring::{Residues, Term, cost};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// Below this degree, single steps beat the half-gcd.
const HALF_GCD_DEGREE: usize = 96;

/// Two consecutive remainders, or their cofactors: a column that Euclid's steps act on.
pub(crate) type Pair<R> = [Polynomial<R>; 2];

/// The cost of a gcd of this degree modulo a word-size prime, when each step lowers it by 1.
pub(crate) fn gcd_mod_cost(degree: usize) -> Cost {
    let n = degree as f64 + 2.0;
    Cost {
        bytes: 200.0 * n,
        seconds: 25.0 * WORD_OP * n * libm::log2(n).powi(2),
    }
}

/// The time of such a gcd modulo a prime of any number of `bits`.
pub(crate) fn gcd_mod_seconds(degree: usize, bits: u64) -> f64 {
    let n = degree as f64 + 2.0;
    4.0 * libm::log2(n) * cost::polynomial_product(n, bits as f64)
}

/// The monic gcd modulo a prime; that of two zeros is zero.
pub(crate) fn gcd_mod<R: Residues>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
) -> Result<Polynomial<R>> {
    let mut pair = [a.to_vec(), b.to_vec()];
    half_gcd(ring, &mut pair, 1, &mut [])?;
    match pair[1].is_empty() {
        true => monic(ring, &pair[0]),
        false => Ok(vec![ring.one()]),
    }
}

/// `[g, u, v]` with u·a + v·b = g, the monic gcd modulo a prime, and u and v of least degree.
/// Not both of `a` and `b` may be zero.
pub(crate) fn extended_gcd_mod<R: Residues>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
) -> Result<[Polynomial<R>; 3]> {
    let (mut pair, mut columns) = ([a.to_vec(), b.to_vec()], identity(ring));
    half_gcd(ring, &mut pair, 0, &mut columns)?;
    let inverse = leading_inverse(ring, &pair[0])?;
    Ok([&pair, &columns[0], &columns[1]].map(|column| poly::scale(ring, &column[0], &inverse)))
}

fn identity<R: Residues>(ring: &R) -> [Pair<R>; 2] {
    let one = || vec![ring.one()];
    [[one(), Vec::new()], [Vec::new(), one()]]
}

/// Takes Euclid's steps until the second remainder has at most `len` coefficients, and applies
/// the same steps to each of `columns`.
pub(crate) fn half_gcd<R: Residues>(
    ring: &R,
    pair: &mut Pair<R>,
    len: usize,
    columns: &mut [Pair<R>],
) -> Result<()> {
    while pair[1].len() > len {
        let degree = pair[0].len().saturating_sub(1);
        if degree >= HALF_GCD_DEGREE && pair[1].len() <= pair[0].len() {
            progress::checkpoint()?;
            let k = match degree - len {
                wanted if 2 * wanted < degree => wanted,
                _ if len <= 1 => (degree - 1) / 2,
                _ => degree / 4,
            };
            if pair[1].len() > degree - k {
                apply_top_steps(ring, pair, k, columns)?;
            }
            if pair[1].len() <= len {
                break;
            }
        }
        step(ring, pair, columns)?;
    }
    Ok(())
}

fn step<R: Residues>(ring: &R, pair: &mut Pair<R>, columns: &mut [Pair<R>]) -> Result<()> {
    let (quotient, rest) = div_rem(ring, &pair[0], &pair[1])?;
    pair[0] = std::mem::replace(&mut pair[1], rest);
    for [above, below] in columns {
        poly::sub_assign(ring, above, &poly::mul(ring, &quotient, below)?);
        *above = poly::trimmed(ring, std::mem::take(above));
        std::mem::swap(above, below);
    }
    Ok(())
}

/// Takes all steps whose divisors lie within `k` of the top degree. Their cofactors have
/// degree `k` at most, so only the top 2·`k` + 1 coefficients bear on their quotients.
fn apply_top_steps<R: Residues>(
    ring: &R,
    pair: &mut Pair<R>,
    k: usize,
    columns: &mut [Pair<R>],
) -> Result<()> {
    let shift = pair[0].len() - 1 - 2 * k;
    let mut top = pair.each_mut().map(|a| a.split_off(shift));
    let mut steps = identity(ring);
    half_gcd(ring, &mut top, k, &mut steps)?;
    apply(ring, &steps, std::slice::from_mut(pair))?;
    for (low, high) in pair.iter_mut().zip(&top) {
        low.resize(low.len().max(shift + high.len()), ring.zero());
        let overlap = low[shift..].iter_mut().zip(high);
        overlap.for_each(|(low, high)| ring.add_assign(low, high));
        *low = poly::trimmed(ring, std::mem::take(low));
    }
    if *columns == identity(ring) {
        columns.swap_with_slice(&mut steps);
        return Ok(());
    }
    apply(ring, &steps, columns)
}

/// Multiplies each of `columns` by the matrix whose columns are `steps`.
fn apply<R: Residues>(ring: &R, steps: &[Pair<R>; 2], columns: &mut [Pair<R>]) -> Result<()> {
    if columns.is_empty() {
        return Ok(());
    }
    let entries = steps.iter().chain(&*columns).flatten();
    let operands: Vec<&[R::Element]> = entries.map(Vec::as_slice).collect();
    let form = |entry: usize| {
        let (row, column) = (entry % 2, 4 + entry - entry % 2);
        vec![Term::new(1, row, column), Term::new(1, 2 + row, column + 1)]
    };
    let forms: Vec<_> = (0..2 * columns.len()).map(form).collect();
    let products = ring.polynomial_forms(&operands, &forms)?;
    for (entry, product) in columns.iter_mut().flatten().zip(products) {
        *entry = poly::trimmed(ring, product);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring::{Semiring, WideResidues, WordResidues};

    fn agrees_with_single_steps<R: Residues>(ring: &R, rng: &mut fastrand::Rng, degree: usize) {
        let sparsity = [1, 1, 30][rng.usize(..3)];
        let shared = rng.usize(..degree / 2);
        let lengths = [shared, degree - shared, degree - shared - rng.usize(..3)];
        let [common, a, b] = lengths.map(|len| {
            let draw = |_| ring.small(rng.i64(..) * i64::from(rng.u8(..sparsity) == 0));
            (0..len)
                .map(draw)
                .chain([ring.one()])
                .collect::<Polynomial<R>>()
        });
        let [a, b] = [a, b].map(|factor| poly::mul(ring, &factor, &common).unwrap());
        let (mut slow, mut slow_columns) = ([a.clone(), b.clone()], identity(ring));
        for len in [2 * degree / 3, degree / 2, degree / 5, 0] {
            while slow[1].len() > len {
                step(ring, &mut slow, &mut slow_columns).unwrap();
            }
            let (mut fast, mut columns) = ([a.clone(), b.clone()], identity(ring));
            half_gcd(ring, &mut fast, len, &mut columns).unwrap();
            assert_eq!((&fast, &columns), (&slow, &slow_columns));
        }
        let [g, u, v] = extended_gcd_mod(ring, &b, &a).unwrap();
        let mut sum = poly::mul(ring, &u, &b).unwrap();
        poly::add_assign(ring, &mut sum, &poly::mul(ring, &v, &a).unwrap());
        assert_eq!(poly::trimmed(ring, sum), g);
        assert_eq!(gcd_mod(ring, &a, &b).unwrap(), g);
        assert!(div_rem(ring, &g, &common).unwrap().1.is_empty());
    }

    #[test]
    fn the_half_gcd_takes_euclids_steps() {
        let mut rng = fastrand::Rng::with_seed(3);
        for degree in [8, HALF_GCD_DEGREE - 1, HALF_GCD_DEGREE, 201, 450] {
            for prime in [2, 2, 3, 7, 998_244_353, u64::MAX - 58] {
                agrees_with_single_steps(&WordResidues::new(prime), &mut rng, degree);
            }
        }
        let wide = WideResidues::new(((1u128 << 89) - 1).into());
        agrees_with_single_steps(&wide, &mut rng, 130);
    }

    #[test]
    fn zero_is_divisible_by_everything() {
        let field = WordResidues::new(7);
        assert_eq!(gcd_mod(&field, &[], &[2, 2]).unwrap(), [1, 1]);
        assert_eq!(gcd_mod(&field, &[3], &[]).unwrap(), [field.one()]);
        assert!(gcd_mod(&field, &[], &[]).unwrap().is_empty());
    }
}
