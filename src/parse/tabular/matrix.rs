//! The entries of a matrix.

use std::ops::Range;

use super::cell::{CellReader, Token};
use super::entries::Entries;
use super::{cell, table};
use crate::matrix::dense::Matrix;
use crate::runtime::error::{At, Error, Result};
use crate::runtime::progress;

pub(crate) fn read(text: &str, notes: &mut Vec<String>) -> Result<Matrix> {
    let rows = table::rows(text, notes)?;
    let size = rows.len();
    if size == 0 {
        return Err(Error::bad_input(
            "the matrix is empty; give rows such as 1,1;1,0",
        ));
    }
    let mut reader = Reader {
        text,
        size,
        cells: CellReader::default(),
        values: Entries::default(),
    };
    for (row, place) in (1..).zip(rows) {
        progress::checkpoint()?;
        reader.row(row, place)?;
        if row == 1 {
            reader.values.reserve(size * (size - 1), 0)?;
        }
    }
    Ok(Matrix::from_entries(size, reader.values.finish()?))
}

struct Reader<'t> {
    text: &'t str,
    size: usize,
    cells: CellReader,
    values: Entries,
}

impl Reader<'_> {
    fn row(&mut self, row: usize, place: Range<usize>) -> Result<()> {
        let (text, mut at) = (&self.text[..place.end], place.start);
        let (mut length, mut separators, mut surplus) = (0, 0, None);
        while let Some((token, cell)) = cell::next_token(text, &mut at) {
            if matches!(token, Token::Separator(_)) || cell.is_empty() {
                separators += 1;
                continue;
            }
            let entry = if separators > length.min(1) {
                Err(cell::empty(cell.start - 1))
            } else if length < self.size {
                self.entry(token, cell, length == 0)
            } else {
                surplus.get_or_insert(cell.start);
                Ok(())
            };
            (length, separators) = (length + 1, 0);
            entry.map_err(|error| error.within(format_args!("row {row}, column {length}")))?;
        }
        if length == self.size {
            return Ok(());
        }
        // Tabs also align columns, so two of them mean an empty cell only in a short row.
        let line = &text[place.clone()];
        let mut between_tabs = line.trim_end().split('\t').enumerate();
        let gap = between_tabs.find(|(_, cell)| cell.trim().is_empty() && line.contains('\t'));
        if let Some((column, _)) = gap.filter(|_| length < self.size) {
            let before: usize = line
                .split('\t')
                .take(column)
                .map(|cell| cell.len() + 1)
                .sum();
            let error = cell::empty(place.start + before);
            return Err(error.within(format_args!("row {row}, column {}", column + 1)));
        }
        let count =
            |n: usize, one: &str, many: &str| format!("{n} {}", if n == 1 { one } else { many });
        let message = format!(
            "row {row} has {}, and the matrix has {}; it must be square, as 1,1;1,0 is",
            count(length, "entry", "entries"),
            count(self.size, "row", "rows"),
        );
        Err(Error::bad_input_at(surplus.unwrap_or(place.end), message))
    }

    #[inline]
    fn entry(&mut self, token: Token, place: Range<usize>, is_first: bool) -> Result<()> {
        let at = place.start;
        if !is_first {
            cell::refuse_group(self.text, place.clone())?;
        }
        match token {
            Token::Digits(value) => self.values.push(self.cells.digits(value, at)?).at(at),
            Token::Word if self.text[place.clone()].starts_with("...") => Err(Error::bad_input_at(
                at,
                "`...` leaves entries out; give the whole matrix",
            )),
            Token::Word => {
                let cell = self.cells.word(self.text, place, false)?;
                self.values.push_cell(cell, || None).at(at)
            }
            _ => Err(Error::bad_input_at(
                at,
                "a bracket stands among the entries; write rows as in [[1,1],[1,0]]",
            )),
        }
    }
}
