//! Linear recurrences, and the questions that can be asked of them.

mod bostan_mori;
mod checks;
pub(crate) mod definition;
mod digits;
mod engine;
pub(crate) mod equations;
mod exact;
mod exact_engine;
pub(crate) mod fibonacci;
mod formula;
mod guess;
mod krylov;
mod modular;
mod modular_engine;
mod newton;
mod opening;
pub(crate) mod oracle;
mod orbit;
mod period;
mod plan;
mod power;
mod range;
mod recurrence;
mod shortest;
mod size;
pub(crate) mod source;
mod stream;
pub(crate) mod system;
mod tail;
#[cfg(test)]
mod tests;
mod transfer;
mod views;
mod wiedemann;
mod windows;

use std::sync::OnceLock;

pub use checks::Verification;
pub use digits::Digits;
pub use exact::Terms;
pub use formula::{ClosedForm, Formula, Notation};
pub use guess::{Guess, guess, guess_mod};
pub use modular::{Modular, ModularTerms};
pub use period::Period;
pub use recurrence::{Method, Recurrence};

use crate::runtime::error::Result;

/// The value in `cell`, made on first need. A failure is not remembered: the budget may change.
fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(known) => Ok(known),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}
