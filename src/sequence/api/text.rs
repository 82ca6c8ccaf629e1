//! A recurrence as text.

use std::fmt;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::recurrence::Recurrence;
use crate::runtime::format;

/// The minimal recurrence and its initial terms, as equations that [parse](std::str::FromStr)
/// back. If finding them is refused, it says what the sequence is, and why.
///
/// ```
/// let doubling = grab7::Recurrence::new([5, -6], [1, 2])?;
/// assert_eq!(doubling.to_string(), "a(n) = 2a(n-1); a(0) = 1");
/// # Ok::<(), grab7::Error>(())
/// ```
impl fmt::Display for Recurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (signature, mut init) = match self.minimal_recurrence() {
            Ok(minimal) => minimal,
            Err(refusal) => return write!(f, "{} ({refusal})", self.sequence().source.describe()),
        };
        let mut is_first = true;
        f.write_str("a(n) = ")?;
        for (c, lag) in signature.iter().zip(1..).filter(|(c, _)| !c.is_zero()) {
            f.write_str(match (std::mem::take(&mut is_first), c.is_negative()) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            })?;
            if !c.magnitude().is_one() {
                write!(f, "{}", c.magnitude())?;
            }
            write!(f, "a(n-{lag})")?;
        }
        if is_first {
            f.write_str("0")?;
        }
        // Even the zero sequence has an offset to state.
        init.resize(init.len().max(1), BigInt::ZERO);
        let mut stated = init.iter().enumerate();
        stated.try_for_each(|(i, term)| write!(f, "; a({}) = {term}", self.offset() + i))
    }
}

impl fmt::Debug for Recurrence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (source, offset) = (
            self.sequence().source.describe(),
            format::integer(self.offset()),
        );
        write!(f, "Recurrence({source}, from index {offset})")
    }
}
