//! Values for steps that form few runs, such as 1 to 100,000.
//!
//! The moves of one run lead into a window of the table. From one distance to the next, one value
//! enters each window and one leaves, however long the run is.

use std::ops::Range;

use super::Stuck;
use crate::game::pace::Pace;
use crate::runtime::error::Result;

pub(super) fn seconds(runs: usize, len: usize) -> f64 {
    len as f64 * (8e-9 + 5e-9 * runs as f64)
}

/// The values of the distances below `len`.
pub(super) fn values(
    runs: &[Range<usize>],
    stuck: Stuck,
    len: usize,
    pace: &mut Pace,
) -> Result<Vec<u32>> {
    // No value is larger than the number of moves.
    let mut options = Multiset::new(runs.iter().map(Range::len).sum::<usize>() + 2);
    let mut values: Vec<u32> = Vec::with_capacity(len);
    for distance in 0..len {
        for run in runs.iter().take_while(|run| run.start <= distance) {
            options.insert(values[distance - run.start]);
            if let Some(gone) = distance.checked_sub(run.end) {
                options.remove(values[gone]);
            }
        }
        values.push(match stuck {
            Stuck::Loses => options.least_absent(),
            Stuck::Wins if runs.first().is_none_or(|run| distance < run.start) => 1,
            Stuck::Wins => options.least_absent().min(1),
        });
        pace.tick()?;
    }
    Ok(values)
}

/// Small numbers with multiplicities, of which at least one is absent.
struct Multiset {
    counts: Vec<u32>,
    /// A bit for each number whose count is 0.
    absent: Vec<u64>,
    /// A bit for each word of `absent` that is not 0.
    summary: Vec<u64>,
}

impl Multiset {
    fn new(bound: usize) -> Self {
        Self {
            counts: vec![0; bound],
            absent: vec![!0; bound.div_ceil(64)],
            summary: vec![!0; bound.div_ceil(64 * 64)],
        }
    }

    #[inline]
    fn insert(&mut self, value: u32) {
        let (value, word) = (value as usize, value as usize / 64);
        self.counts[value] += 1;
        if self.counts[value] == 1 {
            self.absent[word] &= !(1 << (value % 64));
            self.summary[word / 64] &= !(u64::from(self.absent[word] == 0) << (word % 64));
        }
    }

    #[inline]
    fn remove(&mut self, value: u32) {
        let (value, word) = (value as usize, value as usize / 64);
        self.counts[value] -= 1;
        if self.counts[value] == 0 {
            self.absent[word] |= 1 << (value % 64);
            self.summary[word / 64] |= 1 << (word % 64);
        }
    }

    #[inline]
    fn least_absent(&self) -> u32 {
        let group = self.summary.iter().take_while(|&&bits| bits == 0).count();
        let word = 64 * group + self.summary[group].trailing_zeros() as usize;
        64 * word as u32 + self.absent[word].trailing_zeros()
    }
}
