//! A list that is held whole, and its second reading if it has decimal commas.

use super::commas;
use super::entries::Entries;
use super::list::List;
use super::rationals::RationalList;
use super::terms::RationalTerms;
use crate::parse::text::lines::LineReader;
use crate::parse::text::tally::admit_bytes;
use crate::runtime::error::{Error, ErrorKind, Result};

/// The entries that are left, with their runs expanded.
pub(crate) fn read(
    list: &mut List,
    lines: &mut LineReader<'_>,
    notes: &mut Vec<String>,
) -> Result<RationalList> {
    let mut values = Entries::default();
    while let Some(cell) = list.next(lines, notes)? {
        values.push_cell(cell, || Some(lines.number))?;
        while let Some(value) = list.next_digits(lines)? {
            values.push_small(value)?;
        }
    }
    if values.len() == 0 && !list.is_bracketed && !lines.is_argument {
        return Err(Error::bad_input(
            "the input is empty; give numbers, or [] for none",
        ));
    }
    values.finish(list.domain())
}

/// Commas separate entries if that gives integers. Else they may stand inside the cells.
pub(crate) fn with_any_commas<'a>(
    lines: &mut LineReader<'a>,
    notes: &mut Vec<String>,
    read: fn(&mut LineReader<'a>, &mut Vec<String>) -> Result<RationalTerms>,
) -> Result<RationalTerms> {
    if lines.number > 0 || !commas::may_rewrite(lines.head()?) {
        return read(lines, notes);
    }
    let text = lines.rest()?;
    admit_bytes(text.typed.len())?;
    let rewritten = text.parse(commas::rewrite);
    lines.rewind(None);
    let known = notes.len();
    let separated = read(lines, notes);
    let stands = match &separated {
        Ok(terms) => terms.values.are_integers(),
        Err(error) => !matches!(error.kind(), ErrorKind::BadInput | ErrorKind::Limit),
    };
    if stands {
        let note = "commas are read as separating entries; if they mark decimals, write points";
        notes.extend(matches!(rewritten, Ok(Some(_))).then(|| note.into()));
        return separated;
    }
    let Some((plain, note)) = rewritten? else {
        return separated;
    };
    drop(separated);
    notes.truncate(known);
    lines.rewind(Some(plain));
    read(lines, notes).inspect(|_| notes.push(note))
}
