//! The numbers of an explanation, each from the library, at a size that fits a table.

use grab7::num_bigint::BigInt;
use grab7::{ErrorKind, Recurrence};

use crate::failure::Result;
use crate::render::format::{END_DIGITS, MAX_DIGITS, ends, short, shorten};

/// A term up to this far from its sequence's start is computed whole.
pub(super) const NEAR: u32 = 2_000;

/// The term at `distance` from the start of `sequence`: a residue if there is a `modulus`.
///
/// Of a far term only the ends are found, so that it need not fit in memory.
pub(super) fn term(
    sequence: &Recurrence,
    distance: &BigInt,
    modulus: Option<&BigInt>,
) -> Result<String> {
    let index = sequence.offset() + distance;
    let figure = match modulus {
        Some(modulus) => sequence
            .term_mod(index, modulus.clone())
            .map(|residue| short(&residue)),
        None if *distance <= NEAR.into() => {
            sequence.term(index).map(|term| shorten(term.to_string()))
        }
        None => far_term(sequence, index),
    };
    match figure {
        Err(error) if is_refusal(&error) => Ok("(past a limit)".into()),
        figure => Ok(figure?),
    }
}

/// Whether the figure was too much to ask, which is no reason to withhold the others.
pub(super) fn is_refusal(error: &grab7::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::Limit | ErrorKind::MemoryLimit | ErrorKind::TimeLimit
    )
}

fn far_term(sequence: &Recurrence, index: BigInt) -> grab7::Result<String> {
    let digits = sequence.digits_of_term(index)?;
    let count = digits.count()?;
    if count <= MAX_DIGITS.into() {
        return digits.first(MAX_DIGITS);
    }
    Ok(ends(
        &digits.first(END_DIGITS)?,
        &digits.last(END_DIGITS)?,
        &short(&count),
    ))
}
