//! Parsed values, gathered within the memory budget.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::cell::Cell;
use super::number::Written;
use super::span::Span;
use super::text::Text;
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;

/// The most entries of a list that is held whole: five times what `guess` needs at the highest
/// order.
const MAX_ENTRIES: usize = 10_000_000;
/// Memory is asked for in steps of at least this many bytes.
const STEP: usize = 2 << 20;
/// The time to compute one bit of a large power.
const SECONDS_PER_BIT: f64 = 3e-9;

/// Memory that is taken a little at a time, with no total known beforehand.
#[derive(Default)]
pub(super) struct Tally {
    taken: usize,
    admitted: usize,
}

impl Tally {
    pub fn add(&mut self, bytes: usize) -> Result<()> {
        self.taken += bytes;
        if self.taken > self.admitted.max(STEP / 2) {
            let step = STEP.max(self.taken / 8).max(bytes);
            admit(step as f64, 0.0, "reading more of the input")?;
            self.admitted = self.taken + step;
        }
        Ok(())
    }
}

/// The entries of a list or a matrix.
#[derive(Default)]
pub(super) struct Values {
    values: Vec<BigInt>,
    tally: Tally,
    costly: Vec<Costly>,
    costly_bits: f64,
    admitted_bits: f64,
}

/// An entry that is computed once all have been admitted.
struct Costly {
    position: usize,
    word: Box<str>,
    line: Option<u64>,
}

impl Values {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Makes room for `count` more entries of at most `bits` each.
    pub fn reserve(&mut self, count: usize, bits: u64) -> Result<()> {
        let spare = self.values.capacity() - self.len();
        let more = if count > spare {
            count.max(self.len() / 2).max(16)
        } else {
            0
        };
        self.tally
            .add(more * size_of::<BigInt>() + count.saturating_mul(heap_bytes(bits)))?;
        self.values.reserve_exact(more);
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, value: BigInt) -> Result<()> {
        if self.len() == self.values.capacity() || self.len() >= MAX_ENTRIES || value.bits() > 64 {
            self.admit_count(&BigInt::from(1))?;
            self.reserve(1, value.bits())?;
        }
        self.values.push(value);
        Ok(())
    }

    /// Adds a number or a run, which stands on `line`.
    #[inline]
    pub fn push_cell(&mut self, cell: Cell, line: impl FnOnce() -> Option<u64>) -> Result<()> {
        match cell {
            Cell::Ready(Span { first, last: None }) => self.push(first),
            Cell::Ready(Span {
                first,
                last: Some(last),
            }) => self.push_run(first, &last),
            Cell::Costly { word, bits } => {
                self.costly_bits += bits;
                if self.costly_bits > 1.25 * self.admitted_bits {
                    self.admit_costly()?;
                }
                self.tally.add(2 * size_of::<Costly>() + word.len())?;
                let (position, line) = (self.len(), line());
                self.costly.push(Costly {
                    position,
                    word,
                    line,
                });
                self.push(BigInt::ZERO)
            }
        }
    }

    fn push_run(&mut self, first: BigInt, last: &BigInt) -> Result<()> {
        let count = self.admit_count(&(last - &first + 1))?;
        self.reserve(count, first.bits().max(last.bits()))?;
        let run = std::iter::successors(Some(first), |n| Some(n + 1));
        self.values.extend(run.take(count));
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<BigInt>> {
        self.admit_costly()?;
        for Costly {
            position,
            word,
            line,
        } in self.costly
        {
            self.values[position] = compute(&word, line)?.first;
        }
        Ok(self.values)
    }

    fn admit_count(&self, more: &BigInt) -> Result<usize> {
        let fits = more
            .to_usize()
            .filter(|&more| more <= MAX_ENTRIES - self.len());
        fits.ok_or_else(|| {
            Error::limit(format!(
                "the list has {} entries or more, and the limit is {MAX_ENTRIES}; use a shorter one",
                format::integer(&(more + self.len()))
            ))
        })
    }

    fn admit_costly(&mut self) -> Result<()> {
        let bits = self.costly_bits;
        self.admitted_bits = bits;
        admit(
            bits / 8.0,
            bits * SECONDS_PER_BIT,
            "computing the large entries",
        )
    }
}

/// The value of a [`Cell::Costly`].
pub(super) fn compute(word: &str, line: Option<u64>) -> Result<Span> {
    Text { typed: word, line }.parse(|word| Written::read(word, 0, false)?.span())
}

/// What an integer takes beyond its own size, with the allocator's header.
fn heap_bytes(bits: u64) -> usize {
    if bits <= 64 {
        0
    } else {
        bits as usize / 8 + 32
    }
}

fn admit(bytes: f64, seconds: f64, what: &str) -> Result<()> {
    Cost { bytes, seconds }.admit(|| what.into())
}
