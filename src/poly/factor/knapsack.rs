//! Knapsack recombination: a lattice finds which p-adic factors make up each true one, in time
//! polynomial in their number (van Hoeij 2002).
//!
//! For a true factor g, f·g′/g is the sum of f/(x − α) over its roots. Dividing from the top if
//! |α| ≤ 1, and else from the bottom, shows that f/(x − α) has no coefficient past ‖f‖₁. So the
//! 0–1 vector of g solves a knapsack in each coefficient, and stays short as those are added to
//! the lattice as columns, while all else grows long and is dropped.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::hensel::Lifted;
use super::lattice::Lattice;
use crate::poly;
use crate::ring::{Integers, Residues, Semiring};
use crate::runtime::cost::WORD_OP;
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::runtime::sort;

/// The leading bits of a coefficient that one column holds: few enough for `f64` to reduce.
const COLUMN_BITS: u64 = 32;

/// The irreducible factors of the monic `f`, from its p-adic ones.
pub(super) fn recombine(
    f: &[BigInt],
    mut lifted: Lifted<'_>,
    fuel: &mut Fuel,
) -> Result<Vec<Vec<BigInt>>> {
    let bound = f.iter().map(BigInt::magnitude).sum::<BigUint>() * f.len();
    while lifted.ring.modulus().bits() <= bound.bits() + COLUMN_BITS {
        lifted.double(fuel)?;
    }
    let mut knapsack = Knapsack::new(lifted.factors.len());
    loop {
        let columns = columns(&lifted, fuel)?;
        let mut tried = 0;
        // The coefficients at the two ends tend to be the least alike.
        let order = (0..columns.len()).map(|i| [columns.len() - 1 - i / 2, i / 2][i % 2]);
        for next in order.map(Some).chain([None]) {
            let classes = knapsack.classes();
            if classes.len() == 1 {
                return Ok(vec![f.to_vec()]);
            }
            if classes.len() != tried && knapsack.is_solved_by(&classes, &columns) {
                tried = classes.len();
                // Each true factor is a union of classes, so classes that are factors are
                // irreducible.
                if let Some(factors) = multiply_out(f, &lifted, &classes)? {
                    return Ok(factors);
                }
            }
            if let Some(next) = next {
                knapsack.add_column(&columns[next], fuel)?;
            }
        }
        lifted.double(fuel)?;
    }
}

/// For each coefficient, that of each f·g′/g over the modulus, rounded to [`COLUMN_BITS`] bits.
fn columns(lifted: &Lifted<'_>, fuel: &mut Fuel) -> Result<Vec<Vec<u32>>> {
    let derivatives = lifted.logarithmic_derivatives(fuel)?;
    let modulus = lifted.ring.modulus();
    let leading_bits = |c: &BigInt| {
        let halves = (c.magnitude() << (COLUMN_BITS + 1)) / &modulus;
        halves.to_u64().unwrap_or_default().div_ceil(2) as u32
    };
    let column = |j: usize| derivatives.iter().map(|d| leading_bits(&d[j])).collect();
    Ok((0..derivatives[0].len()).map(column).collect())
}

/// The product of each class, if those multiply to `f` over the integers.
fn multiply_out(
    f: &[BigInt],
    lifted: &Lifted<'_>,
    classes: &[Vec<usize>],
) -> Result<Option<Vec<Vec<BigInt>>>> {
    let (ring, modulus) = (&lifted.ring, BigInt::from(lifted.ring.modulus()));
    let (mut factors, mut all) = (Vec::new(), vec![Integers.one()]);
    for class in classes {
        let times =
            |product: Vec<_>, &i: &usize| poly::mul(ring, &product, &lifted.factors[i].factor);
        let mut factor = class.iter().try_fold(vec![ring.one()], times)?;
        let negative = factor.iter_mut().filter(|c| 2 * &**c > modulus);
        negative.for_each(|c| *c -= &modulus);
        all = poly::mul(&Integers, &all, &factor)?;
        factors.push(factor);
    }
    Ok((all == f).then_some(factors))
}

/// A lattice that holds the vector of each true factor: `weight` times its zeros and ones, and
/// then a small entry for each column.
struct Knapsack {
    lattice: Lattice,
    count: usize,
    weight: i64,
}

impl Knapsack {
    fn new(count: usize) -> Self {
        let weight = 2 * count.isqrt() as i64;
        let row = |i| (0..count).map(|j| weight * i64::from(i == j)).collect();
        let rows = (0..count).map(row).collect();
        Self {
            lattice: Lattice { rows },
            count,
            weight,
        }
    }

    /// The most that a true factor's entries in a column add up to: a half for each rounding, and
    /// one for its true coefficient.
    fn slack(&self) -> i64 {
        self.count.div_ceil(2) as i64 + 1
    }

    /// The sets of p-adic factors that no row tells apart.
    fn classes(&self) -> Vec<Vec<usize>> {
        let column = |i: usize| Vec::from_iter(self.lattice.rows.iter().map(|row| row[i]));
        let columns = Vec::from_iter((0..self.count).map(column));
        let mut factors = Vec::from_iter(0..self.count);
        sort::by(&mut factors, |&i, &j| columns[i].cmp(&columns[j]));
        let classes = factors.chunk_by(|&i, &j| columns[i] == columns[j]);
        classes.map(<[usize]>::to_vec).collect()
    }

    fn is_solved_by(&self, classes: &[Vec<usize>], columns: &[Vec<u32>]) -> bool {
        let solves = |class: &Vec<usize>, column: &Vec<u32>| {
            let sum: i64 = class.iter().map(|&i| i64::from(column[i])).sum();
            i64::from(sum as i32).abs() <= self.slack()
        };
        (columns.iter()).all(|column| classes.iter().all(|class| solves(class, column)))
    }

    /// Adds a `column` modulo 2³², unless every row solves it already.
    fn add_column(&mut self, column: &[u32], fuel: &mut Fuel) -> Result<()> {
        let rows = &mut self.lattice.rows;
        fuel.spend(WORD_OP * (20 * rows.len() * self.count) as f64)?;
        let entry = |row: &Vec<i64>| {
            let pairs = row.iter().zip(column);
            let terms = pairs.map(|(&a, &b)| ((a / self.weight) as u32).wrapping_mul(b));
            i64::from(terms.fold(0, u32::wrapping_add) as i32)
        };
        let entries: Vec<i64> = rows.iter().map(entry).collect();
        if entries
            .iter()
            .all(|entry| entry.abs() < 1 << (COLUMN_BITS / 2))
        {
            return Ok(());
        }
        let mut wrap = vec![0; rows[0].len()];
        wrap.push(1 << COLUMN_BITS);
        let added = (wrap.len() - self.count) as i64;
        rows.iter_mut()
            .zip(entries)
            .for_each(|(row, e)| row.push(e));
        rows.insert(0, wrap);
        let bound = self.count as i64 * self.weight.pow(2) + added * self.slack().pow(2);
        self.lattice.shrink(bound as f64, fuel)
    }
}
