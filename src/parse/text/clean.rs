//! Cleans typed text into the ASCII that the parsers read, and maps their errors back to it.

use std::borrow::Cow;

use super::excerpt;
use crate::runtime::error::{Error, Position, Result};

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏ";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₙᵢₖ";
const SCRIPT_VALUES: &[u8] = b"0123456789+-()nik";
const EN_DASH: char = '–';
const INVISIBLE: [char; 7] = [
    '\u{200b}', '\u{200e}', '\u{200f}', '\u{202a}', '\u{202c}', '\u{2060}', '\u{feff}',
];

/// What a spreadsheet saves in place of a value. Read as a comment, it would drop data.
pub(crate) const CELL_ERRORS: [&str; 8] = [
    "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!",
];

/// Where a `#` starts a comment.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Comments {
    Anywhere,
    /// Only at the start of a line and before a space, so that labels such as `C#` stay whole.
    WholeLines,
    /// Nowhere, and labels stay as they were typed: only separators, quotes and the characters of
    /// a plain number are cleaned.
    Nowhere,
}

/// Some decoded input.
#[derive(Clone, Copy)]
pub(crate) struct Text<'t> {
    pub typed: &'t str,
    /// Where it starts in the input.
    pub start: Position,
    /// Whether a message names the line. It does not for an argument of one line.
    pub names_line: bool,
    pub comments: Comments,
}

impl<'t> Text<'t> {
    /// The text without comments and code fences, and with ASCII for each character that stands
    /// for some. It has the same lines.
    pub fn clean(self) -> Cow<'t, str> {
        if is_clean(self.typed) {
            return Cow::Borrowed(self.typed);
        }
        let mut clean = String::with_capacity(self.typed.len());
        self.for_each_char(|_, c| clean.push(c));
        Cow::Owned(clean)
    }

    /// Runs `parser` on the cleaned text.
    pub fn parse<T>(self, parser: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        parser(&self.clean()).map_err(|error| self.locate(error))
    }

    /// Turns the byte of the cleaned text that `error` points at into a position, and adds the
    /// line as it was typed to the message.
    pub fn locate(self, error: Error) -> Error {
        let Some(at) = error.byte() else {
            return error;
        };
        let (mut length, mut origin) = (0, None);
        self.for_each_char(|typed_at, c| {
            length += c.len_utf8();
            if length > at {
                origin.get_or_insert(typed_at);
            }
        });
        let end = self.typed.trim_end().len();
        let (before, after) = self.typed.split_at(origin.unwrap_or(end));
        let (above, left) = before.split_at(before.rfind('\n').map_or(0, |i| i + 1));
        let first_column = if above.is_empty() {
            self.start.column
        } else {
            1
        };
        let position = Position::new(
            self.start.line + above.matches('\n').count() as u64,
            first_column + left.chars().count() as u64,
        );
        let shown = excerpt::excerpt(left, after.split('\n').next().unwrap_or(after));
        let error = error.reworded(|message| format!("{message}\n{shown}"));
        match self.names_line {
            true => error.on_line(position),
            false => error.with_position(Some(position)),
        }
    }

    /// Calls `emit` on each character of the cleaned text, with the typed byte that it comes from.
    fn for_each_char(self, mut emit: impl FnMut(usize, char)) {
        let (mut in_comment, mut script) = (false, None);
        for (at, c) in self.typed.char_indices() {
            if self.comments == Comments::Nowhere && is_of_label(c) {
                if !in_comment {
                    emit(at, c);
                }
                continue;
            }
            // A run of raised or lowered characters is one bracketed exponent or index.
            let scripted = if in_comment { None } else { unscript(c) };
            let operator = scripted.map(|(operator, _)| operator);
            if operator != script {
                script.into_iter().for_each(|_| emit(at, ')'));
                operator
                    .into_iter()
                    .flat_map(|o| [o, '('])
                    .for_each(|c| emit(at, c));
                script = operator;
            }
            let c = scripted.map_or_else(|| to_ascii(c), |(_, value)| value);
            let rest = || &self.typed[at..];
            match c {
                '\n' => in_comment = false,
                '#' if self.comments == Comments::WholeLines => {
                    in_comment |= rest().starts_with("# ") && starts_line(self.typed, at);
                }
                '#' => in_comment |= !CELL_ERRORS.iter().any(|e| rest().starts_with(e)),
                '`' => in_comment |= rest().starts_with("```") && starts_line(self.typed, at),
                _ => {}
            }
            match c {
                _ if in_comment => {}
                _ if !c.is_ascii() && INVISIBLE.contains(&c) => {}
                '-' if spans_range(self.typed, at) => emit(at, EN_DASH),
                '…' | '⋯' => "...".chars().for_each(|c| emit(at, c)),
                '≥' | '⩾' | '≧' => ">=".chars().for_each(|c| emit(at, c)),
                '≤' | '⩽' | '≦' => "<=".chars().for_each(|c| emit(at, c)),
                _ => emit(at, c),
            }
        }
        if script.is_some() {
            emit(self.typed.len(), ')');
        }
    }
}

/// Whether `c` stays as it is in a label.
fn is_of_label(c: char) -> bool {
    let is_cleaned = c == '−' || c == '`' || c == '\n' || INVISIBLE.contains(&c);
    !is_cleaned && !matches!(to_ascii(c), '0'..='9' | ' ' | ',' | ';' | '"' | '.' | '/')
}

/// Whether the text has nothing to clean and no markup to strip, by a quick test.
pub(crate) fn is_clean(text: &str) -> bool {
    let bytes = text.as_bytes();
    text.is_ascii()
        && memchr::memchr2(b'#', b'`', bytes).is_none()
        && memchr::memchr2(b'|', b'\\', bytes).is_none()
}

/// The ASCII character that `c` stands for, or else `c`.
pub(crate) fn to_ascii(c: char) -> char {
    match c {
        '\0'..='\x7f' => c,
        '！'..='～' => char::from((u32::from(c) - 0xFEE0) as u8),
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
        '−' | '\u{2010}'..='\u{2013}' | '﹣' => '-',
        '×' | '·' | '⋅' | '∗' | '∙' => '*',
        '÷' | '∕' | '⁄' => '/',
        // The tall brackets around a matrix that SymPy prints.
        '⎡'..='⎦' => ' ',
        '、' | '﹐' => ',',
        '。' => '.',
        '【' => '[',
        '】' => ']',
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        _ => c,
    }
}

/// Whether byte `at` starts the dash of a range such as `10–20`. Elsewhere an en dash is a minus.
fn spans_range(text: &str, at: usize) -> bool {
    let Some(after) = text[at..].strip_prefix(EN_DASH) else {
        return false;
    };
    let ends_cell = |c: char| c == EN_DASH || " \t\n,;=[]{}\"'".contains(to_ascii(c));
    let number = |cell: Option<&str>| cell?.parse::<f64>().ok();
    let ends =
        number(text[..at].rsplit(ends_cell).next()).zip(number(after.split(ends_cell).next()));
    ends.is_some_and(|(first, last)| first < last)
}

fn starts_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches(' ');
    before.is_empty() || before.ends_with('\n')
}

/// The operator and the value of a superscript or subscript.
fn unscript(c: char) -> Option<(char, char)> {
    if !('²'..='ₜ').contains(&c) {
        return None;
    }
    let find = |(operator, forms): (char, &str)| {
        let i = forms.chars().position(|form| form == c)?;
        Some((operator, char::from(SCRIPT_VALUES[i])))
    };
    find(('^', SUPERSCRIPTS)).or_else(|| find(('_', SUBSCRIPTS)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(typed: &str) -> Text<'_> {
        let (start, names_line) = (Position::line_start(1), true);
        Text {
            typed,
            start,
            names_line,
            comments: Comments::Anywhere,
        }
    }

    #[test]
    fn cleaning_keeps_the_meaning() {
        for (typed, clean) in [
            ("10⁴", "10^(4)"),
            ("aₙ₋₁²×2ⁿ⁺¹ ≥ −１", "a_(n-1)^(2)*2^(n+1) >= -1"),
            ("```csv\n1，2 # ²\n```", "\n1,2 \n"),
            ("1,#N/A,3", "1,#N/A,3"),
        ] {
            assert_eq!(text(typed).clean(), clean);
        }
    }

    #[test]
    fn a_place_is_shown_as_it_was_typed() {
        let text = text("# 注\n１０²，x\n");
        let error = Error::bad_input_at(text.clean().find('x').unwrap(), "no");
        let error = text.locate(error);
        assert_eq!(error.to_string(), "line 2: no\n  １０²，x\n         ^");
        assert_eq!(error.position(), Some(Position::new(2, 5)));
    }
}
