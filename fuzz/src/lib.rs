//! What every parser must do on any bytes, beyond not panicking.

use std::time::Duration;

use grab7::parse::Input;
use grab7::{AnySequence, Budget, ErrorKind, Method, Recurrence, Result};

/// Runs `work` under a budget that keeps each input quick.
pub fn within_budget<T>(work: impl FnOnce() -> T) -> T {
    let budget = Budget::new().with_threads(1);
    budget
        .with_max_time(Some(Duration::from_millis(50)))
        .run(work)
}

/// What `parser` reads from `bytes`. A refusal must be of the input, and safe to print.
pub fn read<T>(bytes: &[u8], parser: impl FnOnce(&mut Input<'_>) -> Result<T>) -> Option<T> {
    let mut input = Input::from_reader(bytes);
    let outcome = within_budget(|| parser(&mut input));
    input
        .take_notes()
        .iter()
        .for_each(|note| assert_printable(note));
    outcome
        .inspect_err(|error| {
            use ErrorKind::*;
            let kind = error.kind();
            assert!(
                matches!(kind, BadInput | Limit | MemoryLimit | TimeLimit),
                "{error}"
            );
            assert_printable(&error.to_string());
        })
        .ok()
}

fn assert_printable(message: &str) {
    assert!(
        !message.contains(|c: char| c.is_control() && c != '\n'),
        "{message:?}"
    );
    assert!(message.len() < 4000, "{message:?}");
}

/// Asserts that the fast route and the oracle agree on an early residue, if both are affordable.
pub fn assert_routes_agree(sequence: Recurrence) {
    let index = sequence.offset() + 40u32;
    let residue = |method| {
        let sequence = sequence.clone().with_method(method);
        within_budget(|| sequence.term_mod(index.clone(), 1_000_000_008))
    };
    match (residue(Method::Auto), residue(Method::Dp)) {
        (Ok(fast), Ok(plain)) => assert_eq!(fast, plain),
        (Err(error), _) | (_, Err(error)) => assert_ne!(error.kind(), ErrorKind::CheckFailed),
    }
}

/// The same for an early term of a sequence of any kind.
pub fn assert_terms_agree(sequence: AnySequence) {
    let index = sequence.offset() + 20u32;
    let term = |method| {
        let sequence = sequence.clone().with_method(method);
        within_budget(|| sequence.term(index.clone()))
    };
    match (term(Method::Auto), term(Method::Dp)) {
        (Ok(fast), Ok(plain)) => assert_eq!(fast, plain),
        (Err(error), _) | (_, Err(error)) => assert_ne!(error.kind(), ErrorKind::CheckFailed),
    }
}
