//! A sequence whose kind is known only when its text has been read.

use num_bigint::BigInt;

use crate::sequence::Recurrence;

/// A sequence, in the simplest type that holds it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AnySequence {
    /// Integers, with constant coefficients.
    Integer(Recurrence),
}

/// What [equations](crate::parse::Input::any_equations) define.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DefinedSequence {
    /// The sequence, before any `modulus` is applied.
    pub sequence: AnySequence,
    /// Its name in the equations.
    pub name: String,
    /// The m of a `(…) mod m` around each right side. The equations then define the residues of
    /// `sequence` modulo m.
    pub modulus: Option<BigInt>,
}
