//! The methods that read a sequence from its formula.

use std::str::FromStr;

use num_bigint::BigInt;

use super::reader::{Input, parse};
use crate::any_sequence::{AnySequence, DefinedSequence};
use crate::integer::rational::Rational;
use crate::parse::sequence::{equations, generating_function};
use crate::runtime::error::{Error, Result};
use crate::sequence::Recurrence;

/// Equations and generating functions.
impl Input<'_> {
    /// The sequence `name` of a system of equations, or else the first one that it defines.
    ///
    /// The equations are linear with constant integer coefficients. They may add polynomials in n
    /// times powers cⁿ, as long as that sum is an integer wherever it is used. The offset is the
    /// sequence's lowest initial index.
    ///
    /// ```
    /// let text = "u(n) = 2u(n-1) + 3n^2; u(0) = 1";
    /// let sequence = grab7::parse::Input::from(text).equations(None)?;
    /// assert_eq!(sequence.term(10)?.to_string(), "19018");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn equations(&mut self, name: Option<&str>) -> Result<Recurrence> {
        let read = |text: &str, notes: &mut _| equations::read(text, name, notes);
        let (sequence, name) = parse(self.lines.rest()?, &mut self.notes, read)?;
        self.sequence_name = Some(name);
        Ok(sequence)
    }

    /// The name of the sequence that [`Input::equations`] has returned.
    ///
    /// ```
    /// let mut input = grab7::parse::Input::from("u(n) = 2u(n-1); u(0) = 1");
    /// input.equations(None)?;
    /// assert_eq!(input.sequence_name(), Some("u"));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn sequence_name(&self) -> Option<&str> {
        self.sequence_name.as_deref()
    }

    /// The coefficients of a rational function of x, from that of x^`offset` on. They must be
    /// integers. With no offset the sequence starts at x⁰, and a pole at 0 is refused.
    ///
    /// ```
    /// let mut input = grab7::parse::Input::from("x/((1-x)(1-x))");
    /// let naturals = input.generating_function(Some(1.into()))?;
    /// assert_eq!(naturals.term(5)?.to_string(), "5");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn generating_function(&mut self, offset: Option<BigInt>) -> Result<Recurrence> {
        let text = self.lines.rest()?;
        let read = |text: &str, notes: &mut _| generating_function::read(text, offset, notes);
        let sequence = parse(text, &mut self.notes, read)?;
        self.notes
            .extend(generating_function::comment_note(text.typed));
        Ok(sequence)
    }

    /// Equations of any kind.
    pub fn any_equations(
        &mut self,
        name: Option<&str>,
        _init: Option<&[Rational]>,
        _offset: Option<BigInt>,
    ) -> Result<DefinedSequence> {
        Ok(DefinedSequence {
            sequence: AnySequence::Integer(self.equations(name)?),
            name: self.sequence_name().unwrap_or("a").into(),
            modulus: None,
        })
    }

    /// A generating function whose coefficients may be fractions.
    pub fn any_generating_function(&mut self, offset: Option<BigInt>) -> Result<AnySequence> {
        self.generating_function(offset).map(AnySequence::Integer)
    }
}

/// Reads [equations](Input::equations), and gives the first sequence that they define.
///
/// ```
/// let fibonacci: grab7::Recurrence = "F(n) = F(n-1) + F(n-2); F(0) = 0; F(1) = 1".parse()?;
/// assert_eq!(fibonacci.term(10)?.to_string(), "55");
/// # Ok::<(), grab7::Error>(())
/// ```
impl FromStr for Recurrence {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Input::from(text).equations(None)
    }
}
