//! What the text ahead holds, where the grammar has to choose without reading it.

use super::bounded::Bounded;
use super::depth::MAX_DEPTH;
use super::literal;
use super::names::{INDEX_MARKS, connective, is_among, name};
use super::tree::Operator;

pub(super) const BRACKETS: [char; 3] = ['(', '[', '{'];

/// The name, or the sign of a sum or product, that `text` starts with.
pub(super) fn head(text: &str) -> &str {
    match text.starts_with(['∑', '∏']) {
        true => &text[..'∑'.len_utf8()],
        false => name(text),
    }
}

pub(super) fn operator(word: &str) -> Option<Operator> {
    let sum = is_among(word, "sum add summation ∑ Σ").then_some(Operator::Sum);
    sum.or(is_among(word, "product prod mul ∏ Π").then_some(Operator::Product))
}

/// The k of the `Sum_{k=…` or `Product_{1<=k…` that `text` starts with.
pub(super) fn fold_variable(text: &str) -> Option<&str> {
    operator(head(text))?;
    let rest = text[head(text).len()..].trim_start_matches(' ');
    let limits = match rest.strip_prefix('_') {
        Some(lowered) => lowered.trim_start_matches(' ').strip_prefix(BRACKETS)?,
        None => rest.strip_prefix('{')?,
    };
    let limits = &limits[..limits.find(['}', ')'])?];
    let letter = limits.find(char::is_alphabetic)?;
    limits
        .contains(['=', '<', '>'])
        .then(|| name(&limits[letter..]))
}

/// The length of the operator `mod` or `%` that `text` starts with. `mod(n, 2)` is no operator.
pub(super) fn mod_length(text: &str) -> Option<usize> {
    if text.starts_with('%') {
        return Some(1);
    }
    let word = &text[..text.bytes().take_while(u8::is_ascii_alphabetic).count()];
    let after = &text[word.len()..];
    let is_modulus = || {
        let digits = after.trim_start_matches(|c: char| c.is_ascii_digit());
        match after.strip_prefix(BRACKETS) {
            Some(inner) => {
                inner.starts_with(|c: char| c.is_ascii_digit()) && !holds_statements(after)
            }
            None => !digits.starts_with(INDEX_MARKS),
        }
    };
    (is_among(word, "mod modulo") && is_modulus()).then_some(word.len())
}

/// What follows the digits that `text` starts with, if they are enclosed in these `brackets`.
fn after_digits(text: &str, brackets: [char; 2]) -> Option<&str> {
    let inner = text.strip_prefix(brackets[0])?.trim_start();
    let rest = inner.strip_prefix(|c: char| c.is_ascii_digit())?;
    rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ')
        .strip_prefix(brackets[1])
}

/// Whether the `text` after a `number` may be digits that repeat, as in `0.1(6)`. Where the product
/// is an integer, as in `1.5(2)`, that is taken to be meant.
pub(super) fn may_repeat(number: &str, text: &str) -> bool {
    after_digits(text, ['(', ')']).is_some_and(|rest| {
        let digits = text[1..text.len() - rest.len() - 1].trim();
        let product = || literal::value(number)?.times(&literal::value(digits)?);
        number.contains('.') && product().is_ok_and(|product| !product.is_integer())
    })
}

/// Whether `text` starts as `\frac{1}{2}` or `\frac12` does, with two numbers.
pub(super) fn is_numeric_fraction(text: &str) -> bool {
    fn after_number(text: &str) -> Option<&str> {
        let text = text.trim_start();
        after_digits(text, ['{', '}']).or(text.strip_prefix(|c: char| c.is_ascii_digit()))
    }
    let command = text.trim_start_matches(['\\', 'd', 't']);
    let arguments = command.strip_prefix("frac");
    arguments
        .and_then(after_number)
        .and_then(after_number)
        .is_some()
}

/// Each byte of the bracket that `text` starts with, and how many brackets are open after it.
fn within_bracket(text: &str) -> impl Iterator<Item = (u8, usize)> {
    let depths = text.bytes().scan(0, |depth: &mut usize, byte| {
        *depth += usize::from(b"([{".contains(&byte));
        *depth = depth.saturating_sub(b")]}".contains(&byte).into());
        Some((byte, *depth))
    });
    depths.take_while(|&(_, depth)| (1..=MAX_DEPTH).contains(&depth))
}

/// The distance from the bracket that `text` starts with to its partner.
pub(crate) fn bracket_length(text: &str) -> usize {
    within_bracket(text).count()
}

/// Whether `text` starts with a bracket that holds statements or a list, and is no factor:
/// `(n > 1)`, `(with a(1) = 0)`, `{f(0): 1}`.
pub(crate) fn holds_statements(text: &str) -> bool {
    let Some(inner) = text.strip_prefix(BRACKETS).map(str::trim_start) else {
        return false;
    };
    let is_mark = |(byte, depth)| depth == 1 && b"=<>:,;".contains(&byte);
    connective(inner).is_some()
        || membership_length(inner).is_some()
        || inner.starts_with("Eq(")
        || within_bracket(text).any(is_mark)
}

/// The bracket that closes `opening`.
pub(crate) fn partner(opening: u8) -> u8 {
    match opening {
        b'(' => b')',
        b'[' => b']',
        _ => b'}',
    }
}

/// The length of the `n in Z` or `n ∈ N*` that `text` starts with.
pub(crate) fn membership_length(text: &str) -> Option<usize> {
    let after = text.strip_prefix(char::is_alphabetic)?;
    let set = after
        .trim_start_matches(' ')
        .strip_prefix('∈')
        .or(after.strip_prefix(" in "))?;
    let rest = set
        .trim_start_matches(' ')
        .strip_prefix(['N', 'Z', 'ℕ', 'ℤ'])?;
    let marks = [
        "*", "+", "^*", "^+", "_+", "^{*}", "^{+}", "_{+}", "^(+)", "_(+)",
    ];
    let marked = marks
        .iter()
        .find_map(|mark| rest.trim_start_matches(' ').strip_prefix(mark));
    Some(text.len() - marked.unwrap_or(rest).len())
}
