//! A list, read an entry at a time in constant memory.

use std::ops::Range;

use super::cell::{Brackets, Cell, CellReader, Token};
use super::columns::Columns;
use super::heading::Titles;
use super::{cell, heading};
use crate::parse::expr::literal;
use crate::parse::expr::span::Span;
use crate::parse::text::excerpt::quote;
use crate::parse::text::lines::{LineReader, Unit};
use crate::parse::text::slices::unquote;
use crate::runtime::error::{Error, Position, Result};

/// A line with more entries than this is taken to be endless.
const MAX_ON_LINE: usize = 100_000_000;

/// The state of a list that is being read.
#[derive(Default)]
pub(crate) struct List {
    /// Whether these are the terms of a sequence, which may end in `...` or stand beside indices.
    pub is_terms: bool,
    /// Whether a bracket was seen.
    pub is_bracketed: bool,
    titles: Titles,
    columns: Option<Columns>,
    /// What is left of the current piece.
    unread: Range<usize>,
    brackets: Brackets,
    cells: CellReader,
    has_entries: bool,
    on_line: usize,
    /// The commas and semicolons on this line since its last entry.
    separators: usize,
    /// The tabs that the earlier pieces of this line end in.
    tabs: usize,
    /// What has ended the list, so that no entry may follow.
    ended_by: Option<&'static str>,
    commas: GroupMarks,
    has_noted: bool,
}

impl List {
    #[inline]
    pub fn next(
        &mut self,
        lines: &mut LineReader<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Cell>> {
        loop {
            if !self.unread.is_empty() {
                match self.next_in_piece(lines, notes) {
                    Ok(None) => {}
                    Ok(cell) => return Ok(cell),
                    Err(error) => return Err(lines.locate(error)),
                }
            }
            if !self.next_piece(lines, notes)? {
                return Ok(None);
            }
        }
    }

    fn next_piece(&mut self, lines: &mut LineReader<'_>, notes: &mut Vec<String>) -> Result<bool> {
        if lines.ends_line {
            if self.on_line > 0 && self.columns.is_some() {
                let columns = self.columns.take().filter(|_| !self.is_bracketed);
                self.columns = columns.and_then(|columns| columns.with_row(lines, self.on_line));
            }
            (self.on_line, self.separators, self.tabs) = (0, 0, 0);
        } else if self.on_line <= MAX_ON_LINE {
            self.tabs = self.tabs_after(lines.clean());
        } else {
            return Err(Error::limit(format!(
                "line {} has more than {MAX_ON_LINE} entries, which is the limit; use several lines",
                lines.number
            )));
        }
        if !lines.advance(Unit::Piece)? {
            self.titles.finish()?;
            self.brackets
                .finish(usize::MAX)
                .map_err(|error| match lines.clean() {
                    "" => error.on_line(Position::line_start(lines.number)),
                    _ => lines.locate(error),
                })?;
            self.columns.take().map_or(Ok(()), Columns::finish)?;
            return self.commas.finish().map(|()| false);
        }
        let text = lines.clean();
        self.unread = 0..text.len();
        // This is how a column is saved where it lacks a value.
        if text == "\"\"" {
            self.ended_by
                .get_or_insert("an empty cell; write 0 for zero, or remove that line");
        }
        if !self.has_entries && !self.is_bracketed {
            let is_blank = heading::is_blank(text);
            if is_blank || self.titles.skip(lines, notes) {
                if !is_blank {
                    // An empty cell above a title is no entry.
                    self.ended_by = None;
                    self.columns = (!self.is_terms).then(|| Columns::below(text));
                }
                self.unread = 0..0;
                return Ok(true);
            }
            // cmd.exe passes single quotes on. But "1,200" is a spreadsheet's cell.
            let all = heading::data_start(text)..text.len();
            let inner = unquote(text, all.clone());
            let digits = text[inner.clone()].trim_start_matches('-');
            let is_cell = !digits.is_empty() && literal::length(digits, true, true) == digits.len();
            self.unread = if is_cell { all } else { inner };
            refuse_decimal_commas(text).map_err(|error| lines.locate(error))?;
        }
        Ok(true)
    }

    #[inline]
    fn next_in_piece(
        &mut self,
        lines: &LineReader<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Cell>> {
        let text = &lines.clean()[..self.unread.end];
        while let Some((token, place)) = cell::next_token(text, &mut self.unread.start) {
            match token {
                Token::Digits(value) => {
                    self.enter(lines, text, place.clone())?;
                    let first = self.cells.digits(value, place.start)?;
                    return Ok(Some(Cell::Ready(Span::from(first))));
                }
                Token::Separator(_) => self.separators += 1,
                _ => {
                    if let Some(cell) = self.rare_token(token, place, lines, notes)? {
                        return Ok(Some(cell));
                    }
                }
            }
        }
        Ok(None)
    }

    #[inline(never)]
    fn rare_token(
        &mut self,
        token: Token,
        mut place: Range<usize>,
        lines: &LineReader<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Cell>> {
        let text = lines.clean();
        let word = &text[place.clone()];
        match token {
            Token::Open(bracket) => {
                self.brackets.open(bracket, place.start)?;
                if self.has_entries {
                    let message = "a bracket opens inside the list; give one flat list, \
                                   and write each entry with no space in it";
                    return Err(Error::bad_input_at(place.start, message));
                }
                self.is_bracketed = true;
            }
            Token::Close(bracket) => {
                self.brackets.close(bracket, place.start)?;
                self.ended_by
                    .get_or_insert("the list's closing bracket; give one flat list");
            }
            _ if self.ended_by.is_some() && (cell::is_annotation(word) || word == ".") => {}
            // An empty quoted cell is a gap, like two separators.
            _ if word.is_empty() => self.separators += 1,
            _ => {
                let before_dots = word.trim_end_matches('.').len();
                let trails_off = word.len() - before_dots >= 3;
                if trails_off && !self.is_terms {
                    let message = "`...` leaves entries out; write them all, or a run such as 1..9";
                    return Err(Error::bad_input_at(place.start + before_dots, message));
                }
                let mut cell = None;
                if trails_off {
                    place.end = place.start + before_dots;
                }
                if !place.is_empty() {
                    self.enter(lines, text, place.clone())?;
                    cell = Some(self.cells.word(text, place, true)?);
                }
                if trails_off {
                    self.ended_by = Some("`...`, which leaves terms out; give consecutive terms");
                }
                if word.contains(',') && !std::mem::replace(&mut self.has_noted, true) {
                    notes.push(format!(
                        "line {}: {} is read as one number",
                        lines.number,
                        quote(word)
                    ));
                }
                return Ok(cell);
            }
        }
        Ok(None)
    }

    /// Checks that an entry may stand at `place`, and counts it.
    #[inline(always)]
    fn enter(&mut self, lines: &LineReader<'_>, text: &str, place: Range<usize>) -> Result<()> {
        if let Some(end) = self.ended_by {
            return Err(Error::bad_input_at(
                place.start,
                format!("this follows {end}"),
            ));
        }
        let follows_gap = self.separators > self.on_line.min(1)
            || (self.on_line > 0 && self.tabs_after(&text[..place.start]) > 1);
        if follows_gap {
            return Err(cell::empty(place.start.saturating_sub(1)));
        }
        if self.on_line > 0 {
            cell::refuse_group(text, place.clone())?;
        }
        if self.has_entries && !self.commas.separate_entries {
            self.commas.observe(lines, place);
        }
        (self.has_entries, self.separators) = (true, 0);
        self.on_line += 1;
        Ok(())
    }

    /// The tabs since the last entry, at the end of `text`. After a comma they only align.
    #[inline(always)]
    fn tabs_after(&self, text: &str) -> usize {
        let mut tabs = 0;
        for byte in text.bytes().rev() {
            match byte {
                b'\t' => tabs += 1,
                b' ' | b'"' => {}
                b',' | b';' => return 0,
                _ => return tabs,
            }
        }
        tabs + self.tabs
    }
}

/// Tells `1,200 3,400` from `1,200,3,400`: a comma or a no-break space that only ever stands
/// between groups of three digits, while something else separates entries, is ambiguous.
#[derive(Default)]
struct GroupMarks {
    /// Whether one stood where it cannot group thousands, which settles it.
    separate_entries: bool,
    has_other_separator: bool,
    doubt: Option<Error>,
}

impl GroupMarks {
    /// Looks at what precedes the entry at `place`, which is not the first.
    #[inline(always)]
    fn observe(&mut self, lines: &LineReader<'_>, place: Range<usize>) {
        match lines.clean().as_bytes()[..place.start] {
            [.., b'0'..=b'9', b','] => self.observe_tight(lines, place),
            [.., b'0'..=b'9', b' '] if lines.has_group_spaces => self.observe_tight(lines, place),
            // The separator was left in the piece before.
            [] if !lines.starts_line() => {}
            _ => self.has_other_separator = true,
        }
    }

    fn observe_tight(&mut self, lines: &LineReader<'_>, place: Range<usize>) {
        let text = lines.clean();
        let digits =
            |bytes: &mut dyn Iterator<Item = u8>| bytes.take_while(u8::is_ascii_digit).count();
        let before = digits(&mut text[..place.start - 1].bytes().rev());
        let leads = literal::may_lead_groups(&text[place.start - 1 - before..place.start - 1]);
        if !leads || digits(&mut text[place.clone()].bytes()) != 3 {
            // Beside commas, a space says nothing about them.
            let is_comma = text[..place.start].ends_with(',');
            self.separate_entries |= is_comma || !text.contains(',');
            self.has_other_separator = true;
        } else if self.doubt.is_none() {
            let message = "this may be a thousands group or an entry of its own; write numbers \
                           without groups, and separate all entries in the same way";
            self.doubt = Some(lines.locate(Error::bad_input_at(place.start, message)));
        }
    }

    fn finish(&mut self) -> Result<()> {
        let doubt = self
            .doubt
            .take()
            .filter(|_| self.has_other_separator && !self.separate_entries);
        doubt.map_or(Ok(()), Err)
    }
}

/// Refuses `1,5;2,5`, which is two numbers in much of Europe.
fn refuse_decimal_commas(line: &str) -> Result<()> {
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
