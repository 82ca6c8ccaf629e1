//! A matrix: the readings that are tried, and the entries of each row.

use std::ops::Range;

use super::cell::{CellReader, Domain, Token};
use super::entries::Entries;
use super::rationals::RationalMatrix;
use super::table::RowPlaces;
use super::{cell, commas, table};
use crate::parse::expr::literal;
use crate::parse::text::clean::{Comments, Text};
use crate::parse::text::excerpt::counted;
use crate::parse::text::markup;
use crate::parse::text::tally::admit_bytes;
use crate::runtime::error::{At, Error, ErrorKind, Result};
use crate::runtime::progress;

/// Reads the text as plainly as it can. A `|` or a `#` may be part of a label, so markup is
/// stripped, and `#` is taken for text, only if that is the way to a matrix. If all readings fail,
/// the error is that of the one that came furthest.
pub(crate) fn read(
    text: Text<'_>,
    domain: Domain,
    notes: &mut Vec<String>,
) -> Result<RationalMatrix> {
    let mut furthest: Option<Error> = None;
    let readings = [Comments::Anywhere, Comments::WholeLines].into_iter();
    for comments in readings.take(1 + usize::from(text.typed.contains('#'))) {
        let text = Text { comments, ..text };
        let clean = text.clean();
        for strips in [false, true] {
            admit_bytes(usize::from(strips) * clean.len())?;
            let stripped = strips.then(|| markup::strip(&clean));
            let Some(plain) = stripped.as_ref().map_or(Some(&*clean), Option::as_deref) else {
                continue;
            };
            let error = match with_any_commas(plain, domain) {
                Ok((matrix, own_notes)) => {
                    notes.extend(own_notes);
                    return Ok(matrix);
                }
                Err(error) => text.locate(error),
            };
            if error.kind() != ErrorKind::BadInput {
                return Err(error);
            }
            let place = |error: &Error| error.position().map(|at| (at.line, at.column));
            if furthest
                .as_ref()
                .is_none_or(|known| place(known) < place(&error))
            {
                furthest = Some(error);
            }
        }
    }
    Err(furthest.unwrap_or_else(empty))
}

/// Commas separate entries if that gives a matrix. Else they may stand inside the cells.
fn with_any_commas(text: &str, domain: Domain) -> Result<(RationalMatrix, Vec<String>)> {
    let error = match entries(text, domain) {
        // With its cells for rows, a table of decimal commas may also seem to have too many.
        Err(error) if matches!(error.kind(), ErrorKind::BadInput | ErrorKind::Limit) => error,
        outcome => return outcome,
    };
    if domain == Domain::Integers || !text.trim().contains('\n') || !commas::may_rewrite(text) {
        return Err(error);
    }
    admit_bytes(text.len())?;
    let (plain, note) = commas::rewrite(text)?.ok_or(error)?;
    let (matrix, mut notes) = entries(&plain, domain)?;
    notes.push(note);
    Ok((matrix, notes))
}

fn empty() -> Error {
    Error::bad_input("the matrix is empty; give rows such as 1,1;1,0")
}

fn entries(text: &str, domain: Domain) -> Result<(RationalMatrix, Vec<String>)> {
    let mut notes = Vec::new();
    let RowPlaces {
        places,
        size,
        may_be_columns,
        are_columns,
    } = table::rows(text, &mut notes)?;
    if size == 0 {
        return Err(empty());
    }
    let mut reader = Reader {
        text,
        size,
        cells: CellReader::new(domain),
        values: Entries::default(),
        has_words: false,
    };
    for row in 1..=size {
        progress::checkpoint()?;
        reader.row(row, places[row - 1..].iter().step_by(size))?;
        if row == 1 {
            reader.values.reserve(size * (size - 1), 0)?;
        }
    }
    reader.cells.finish()?;
    let mut entries = reader.values.finish(domain)?;
    if are_columns {
        (0..size).for_each(|i| (0..i).for_each(|j| entries.swap(i * size + j, j * size + i)));
    }
    let is_symmetric =
        || (0..size).all(|i| (0..i).all(|j| entries.are_equal(i * size + j, j * size + i)));
    if let Some(at) = may_be_columns.filter(|_| !is_symmetric()) {
        let message = "in Julia, brackets with only a space between them are columns, and elsewhere \
                       rows; write rows as in [[1,2],[3,4]] or [1 2; 3 4]";
        return Err(Error::bad_input_at(at, message));
    }
    if reader.has_words {
        notes.extend(literal::float_note(text));
        notes.extend(literal::fraction_note(text));
    }
    Ok((RationalMatrix { size, entries }, notes))
}

struct Reader<'t> {
    text: &'t str,
    size: usize,
    cells: CellReader,
    values: Entries,
    /// Whether some entry is more than plain digits.
    has_words: bool,
}

impl Reader<'_> {
    /// Reads a row that lies in these `parts`.
    fn row<'p>(&mut self, row: usize, parts: impl Iterator<Item = &'p Range<usize>>) -> Result<()> {
        let (mut length, mut separators, mut surplus, mut place) = (0, 0, None, 0..0);
        for part in parts {
            let (text, mut at) = (&self.text[..part.end], part.start);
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
            place = part.clone();
        }
        if length == self.size {
            return Ok(());
        }
        // Tabs also align columns, so two of them mean an empty cell only in a short row.
        let line = &self.text[place.clone()];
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
        let message = format!(
            "row {row} has {}, and the matrix has {}; it must be square, as 1,1;1,0 is",
            counted(length as u64, "entry", "entries"),
            counted(self.size as u64, "row", "rows"),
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
            Token::Digits(value) => {
                self.cells.digits(at)?;
                self.values.push_small(value).at(at)
            }
            Token::Word if self.text[place.clone()].starts_with("...") => Err(Error::bad_input_at(
                at,
                "`...` leaves entries out; give the whole matrix",
            )),
            Token::Word => {
                let cell = self.cells.word(self.text, place, false)?;
                self.cells.keep_doubt(at, |doubt| doubt);
                self.has_words = true;
                self.values.push_cell(cell, || None).at(at)
            }
            _ => Err(Error::bad_input_at(
                at,
                "a bracket stands among the entries; write rows as in [[1,1],[1,0]]",
            )),
        }
    }
}
