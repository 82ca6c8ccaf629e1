//! The values of edges and of a sparse matrix's entries, read one at a time.

use std::ops::Range;

use num_bigint::BigInt;

use super::cell::{Cell, CellReader, Domain};
use super::entries;
use crate::integer::rational::Rational;
use crate::parse::expr::literal;
use crate::parse::text::clean::Text;
use crate::parse::text::tally::MemoryTally;
use crate::runtime::error::Result;

/// Reads values, and keeps the first note of each kind.
pub(crate) struct Weights {
    cells: CellReader,
    tally: MemoryTally,
    notes: [Option<String>; 2],
}

impl Weights {
    pub fn new(domain: Domain) -> Self {
        Self {
            cells: CellReader::new(domain),
            tally: MemoryTally::default(),
            notes: [None, None],
        }
    }

    /// The value at `place` in `clean`, which is the cleaned `line`.
    pub fn number(&mut self, line: Text<'_>, clean: &str, place: Range<usize>) -> Result<Rational> {
        let (word, at) = (&clean[place.clone()], place.start);
        if let Ok(value) = word.parse::<i64>() {
            self.cells.digits(at)?;
            return Ok(BigInt::from(value).into());
        }
        let cell = self.cells.word(clean, place, false)?;
        self.cells.keep_doubt(at, |doubt| line.locate(doubt));
        let may_be_printed = word.len() >= f64::DIGITS as usize || word.contains(['e', 'E']);
        for (note, find) in self
            .notes
            .iter_mut()
            .zip([literal::float_note, literal::fraction_note])
        {
            if note.is_none() && may_be_printed {
                *note = find(word).map(|note| format!("line {}: {note}", line.start.line));
            }
        }
        let value = match cell {
            Cell::Fraction(value) => *value,
            Cell::Ready(span) => span.first.into(),
            Cell::Costly { word, .. } => entries::compute(&word, None, self.cells.domain)?,
        };
        self.tally.add(
            entries::heap_bytes(value.numer().bits()) + entries::heap_bytes(value.denom().bits()),
        )?;
        Ok(value)
    }

    pub fn finish(mut self, notes: &mut Vec<String>) -> Result<()> {
        notes.extend(self.notes.into_iter().flatten());
        self.cells.finish()
    }
}
