//! Sequences that are made from others.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed};

use super::recurrence::Recurrence;
use crate::integer::convert::IntoInteger;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::sequence::eval::checked::far_terms;
use crate::sequence::source::{Operation, Power, Source, Subsequence, Termwise};

/// Sequences from sequences. Each finds its recurrence on first need, and only modulo what is asked.
impl Recurrence {
    /// a(n) + b(n), from the later of the two offsets on.
    ///
    /// ```
    /// let [twos, threes] = [2, 3].map(|base| grab7::Recurrence::new([base], [1]));
    /// assert_eq!(twos?.plus(&threes?).term(3)?, 35);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[must_use]
    pub fn plus(&self, other: &Self) -> Self {
        self.termwise(Operation::Sum, other)
    }

    /// a(n)·b(n), from the later of the two offsets on. Its order is at most the product of theirs.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?;
    /// let squares = fibonacci.times(&fibonacci);
    /// assert_eq!(squares.sum(..=10)?, 55 * 89);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[must_use]
    pub fn times(&self, other: &Self) -> Self {
        self.termwise(Operation::Product, other)
    }

    /// a(n)^`exponent`, which costs far less than repeated products.
    ///
    /// ```
    /// let fibonacci = grab7::Recurrence::new([1, 1], [0, 1])?;
    /// assert_eq!(fibonacci.pow(3).minimal_recurrence()?.0.len(), 4);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    #[must_use]
    pub fn pow(&self, exponent: u32) -> Self {
        let base = Arc::clone(&self.sequence().source);
        let power = Power {
            base,
            exponent,
            far_terms,
        };
        Self::from_source(power).with_offset(self.offset())
    }

    /// a(`step`·n + `start`) for n = 0, 1, …, where `step` is 1 or more and `start` is not below
    /// the offset.
    ///
    /// ```
    /// let odd = grab7::Recurrence::new([1, 1], [0, 1])?.subsequence(2, 1)?;
    /// assert_eq!(odd.minimal_recurrence()?.0, [3.into(), (-1).into()]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn subsequence<M, N>(
        &self,
        step: impl IntoInteger<M>,
        start: impl IntoInteger<N>,
    ) -> Result<Self> {
        let (step, start) = (step.into_integer(), start.into_integer());
        if !step.is_positive() || start < *self.offset() {
            return Err(Error::bad_input(format!(
                "a subsequence needs a step of 1 or more, and a start of {} or more",
                format::integer(self.offset())
            )));
        }
        Ok(Self::from_source(self.every(step.into_parts().1, &start)))
    }

    fn every(&self, step: BigUint, start: &BigInt) -> Subsequence {
        Subsequence {
            whole: Arc::clone(&self.sequence().source),
            start: (start - self.offset()).into_parts().1,
            step,
            far_terms,
        }
    }

    fn termwise(&self, operation: Operation, other: &Self) -> Self {
        let offset = self.offset().max(other.offset());
        let aligned = |operand: &Self| -> Arc<dyn Source> {
            match operand.offset() == offset {
                true => Arc::clone(&operand.sequence().source),
                false => Arc::new(operand.every(BigUint::one(), offset)),
            }
        };
        let termwise = Termwise {
            operation,
            operands: [self, other].map(aligned),
            far_terms,
        };
        Self::from_source(termwise).with_offset(offset)
    }
}
