//! Lattice reduction, and the removal of rows that no short vector needs.
//!
//! The rows are exact integers and change only by unimodular steps. Floats choose the steps, so a
//! rounding error can cost time, and never a vector.

use crate::runtime::cost::WORD_OP;
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;

/// Lovász's condition: two rows swap if that shrinks the first to this share of its square.
const SWAP_BELOW: f64 = 0.9;
/// A row is reduced by another if its share along it is larger than this.
const REDUCE_ABOVE: f64 = 0.51;
/// The bits after the point of the multipliers in [`Lattice::proven_heights`].
const MULTIPLIER_BITS: i32 = 48;

/// Independent rows of equal length.
pub(super) struct Lattice {
    pub rows: Vec<Vec<i64>>,
}

impl Lattice {
    /// Reduces the rows, and drops trailing ones that no vector of squared length up to `bound`
    /// needs.
    pub fn shrink(&mut self, bound: f64, fuel: &mut Fuel) -> Result<()> {
        let (shares, heights) = self.reduce(fuel)?;
        if heights.last().is_some_and(|&height| height > bound) {
            fuel.spend(WORD_OP * (4 * self.rows.len().pow(2) * self.rows[0].len()) as f64)?;
            // A vector is at least as long as the height of the last row that it uses.
            let mut proven = self.proven_heights(&shares).unwrap_or_default();
            while proven.pop_if(|height| *height > bound).is_some() {
                self.rows.pop();
            }
        }
        Ok(())
    }

    /// Lenstra, Lenstra and Lovász's reduction. It returns the Gram–Schmidt data: each row's shares
    /// along the earlier ones, and its squared height above them.
    fn reduce(&mut self, fuel: &mut Fuel) -> Result<(Vec<Vec<f64>>, Vec<f64>)> {
        let (mut shares, mut heights) = (Vec::new(), Vec::<f64>::new());
        let mut normals: Vec<Vec<f64>> = Vec::new();
        while normals.len() < self.rows.len() {
            let k = normals.len();
            fuel.spend(WORD_OP * ((k + 1) * self.rows[k].len()) as f64)?;
            let mut normal: Vec<f64> = self.rows[k].iter().map(|&entry| entry as f64).collect();
            let mut own = Vec::with_capacity(k);
            for (other, height) in normals.iter().zip(&heights) {
                let share = dot(&normal, other) / height;
                (normal.iter_mut().zip(other)).for_each(|(a, b)| *a -= share * b);
                own.push(share);
            }
            // A large multiple cancels many bits, so the row is then measured again.
            let largest = self.size_reduce(&mut own, &shares);
            if largest.ok_or_else(|| fuel.exhausted())? > 1024.0 {
                continue;
            }
            let height = dot(&normal, &normal);
            if k > 0 && height < (SWAP_BELOW - own[k - 1].powi(2)) * heights[k - 1] {
                self.rows.swap(k - 1, k);
                normals.pop();
                shares.pop();
                heights.pop();
            } else {
                normals.push(normal);
                shares.push(own);
                heights.push(height);
            }
        }
        Ok((shares, heights))
    }

    /// Subtracts earlier rows from the one whose shares are `own`, and returns the largest
    /// multiple, or nothing if an entry overflows.
    fn size_reduce(&mut self, own: &mut [f64], shares: &[Vec<f64>]) -> Option<f64> {
        let (earlier, later) = self.rows.split_at_mut(own.len());
        let mut largest = 0f64;
        for j in (0..own.len()).rev() {
            if own[j].abs() > REDUCE_ABOVE {
                let multiple = own[j].round();
                for (entry, other) in later[0].iter_mut().zip(&earlier[j]) {
                    *entry = entry.checked_sub(other.checked_mul(multiple as i64)?)?;
                }
                (own.iter_mut().zip(&shares[j])).for_each(|(a, b)| *a -= multiple * b);
                own[j] -= multiple;
                largest = largest.max(multiple.abs());
            }
        }
        Some(largest)
    }

    /// Lower bounds on the squared heights, which hold however wrong `shares` is.
    ///
    /// Subtracting earlier rows from a row, here in exact arithmetic, changes no height. If each
    /// result's cosines with the others add up to 1/8 at most, Gershgorin's theorem puts every
    /// eigenvalue of the matrix of cosines at 7/8 or more, and so each squared height at 7/8 of the
    /// squared length or more. Claiming 3/4 leaves far more room than rounding takes.
    fn proven_heights(&self, shares: &[Vec<f64>]) -> Option<Vec<f64>> {
        let unit = 2f64.powi(MULTIPLIER_BITS);
        let mut normals = Vec::new();
        for k in 0..self.rows.len() {
            let mut multipliers = vec![0.0; k];
            multipliers.push(1.0);
            let mut exact = vec![0i128; self.rows[k].len()];
            for j in (0..=k).rev() {
                let multiplier = multipliers[j];
                (multipliers.iter_mut().zip(&shares[j])).for_each(|(a, b)| *a -= multiplier * b);
                let scaled = (multiplier * unit) as i128;
                for (sum, &entry) in exact.iter_mut().zip(&self.rows[j]) {
                    *sum = sum.checked_add(scaled.checked_mul(entry.into())?)?;
                }
            }
            normals.push(exact.iter().map(|&e| e as f64 / unit).collect::<Vec<_>>());
        }
        let squares: Vec<f64> = normals.iter().map(|normal| dot(normal, normal)).collect();
        let cosine =
            |i: usize, j: usize| dot(&normals[i], &normals[j]) / (squares[i] * squares[j]).sqrt();
        let all = 0..normals.len();
        let upright = |i| all.clone().map(|j| cosine(i, j).abs()).sum::<f64>() <= 1.125;
        (all.clone().all(upright)).then(|| squares.iter().map(|square| 0.75 * square).collect())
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
    fn wrong_shares_prove_nothing() {
        let lattice = Lattice {
            rows: vec![vec![100, 0], vec![50, 1]],
        };
        assert_eq!(lattice.proven_heights(&[vec![], vec![0.0]]), None);
        let proven = lattice.proven_heights(&[vec![], vec![0.5]]);
        assert_eq!(proven, Some(vec![7500.0, 0.75]));
    }
}
