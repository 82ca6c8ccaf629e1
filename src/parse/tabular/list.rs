//! A list, read an entry at a time in constant memory.

use std::ops::Range;

use num_bigint::BigInt;

use super::cell::{Brackets, Cell, CellReader, Domain, Token};
use super::groups::GroupMarks;
use super::heading::Titles;
use super::layout::Layout;
use super::oeis::{self, OeisEntry};
use super::records::Records;
use super::{cell, groups, heading, records};
use crate::parse::expr::literal;
use crate::parse::expr::span::Span;
use crate::parse::text::excerpt::quote;
use crate::parse::text::lines::{LineReader, Unit};
use crate::parse::text::markup;
use crate::parse::text::slices::unquote;
use crate::runtime::error::{Error, Position, Result};

/// A line with more entries than this is taken to be endless.
const MAX_ON_LINE: usize = 100_000_000;

/// The state of a list that is being read.
#[derive(Default)]
pub(crate) struct List {
    /// Whether these are the terms of a sequence, which may end in `...` or stand beside indices.
    pub is_terms: bool,
    /// Whether brackets or R's positions show that this is one list, and no table.
    pub is_bracketed: bool,
    pub layout: Layout,
    pub records: Records,
    pub entry: OeisEntry,
    pub marks: GroupMarks,
    titles: Titles,
    /// The entries on the lines before this one.
    above: usize,
    /// Whether each line starts with the position of its first entry.
    has_positions: bool,
    /// Whether lines start with the OEIS's tags.
    has_tags: bool,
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
    has_noted_comma: bool,
    has_noted_float: bool,
    has_noted_fraction: bool,
    has_ended: bool,
}

impl List {
    pub fn new(domain: Domain, is_terms: bool) -> Self {
        Self {
            cells: CellReader::new(domain),
            is_terms,
            ..Self::default()
        }
    }

    pub fn domain(&self) -> Domain {
        self.cells.domain
    }

    #[inline]
    pub fn next(
        &mut self,
        lines: &mut LineReader<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Option<Cell>> {
        loop {
            while !self.unread.is_empty() {
                if let Some(value) = self.next_digits(lines)? {
                    return Ok(Some(Cell::Ready(Span::from(BigInt::from(value)))));
                }
                let text = &lines.clean()[..self.unread.end];
                let Some((token, place)) = cell::next_token(text, &mut self.unread.start) else {
                    break;
                };
                let cell = self.rare_token(token, place, lines, notes);
                if let Some(cell) = cell.map_err(|error| lines.locate(error))? {
                    return Ok(Some(cell));
                }
            }
            if !self.next_piece(lines, notes)? {
                return Ok(None);
            }
        }
    }

    fn next_piece(&mut self, lines: &mut LineReader<'_>, notes: &mut Vec<String>) -> Result<bool> {
        if lines.ends_line {
            if self.on_line > 0 && !self.is_bracketed {
                self.layout.add_row(lines, self.on_line);
            }
            self.above += self.on_line;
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
            return self.finish(lines, notes).map(|()| false);
        }
        let is_table_row = lines.strip_markup() && lines.text().typed.contains('|');
        let text = lines.clean();
        self.unread = 0..text.len();
        if lines.starts_line() && (self.has_tags || (!self.has_entries && text.starts_with('%'))) {
            let start = self
                .entry
                .terms_start(text)
                .map_err(|error| lines.locate(error))?;
            if let Some(start) = start {
                (self.has_tags, self.unread.start) = (true, start);
                if start < text.len() {
                    self.is_bracketed = true;
                    self.titles.pass(notes);
                }
                return Ok(true);
            }
        }
        if markup::is_rule(text) {
            let doubt = "a rule, so the numbers above may be a header; remove one";
            self.ended_by = self.has_entries.then_some(doubt);
            self.unread = 0..0;
            return Ok(true);
        }
        // This is how a column is saved where it lacks a value.
        if text == "\"\"" || (is_table_row && heading::is_blank(text)) {
            self.ended_by
                .get_or_insert("an empty cell; write 0 for zero, or remove that line");
        }
        if !self.has_entries && !self.is_bracketed {
            let is_blank = heading::is_blank(text);
            if is_blank || self.titles.skip(lines, notes)? {
                if !is_blank {
                    // An empty cell above a title is no entry.
                    self.ended_by = None;
                    self.layout.set_header(text);
                }
                self.unread = 0..0;
                return Ok(true);
            }
            // cmd.exe passes single quotes on. But "1,200" is a spreadsheet's cell.
            let (start, mut all) = (heading::data_start(text), oeis::listed_terms(text));
            if start > 0 {
                let statement = text.trim_end_matches([' ', ':', '$']);
                all = start..statement.len().max(start);
            }
            let inner = unquote(text, all.clone());
            let digits = text[inner.clone()].trim_start_matches('-');
            let is_cell = !digits.is_empty() && literal::length(digits, true, true) == digits.len();
            self.unread = if is_cell { all } else { inner };
            groups::refuse_decimal_commas(text).map_err(|error| lines.locate(error))?;
            self.has_positions = self.position(text).is_some();
            self.is_bracketed = self.has_positions;
        }
        if self.has_positions && lines.starts_line() && !heading::is_blank(text) {
            let message = format!(
                "the position {} is due here; give one whole list",
                self.above + 1
            );
            let start = self.position(text);
            self.unread.start =
                start.ok_or_else(|| lines.locate(Error::bad_input_at(0, message)))?;
        }
        Ok(true)
    }

    /// Where the entries of `line` start, if the position of the first stands before them: `[1]`
    /// as R prints a vector, or `"1"` as it writes a column.
    fn position(&self, line: &str) -> Option<usize> {
        let in_column = || {
            let (position, rest) = line.strip_prefix('"')?.split_once('"')?;
            let rest = rest.strip_prefix(heading::SEPARATORS)?;
            // Beside terms, the positions are the indices of a b-file.
            let is_label = self.layout.has_one_name() && !self.is_terms;
            let is_one_entry = !rest
                .trim()
                .contains(|c| c == '"' || heading::SEPARATORS.contains(&c));
            Some((position.parse().ok()?, line.len() - rest.len()))
                .filter(|_| is_label && is_one_entry && !heading::is_blank(rest))
        };
        let (position, start) = markup::position(line).or_else(in_column)?;
        (position == self.above + 1).then_some(start)
    }

    /// The checks that only the whole list allows.
    fn finish(&mut self, lines: &LineReader<'_>, notes: &mut Vec<String>) -> Result<()> {
        if std::mem::replace(&mut self.has_ended, true) {
            return Ok(());
        }
        self.titles.finish()?;
        let closed = self.brackets.finish(usize::MAX);
        closed.map_err(|error| match lines.clean() {
            "" => error.on_line(Position::line_start(lines.number)),
            _ => lines.locate(error),
        })?;
        self.records.finish()?;
        self.cells.finish()?;
        let note = "the lines with other tags than %S, %T, %U and %O are skipped";
        notes.extend(self.entry.has_skipped.then(|| note.into()));
        notes.extend(self.layout.count_note());
        // Terms may stand in a table, which their own reader looks for.
        if !self.is_terms {
            self.layout.table_refusal().map_or(Ok(()), Err)?;
            notes.extend(self.marks.take_note().or(self.layout.index_note()));
        }
        self.marks.finish()
    }

    /// The next entry, if it is plain digits in the current piece. Most are, and passing a [`Cell`]
    /// takes as long as reading one.
    #[inline(always)]
    pub fn next_digits(&mut self, lines: &LineReader<'_>) -> Result<Option<i64>> {
        let (text, mut at) = (&lines.clean()[..self.unread.end], self.unread.start);
        loop {
            match cell::next_token(text, &mut at) {
                Some((Token::Separator(_), _)) => self.separators += 1,
                Some((Token::Digits(value), place)) => {
                    self.unread.start = at;
                    let entered = self.enter(lines, text, place.clone());
                    let checked = entered.and_then(|()| self.cells.digits(place.start));
                    return checked.map(|()| Some(value)).map_err(|e| lines.locate(e));
                }
                _ => return Ok(None),
            }
            self.unread.start = at;
        }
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
        if let Some(key) =
            records::key(word).filter(|_| self.brackets.depth() > 0 && !self.has_entries)
        {
            (self.unread.start, self.ended_by) = (place.start, Some("a JSON record, and is none"));
            let term = self.records.member(key, text, &mut self.unread.start)?;
            return term.map(|term| self.word(lines, term, notes)).transpose();
        }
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
            _ if self.ended_by.is_some()
                && (cell::is_annotation(word) || cell::is_terminator(word)) => {}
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
                    cell = Some(self.word(lines, place, notes)?);
                }
                if trails_off {
                    self.ended_by = Some("`...`, which leaves terms out; give consecutive terms");
                }
                return Ok(cell);
            }
        }
        Ok(None)
    }

    /// The value of the word at `place`.
    fn word(
        &mut self,
        lines: &LineReader<'_>,
        place: Range<usize>,
        notes: &mut Vec<String>,
    ) -> Result<Cell> {
        let (text, word) = (lines.clean(), &lines.clean()[place.clone()]);
        let cell = self.cells.word(text, place.clone(), true)?;
        self.cells
            .keep_doubt(place.start, |doubt| lines.locate(doubt));
        if matches!(cell, Cell::Fraction(_)) {
            groups::refuse_mixed_number(text, place)?;
        }
        let comma = (word.contains(',') && !word.ends_with(')'))
            .then(|| format!("{} is read as one number", quote(word)));
        notes.extend(lines.once(&mut self.has_noted_comma, comma));
        if !self.has_noted_float {
            notes.extend(lines.once(&mut self.has_noted_float, literal::float_note(word)));
        }
        if !self.has_noted_fraction {
            notes.extend(lines.once(&mut self.has_noted_fraction, literal::fraction_note(word)));
        }
        Ok(cell)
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
        if self.has_entries && !self.has_tags {
            self.marks.observe(lines, place);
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
