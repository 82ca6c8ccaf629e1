//! Linear recurrences, and the questions that can be asked of them.

pub(crate) mod definition;
mod digits;
pub(crate) mod equations;
mod exact;
mod formula;
mod guess;
mod krylov;
mod modular;
pub(crate) mod oracle;
mod recurrence;
mod shortest;
pub(crate) mod source;
pub(crate) mod system;
mod tail;
mod wiedemann;

pub use digits::Digits;
pub use exact::Terms;
pub use formula::{ClosedForm, Formula, Notation};
pub use guess::{Guess, guess, guess_mod};
pub use modular::{Modular, ModularTerms};
pub use recurrence::{Method, Recurrence};
