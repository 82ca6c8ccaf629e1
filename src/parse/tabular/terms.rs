//! The first terms of a sequence: a list, or a b-file of the OEIS.

use num_bigint::BigInt;

use super::entries::Entries;
use super::list::List;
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
    /// The index of the first, if the text is a b-file.
    pub offset: Option<BigInt>,
}

/// A line with entries.
struct Row {
    number: u64,
    start: usize,
    length: usize,
}

pub(crate) fn read(lines: &mut LineReader<'_>, notes: &mut Vec<String>) -> Result<FirstTerms> {
    let (mut list, mut values, mut tally) =
        (List::default(), Entries::default(), MemoryTally::default());
    list.is_terms = true;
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
    let mut values = values.finish()?;
    if list.is_bracketed || !is_b_file(&rows, &values, notes)? {
        return Ok(FirstTerms {
            values,
            offset: None,
        });
    }
    let (offset, mut is_term) = (Some(values[0].clone()), true);
    values.retain(|_| {
        is_term = !is_term;
        is_term
    });
    Ok(FirstTerms { values, offset })
}

/// Whether each row is an index and a term. Rows that mostly are must all be.
fn is_b_file(rows: &[Row], values: &[BigInt], notes: &mut Vec<String>) -> Result<bool> {
    let due = |pair: &[Row]| &values[pair[0].start] + 1;
    let follows =
        |pair: &[Row]| pair.iter().all(|row| row.length == 2) && values[pair[1].start] == due(pair);
    let (steps, good) = (
        rows.len().saturating_sub(1),
        rows.windows(2).filter(|p| follows(p)).count(),
    );
    let Some(broken) = rows.windows(2).find(|pair| !follows(pair)) else {
        return Ok(steps > 0);
    };
    if good >= 2 && 2 * good > steps {
        let cause = match broken.iter().find(|row| row.length != 2) {
            Some(row) => format!("line {} does not hold two numbers", row.number),
            None => format!(
                "line {} has index {} where {} is due",
                broken[1].number,
                format::integer(&values[broken[1].start]),
                format::integer(&due(broken))
            ),
        };
        return Err(Error::bad_input(format!(
            "this looks like a b-file, but {cause}; give an index and a term on each line with \
             no gap, or the terms alone"
        )));
    }
    if rows.iter().all(|row| row.length == 2) {
        let second = |row: &Row| &values[row.start + 1];
        if steps >= 3
            && rows
                .windows(2)
                .all(|pair| second(&pair[0]) + 1 == *second(&pair[1]))
        {
            return Err(Error::bad_input(
                "the second column looks like the indices of a b-file; put them first, or give \
                 the terms alone on one line",
            ));
        }
        let note = "the first column is not consecutive, so all numbers are read as terms";
        notes.push(note.into());
    }
    Ok(false)
}
