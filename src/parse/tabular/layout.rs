//! Watches how a list lies on its lines. Read row by row, the labels of a table or a line that
//! counts the entries would pass for entries.

use super::heading::{DELIMITERS, SEPARATORS};
use crate::parse::text::lines::LineReader;
use crate::parse::text::slices::cells;
use crate::runtime::error::Error;

/// The last title above the entries.
struct Header {
    width: usize,
    /// Whether its first cell is empty, as it is above the labels that pandas saves.
    has_corner: bool,
    /// The refusal of a table, at the row below.
    refusal: Option<Error>,
    /// Whether it names several columns, and each row so far has filled only the first.
    lacks_values: bool,
}

/// What the lines with entries have in common so far.
#[derive(Default)]
pub(crate) struct Layout {
    header: Option<Header>,
    rows: usize,
    entries: usize,
    /// The line of the first row, how many entries it has, and the first if it is a small integer.
    line: u64,
    width: usize,
    first: Option<usize>,
    /// Whether all rows are as wide as the first, and that has several entries.
    is_aligned: bool,
    /// Whether they also start with consecutive numbers.
    is_numbered: bool,
    /// Or with numbers that run down by 1.
    is_counted_down: bool,
}

impl Layout {
    pub fn set_header(&mut self, line: &str) {
        let line = line.trim_end_matches(DELIMITERS);
        let width = cells(line, &DELIMITERS).count();
        self.header = Some(Header {
            width,
            lacks_values: width > 1,
            has_corner: line.trim_start_matches(['"', ' ']).starts_with(DELIMITERS),
            refusal: None,
        });
    }

    /// Whether there is a header, and it names a single column.
    pub fn has_one_name(&self) -> bool {
        let header = self.header.as_ref();
        header.is_some_and(|header| header.width == 1 + usize::from(header.has_corner))
    }

    /// Whether the header has a name for the first column, which pandas and R give no row labels.
    pub fn names_first_column(&self) -> bool {
        let header = self.header.as_ref();
        header.is_some_and(|header| header.width == self.width && !header.has_corner)
    }

    /// Takes the current line, which has `width` entries.
    pub fn add_row(&mut self, lines: &LineReader<'_>, width: usize) {
        let first = || {
            let mut cells = lines.clean().split(|c| c == '"' || SEPARATORS.contains(&c));
            let first = cells.find(|cell| !cell.is_empty())?.parse::<usize>().ok();
            first.filter(|_| lines.starts_line())
        };
        if self.rows == 0 {
            (self.line, self.width, self.first) = (lines.number, width, first());
            (self.is_aligned, self.is_numbered) = (width > 1, self.first.is_some());
            self.is_counted_down = self.is_numbered;
            if let Some(header) = &mut self.header {
                let message = "this is a table of several columns, which may hold labels; give one \
                               row or one column, as pandas saves it with index=False";
                header.refusal = Some(lines.locate(Error::bad_input_at(0, message)));
            }
        }
        if let Some(header) = self.header.as_mut().filter(|header| header.lacks_values) {
            header.lacks_values = width == 1 && lines.clean().contains(DELIMITERS);
        }
        self.is_aligned &= width == self.width;
        self.is_numbered = self.is_numbered
            && self.is_aligned
            && first().and_then(|label| label.checked_sub(self.rows)) == self.first;
        self.is_counted_down = self.is_counted_down
            && self.is_aligned
            && first().and_then(|label| label.checked_add(self.rows)) == self.first;
        (self.rows, self.entries) = (self.rows + 1, self.entries + width);
    }

    /// The refusal of the rows as a list, if their header makes them a table.
    pub fn table_refusal(&self) -> Option<Error> {
        let header = self.header.as_ref()?;
        if header.lacks_values && self.rows > 1 {
            return Some(Error::bad_input(format!(
                "the header names {} columns, and only the first has values; fill the others, or \
                 remove the header",
                header.width
            )));
        }
        let is_named = header.width == self.width;
        let is_table = match self.rows {
            1 => is_named && header.has_corner,
            _ => is_named || (self.is_numbered && self.first <= Some(1)),
        };
        header
            .refusal
            .clone()
            .filter(|_| self.is_aligned && is_table)
    }

    /// The note for a first line that may count the entries, as in a contest's input.
    pub fn count_note(&self) -> Option<String> {
        let (line, below) = (self.line, self.entries - self.width);
        let stands_out = self.width == 1 || self.rows == 2;
        (self.first == Some(below) && below > self.width && stands_out).then(|| {
            format!(
                "line {line} is read as part of the list, but its {below} may be the count of the \
                 entries below; if so, remove that line"
            )
        })
    }

    /// The note for rows that may start with their indices.
    pub fn index_note(&self) -> Option<String> {
        let note = "the first column is consecutive, and is read as entries too; \
                    if it holds indices, remove it";
        (self.is_numbered && self.rows > 1 || self.is_counted_down && self.rows > 2)
            .then(|| note.into())
    }
}
