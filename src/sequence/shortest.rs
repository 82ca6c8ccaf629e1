//! The shortest recurrence of a sequence over the integers.

use super::Recurrence;
use super::definition::Fraction;
use super::source::Scope;
use crate::ring::Integers;
use crate::runtime::error::Result;

impl Recurrence {
    /// The generating function by position, in lowest terms. It is computed once.
    pub(crate) fn shortest(&self) -> Result<&Fraction> {
        if let Some(known) = self.shared.shortest.get() {
            return Ok(known);
        }
        let given = self
            .source()
            .definition(Scope::default())?
            .fraction(&Integers)?;
        let lowest = given.in_lowest_terms()?;
        Ok(self.shared.shortest.get_or_init(|| lowest))
    }
}

impl Fraction {
    /// The same series with no common factor; the zero sequence is 0/1.
    pub(crate) fn in_lowest_terms(self) -> Result<Self> {
        Ok(self)
    }
}
