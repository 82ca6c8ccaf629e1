//! Text as it was typed, to the plain form that the parsers read, and places back again.

use std::borrow::Cow;

use super::fault::{self, Fault, Parsed};
use crate::runtime::error::{Error, Result};

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏ";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₙᵢₖ";
const SCRIPT_VALUES: &[u8] = b"0123456789+-()nik";
const EN_DASH: char = '–';

/// What a spreadsheet saves in place of a value. Read as a comment, it would drop data.
const CELL_ERRORS: [&str; 8] = [
    "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!",
];

/// Some decoded input.
#[derive(Clone, Copy)]
pub(super) struct Text<'t> {
    pub typed: &'t str,
    /// The number of its first line, unless it is an argument of one line.
    pub line: Option<u64>,
}

impl<'t> Text<'t> {
    /// The text without comments and code fences, and with ASCII for each character that stands
    /// for some. It has the same lines.
    pub fn clean(self) -> Cow<'t, str> {
        if is_clean(self.typed) {
            return Cow::Borrowed(self.typed);
        }
        let mut clean = String::with_capacity(self.typed.len());
        self.fold(|_, c| clean.push(c));
        Cow::Owned(clean)
    }

    /// Runs `parser` on the cleaned text.
    pub fn parse<T>(self, parser: impl FnOnce(&str) -> Parsed<T>) -> Result<T> {
        parser(&self.clean()).map_err(|fault| self.locate(fault))
    }

    /// The fault as an error that names its line, and shows it as it was typed.
    pub fn locate(self, fault: Fault) -> Error {
        let Some(at) = fault.at else {
            return fault.error;
        };
        let (mut length, mut origin) = (0, None);
        self.fold(|typed_at, c| {
            length += c.len_utf8();
            if length > at {
                origin.get_or_insert(typed_at);
            }
        });
        let end = self.typed.trim_end().len();
        let (before, after) = self.typed.split_at(origin.unwrap_or(end));
        let line = self.line.map_or(String::new(), |first| {
            format!("line {}: ", first + before.matches('\n').count() as u64)
        });
        let shown = fault::excerpt(
            before.rsplit('\n').next().unwrap_or(before),
            after.split('\n').next().unwrap_or(after),
        );
        let message = format!("{line}{}\n{shown}", fault.error);
        Error::new(fault.error.kind(), message)
    }

    /// Gives each character of the cleaned text, with the byte that it comes from.
    fn fold(self, mut emit: impl FnMut(usize, char)) {
        let (mut in_comment, mut script) = (false, None);
        for (at, c) in self.typed.char_indices() {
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
            let c = scripted.map_or_else(|| plain(c), |(_, value)| value);
            let rest = || &self.typed[at..];
            match c {
                '\n' => in_comment = false,
                '#' => in_comment |= !CELL_ERRORS.iter().any(|e| rest().starts_with(e)),
                '`' => in_comment |= rest().starts_with("```") && starts_line(self.typed, at),
                _ => {}
            }
            match c {
                _ if in_comment => {}
                '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}' | '\u{202c}' | '\u{2060}' => {}
                '\u{feff}' => {}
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

/// Whether cleaning would change nothing, by a quick test.
pub(super) fn is_clean(text: &str) -> bool {
    text.is_ascii() && memchr::memchr2(b'#', b'`', text.as_bytes()).is_none()
}

/// The ASCII character that `c` stands for, or else `c`.
pub(super) fn plain(c: char) -> char {
    match c {
        '\0'..='\x7f' => c,
        '！'..='～' => char::from((u32::from(c) - 0xFEE0) as u8),
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
        '−' | '\u{2010}'..='\u{2013}' | '﹣' => '-',
        '×' | '·' | '⋅' | '∗' | '∙' => '*',
        '÷' | '∕' => '/',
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
    let parts = |c: char| c == EN_DASH || " \t\n,;=[]{}\"'".contains(plain(c));
    let number = |cell: Option<&str>| cell?.parse::<f64>().ok();
    let ends = number(text[..at].rsplit(parts).next()).zip(number(after.split(parts).next()));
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
        let line = Some(1);
        Text { typed, line }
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
        let fault = Fault::new(text.clean().find('x').unwrap(), "no");
        assert_eq!(
            text.locate(fault).to_string(),
            "line 2: no\n  １０²，x\n         ^"
        );
    }
}
