//! Separators that may instead group the thousands of a number, or mark its decimals.

use std::ops::Range;

use super::heading::DELIMITERS;
use crate::parse::expr::literal;
use crate::parse::text::excerpt::quote;
use crate::parse::text::lines::LineReader;
use crate::runtime::error::{Error, Result};

/// The number that the separator before `place` would be inside, if it could group thousands.
pub(crate) fn grouped(text: &str, place: Range<usize>) -> Option<&str> {
    let before = &text[..place.start - 1];
    let lead = before.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let digits = text[place.clone()].bytes().take_while(u8::is_ascii_digit);
    let is_whole = !before[..lead].ends_with(['.', '/']);
    (is_whole && digits.count() == 3 && literal::may_lead_groups(&before[lead..]))
        .then(|| &text[lead..place.end])
}

/// Tells `1,200 3,400` from `1,200,3,400`: a mark that only ever stands between groups of three
/// digits, while something else separates entries, is ambiguous.
struct GroupMark<T> {
    /// Whether one stood where it cannot group thousands, which settles it.
    separates: bool,
    has_other_separator: bool,
    /// What to say about the first that could.
    doubt: Option<T>,
}

impl<T> Default for GroupMark<T> {
    fn default() -> Self {
        Self {
            separates: false,
            has_other_separator: false,
            doubt: None,
        }
    }
}

impl<T> GroupMark<T> {
    fn take_doubt(&mut self) -> Option<T> {
        let doubt = self.doubt.take();
        doubt.filter(|_| self.has_other_separator && !self.separates)
    }
}

/// The marks between the entries of a list.
#[derive(Default)]
pub(crate) struct GroupMarks {
    /// Commas and no-break spaces, which are refused when in doubt.
    commas: GroupMark<Error>,
    /// Plain spaces, which always separate entries, with a note when in doubt.
    spaces: GroupMark<String>,
}

impl GroupMarks {
    /// Looks at what precedes the entry at `place`, which is not the first.
    #[inline(always)]
    pub fn observe(&mut self, lines: &LineReader<'_>, place: Range<usize>) {
        let mark = match lines.clean().as_bytes()[..place.start] {
            [.., b'0'..=b'9', mark] => mark,
            // The separator was left in the piece before.
            [] if !lines.starts_line() => return,
            _ => b'\n',
        };
        if mark != b',' && !(mark == b' ' && lines.has_group_spaces) {
            self.commas.has_other_separator = true;
        } else if !self.commas.separates {
            self.observe_comma(lines, place.clone());
        }
        if mark != b' ' {
            self.spaces.has_other_separator = true;
        } else if !self.spaces.separates {
            self.observe_space(lines, place);
        }
    }

    fn observe_comma(&mut self, lines: &LineReader<'_>, place: Range<usize>) {
        let (text, commas) = (lines.clean(), &mut self.commas);
        if grouped(text, place.clone()).is_none() {
            // Beside commas, a space says nothing about them.
            commas.separates |= text[..place.start].ends_with(',') || !text.contains(',');
            commas.has_other_separator = true;
        } else if commas.doubt.is_none() {
            let message = "this may be a thousands group or an entry of its own; write numbers \
                           without groups, and separate all entries in the same way";
            commas.doubt = Some(lines.locate(Error::bad_input_at(place.start, message)));
        }
    }

    fn observe_space(&mut self, lines: &LineReader<'_>, place: Range<usize>) {
        let Some(number) = grouped(lines.clean(), place) else {
            self.spaces.separates = true;
            return;
        };
        self.spaces.doubt.get_or_insert_with(|| {
            format!(
                "line {}: {} is read as two entries; write a number with no space in it",
                lines.number,
                quote(number)
            )
        });
    }

    /// Fails if the commas are in doubt at the end of the list.
    pub fn finish(&mut self) -> Result<()> {
        self.commas.take_doubt().map_or(Ok(()), Err)
    }

    /// The note for spaces that are in doubt at the end of the list.
    pub fn take_note(&mut self) -> Option<String> {
        self.spaces.take_doubt()
    }
}

/// Refuses the fraction at `place` if it may end a mixed number, as in `1 1/2; 2 1/4`.
pub(crate) fn refuse_mixed_number(line: &str, place: Range<usize>) -> Result<()> {
    let Some(before) = line[..place.start].strip_suffix(' ') else {
        return Ok(());
    };
    let lead = before.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_whole = lead.len() < before.len() && !lead.ends_with(['.', '/']);
    let is_delimited = |text: &str| text.trim_end_matches([' ', '-']).ends_with(DELIMITERS);
    let is_cell = is_delimited(lead) || line[place.end..].starts_with(DELIMITERS);
    if is_whole && is_cell && line[place.clone()].contains('/') {
        let message = "this may be an entry, or the end of a mixed number; write 3/2 for 1 1/2, \
                       and separate all entries in the same way";
        return Err(Error::bad_input_at(place.start, message));
    }
    Ok(())
}

/// Refuses `1,5;2,5`, which is two numbers in much of Europe.
pub(crate) fn refuse_decimal_commas(line: &str) -> Result<()> {
    let is_decimal = |cell: &str| {
        let digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        let parts = cell.trim().trim_start_matches('-').split_once(',');
        parts.is_some_and(|(whole, fraction)| digits(whole) && digits(fraction))
    };
    let (line, between) = (line.trim_end_matches([' ', '\t', ';']), [';', '\t']);
    if line.contains(between) && line.split(between).all(is_decimal) {
        let message =
            "this comma may mark decimals; give integers, and separate them all in the same way";
        return Err(Error::bad_input_at(line.find(',').unwrap_or(0), message));
    }
    Ok(())
}
