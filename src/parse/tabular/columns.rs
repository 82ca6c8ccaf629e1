//! Tells a table from a list. Read row by row, its labels would pass for entries.

use super::heading::DELIMITERS;
use crate::parse::text::lines::LineReader;
use crate::runtime::error::{Error, Result};

/// The rows below a header, for as long as they look like a table's.
pub(crate) struct Columns {
    /// The cells of the header.
    named: usize,
    /// Whether the first of them is empty, as it is above the labels that pandas saves.
    has_corner: bool,
    rows: usize,
    width: usize,
    /// What the next row starts with, while the rows are numbered.
    label: Option<u64>,
    refusal: Option<Error>,
}

impl Columns {
    pub fn below(header: &str) -> Self {
        let header = header.trim_end_matches(DELIMITERS);
        Self {
            named: header.split(DELIMITERS).count(),
            has_corner: header.trim_start_matches('"').starts_with(DELIMITERS),
            rows: 0,
            width: 0,
            label: None,
            refusal: None,
        }
    }

    /// Takes the current line, which has `width` entries. Nothing is left if it fits no table.
    pub fn with_row(mut self, lines: &LineReader<'_>, width: usize) -> Option<Self> {
        let mut cells = lines.clean().split([' ', '\t', ',', ';', '"']);
        let label = cells.find(|cell| !cell.is_empty())?.parse::<u64>().ok();
        let label = label.filter(|&label| match self.rows {
            0 => label <= 1,
            _ => Some(label) == self.label,
        });
        let is_aligned = width > 1 && (self.rows == 0 || width == self.width);
        if !is_aligned || (width != self.named && label.is_none()) {
            return None;
        }
        self.refusal.get_or_insert_with(|| {
            let message = "this is a table of several columns, which may hold labels; give one row \
                           or one column, as pandas saves it with index=False";
            lines.locate(Error::bad_input_at(0, message))
        });
        (self.rows, self.width) = (self.rows + 1, width);
        self.label = label.map(|label| label + 1);
        Some(self)
    }

    /// Fails if all rows made a table.
    pub fn finish(self) -> Result<()> {
        let is_table = self.rows > 1 || self.has_corner && self.width == self.named;
        self.refusal.filter(|_| is_table).map_or(Ok(()), Err)
    }
}
