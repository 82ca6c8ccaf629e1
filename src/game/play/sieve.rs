//! Values for any steps, one value at a time.
//!
//! Among the distances with no smaller value, the least has value v, and strikes out all that can
//! move to it. The least one left has value v too, and so on. To strike out is to copy the set of
//! steps into a set of bits, which handles a block of 256 numbers at once.

use super::Stuck;
use crate::game::pace::Pace;
use crate::runtime::error::Result;

const BLOCK_BYTES: usize = 32;
const BLOCK_BITS: usize = 8 * BLOCK_BYTES;

/// A part of a set of bits.
struct Block {
    /// Its place, in bytes.
    offset: usize,
    bits: [u8; BLOCK_BYTES],
}

/// The steps plus `shift`, as the blocks that are not empty.
fn pattern(steps: &[usize], shift: usize) -> Vec<Block> {
    let block = |steps: &[usize]| {
        let mut bits = [0; BLOCK_BYTES];
        steps
            .iter()
            .for_each(|step| insert(&mut bits, (step + shift) % BLOCK_BITS));
        let offset = (steps[0] + shift) / BLOCK_BITS * BLOCK_BYTES;
        Block { offset, bits }
    };
    by_block(steps, shift).map(block).collect()
}

fn by_block(steps: &[usize], shift: usize) -> impl Iterator<Item = &[usize]> {
    let block = move |step: usize| step.saturating_add(shift) / BLOCK_BITS;
    steps.chunk_by(move |&a, &b| block(a) == block(b))
}

pub(super) fn pattern_bytes(steps: &[usize]) -> f64 {
    (2 * 8 * size_of::<Block>()) as f64 * by_block(steps, 0).count() as f64
}

pub(super) fn seconds(steps: &[usize], stuck: Stuck, len: usize) -> f64 {
    let strikes: f64 = by_block(steps, 0)
        .map(|block| len.saturating_sub(block[0]) as f64)
        .sum();
    let passes = if stuck == Stuck::Wins {
        1
    } else {
        steps.len() + 1
    };
    1e-9 * strikes + len as f64 * (8e-9 + 5e-12 * passes as f64)
}

/// The values of the distances below `len`.
pub(super) fn values(
    steps: &[usize],
    stuck: Stuck,
    len: usize,
    pace: &mut Pace,
) -> Result<Vec<u32>> {
    // With a pattern for each place within a byte, no bits are shifted while striking out.
    let patterns: [Vec<Block>; 8] = std::array::from_fn(|shift| pattern(steps, shift));
    let bytes = len.div_ceil(8);
    let mut values = vec![1; len];
    // Both sets have room for a block that begins in their last byte.
    let mut settled = vec![0u8; bytes + BLOCK_BYTES];
    let mut struck = settled.clone();
    // All distances below this one have their value.
    let mut lowest = match stuck {
        Stuck::Loses => 0,
        Stuck::Wins => steps.first().copied().unwrap_or(len),
    };
    for value in 0.. {
        let mut from = lowest;
        while let Some(distance) = next_absent(&struck, from, len) {
            values[distance] = value;
            insert(&mut settled, distance);
            strike(&mut struck[distance / 8..], &patterns[distance % 8]);
            from = distance + 1;
            pace.tick()?;
        }
        match next_absent(&settled, lowest, len) {
            Some(next) if stuck == Stuck::Loses => lowest = next,
            _ => break,
        }
        struck[lowest / 8..].copy_from_slice(&settled[lowest / 8..]);
    }
    Ok(values)
}

fn insert(set: &mut [u8], number: usize) {
    set[number / 8] |= 1 << (number % 8);
}

/// Adds the blocks of `pattern` that fit to `set`.
fn strike(set: &mut [u8], pattern: &[Block]) {
    for block in pattern {
        let rest = set.get_mut(block.offset..);
        let Some(place) = rest.and_then(<[u8]>::first_chunk_mut::<BLOCK_BYTES>) else {
            return;
        };
        let halves = place
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(block.bits.as_chunks().0);
        for (half, bits) in halves {
            *half = (u128::from_ne_bytes(*half) | u128::from_ne_bytes(*bits)).to_ne_bytes();
        }
    }
}

/// The least number in `from..end` that is not in `set`.
fn next_absent(set: &[u8], from: usize, end: usize) -> Option<usize> {
    let start = from / 64;
    let words = set.as_chunks().0.get(start..)?;
    let first = u64::from_le_bytes(*words.first()?) | ((1 << (from % 64)) - 1);
    let (index, word) = if first != !0 {
        (0, first)
    } else {
        let index = 1 + words[1..].iter().position(|word| *word != [!0; 8])?;
        (index, u64::from_le_bytes(words[index]))
    };
    Some(64 * (start + index) + word.trailing_ones() as usize).filter(|&found| found < end)
}
