//! Input as people write it: what is read, what is refused, and where the mark stands.

mod equations;
mod fractions;
mod graphs;
mod limits;
mod lists;
mod matrices;
mod mutations;
mod notes;
mod numbers;
mod series;
mod systems;

use std::fmt::Debug;

use grab7::{ErrorKind, Recurrence, Result};

/// Asserts that reading `text` was refused as bad input, with `cause` in the message.
#[track_caller]
fn assert_bad<T: Debug>(text: &str, outcome: Result<T>, cause: &str) {
    let Err(error) = outcome else {
        panic!("{text:?} was read as {outcome:?}");
    };
    assert_eq!(error.kind(), ErrorKind::BadInput, "{text:?}: {error}");
    assert!(error.to_string().contains(cause), "{text:?}: {error}");
}

fn joined<T: ToString>(values: impl IntoIterator<Item = T>) -> String {
    let words: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
    words.join(" ")
}

/// The offset and the first six terms, as in `0: 0 1 1 2 3 5`.
fn opening(sequence: &Recurrence) -> String {
    let offset = sequence.offset().clone();
    let terms = sequence.terms(offset.clone()..=&offset + 5).unwrap();
    format!("{offset}: {}", joined(terms.map(Result::unwrap)))
}
