//! The words of an expression: names, and connectives such as `for` and `with`.

/// The words between the parts of a system of equations.
const CONNECTIVES: [&str; 18] = [
    "for",
    "if",
    "when",
    "whenever",
    "all",
    "with",
    "and",
    "where",
    "given",
    "starting",
    "then",
    "thereafter",
    "当",
    "时",
    "其中",
    "且",
    "对于",
    "和",
];

/// More such words, which are names where an index follows: `values[n]`.
const PROSE: &str = "also alternatively any are base beginning by case cases condition conditions \
    define defined each else equivalently every have hence in initial integer integers is let or \
    otherwise recurrence relation satisfies seed seeds so start starts subject such terms that the \
    thus to value values we";

/// What opens an index.
pub(crate) const INDEX_MARKS: [char; 4] = ['(', '[', '{', '_'];

/// Whether `word` is among the `words`, which spaces separate, in any case. None of those is a
/// single ASCII letter, as most names are.
pub(crate) fn is_among(word: &str, words: &str) -> bool {
    word.len() > 1
        && words
            .split(' ')
            .any(|known| known.eq_ignore_ascii_case(word))
}

/// The connective that `text` starts with, if any.
pub(crate) fn connective(text: &str) -> Option<&str> {
    let word = name(text);
    let is_prose = || !text[word.len()..].starts_with(INDEX_MARKS) && is_among(word, PROSE);
    let is_reserved = || {
        CONNECTIVES
            .iter()
            .any(|known| known.eq_ignore_ascii_case(word))
    };
    (word.len() > 1 && (is_reserved() || is_prose())).then_some(word)
}

/// The name that `text` starts with, which may be empty.
pub(crate) fn name(text: &str) -> &str {
    if !text.starts_with(char::is_alphabetic) {
        return "";
    }
    // Chinese puts no space around a word, and `n2^n` leaves out a `*`.
    if let Some(word) = CONNECTIVES
        .iter()
        .find(|word| !word.is_ascii() && text.starts_with(**word))
    {
        return &text[..word.len()];
    }
    let after_digits = text
        .strip_prefix('n')
        .map(|t| t.trim_start_matches(|c: char| c.is_ascii_digit()));
    if after_digits.is_some_and(|rest| rest.starts_with('^')) {
        return &text[..1];
    }
    // An underscore before two letters is part of a name, as in `num_ways`; else an index follows.
    let is_part = |at: usize, c: char| match c {
        '_' => text
            .as_bytes()
            .get(at + 1..at + 3)
            .is_some_and(|two| two.iter().all(u8::is_ascii_alphabetic)),
        _ => c.is_alphanumeric(),
    };
    let end = text.char_indices().find(|&(at, c)| !is_part(at, c));
    &text[..end.map_or(text.len(), |(at, _)| at)]
}
