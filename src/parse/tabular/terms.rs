//! The first terms of a sequence: a list, a b-file of the OEIS, or a table of indices and terms.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::cell::Domain;
use super::entries::Entries;
use super::list::List;
use super::rationals::RationalList;
use crate::parse::text::lines::LineReader;
use crate::parse::text::tally::MemoryTally;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;

/// The first terms of a sequence, from [`Input::terms`](crate::parse::Input::terms).
///
/// ```
/// let b_file = grab7::parse::Input::from("3 9\n4 16\n5 25").terms()?;
/// assert_eq!(b_file.values, [9, 16, 25].map(Into::into));
/// assert_eq!(b_file.offset, Some(3.into()));
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FirstTerms {
    /// The terms, by rising index.
    pub values: Vec<BigInt>,
    /// The index of the first, if the text gives indices, as a b-file does.
    pub offset: Option<BigInt>,
}

/// [`FirstTerms`] that may be fractions, from
/// [`Input::rational_terms`](crate::parse::Input::rational_terms).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RationalTerms {
    /// The terms, by rising index.
    pub values: RationalList,
    /// The index of the first, if the text gives indices, as a b-file does.
    pub offset: Option<BigInt>,
}

/// A line with entries.
struct Row {
    number: u64,
    start: usize,
    length: usize,
}

pub(crate) fn read(
    lines: &mut LineReader<'_>,
    domain: Domain,
    notes: &mut Vec<String>,
) -> Result<RationalTerms> {
    let (mut list, mut values, mut tally) = (
        List::new(domain, true),
        Entries::default(),
        MemoryTally::default(),
    );
    let mut rows: Vec<Row> = Vec::new();
    while let Some(cell) = list.next(lines, notes)? {
        let (number, start) = (lines.number, values.len());
        values.push_cell(cell, || Some(number))?;
        let length = values.len() - start;
        match rows.last_mut() {
            Some(row) if row.number == number => row.length += length,
            _ => {
                tally.add(2 * size_of::<Row>())?;
                rows.push(Row {
                    number,
                    start,
                    length,
                });
            }
        }
    }
    let (mut values, mut offset) = (
        values.finish(domain)?,
        list.records.offset.take().or(list.entry.offset.take()),
    );
    let rows = if list.is_bracketed { &[][..] } else { &rows };
    let table = Table {
        rows,
        values: &values,
    };
    let (width, refusal) = (table.width(), list.layout.table_refusal());
    let spaces = list.marks.take_note();
    // The space in `1;1 200` makes no third column.
    let step = table
        .index_step(refusal.is_some())
        .filter(|_| width == 2 || spaces.is_none())
        // Of two named columns that count differently, either may hold the indices.
        .filter(|_| !list.layout.names_first_column() || values.are_equal(0, width - 2));
    let Some(step) = step else {
        table.refuse_indices()?;
        refusal.map_or(Ok(()), Err)?;
        notes.extend(spaces.or_else(|| table.note()));
        return Ok(RationalTerms { values, offset });
    };
    let lowest = if step > 0 { 0 } else { values.len() - width };
    offset = values.integer(lowest + width - 2).cloned();
    for parts in [&mut values.numerators, &mut values.denominators] {
        let all = std::mem::take(parts).into_iter();
        *parts = all.skip(width - 1).step_by(width).collect();
        if step < 0 {
            parts.reverse();
        }
    }
    if width > 2 {
        notes.push(format!(
            "column {width} is read as the terms, and column {} as their indices",
            width - 1
        ));
    }
    if step < 0 {
        notes.push("the indices run down, so the terms are read from the last line up".into());
    }
    Ok(RationalTerms { values, offset })
}

/// The entries, by the lines on which they stand.
struct Table<'a> {
    rows: &'a [Row],
    values: &'a RationalList,
}

impl Table<'_> {
    /// The length of the rows if there are several and they agree, or else 0.
    fn width(&self) -> usize {
        match self.rows {
            [first, _, ..] if self.rows.iter().all(|row| row.length == first.length) => {
                first.length
            }
            _ => 0,
        }
    }

    /// The 1 or −1 by which `column` changes in a `pair` of rows of one length, of 2 or more.
    fn step(&self, pair: &[Row], column: usize) -> Option<i8> {
        let entry = |row: &Row| self.values.integer(row.start + column);
        let are_alike = pair[0].length == pair[1].length && pair[0].length > 1;
        let change = are_alike.then(|| Some(entry(&pair[1])? - entry(&pair[0])?))??;
        change.to_i8().filter(|change| matches!(change, 1 | -1))
    }

    /// The same, if it is one for all rows.
    fn steady_step(&self, column: usize) -> Option<i8> {
        let mut steps = self.rows.windows(2).map(|pair| self.step(pair, column));
        let first = steps.next()?;
        first.filter(|_| steps.all(|step| step == first))
    }

    /// The step of the indices, if the last column holds terms and all before it are consecutive.
    /// Without a header that makes it a table, only a b-file is read so.
    fn index_step(&self, has_header: bool) -> Option<i8> {
        let width = self.width();
        let step =
            (1..width).try_fold(None, |_, column| self.steady_step(column - 1).map(Some))??;
        let is_b_file = width == 2 && (step > 0 || self.rows.len() > 2);
        (has_header || is_b_file).then_some(step)
    }

    /// Refuses rows that seem to hold indices, and yet are no table of terms.
    fn refuse_indices(&self) -> Result<()> {
        let pairs = || self.rows.windows(2);
        for step in [1, -1] {
            let follows = |pair: &&[Row]| self.step(pair, 0) == Some(step);
            let good = pairs().filter(follows).count();
            let Some(model) = pairs()
                .find(follows)
                .filter(|_| good >= 2 && 2 * good >= self.rows.len())
            else {
                continue;
            };
            let width = model[0].length;
            let cause = match pairs().find(|pair| !follows(pair)) {
                None => format!("it has {width} columns"),
                Some(pair) => match pair.iter().find(|row| row.length != width) {
                    Some(row) => format!("line {} does not hold {width} numbers", row.number),
                    None => match [0, 1].map(|i| self.values.integer(pair[i].start)) {
                        [Some(earlier), Some(index)] => format!(
                            "line {} has index {} where {} is due",
                            pair[1].number,
                            format::integer(index),
                            format::integer(&(earlier + step))
                        ),
                        [earlier, _] => {
                            let row = &pair[usize::from(earlier.is_some())];
                            format!("line {} starts with a fraction", row.number)
                        }
                    },
                },
            };
            return Err(Error::bad_input(format!(
                "this looks like a b-file, but {cause}; give an index and a term on each line with \
                 no gap, or the terms alone on one line"
            )));
        }
        match (1..self.width()).find(|&column| self.steady_step(column).is_some()) {
            Some(column) if self.rows.len() > 3 => Err(Error::bad_input(format!(
                "column {} looks like indices; give an index and then a term on each line, or the \
                 terms alone on one line",
                column + 1
            ))),
            _ => Ok(()),
        }
    }

    /// The note for rows that are read as one list, though they may be a table.
    fn note(&self) -> Option<String> {
        let (count, width) = (self.rows.len(), self.width());
        (width > 1).then(|| {
            format!(
                "the {count} rows of {width} numbers are no b-file with consecutive indices, so \
                 all numbers are read as terms, row by row"
            )
        })
    }
}
