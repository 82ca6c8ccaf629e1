//! Grundy values by sliding windows, for steps that form few runs, such as 1 to 100,000.
//!
//! The moves of one run lead into a window of the table. From one distance to the next, one value
//! enters each window and one leaves, however long the run is. So a distance takes O(runs)
//! updates of a multiset, whose mex is read from a 64-ary tree of bits.

use std::ops::Range;

use super::convention::Convention;
use crate::runtime::cost::WORD_OP;
use crate::runtime::error::Result;
use crate::runtime::progress::Ticker;

pub(super) fn seconds(runs: usize, len: usize) -> f64 {
    len as f64 * (8.0 + 5.0 * runs as f64) * WORD_OP
}

/// The values of the distances below `len`.
pub(super) fn values(
    runs: &[Range<usize>],
    convention: Convention,
    len: usize,
    ticker: &mut Ticker,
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
        values.push(match convention {
            Convention::Normal => options.mex(),
            Convention::Misere if runs.first().is_none_or(|run| distance < run.start) => 1,
            Convention::Misere => options.mex().min(1),
        });
        ticker.tick()?;
    }
    Ok(values)
}

/// Small numbers with multiplicities, of which at least one is absent.
struct Multiset {
    counts: Vec<u32>,
    /// The first level has a bit for each number whose count is 0. Each other has a bit for each
    /// word of the level before that is not 0, and the last is one word.
    absent: Vec<Vec<u64>>,
}

impl Multiset {
    fn new(bound: usize) -> Self {
        let shorter = |&words: &usize| (words > 1).then(|| words.div_ceil(64));
        let lengths = std::iter::successors(Some(bound.div_ceil(64)), shorter);
        Self {
            counts: vec![0; bound],
            absent: lengths.map(|words| vec![!0; words]).collect(),
        }
    }

    #[inline]
    fn insert(&mut self, value: u32) {
        self.counts[value as usize] += 1;
        if self.counts[value as usize] == 1 {
            self.flip(value as usize);
        }
    }

    #[inline]
    fn remove(&mut self, value: u32) {
        self.counts[value as usize] -= 1;
        if self.counts[value as usize] == 0 {
            self.flip(value as usize);
        }
    }

    /// Records that a number has come or gone.
    #[inline]
    fn flip(&mut self, mut place: usize) {
        for level in &mut self.absent {
            let (word, bit) = (&mut level[place / 64], 1 << (place % 64));
            *word ^= bit;
            if *word & !bit != 0 {
                return;
            }
            place /= 64;
        }
    }

    #[inline]
    fn mex(&self) -> u32 {
        let lowest =
            |word: u32, level: &Vec<u64>| 64 * word + level[word as usize].trailing_zeros();
        self.absent.iter().rev().fold(0, lowest)
    }
}
