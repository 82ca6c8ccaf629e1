//! The shortest walks of exactly n edges: dₙ₊₁(v) = min of dₙ(u) + w(u, v) over the edges into v.
//!
//! A step takes time linear in the edges that leave the vertices reached (Bellman 1958). Once
//! dₖ₊ₚ = dₖ + c at every vertex, each further p steps add c, which answers any n. In a strongly
//! connected graph that always comes to pass (Cohen, Dubois, Quadrat and Viot 1985), and it is seen
//! by comparing with the last step that was a power of two (Brent 1980). If it is slow to come, the
//! matrix is squared instead, in O(r³·log n) for r vertices.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::network::Network;
use crate::integer::norms::float;
use crate::matrix::dense::Matrix;
use crate::matrix::sparse::SparseMatrix;
use crate::matrix::squaring;
use crate::ring::min_plus::{MinPlus, Total};
use crate::runtime::cost::{Cost, HEAP_OP};
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::runtime::progress;
use crate::sequence::Method;
use crate::sequence::algorithm::iterate::Stream;

/// The search for a period takes at most this long, and at most this share of what squaring would.
const SEARCH_SECONDS: f64 = 10.0;
const SEARCH_SHARE: f64 = 0.25;
/// The time of a step beside that of its edges.
const STEP_SECONDS: f64 = 4.0 * HEAP_OP;

/// The finite dₙ(v), with their vertices, in any order.
type Row<T> = Vec<(u32, T)>;

/// The least total at each length from `first` to `last`, and whether the matrix was squared.
pub(super) fn totals<T: Total>(
    network: &Network,
    [first, last]: [&BigUint; 2],
    method: Method,
) -> Result<(Stream<Option<BigInt>>, bool)> {
    let entry = T::cost(network.total_bits(last) as f64);
    let mut stepper = Stepper {
        matrix: network.matrix()?,
        next: vec![T::INFINITY; network.size],
        saved: vec![T::INFINITY; network.size],
        arc_seconds: 2.0 * entry.seconds,
        unpaid: 0.0,
    };
    let step = (network.arc_count + network.size) as f64 * stepper.arc_seconds + STEP_SECONDS;
    let stepping = Cost::time(float(first) * network.searches.len() as f64 * step);
    let squaring = network.squaring_cost(&stepper.matrix, first);
    let steps =
        method == Method::Auto && (stepping.seconds <= squaring.seconds || !squaring.fits());
    let (cost, subject) = (if steps { stepping } else { squaring }, || {
        network.subject(first)
    });
    let allowance = match method {
        Method::Matrix => 0.0,
        _ if steps && cost.admit(subject).is_ok() => f64::INFINITY,
        _ => SEARCH_SECONDS.min(SEARCH_SHARE * cost.seconds),
    };
    let mut fuel = Fuel::new("the search for the best walk", allowance);

    let (mut power, mut rows, mut least) = (None, Vec::new(), T::INFINITY);
    let (entry_bytes, mut held) = (entry.bytes + 16.0, 0);
    progress::track(cost.seconds, || -> Result<()> {
        for &[from, to] in &network.searches {
            let starts = from.map_or(0..network.size as u32, |from| from..from + 1);
            let row = loop {
                if let Some(power) = &power {
                    break least_of_rows(power, starts);
                }
                let start = starts.clone().map(|vertex| (vertex, T::from_word(0)));
                if let Some(row) = stepper.jump(start.collect(), first, &mut fuel)? {
                    break row;
                }
                cost.admit(subject)?;
                power = Some(squaring::power(&MinPlus::RING, &stepper.matrix, first)?);
            };
            least = total(&row, to).min(least.clone());
            if first < last {
                admit_growth(&mut held, row.len(), entry_bytes)?;
                rows.push((row, to));
            }
        }
        Ok(())
    })?;
    let later = std::iter::repeat_with(move || {
        let mut least = T::INFINITY;
        for (row, to) in &mut rows {
            progress::checkpoint()?;
            held -= row.len();
            *row = stepper.step(row);
            admit_growth(&mut held, row.len(), entry_bytes)?;
            least = least.min(total(row, *to));
        }
        Ok(least.to_bigint())
    });
    let all = std::iter::once(Ok(least.to_bigint())).chain(later);
    Ok((Box::new(all), power.is_some()))
}

/// Adds `more` to the entries that are `held`, and admits as many again each time that they double.
fn admit_growth(held: &mut usize, more: usize, entry_bytes: f64) -> Result<()> {
    let before = std::mem::replace(held, *held + more);
    if before > 0 && before.ilog2() < held.ilog2() {
        Cost::memory(*held as f64 * entry_bytes).admit(|| "a range of closed walks".into())?;
    }
    Ok(())
}

/// The least total of a walk that ends at `to`, or anywhere.
fn total<T: Total>(row: &Row<T>, to: Option<u32>) -> T {
    let ends = row.iter().filter(|end| to.is_none_or(|to| to == end.0));
    ends.map(|end| &end.1).min().cloned().unwrap_or(T::INFINITY)
}

fn least_of_rows<T: Total>(matrix: &Matrix<T>, rows: std::ops::Range<u32>) -> Row<T> {
    let least = |column: usize| {
        let least = rows
            .clone()
            .map(|row| &matrix[row as usize][column])
            .min()?;
        least.is_finite().then(|| (column as u32, least.clone()))
    };
    (0..matrix.size()).filter_map(least).collect()
}

struct Stepper<T> {
    matrix: SparseMatrix<T>,
    /// Two rows by vertex. Between uses they are all ∞, so a short row costs little.
    next: Vec<T>,
    saved: Vec<T>,
    arc_seconds: f64,
    /// The time of the steps since fuel was last spent.
    unpaid: f64,
}

impl<T: Total> Stepper<T> {
    fn step(&mut self, row: &Row<T>) -> Row<T> {
        let (mut reached, mut arcs) = (Vec::with_capacity(row.len()), row.len());
        for (from, total) in row {
            let edges = &self.matrix.rows[*from as usize];
            arcs += edges.weight();
            for (to, weight) in edges.entries() {
                let least = &mut self.next[to];
                if !least.is_finite() {
                    reached.push(to as u32);
                }
                *least = std::mem::replace(least, T::INFINITY).min(total.plus(weight));
            }
        }
        self.unpaid += STEP_SECONDS + arcs as f64 * self.arc_seconds;
        // If most vertices are reached, their order keeps the next step's reads in the cache.
        if reached.len() > self.next.len() / 8 {
            reached.clear();
            reached
                .extend((0..self.next.len() as u32).filter(|&v| self.next[v as usize].is_finite()));
        }
        let take = |to: u32| {
            (
                to,
                std::mem::replace(&mut self.next[to as usize], T::INFINITY),
            )
        };
        reached.into_iter().map(take).collect()
    }

    /// The `row` after `count` steps, unless the `fuel` runs out.
    fn jump(
        &mut self,
        mut row: Row<T>,
        count: &BigUint,
        fuel: &mut Fuel,
    ) -> Result<Option<Row<T>>> {
        let (mut done, mut goal) = (0u64, count.to_u64().unwrap_or(u64::MAX));
        let (mut saved, mut saved_at, mut skipped) = (Vec::new(), 0, None);
        while done < goal {
            let seconds = std::mem::take(&mut self.unpaid);
            if fuel.left() == 0.0 || !fuel.affords(seconds)? {
                return Ok(None);
            }
            progress::advance(seconds)?;
            (row, done) = (self.step(&row), done + 1);
            if skipped.is_some() {
                continue;
            }
            let is_comparable = saved_at > 0 && saved.len() == row.len();
            if let Some(gain) = is_comparable.then(|| self.gain(&row)).flatten() {
                let (periods, rest) = (count - done).div_rem(&(done - saved_at).into());
                goal = done + rest.to_u64().unwrap_or(0);
                skipped = Some(T::from_bigint(&(gain * BigInt::from(periods))));
            } else if done.is_power_of_two() {
                self.save(&mut saved, &row);
                saved_at = done;
            }
        }
        self.save(&mut saved, &Row::new());
        if let Some(skipped) = skipped {
            row.iter_mut().for_each(|end| end.1 = end.1.plus(&skipped));
        }
        Ok(Some(row))
    }

    /// Saves `row` in place of the one with these `vertices`.
    fn save(&mut self, vertices: &mut Vec<u32>, row: &Row<T>) {
        for vertex in vertices.drain(..) {
            self.saved[vertex as usize] = T::INFINITY;
        }
        for (vertex, total) in row {
            self.saved[*vertex as usize] = total.clone();
            vertices.push(*vertex);
        }
    }

    /// What each entry of `row` has gained since the saved row, if that is the same for all.
    fn gain(&self, row: &Row<T>) -> Option<BigInt> {
        let mut gains = row.iter().map(|(vertex, total)| {
            let before = &self.saved[*vertex as usize];
            before.is_finite().then(|| total.minus(before))
        });
        let gain = gains.next().unwrap_or(Some(T::from_word(0)))?;
        let is_uniform = gains.all(|other| other.as_ref() == Some(&gain));
        gain.to_bigint().filter(|_| is_uniform)
    }
}
