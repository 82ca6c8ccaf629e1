//! LaTeX's spacing, delimiters and names of symbols, replaced by what the grammar reads.
//!
//! Each replacement has the length of the original, so that an error still points to its place.

use std::ops::Range;

use crate::parse::expr::names::is_among;
use crate::parse::expr::syntax::bracket_length;

/// Commands, and what they stand for.
const SYMBOLS: [(&str, &str); 15] = [
    ("cdot times ast", "*"),
    ("div", "/"),
    ("ge geq geqslant", ">="),
    ("le leq leqslant", "<="),
    ("gt", ">"),
    ("lt", "<"),
    ("dots ldots cdots dotsb dotsc", "..."),
    ("infty", "oo"),
    ("lfloor", "⌊"),
    ("rfloor", "⌋"),
    ("lceil", "⌈"),
    ("rceil", "⌉"),
    ("bmod mod", " mod"),
    ("coloneqq", "="),
    ("in", "∈"),
];
const IGNORED: &str =
    "big bigg biggl biggr bigl bigr displaystyle forall left limits nonumber notag right textstyle";
/// The commands that only set the font of their argument.
const FONTS: &str = "mathbb mathbf mathit mathrm mbox operatorname text textit textnormal textrm";

/// Puts `with` at the start of `place`, and spaces after it.
pub(super) fn overwrite(text: &mut [u8], place: Range<usize>, with: &str) {
    text[place.clone()].fill(b' ');
    text[place.start..][..with.len()].copy_from_slice(with.as_bytes());
}

/// Writes the replacements for `text` into its copy `plain`. What separates two formulas becomes `gap`.
pub(super) fn replace(text: &str, plain: &mut [u8], gap: &str) {
    let mut end = 0;
    for (at, mark) in text.match_indices(['\\', '$', '&']) {
        if at < end {
            continue;
        }
        let rest = &text[at + 1..];
        let (length, with) = match mark {
            "$" => (0, gap),
            "&" if rest.starts_with('&') => (1, "&&"),
            "&" if rest.trim_start().starts_with(['=', '+', '-'])
                || text[..at].trim_end().ends_with('=') =>
            {
                (0, "")
            }
            "&" => (0, gap),
            _ => match command(rest, &mut plain[at + 1..], gap) {
                Some(replacement) => replacement,
                None => continue,
            },
        };
        end = at + 1 + length;
        overwrite(plain, at..end, with);
    }
}

/// How much of the `text` after a backslash is replaced, and by what. What belongs to the command
/// further on is replaced in `plain`.
fn command<'a>(text: &'a str, plain: &mut [u8], gap: &'a str) -> Option<(usize, &'a str)> {
    let word = &text[..text.bytes().take_while(u8::is_ascii_alphabetic).count()];
    let rest = text[word.len()..].trim_start_matches(' ');
    let start = text.len() - rest.len();
    // The length up to the end of the argument in braces at `start`.
    let braced = |start: usize| {
        let end = start + bracket_length(&text[start..]);
        (text[start..].starts_with('{') && text.as_bytes().get(end) == Some(&b'}'))
            .then_some(end + 1)
    };
    Some(match word {
        "" => match text.as_bytes().first()? {
            b'\\' if text[1..].trim_start().starts_with('&') => (1, ""),
            b'\\' if gap.is_empty() => (1, ""),
            b'\\' => (1, ";"),
            b'{' if text[1..].trim_start().starts_with("\\begin") => (1, ""),
            // Braces that show may mean more than a group, as square brackets may.
            b'{' => (1, "["),
            b'}' => (1, "]"),
            b'(' | b')' | b'[' | b']' => (1, gap),
            b',' | b';' | b':' | b'!' | b' ' => (1, ""),
            _ => return None,
        },
        "quad" | "qquad" if !rest.starts_with(['+', '-', '=']) => (word.len(), gap),
        "quad" | "qquad" => (word.len(), ""),
        "right" if rest.starts_with('.') => (start + 1, ""),
        "sum" => (word.len(), " sum"),
        "prod" => (word.len(), " prod"),
        "begin" | "end" | "label" | "tag" => {
            let end = braced(start)?;
            (
                braced(end)
                    .filter(|_| &text[start..end] == "{array}")
                    .unwrap_or(end),
                "",
            )
        }
        "pmod" => {
            if let Some(end) = braced(start) {
                plain[end - 1] = b')';
                return Some((start + 1, "(mod"));
            }
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            (start > word.len() && digits > 0).then_some(())?;
            plain.copy_within(start..start + digits, start - 1);
            plain[start + digits - 1] = b')';
            (word.len(), "(mod")
        }
        _ if is_among(word, FONTS) => {
            plain[braced(start)? - 1] = b' ';
            (start + 1, "")
        }
        _ if is_among(word, IGNORED) => (word.len(), ""),
        _ => (
            word.len(),
            SYMBOLS.iter().find(|(names, _)| is_among(word, names))?.1,
        ),
    })
}
