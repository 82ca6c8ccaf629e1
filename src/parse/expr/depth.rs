//! How deeply an expression may nest, and a stack on which that is safe.

use crate::runtime::error::{Error, Result};
use crate::runtime::stack::on_large_stack;

/// The deepest nesting of brackets and exponents. It bounds every recursion over an expression.
pub(super) const MAX_DEPTH: usize = 200;
/// A level measured up to 6 KiB of stack in a release build, so this many fit a thread of 128 KiB.
const SHALLOW: usize = 12;

/// Refuses nesting past [`MAX_DEPTH`].
pub(crate) fn admit_depth(depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(Error::limit(format!(
            "this nests {depth} deep or more, and the limit is {MAX_DEPTH}; use fewer brackets"
        )));
    }
    Ok(())
}

/// Runs `read`, which parses and evaluates `text`: on a large stack, unless the text is shallow.
pub(crate) fn with_stack_for<T: Send>(text: &str, mut read: impl FnMut() -> T + Send) -> T {
    let mut outcome = None;
    if depth_bound(text) > SHALLOW {
        on_large_stack(&mut || outcome = Some(read()));
    }
    outcome.unwrap_or_else(read)
}

/// At least the depth of `text`. A power, or a sum with its limits, is taken to last to the end.
fn depth_bound(text: &str) -> usize {
    let (mut brackets, mut others, mut deepest, mut previous) = (0usize, 0, 0, ' ');
    for c in text.chars() {
        match c {
            '(' | '[' | '{' | '⌊' | '⌈' => brackets += 1,
            ')' | ']' | '}' | '⌋' | '⌉' => brackets = brackets.saturating_sub(1),
            '^' => others += 1,
            '*' => others += usize::from(previous == '*'),
            '=' | '<' | ',' => others += usize::from(brackets > 0),
            _ => {}
        }
        (deepest, previous) = (deepest.max(brackets + others), c);
    }
    deepest
}
