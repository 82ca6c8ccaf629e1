//! Bad input at a place in a pattern, an alphabet or a list of shapes.

use std::fmt::Display;

use crate::runtime::error::{Error, Position};

/// The characters that are shown on each side of the place.
const CONTEXT: usize = 30;

/// The error `message` at a `byte` of the `text`, which is a `kind` of input, such as "the pattern".
pub(super) fn fault(kind: &str, text: &str, byte: usize, message: impl Display) -> Error {
    let (before, after) = text.split_at(byte);
    let line = before.matches('\n').count() as u64 + 1;
    let before = before.rsplit('\n').next().unwrap_or("");
    let (count, after) = (before.chars().count(), after.lines().next().unwrap_or(""));
    let dots = |cut: bool| if cut { "..." } else { "" };
    let near = before.chars().skip(count.saturating_sub(CONTEXT));
    let near = printable(near.chain(after.chars().take(CONTEXT)));
    let ends = [count, after.chars().count()].map(|len| dots(len > CONTEXT));
    let column = count as u64 + 1;
    Error::bad_input(format!(
        "{kind} `{}{near}{}`, character {column}: {message}",
        ends[0], ends[1]
    ))
    .with_position(Some(Position::new(line, column)))
}

/// Spells out whatever a terminal would obey or hide.
pub(super) fn printable(characters: impl IntoIterator<Item = char>) -> String {
    let shown = |c: char| match c {
        '\\' | '\'' | '"' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    characters.into_iter().map(shown).collect()
}
