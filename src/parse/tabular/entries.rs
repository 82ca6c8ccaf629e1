//! Parsed values, gathered within the memory budget.

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive, Zero};

use super::cell::{Cell, Domain};
use super::fraction;
use super::rationals::RationalList;
use crate::integer::rational::Rational;
use crate::parse::expr::bounded::Bounded;
use crate::parse::expr::number;
use crate::parse::expr::span::Span;
use crate::parse::text::clean::{Comments, Text};
use crate::parse::text::tally::MemoryTally;
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::{Error, Position, Result};
use crate::runtime::format;

/// The most entries of a list that is held whole: five times what `guess` needs at the highest
/// order.
const MAX_ENTRIES: usize = 10_000_000;
/// The time to compute one bit of a large power.
const SECONDS_PER_BIT: f64 = 3.0 * WORD_OP;

/// The entries of a list or a matrix.
#[derive(Default)]
pub(crate) struct Entries {
    values: Vec<BigInt>,
    /// Those of the entries up to the last that is a fraction.
    denominators: Vec<BigInt>,
    tally: MemoryTally,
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

impl Entries {
    pub fn zeros(count: usize) -> Result<Self> {
        let mut entries = Self::default();
        entries.reserve(count, 0)?;
        entries.values.resize(count, BigInt::ZERO);
        Ok(entries)
    }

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

    #[inline(always)]
    fn reserve_one(&mut self, bits: u64) -> Result<()> {
        if self.len() == self.values.capacity() || self.len() >= MAX_ENTRIES || bits > 64 {
            self.admit_count(&BigInt::from(1))?;
            self.reserve(1, bits)?;
        }
        Ok(())
    }

    pub fn push(&mut self, value: BigInt) -> Result<()> {
        self.reserve_one(value.bits())?;
        self.values.push(value);
        Ok(())
    }

    /// The same, but the integer is made in its place. A copy would wait for the stores that made it.
    #[inline(always)]
    pub fn push_small(&mut self, value: i64) -> Result<()> {
        self.reserve_one(0)?;
        self.values.extend([value].into_iter().map(BigInt::from));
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
            Cell::Fraction(value) => {
                self.push(BigInt::ZERO)?;
                self.set(self.len() - 1, *value)
            }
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

    /// Adds `value` to the entry at `position`.
    pub fn add(&mut self, position: usize, mut value: Rational) -> Result<()> {
        let known = std::mem::take(&mut self.values[position]);
        if !known.is_zero() {
            let denominator = self.denominators.get(position).cloned();
            value =
                Rational::new_raw(known, denominator.unwrap_or_else(BigInt::one)).plus(&value)?;
        }
        self.set(position, value)
    }

    fn set(&mut self, position: usize, value: Rational) -> Result<()> {
        let (numerator, denominator) = value.into_raw();
        self.tally
            .add(heap_bytes(numerator.bits()) + heap_bytes(denominator.bits()))?;
        self.values[position] = numerator;
        if position < self.denominators.len() || !denominator.is_one() {
            self.pad_denominators(position + 1)?;
            self.denominators[position] = denominator;
        }
        Ok(())
    }

    fn pad_denominators(&mut self, length: usize) -> Result<()> {
        let (known, room) = (self.denominators.len(), self.values.capacity());
        if length > self.denominators.capacity() {
            self.tally
                .add((room - self.denominators.capacity()) * size_of::<BigInt>())?;
            self.denominators.reserve_exact(room - known);
        }
        self.denominators
            .resize_with(length.max(known), BigInt::one);
        Ok(())
    }

    fn push_run(&mut self, first: BigInt, last: &BigInt) -> Result<()> {
        let count = self.admit_count(&(last - &first + 1))?;
        self.reserve(count, first.bits().max(last.bits()))?;
        let run = std::iter::successors(Some(first), |n| Some(n + 1));
        self.values.extend(run.take(count));
        Ok(())
    }

    pub fn finish(mut self, domain: Domain) -> Result<RationalList> {
        self.admit_costly()?;
        for Costly {
            position,
            word,
            line,
        } in std::mem::take(&mut self.costly)
        {
            let value = compute(&word, line, domain)?;
            match value.is_integer() {
                true => self.values[position] = value.into_raw().0,
                false => self.set(position, value)?,
            }
        }
        if self.denominators.iter().all(BigInt::is_one) {
            self.denominators = Vec::new();
        } else {
            self.pad_denominators(self.len())?;
        }
        Ok(RationalList {
            numerators: self.values,
            denominators: self.denominators,
        })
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
        let (bytes, seconds) = (bits / 8.0, bits * SECONDS_PER_BIT);
        Cost { bytes, seconds }.admit(|| "computing the large entries".into())
    }
}

/// The value of a [`Cell::Costly`]. Its column was not kept, so an error has no position.
pub(crate) fn compute(word: &str, line: Option<u64>, domain: Domain) -> Result<Rational> {
    let start = Position::line_start(line.unwrap_or(1));
    let text = Text {
        typed: word,
        start,
        names_line: line.is_some(),
        comments: Comments::Anywhere,
    };
    let value = text.parse(|word| match number::span(word, 0, false) {
        Err(error) if domain != Domain::Integers => {
            fraction::expression(word, 0..word.len(), error)
        }
        span => Ok(span?.first.into()),
    });
    value.map_err(|error| error.with_position(None))
}

/// What an integer takes beyond its own size, with the allocator's header.
pub(crate) fn heap_bytes(bits: u64) -> usize {
    if bits <= 64 {
        0
    } else {
        bits as usize / 8 + 32
    }
}
