//! The trace of Tⁿ, which counts closed walks.
//!
//! With Q(x) = det(1 − xT) for r rows, Σ tr(Tⁿ)·xⁿ = r − x·Q′/Q (Newton's identities), which takes
//! O(r³) products. The first few traces of a sparse matrix cost less as sums over the states i of
//! (eᵢ·Tᵃ)·(Tᵇ·eᵢ), since those vectors stay sparse.

use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::interface::{Scope, Source, Workload};
use super::signature::{Definition, Naive};
use crate::integer::norms::log2_power_sum;
use crate::matrix::charpoly::{characteristic, characteristic_mod};
use crate::matrix::sparse::SparseMatrix;
use crate::poly;
use crate::ring::{Integers, Residues, cost, with_residues};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::progress::Ticker;

pub(crate) struct Trace(pub Arc<SparseMatrix<BigInt>>);

/// For each row, the places and values of its nonzero entries.
type Rows<'a> = Vec<Vec<(usize, &'a BigInt)>>;

impl Trace {
    /// The rows of T, and those of its transpose.
    fn rows_and_columns(&self) -> [Rows<'_>; 2] {
        let rows: Rows<'_> = (self.0.rows.iter())
            .map(|row| row.entries().collect())
            .collect();
        let mut columns = vec![Vec::new(); rows.len()];
        for (i, row) in rows.iter().enumerate() {
            row.iter().for_each(|&(j, t)| columns[j].push((i, t)));
        }
        [rows, columns]
    }

    /// The cost of [`Trace::by_walks`]. A step takes no more products than there are walks of its
    /// length, and no more than T has entries for each state.
    fn walks_cost(&self, last: u64, modulus: Option<&BigInt>) -> Cost {
        let (rows, weight) = (&self.0.rows, self.0.weight() as f64);
        let (most, mut walks) = (rows.len() as f64 * weight, vec![1.0; rows.len()]);
        let mut products = rows.len() as f64 * last as f64;
        for left in (0..last.div_ceil(2)).rev() {
            let onward = |i: usize| rows[i].entries().map(|(j, _)| walks[j]).sum::<f64>();
            walks = (0..rows.len()).map(onward).collect();
            let total: f64 = walks.iter().sum();
            products += 3.0 * total.min(most);
            if total >= most || total == 0.0 {
                products += 3.0 * total.min(most) * left as f64;
                break;
            }
        }
        let sums = rows.iter().map(|row| log2_power_sum(row.values(), 1.0));
        let step = sums.fold(0.0, f64::max);
        let bits = modulus.map_or(step * last as f64 / 2.0, |m| m.bits() as f64);
        let held = 4.0 * rows.len() as f64 + last as f64;
        cost::on_integers(bits, step, products, held) + Cost::memory(48.0 * weight)
    }

    /// The traces up to that of T^`last`.
    fn by_walks(&self, last: usize, modulus: Option<&BigInt>, seconds: f64) -> Result<Vec<BigInt>> {
        let (size, sides) = (self.0.size(), self.rows_and_columns());
        let mut traces = vec![BigInt::ZERO; last + 1];
        let mut ticker = Ticker::new(seconds / (size * (last + 1)) as f64);
        // The place of each state in the newest vector, where that has an entry for it.
        let mut places = vec![usize::MAX; size];
        for state in 0..size {
            let mut vectors = [(); 2].map(|()| vec![(state, BigInt::one())]);
            for (length, trace) in traces.iter_mut().enumerate().skip(1) {
                let (side, mut next) = (length % 2, Vec::<(usize, BigInt)>::new());
                for (i, x) in &vectors[side] {
                    for &(j, t) in &sides[side][*i] {
                        if places[j] == usize::MAX {
                            places[j] = next.len();
                            next.push((j, BigInt::ZERO));
                        }
                        next[places[j]].1 += x * t;
                    }
                }
                for (i, x) in &vectors[1 - side] {
                    next.get(places[*i]).inspect(|(_, y)| *trace += x * y);
                }
                for (j, y) in &mut next {
                    places[*j] = usize::MAX;
                    modulus.inspect(|&m| *y %= m);
                }
                vectors[side] = next;
                ticker.tick()?;
            }
        }
        traces[0] = size.into();
        Ok(traces)
    }
}

impl Source for Trace {
    fn describe(&self) -> String {
        format!("the trace of a matrix of {} rows", self.0.size())
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let (size, modulus) = (self.0.size(), scope.modulus.cloned().map(BigInt::from));
        let rows = size as f64;
        let dense = Cost {
            bytes: rows * rows * size_of::<BigInt>() as f64,
            seconds: rows.powi(3) * WORD_OP,
        };
        if let Some(last) = scope.horizon.filter(|&last| last < self.full_horizon()) {
            let cost = self.walks_cost(last, modulus.as_ref());
            // Exactly, the determinant takes about one prime for each ten rows.
            let primes = modulus.as_ref().map_or(1.0 + rows / 10.0, |_| 1.0);
            if cost.seconds < primes * dense.seconds {
                cost.admit(|| self.describe())?;
                let traces = self.by_walks(last as usize, modulus.as_ref(), cost.seconds)?;
                return Ok(Definition::with_terms(traces, vec![BigInt::one()]));
            }
        }
        dense.admit(|| self.describe())?;
        let monic = match scope.modulus {
            _ if size == 0 => vec![BigInt::one()],
            None => characteristic(&self.0.to_dense(&Integers))?,
            Some(modulus) => with_residues!(modulus, |ring| {
                let monic = characteristic_mod(&ring, &self.0.embed(&ring).to_dense(&ring))?;
                monic.iter().map(|c| ring.lift(c).into()).collect()
            }),
        };
        let denominator = poly::reversed(&monic);
        let numerator = denominator.iter().zip(0..size).map(|(q, k)| q * (size - k));
        Ok(Definition::with_numerator(numerator.collect(), denominator))
    }

    /// Every entry of every power.
    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        let (matrix, modulus) = (
            Arc::clone(&self.0),
            scope.modulus.cloned().map(BigInt::from),
        );
        let size = matrix.size();
        let unit = |i| (0..size).map(|j| BigInt::from(i == j)).collect();
        let mut columns: Vec<Vec<BigInt>> = (0..size).map(unit).collect();
        let reduced = move |x: BigInt| modulus.as_ref().map(|m| x.mod_floor(m)).unwrap_or(x);
        Ok(Box::new(std::iter::repeat_with(move || {
            let trace = (0..size).map(|i| &columns[i][i]).sum();
            for column in &mut columns {
                let products = matrix.rows.iter().map(|row| {
                    let nonzero = row.entries().filter(|&(j, _)| !column[j].is_zero());
                    reduced(nonzero.map(|(j, t)| t * &column[j]).sum())
                });
                *column = products.collect();
            }
            reduced(trace)
        })))
    }

    fn workload(&self, _scope: Scope<'_>) -> Result<Workload> {
        let (size, rows) = (self.0.size(), self.0.rows.iter());
        let mut workload = Workload::of(rows.flat_map(|row| row.values()), size * size);
        workload.products = (workload.products + size as f64) * size as f64;
        Ok(workload)
    }

    fn full_horizon(&self) -> u64 {
        self.0.size() as u64
    }
}
