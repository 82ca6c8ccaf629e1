//! Grundy values for any steps, by a sieve: all distances of value 0, then of value 1, and so on.
//!
//! Among the distances with no smaller value, the least has value v, and strikes out all that can
//! move to it. The least one left has value v too, and so on. To strike out is to copy the set of
//! steps into a set of bits, a vector at a time wherever the steps lie close. A distance
//! takes O(min(steps, largest step/128)) (after Berlekamp, Conway and Guy 1982).

use super::convention::Convention;
use crate::runtime::cost::WORD_OP;
use crate::runtime::error::Result;
use crate::runtime::progress::{Ticker, checkpoint};

/// Steps this close are cheaper to copy with the gap between them: it is one vector of bits.
const MAX_GAP: usize = 128;
/// Fewer close steps than this are set one by one.
const MIN_STRETCH: usize = 16;
/// The bits that a search for a gap passes over at once.
const SCAN_BITS: usize = 512;
/// Fresh memory is slow to touch, so only this many values are set between two chances to cancel.
const FILL_LEN: usize = 1 << 20;

fn clusters(steps: &[usize]) -> impl Iterator<Item = &[usize]> {
    steps.chunk_by(|a, b| b - a <= MAX_GAP)
}

/// Steps that lie close, as bits from the first one on.
struct Stretch {
    first: usize,
    /// A copy for each place within a byte, so that no bits are shifted while striking out.
    shifted: [Vec<u8>; 8],
}

/// The steps, laid out for striking.
#[derive(Default)]
struct Pattern {
    singles: Vec<usize>,
    stretches: Vec<Stretch>,
}

impl Pattern {
    fn new(steps: &[usize]) -> Self {
        let mut pattern = Self::default();
        for cluster in clusters(steps) {
            if cluster.len() < MIN_STRETCH {
                pattern.singles.extend(cluster);
                continue;
            }
            let (first, last) = (cluster[0], cluster[cluster.len() - 1]);
            let shifted = std::array::from_fn(|shift| {
                let mut bits = vec![0; (last - first + shift) / 8 + 1];
                cluster
                    .iter()
                    .for_each(|step| insert(&mut bits, step - first + shift));
                bits
            });
            pattern.stretches.push(Stretch { first, shifted });
        }
        pattern
    }

    /// Adds `distance` plus each step to `set`, as far as that reaches.
    fn strike(&self, set: &mut [u8], distance: usize) {
        for higher in self.singles.iter().map(|step| distance + step) {
            let Some(byte) = set.get_mut(higher / 8) else {
                break;
            };
            *byte |= 1 << (higher % 8);
        }
        for stretch in &self.stretches {
            let start = distance + stretch.first;
            let Some(rest) = set.get_mut(start / 8..) else {
                break;
            };
            rest.iter_mut()
                .zip(&stretch.shifted[start % 8])
                .for_each(|(byte, bits)| *byte |= bits);
        }
    }
}

pub(super) fn pattern_bytes(steps: &[usize]) -> f64 {
    let bytes = |cluster: &[usize]| match cluster.len() {
        singles @ ..MIN_STRETCH => singles * 2 * size_of::<usize>(),
        len => size_of::<Stretch>() + cluster[len - 1] - cluster[0],
    };
    clusters(steps).map(bytes).sum::<usize>() as f64
}

pub(super) fn seconds(steps: &[usize], convention: Convention, len: usize) -> f64 {
    let strikes = |cluster: &[usize]| {
        let (first, last) = (cluster[0], cluster[cluster.len() - 1]);
        let writes = cluster.len().min(MIN_STRETCH + (last - first) / MAX_GAP);
        writes as f64 * len.saturating_sub(first.midpoint(last)) as f64
    };
    let passes = if convention == Convention::Misere {
        1
    } else {
        steps.len() + 1
    };
    let scans = len as f64 * (10.0 + 0.005 * passes as f64);
    WORD_OP * (clusters(steps).map(strikes).sum::<f64>() + scans)
}

/// The values of the distances below `len`.
pub(super) fn values(
    steps: &[usize],
    convention: Convention,
    len: usize,
    ticker: &mut Ticker,
) -> Result<Vec<u32>> {
    let pattern = Pattern::new(steps);
    let mut values = Vec::with_capacity(len);
    while values.len() < len {
        checkpoint()?;
        values.resize(len.min(values.len() + FILL_LEN), 1);
    }
    let mut settled = vec![0u8; len.next_multiple_of(SCAN_BITS) / 8];
    let mut struck = vec![0; settled.len()];
    // All distances below this one have their value.
    let mut lowest = match convention {
        Convention::Normal => 0,
        Convention::Misere => steps.first().copied().unwrap_or(len),
    };
    for value in 0.. {
        checkpoint()?;
        let mut from = lowest;
        while let Some(distance) = next_absent(&struck, from, len) {
            values[distance] = value;
            insert(&mut settled, distance);
            pattern.strike(&mut struck, distance);
            from = distance + 1;
            ticker.tick()?;
        }
        match next_absent(&settled, lowest, len) {
            Some(next) if convention == Convention::Normal => lowest = next,
            _ => break,
        }
        struck[lowest / 8..].copy_from_slice(&settled[lowest / 8..]);
    }
    Ok(values)
}

fn insert(set: &mut [u8], number: usize) {
    set[number / 8] |= 1 << (number % 8);
}

/// The least number in `from..end` that is not in `set`.
fn next_absent(set: &[u8], mut from: usize, end: usize) -> Option<usize> {
    let (words, blocks) = (set.as_chunks().0, set.as_chunks::<{ SCAN_BITS / 8 }>().0);
    while from < end {
        let present =
            (u64::from_le_bytes(words[from / 64]) >> (from % 64)).trailing_ones() as usize;
        if from % 64 + present < 64 {
            return Some(from + present).filter(|&found| found < end);
        }
        from += present;
        if from.is_multiple_of(SCAN_BITS) {
            let full = |block: &&[u8; SCAN_BITS / 8]| **block == [!0; SCAN_BITS / 8];
            from += SCAN_BITS * blocks[from / SCAN_BITS..].iter().take_while(full).count();
        }
    }
    None
}
