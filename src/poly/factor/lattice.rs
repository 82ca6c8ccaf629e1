//! LLL lattice reduction, and the removal of rows that no short vector needs.
//!
//! The Gram–Schmidt vectors are b*ᵢ = bᵢ − Σ μᵢⱼ·b*ⱼ, and a *norm* here is ‖b*ᵢ‖². Reduction takes
//! O(d²·log B) swaps for d rows of length up to B (Lenstra, Lenstra and Lovász 1982).
//!
//! The rows are exact integers and change only by unimodular steps. Floats choose the steps
//! (Schnorr and Euchner 1994), so a rounding error can cost time, and never a vector.

use crate::runtime::cost::WORD_OP;
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;

/// δ in Lovász's condition: two rows swap if that shrinks the first one's norm by this factor.
const DELTA: f64 = 0.9;
/// η: row i is reduced by row j if |μᵢⱼ| is larger than this.
const ETA: f64 = 0.51;
/// The bits after the point of the multipliers in [`Lattice::proven_norms`].
const MULTIPLIER_BITS: i32 = 48;

/// Independent rows of equal length.
pub(super) struct Lattice {
    pub rows: Vec<Vec<i64>>,
}

impl Lattice {
    /// Reduces the rows, and drops trailing ones that no vector of squared length up to `bound`
    /// needs.
    pub fn shrink(&mut self, bound: f64, fuel: &mut Fuel) -> Result<()> {
        let (mu, norms) = self.reduce(fuel)?;
        if norms.last().is_some_and(|&norm| norm > bound) {
            fuel.spend(WORD_OP * (4 * self.rows.len().pow(2) * self.rows[0].len()) as f64)?;
            // A vector's squared length is at least the norm of the last row that it uses.
            let mut proven = self.proven_norms(&mu).unwrap_or_default();
            while proven.pop_if(|norm| *norm > bound).is_some() {
                self.rows.pop();
            }
        }
        Ok(())
    }

    /// Reduces the rows, and returns their μ and their norms.
    fn reduce(&mut self, fuel: &mut Fuel) -> Result<(Vec<Vec<f64>>, Vec<f64>)> {
        let (mut mu, mut norms) = (Vec::new(), Vec::<f64>::new());
        let mut orthogonal: Vec<Vec<f64>> = Vec::new();
        while orthogonal.len() < self.rows.len() {
            let k = orthogonal.len();
            fuel.spend(WORD_OP * ((k + 1) * self.rows[k].len()) as f64)?;
            let mut vector: Vec<f64> = self.rows[k].iter().map(|&entry| entry as f64).collect();
            let mut own = Vec::with_capacity(k);
            for (other, norm) in orthogonal.iter().zip(&norms) {
                let coefficient = dot(&vector, other) / norm;
                (vector.iter_mut().zip(other)).for_each(|(a, b)| *a -= coefficient * b);
                own.push(coefficient);
            }
            // A large multiple cancels many bits, so the row is then measured again.
            let largest = self.size_reduce(&mut own, &mu);
            if largest.ok_or_else(|| fuel.exhausted())? > 1024.0 {
                continue;
            }
            let norm = dot(&vector, &vector);
            if k > 0 && norm < (DELTA - own[k - 1].powi(2)) * norms[k - 1] {
                self.rows.swap(k - 1, k);
                orthogonal.pop();
                mu.pop();
                norms.pop();
            } else {
                orthogonal.push(vector);
                mu.push(own);
                norms.push(norm);
            }
        }
        Ok((mu, norms))
    }

    /// Subtracts earlier rows from the one whose μ are `own`, and returns the largest
    /// multiple, or nothing if an entry overflows.
    fn size_reduce(&mut self, own: &mut [f64], mu: &[Vec<f64>]) -> Option<f64> {
        let (earlier, later) = self.rows.split_at_mut(own.len());
        let mut largest = 0f64;
        for j in (0..own.len()).rev() {
            if own[j].abs() > ETA {
                let multiple = own[j].round();
                for (entry, other) in later[0].iter_mut().zip(&earlier[j]) {
                    *entry = entry.checked_sub(other.checked_mul(multiple as i64)?)?;
                }
                (own.iter_mut().zip(&mu[j])).for_each(|(a, b)| *a -= multiple * b);
                own[j] -= multiple;
                largest = largest.max(multiple.abs());
            }
        }
        Some(largest)
    }

    /// Lower bounds on the norms, which hold however wrong `mu` is.
    ///
    /// Subtracting earlier rows from a row, here in exact arithmetic, changes no norm. If each
    /// result's cosines with the others add up to 1/8 at most, Gershgorin's theorem puts every
    /// eigenvalue of the matrix of cosines at 7/8 or more, and so each norm at 7/8 of the
    /// squared length or more. Claiming 3/4 leaves far more room than rounding takes.
    fn proven_norms(&self, mu: &[Vec<f64>]) -> Option<Vec<f64>> {
        let unit = 2f64.powi(MULTIPLIER_BITS);
        let mut orthogonal = Vec::new();
        for k in 0..self.rows.len() {
            let mut multipliers = vec![0.0; k];
            multipliers.push(1.0);
            let mut exact = vec![0i128; self.rows[k].len()];
            for j in (0..=k).rev() {
                let multiplier = multipliers[j];
                (multipliers.iter_mut().zip(&mu[j])).for_each(|(a, b)| *a -= multiplier * b);
                let scaled = (multiplier * unit) as i128;
                for (sum, &entry) in exact.iter_mut().zip(&self.rows[j]) {
                    *sum = sum.checked_add(scaled.checked_mul(entry.into())?)?;
                }
            }
            orthogonal.push(exact.iter().map(|&e| e as f64 / unit).collect::<Vec<_>>());
        }
        let squares: Vec<f64> = orthogonal
            .iter()
            .map(|vector| dot(vector, vector))
            .collect();
        let cosine = |i: usize, j: usize| {
            dot(&orthogonal[i], &orthogonal[j]) / (squares[i] * squares[j]).sqrt()
        };
        let all = 0..orthogonal.len();
        let is_dominant = |i| all.clone().map(|j| cosine(i, j).abs()).sum::<f64>() <= 1.125;
        (all.clone().all(is_dominant)).then(|| squares.iter().map(|square| 0.75 * square).collect())
    }
}

/// Four running sums, which the compiler can keep in one vector.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        sums = [0, 1, 2, 3].map(|i| sums[i] + a[i] * b[i]);
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
    rest.chain(sums).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_planted_relation_is_left() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut values: Vec<i64> = (0..6).map(|_| rng.i64(..).rem_euclid(1 << 36)).collect();
        values[5] = values[0] - values[3];
        let row = |i: usize| {
            (0..6)
                .map(|j| i64::from(i == j))
                .chain([values[i]])
                .collect()
        };
        let mut lattice = Lattice {
            rows: (0..6).map(row).collect(),
        };
        lattice.shrink(3.0, &mut Fuel::new("a test", 8.0)).unwrap();
        let sign = lattice.rows[0][0];
        assert_eq!(lattice.rows, [[1, 0, 0, -1, 0, -1, 0].map(|e| sign * e)]);
    }

    #[test]
    fn wrong_coefficients_prove_nothing() {
        let lattice = Lattice {
            rows: vec![vec![100, 0], vec![50, 1]],
        };
        assert_eq!(lattice.proven_norms(&[vec![], vec![0.0]]), None);
        let proven = lattice.proven_norms(&[vec![], vec![0.5]]);
        assert_eq!(proven, Some(vec![7500.0, 0.75]));
    }
}
