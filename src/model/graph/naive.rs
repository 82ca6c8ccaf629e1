//! The oracle for shortest walks, on plain integers and maps: no lanes, and no narrow totals.

use std::collections::HashMap;
use std::ops::Add;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::network::{Endpoints, Network};
use crate::integer::norms::float;
use crate::ring::cost;
use crate::runtime::cost::{Cost, HEAP_OP, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::runtime::progress;
use crate::sequence::algorithm::iterate::Stream;

/// The least total of a walk to each vertex that has one.
type Row = HashMap<u32, BigInt>;
/// The arcs that leave each vertex, repeated ones too.
type Arcs = Vec<Vec<(u32, BigInt)>>;

/// A way to the first length that is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Jump {
    Steps,
    /// Steps, until the totals repeat up to a constant.
    Period,
    /// Squares of the matrix, from the lowest bit of the length up.
    Squares,
}

impl Jump {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Steps => "the linear DP",
            Self::Period => "the linear DP up to its period",
            Self::Squares => "plain squares of the matrix",
        }
    }

    /// The cost of reaching `length`, as far as it is known beforehand.
    pub fn cost(self, network: &Network, length: &BigUint) -> Cost {
        let (bits, size) = (network.total_bits(length) as f64, network.size as f64);
        let arcs = (network.arc_count + network.size) as f64;
        let held = Cost::memory((2.0 * arcs + 6.0 * size) * cost::bytes(bits));
        let sum = match bits < f64::from(i128::BITS) {
            true => 3.0 * WORD_OP,
            false => 2.0 * cost::product(bits, 0.0),
        };
        let steps = float(length) * network.searches.len() as f64;
        held + match self {
            Self::Steps => Cost::time(steps * arcs * arc_seconds(network, length)),
            Self::Period => Cost::default(),
            Self::Squares => Cost {
                bytes: 3.0 * size * size * cost::bytes(bits),
                seconds: length.bits() as f64
                    * size
                    * size
                    * (size + network.searches.len() as f64)
                    * sum,
            },
        }
    }
}

fn arc_seconds(network: &Network, length: &BigUint) -> f64 {
    2.0 * HEAP_OP + cost::product(network.total_bits(length) as f64, 0.0)
}

/// The least total at each length from `first` to `last`.
pub(super) fn totals(
    network: &Network,
    [first, last]: [&BigUint; 2],
    jump: Jump,
) -> Result<Stream<Option<BigInt>>> {
    let kept = if first < last {
        network.searches.len()
    } else {
        0
    };
    let row_bytes = network.size as f64 * 2.0 * cost::bytes(network.total_bits(last) as f64);
    let cost = jump.cost(network, first) + Cost::memory(kept as f64 * row_bytes);
    cost.admit(|| format!("{}, by {},", network.subject(first), jump.describe()))?;
    let mut arcs: Arcs = vec![Vec::new(); network.size];
    for (from, to, weight) in network.arcs() {
        arcs[from as usize].push((to, weight));
    }
    let start = |&[from, _]: &Endpoints| -> Row {
        let vertices = from.map_or(0..network.size as u32, |from| from..from + 1);
        vertices.map(|vertex| (vertex, BigInt::ZERO)).collect()
    };
    let starts = network.searches.iter().map(start);
    let mut fuel = Fuel::new(jump.describe(), 0.0);
    let mut pay = |arcs: usize| fuel.charge(arcs as f64 * arc_seconds(network, first));
    let ends: Box<dyn Iterator<Item = Result<Row>>> = if jump == Jump::Squares {
        let rows = match network.total_bits(first) < i128::BITS.into() {
            true => by_squares::<i128>(&arcs, starts.collect(), first)?,
            false => by_squares::<BigInt>(&arcs, starts.collect(), first)?,
        };
        Box::new(rows.into_iter().map(Ok))
    } else {
        Box::new(starts.map(|row| by_steps(&arcs, row, first, jump, &mut pay)))
    };
    let (mut rows, mut firsts) = (Vec::new(), Vec::new());
    for (row, &[_, to]) in ends.zip(&network.searches) {
        let row = row?;
        firsts.extend(total(&row, to));
        rows.extend((kept > 0).then_some((row, to)));
    }
    let later = std::iter::repeat_with(move || {
        progress::checkpoint()?;
        rows.iter_mut().for_each(|(row, _)| *row = step(&arcs, row));
        Ok(rows.iter().filter_map(|(row, to)| total(row, *to)).min())
    });
    let first = firsts.into_iter().min();
    Ok(Box::new(std::iter::once(Ok(first)).chain(later)))
}

fn total(row: &Row, to: Option<u32>) -> Option<BigInt> {
    to.map_or_else(|| row.values().min(), |to| row.get(&to))
        .cloned()
}

fn step(arcs: &Arcs, row: &Row) -> Row {
    let mut next = Row::new();
    for (from, total) in row {
        for (to, weight) in &arcs[*from as usize] {
            let sum = total + weight;
            if next.get(to).is_none_or(|least| sum < *least) {
                next.insert(*to, sum);
            }
        }
    }
    next
}

fn by_steps(
    arcs: &Arcs,
    mut row: Row,
    length: &BigUint,
    jump: Jump,
    pay: &mut dyn FnMut(usize) -> Result<()>,
) -> Result<Row> {
    // The true totals are those in `row` plus `base`, which keeps the least in `row` at 0.
    let (mut left, mut base, mut done) = (length.clone(), BigInt::ZERO, 0u64);
    let mut saved: Option<(Row, BigInt, u64)> = None;
    while !left.is_zero() {
        pay(row.keys().map(|&from| arcs[from as usize].len()).sum())?;
        (row, left, done) = (step(arcs, &row), left - 1u8, done + 1);
        if jump == Jump::Steps {
            continue;
        }
        let least = total(&row, None).unwrap_or_default();
        row.values_mut().for_each(|total| *total -= &least);
        base += least;
        if let Some((_, earlier, at)) = saved.take_if(|saved| saved.0 == row) {
            base += (&base - earlier) * BigInt::from(&left / (done - at));
            left %= done - at;
        } else if done.is_power_of_two() {
            saved = Some((row.clone(), base.clone(), done));
        }
    }
    row.values_mut().for_each(|total| *total += &base);
    Ok(row)
}

/// `T` must hold every total.
fn by_squares<T>(arcs: &Arcs, rows: Vec<Row>, length: &BigUint) -> Result<Vec<Row>>
where
    T: Clone + Ord + TryFrom<BigInt> + Into<BigInt>,
    for<'a> &'a T: Add<Output = T>,
{
    let dense = |entries: &mut dyn Iterator<Item = (u32, BigInt)>| {
        let mut row = vec![None; arcs.len()];
        for (to, total) in entries {
            T::try_from(total)
                .into_iter()
                .for_each(|total| lower(&mut row[to as usize], total));
        }
        row
    };
    let times = |rows: &[Vec<Option<T>>], matrix: &[Vec<Option<T>>]| -> Result<Vec<_>> {
        let product = |row: &Vec<Option<T>>| {
            let mut least = vec![None; arcs.len()];
            for (a, next) in row
                .iter()
                .zip(matrix)
                .filter_map(|(a, next)| Some((a.as_ref()?, next)))
            {
                for (least, b) in least.iter_mut().zip(next) {
                    b.iter().for_each(|b| lower(least, a + b));
                }
            }
            progress::checkpoint().map(|()| least)
        };
        rows.iter().map(product).collect()
    };
    let mut square = Vec::from_iter(arcs.iter().map(|arcs| dense(&mut arcs.iter().cloned())));
    let mut rows = Vec::from_iter(rows.into_iter().map(|row| dense(&mut row.into_iter())));
    for bit in 0..length.bits() {
        if bit > 0 {
            square = times(&square, &square)?;
        }
        if length.bit(bit) {
            rows = times(&rows, &square)?;
        }
    }
    let finite = |(to, total): (u32, Option<T>)| Some((to, total?.into()));
    let sparse = |row: Vec<Option<T>>| (0..).zip(row).filter_map(finite).collect();
    Ok(rows.into_iter().map(sparse).collect())
}

fn lower<T: Ord>(least: &mut Option<T>, total: T) {
    if least.as_ref().is_none_or(|least| total < *least) {
        *least = Some(total);
    }
}
