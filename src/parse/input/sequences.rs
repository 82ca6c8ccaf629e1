//! The methods that read a sequence from its formula.

use std::str::FromStr;

use num_bigint::BigInt;

use super::reader::{Input, parse};
use crate::any_sequence::{AnySequence, DefinedSequence};
use crate::holonomic::Holonomic;
use crate::integer::rational::{Rational, Scale};
use crate::parse::sequence::equations::{self, Options};
use crate::parse::sequence::generating_function;
use crate::rational::RationalRecurrence;
use crate::runtime::error::{Error, Reason, Result};
use crate::runtime::format;
use crate::sequence::Recurrence;

/// So many first terms are tried, to name one that is no integer.
const TRIED_TERMS: usize = 16;

/// Equations and generating functions.
impl Input<'_> {
    /// The sequence `name` of a system of equations, or else the first one that it defines. It
    /// must have integer terms and constant coefficients: [`Input::any_equations`] reads the others.
    ///
    /// The offset is the sequence's lowest initial index.
    ///
    /// ```
    /// let text = "u(n) = 2u(n-1) + 3n^2; u(0) = 1";
    /// let sequence = grab7::parse::Input::from(text).equations(None)?;
    /// assert_eq!(sequence.term(10)?.to_string(), "19018");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn equations(&mut self, name: Option<&str>) -> Result<Recurrence> {
        let options = Options {
            name,
            is_constant: true,
            ..Options::default()
        };
        match unreduced(self.define(options)?)? {
            AnySequence::Integer(integers) => Ok(integers),
            AnySequence::Rational(fractions) => integers(&fractions),
            AnySequence::Holonomic(_) => Err(Error::bad_input("the coefficients depend on n")),
        }
    }

    /// The sequence `name` of a system of linear equations, or else the first one that it defines.
    /// Its numbers may be fractions, and its coefficients rational functions of n.
    ///
    /// `init` takes the place of its stated values, from the index `offset` or 0 on. An `offset`
    /// alone starts a sequence that has no stated values, or lists them without indices.
    ///
    /// ```
    /// use grab7::parse::Input;
    ///
    /// let init = [Input::from("1").rational()?];
    /// let defined = Input::from("h(n) = h(n-1) + 1/n").any_equations(None, Some(&init), Some(1.into()))?;
    /// assert_eq!((&*defined.name, defined.sequence.term(4)?.to_string()), ("h", "25/12".into()));
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn any_equations(
        &mut self,
        name: Option<&str>,
        init: Option<&[Rational]>,
        offset: Option<BigInt>,
    ) -> Result<DefinedSequence> {
        let (offset, is_constant) = (offset.as_ref(), false);
        self.define(Options {
            name,
            init,
            offset,
            is_constant,
        })
    }

    fn define(&mut self, options: Options<'_>) -> Result<DefinedSequence> {
        let read = |text: &str, notes: &mut _| equations::read(text, options, notes);
        parse(self.lines.rest()?, &mut self.notes, read)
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
        integers(&self.series(offset, false)?)
    }

    /// [`Input::generating_function`], for coefficients that may be fractions.
    ///
    /// ```
    /// let halves = grab7::parse::Input::from("1/(2-t)").any_generating_function(None)?;
    /// assert_eq!(halves.term(3)?.to_string(), "1/16");
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn any_generating_function(&mut self, offset: Option<BigInt>) -> Result<AnySequence> {
        self.series(offset, true).map(AnySequence::simplest)
    }

    fn series(
        &mut self,
        offset: Option<BigInt>,
        allows_fractions: bool,
    ) -> Result<RationalRecurrence> {
        let text = self.lines.rest()?;
        let read = |text: &str, notes: &mut _| {
            generating_function::read(text, offset, allows_fractions, notes)
        };
        let sequence = parse(text, &mut self.notes, read)?;
        self.notes
            .extend(generating_function::comment_note(text.typed));
        Ok(sequence)
    }
}

/// The sequence, unless its equations have a modulus that it would lose.
fn unreduced(defined: DefinedSequence) -> Result<AnySequence> {
    match defined.modulus {
        Some(_) => Err(Error::bad_input(
            "these equations have a `mod`; leave it out and call `modulo`, or read them with `any_equations`",
        )),
        None => Ok(defined.sequence),
    }
}

/// The same sequence, if all its terms are integers.
fn integers(sequence: &RationalRecurrence) -> Result<Recurrence> {
    if let Some(integers) = sequence.to_integer() {
        return Ok(integers);
    }
    let offset = sequence.offset();
    for (i, term) in sequence
        .terms(offset.clone()..offset + TRIED_TERMS)?
        .enumerate()
    {
        if !term?.is_integer() {
            let message = format!(
                "at n = {} the term is a fraction, and must be an integer",
                format::integer(&(offset + i))
            );
            return Err(Error::bad_input(message).because(Reason::Fractions));
        }
    }
    // F(x) = G(x/ratio)/divisor, with the powers of the ratio cleared.
    let (scaled, scale) = sequence.scaled();
    let (numerator, denominator) = scaled.generating_function()?;
    let length = numerator.len().max(denominator.len());
    let unscaled = |mut part: Vec<BigInt>, divisor: BigInt| {
        part.resize(length, BigInt::ZERO);
        let falling = Vec::from_iter(part.into_iter().rev().map(Rational::from));
        let scale = Scale {
            divisor,
            ratio: scale.ratio.clone(),
        };
        scale
            .integers(&falling, None)
            .map(|falling| falling.into_iter().rev())
    };
    let series = Recurrence::from_gf(
        unscaled(numerator, 1.into())?,
        unscaled(denominator, scale.divisor.clone())?,
    )?;
    Ok(series.with_offset(offset))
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

/// Reads [equations of any kind](Input::any_equations) that have no modulus, and gives the first
/// sequence that they define.
impl FromStr for AnySequence {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        unreduced(Input::from(text).any_equations(None, None, None)?)
    }
}

/// Reads equations as [`AnySequence`] does. Their coefficients must be constant.
impl FromStr for RationalRecurrence {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse::<AnySequence>()?.with_fractions() {
            AnySequence::Rational(sequence) => Ok(sequence),
            _ => Err(Error::bad_input("the coefficients depend on n")),
        }
    }
}

/// Reads equations as [`AnySequence`] does. Their coefficients must depend on n.
impl FromStr for Holonomic {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse()? {
            AnySequence::Holonomic(sequence) => Ok(sequence),
            _ => Err(Error::bad_input(
                "the coefficients do not depend on n; an `AnySequence` holds either kind",
            )),
        }
    }
}
