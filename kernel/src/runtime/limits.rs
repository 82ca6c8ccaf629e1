//! The fixed limits, which no budget raises.

use super::error::{Error, Result};

/// The most decimal digits in a number that is read.
pub const MAX_DIGITS: usize = 1_000_000;
/// The highest order of a recurrence.
pub const MAX_ORDER: usize = 1_000_000;
/// The most rows of a matrix.
pub const MAX_ROWS: usize = 2_000;

/// The refusal of a recurrence of too high an `order`.
pub fn order_too_high(order: impl std::fmt::Display) -> Error {
    Error::limit(format!(
        "the recurrence has order {order}, and the limit is {MAX_ORDER}; use smaller steps or lags"
    ))
}

/// Refuses a recurrence of more than [`MAX_ORDER`].
pub fn admit_order(order: usize) -> Result<()> {
    if order > MAX_ORDER {
        return Err(order_too_high(order));
    }
    Ok(())
}

/// Refuses a matrix of more than [`MAX_ROWS`].
pub fn admit_rows(rows: usize) -> Result<()> {
    if rows > MAX_ROWS {
        return Err(Error::limit(format!(
            "the matrix has {rows} rows, and the limit is {MAX_ROWS}; a recurrence needs no matrix"
        )));
    }
    Ok(())
}
