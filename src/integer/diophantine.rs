//! Linear equations in integers.
//!
//! The solutions so far are a point plus a lattice. For each equation, Euclid's algorithm on the
//! basis leaves one vector on which the equation is not zero; that moves the point, and is dropped
//! (Blankinship 1966). An equation in n unknowns of b bits takes O(n²·b) products.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

use super::norms::height;
use crate::ring::plain::subtract_multiple;
use crate::ring::{Integers, Semiring, cost};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// A solution in integers, or why the first equation that fails has none.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Solution {
    Integers(Vec<BigInt>),
    /// It can be met, but only with fractions.
    Fractions,
    /// It contradicts those before.
    None,
}

/// Solves equations in `unknowns` integers, each given as its coefficients and then its right side.
/// The numbers swell with each equation, and the cost is admitted as they do.
pub(crate) fn solve<'a>(
    unknowns: usize,
    equations: impl ExactSizeIterator<Item = (&'a [BigInt], &'a BigInt)>,
) -> Result<Solution> {
    let (n, count) = (unknowns as f64, equations.len());
    let admit = |bits: f64, left: usize| {
        let products = left as f64 * n * n * (1.0 + bits / 4.0);
        let cost = cost::on_integers(bits, 64.0, products, n * n);
        cost.admit(|| format!("solving {count} equations in {unknowns} integers"))
    };
    admit(0.0, count)?;
    // The solutions so far are `point` plus the lattice of `basis`. Each vector has one more
    // entry, for its value under the equation in hand.
    let unit = |i| (0..=unknowns).map(|j| BigInt::from(i == j)).collect();
    let mut basis: Vec<Vec<BigInt>> = (0..unknowns).map(unit).collect();
    let mut point = vec![BigInt::ZERO; unknowns + 1];
    for (done, (coefficients, target)) in equations.enumerate() {
        for vector in basis.iter_mut().chain([&mut point]) {
            vector[unknowns] = Integers.dot(coefficients.iter().zip(&vector[..unknowns]));
        }
        point[unknowns] -= target;
        let bits = basis.iter().map(|vector| height(vector)).max().unwrap_or(0);
        admit(bits as f64, count - done)?;
        let mut failure = Solution::None;
        while let Some(least) = least_nonzero(&basis, unknowns) {
            progress::checkpoint()?;
            let pivot = basis.remove(least);
            for vector in basis.iter_mut().chain([&mut point]) {
                let nearest = (2u8 * &vector[unknowns] + &pivot[unknowns])
                    .div_floor(&(2u8 * &pivot[unknowns]));
                subtract_multiple(&Integers, vector, &nearest, &pivot);
            }
            failure = Solution::Fractions;
            if least_nonzero(&basis, unknowns).is_some() {
                basis.push(pivot);
            }
        }
        if !point[unknowns].is_zero() {
            return Ok(failure);
        }
    }
    point.pop();
    Ok(Solution::Integers(point))
}

fn least_nonzero(vectors: &[Vec<BigInt>], index: usize) -> Option<usize> {
    let nonzero = (0..vectors.len()).filter(|&i| !vectors[i][index].is_zero());
    nonzero.min_by_key(|&i| vectors[i][index].magnitude())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::poly::samples::{integers, random};

    fn solved(unknowns: usize, rows: &[Vec<BigInt>]) -> Solution {
        solve(
            unknowns,
            rows.iter().map(|row| (&row[..unknowns], &row[unknowns])),
        )
        .unwrap()
    }

    #[test]
    fn a_system_with_a_planted_solution_is_solved() {
        let mut rng = fastrand::Rng::with_seed(16);
        for (unknowns, count) in [(1, 1), (2, 1), (5, 4), (4, 6), (9, 2), (16, 15)] {
            let planted = random(&mut rng, unknowns - 1, 30);
            let mut rows: Vec<_> = (0..count)
                .map(|_| random(&mut rng, unknowns - 1, 20))
                .collect();
            for row in &mut rows {
                row.push(Integers.dot(row.iter().zip(&planted)));
            }
            let Solution::Integers(found) = solved(unknowns, &rows) else {
                panic!("no solution of {rows:?}");
            };
            for row in rows {
                assert_eq!(Integers.dot(row.iter().zip(&found)), row[unknowns]);
            }
        }
    }

    #[test]
    fn fractions_are_told_from_contradictions() {
        assert_eq!(solved(2, &[integers(&[2, 4, 7])]), Solution::Fractions);
        assert_eq!(
            solved(2, &[integers(&[1, 2, 3]), integers(&[2, 4, 7])]),
            Solution::None
        );
    }
}
