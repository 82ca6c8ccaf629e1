//! The terms that an explanation shows, abbreviated to fit a table.

use grab7::Recurrence;
use grab7::num_bigint::BigInt;

use crate::failure::{PAST_A_LIMIT, Result};
use crate::render::format::{END_DIGITS, MAX_DIGITS, ends, short, shorten};

/// A term up to this far from its sequence's start is computed whole.
pub(super) const MAX_EXACT_DISTANCE: u32 = 2_000;

/// The term at `distance` from the start of `sequence`: a residue if there is a `modulus`.
///
/// Of a later term only the first and last digits are computed, so it need not fit in memory.
pub(super) fn term(
    sequence: &Recurrence,
    distance: &BigInt,
    modulus: Option<&BigInt>,
) -> Result<String> {
    let index = sequence.offset() + distance;
    let value = match modulus {
        Some(modulus) => sequence
            .term_mod(index, modulus)
            .map(|residue| short(&residue)),
        None if *distance <= MAX_EXACT_DISTANCE.into() => {
            sequence.term(index).map(|term| shorten(term.to_string()))
        }
        None => far_term(sequence, index),
    };
    match value {
        Err(error) if is_refusal(&error) => Ok("(past a limit)".into()),
        value => Ok(value?),
    }
}

/// Whether one value is past a limit. The rest of the explanation is still shown.
pub(super) fn is_refusal(error: &grab7::Error) -> bool {
    PAST_A_LIMIT.contains(&error.kind())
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
