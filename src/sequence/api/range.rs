//! Ranges of indices, and the iterators over their terms.

use std::fmt;
use std::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::integer::convert::{IntoInteger, Owned};
use crate::ring::Decimal;
use crate::runtime::budget::Budget;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::sequence::algorithm::iterate::Stream;
use crate::sequence::eval::evaluator::Question;
use crate::sequence::eval::sequence::Sequence;

/// A range of indices: `a..=b`, `a..b`, `a..`, `..=b`, `..b` or `..`. One without a start begins at
/// the sequence's offset. `M` is that of [`IntoInteger`], and is always inferred. Only this crate
/// can implement it.
///
/// ```
/// let powers = grab7::Recurrence::new([2], [1])?;
/// assert_eq!(powers.sum(..10)?, 1023);
/// assert_eq!(powers.terms(3..)?.nth(2).transpose()?, Some(32.into()));
/// # Ok::<(), grab7::Error>(())
/// ```
pub trait IndexRange<M> {
    #[doc(hidden)]
    fn ends(self) -> Ends;
}

/// The first index, if there is one, and the end. Callers cannot name it, which seals the trait.
pub struct Ends(Option<BigInt>, Bound<BigInt>);

macro_rules! index_range {
    ($($kind:ident: |$range:ident| $ends:expr;)*) => {$(
        impl<M, T: IntoInteger<M>> IndexRange<M> for $kind<T> {
            fn ends(self) -> Ends {
                let $range = self;
                let (first, end): (Option<T>, Bound<T>) = $ends;
                Ends(first.map(T::into_integer), end.map(T::into_integer))
            }
        }
    )*};
}

index_range! {
    Range: |range| (Some(range.start), Bound::Excluded(range.end));
    RangeFrom: |range| (Some(range.start), Bound::Unbounded);
    RangeTo: |range| (None, Bound::Excluded(range.end));
    RangeToInclusive: |range| (None, Bound::Included(range.end));
    RangeInclusive: |range| {
        let (first, last) = range.into_inner();
        (Some(first), Bound::Included(last))
    };
}

impl IndexRange<Owned> for Ends {
    fn ends(self) -> Ends {
        self
    }
}

impl IndexRange<Owned> for RangeFull {
    fn ends(self) -> Ends {
        Ends(None, Bound::Unbounded)
    }
}

/// What turns indices into positions.
pub(crate) trait Indexed {
    fn offset(&self) -> &BigInt;
    /// The distance from the offset, or the refusal of an `index` below it.
    fn position(&self, index: &BigInt) -> Result<BigInt>;
}

impl Indexed for Sequence {
    fn offset(&self) -> &BigInt {
        &self.offset
    }

    fn position(&self, index: &BigInt) -> Result<BigInt> {
        self.position(index)
    }
}

/// An offset alone, with terms on both sides of it.
impl Indexed for BigInt {
    fn offset(&self) -> &BigInt {
        self
    }

    fn position(&self, index: &BigInt) -> Result<BigInt> {
        Ok(index - self)
    }
}

impl Ends {
    /// The first and the last position. An endless range is longer than anyone can read.
    pub(crate) fn positions(self, sequence: &dyn Indexed) -> Result<(BigInt, BigInt)> {
        let first = self.0.unwrap_or_else(|| sequence.offset().clone());
        let last = match self.1 {
            Bound::Included(end) | Bound::Excluded(end) if end < first => {
                let (first, end) = (format::integer(&first), format::integer(&end));
                return Err(Error::bad_input(format!(
                    "the range {first}..{end} runs backwards; put the lower end first"
                )));
            }
            Bound::Included(last) => last,
            Bound::Excluded(end) => end - 1,
            Bound::Unbounded => &first + u128::MAX,
        };
        Ok((sequence.position(&first)?, last - sequence.offset()))
    }

    pub(crate) fn sum(self, sequence: &dyn Indexed) -> Result<Question> {
        if self.1 == Bound::Unbounded {
            return Err(Error::bad_input("a sum needs a range that ends"));
        }
        let (first, last) = self.positions(sequence)?;
        Ok(Question::Sum(first, last))
    }

    /// The terms that `answer` gives for this range.
    pub(crate) fn terms<T: 'static>(
        self,
        sequence: &dyn Indexed,
        answer: &dyn Fn(&Question) -> Result<Stream<T>>,
    ) -> Result<Terms<T>> {
        let (first, last) = self.positions(sequence)?;
        let left = (&last - &first + 1u8).to_u128().unwrap_or(u128::MAX);
        let stream = match left {
            0 => Box::new(std::iter::from_fn(|| None)),
            _ => answer(&Question::Terms(first, last))?,
        };
        let budget = Budget::current();
        Ok(Terms {
            stream,
            left,
            budget,
        })
    }
}

/// The iterator of [`Recurrence::terms`](crate::Recurrence::terms), and of every other method that
/// answers for each index of a range. It keeps the [`Budget`] that it was made under, and ends
/// after an error.
pub struct Terms<T = Decimal> {
    stream: Stream<T>,
    left: u128,
    budget: Budget,
}

impl<T: 'static> Terms<T> {
    pub(crate) fn converted<U: 'static>(self, convert: fn(T) -> U) -> Terms<U> {
        Terms {
            stream: Box::new(self.stream.map(move |term| term.map(convert))),
            left: self.left,
            budget: self.budget,
        }
    }
}

impl<T> Iterator for Terms<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        let term = self.budget.run(|| self.stream.next())?;
        Some(term.inspect_err(|_| self.left = 0))
    }
}

impl<T> fmt::Debug for Terms<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Terms({} left)", self.left)
    }
}

/// The iterator of [`Modular::terms`](crate::Modular::terms). It keeps the [`Budget`] that it was
/// made under, and ends after an error.
#[derive(Debug)]
pub struct ModularTerms(pub(crate) Terms<BigUint>);

impl Iterator for ModularTerms {
    type Item = Result<BigUint>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}
