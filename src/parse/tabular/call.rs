//! A matrix that a call builds from its size and its entries, as in R, Sage, SymPy and Maple:
//! `matrix(c(1,3,2,4), nrow=2)`, `rbind(c(1,2), c(3,4))`, `matrix(QQ, 2, 2, [1,2,3,4])`.

use super::cell;
use crate::parse::text::slices::{Place, trim};
use crate::runtime::error::{Error, Result};
use crate::runtime::limits;

/// What the arguments of a call hold.
pub(crate) enum Content {
    Rows(Vec<Place>),
    Columns(Vec<Place>),
    /// Rows in brackets, and how many the call states.
    Nested(Place, usize),
}

/// The parts of `place` between the commas that no bracket encloses.
fn arguments(text: &str, place: Place) -> impl Iterator<Item = Place> {
    let mut depth = 0;
    let commas = place.clone().filter(move |&at| {
        let byte = text.as_bytes()[at];
        depth += i64::from(b"([{".contains(&byte)) - i64::from(b")]}".contains(&byte));
        depth == 0 && byte == b','
    });
    commas.chain([place.end]).scan(place.start, |start, end| {
        Some(trim(text, std::mem::replace(start, end + 1)..end))
    })
}

/// What the call of `name` holds, whose bracket starts `data`, unless it is just rows in brackets.
pub(crate) fn content(text: &str, name: &str, data: Place) -> Result<Option<Content>> {
    let is_bound = name.to_ascii_lowercase().ends_with("bind");
    let is_matrix = name.to_ascii_lowercase().ends_with("matrix");
    let call = text[data.clone()].trim_end_matches(|c| " \t\n;:$".contains(c));
    let inner = call
        .strip_prefix('(')
        .and_then(|call| call.strip_suffix(')'));
    let has_arguments = |inner: &&str| is_bound || (is_matrix && !inner.starts_with('['));
    let Some(inner) = inner.filter(has_arguments) else {
        return if is_bound {
            Err(unknown(data.start))
        } else {
            Ok(None)
        };
    };
    let (mut lists, mut size, mut by_columns) =
        (Vec::new(), None, name.eq_ignore_ascii_case("cbind"));
    let (mut is_r, mut refusal) = (is_bound, None);
    for place in arguments(text, data.start + 1..data.start + 1 + inner.len()) {
        let argument = &text[place.clone()];
        let (key, value) = argument
            .split_once('=')
            .map_or(("", argument), |(key, value)| (key.trim(), value.trim()));
        let list = |open: &str, close: char| {
            let is_list =
                value.starts_with(open) && value.ends_with(close) && matches!(key, "" | "data");
            is_list.then(|| place.end - value.len() + open.len()..place.end - 1)
        };
        let stated = value
            .parse::<usize>()
            .ok()
            .filter(|_| is_matrix && matches!(key, "" | "nrow" | "ncol"));
        if let Some(list) = list("c(", ')') {
            by_columns |= is_matrix && lists.is_empty();
            is_r = true;
            lists.push(list);
        } else if let Some(list) = list("[", ']').filter(|_| !is_r) {
            lists.push(list);
        } else if let Some(stated) = stated {
            if *size.get_or_insert(stated) != stated {
                refusal.get_or_insert_with(|| {
                    Error::bad_input_at(place.start, "the matrix must be square")
                });
            }
        } else if key == "byrow"
            && is_r
            && is_matrix
            && ["TRUE", "T", "FALSE", "F"].contains(&value)
        {
            by_columns = value.starts_with('F');
        } else if !cell::is_annotation(argument) {
            refusal.get_or_insert_with(|| unknown(place.start));
        }
        limits::admit_rows(lists.len())?;
    }
    if !is_r && (size.is_none() || lists.is_empty()) {
        return Ok(None);
    }
    refusal.map_or(Ok(()), Err)?;
    let lines = match (&lists[..], size) {
        _ if is_bound => lists,
        ([list], Some(size)) if text[list.clone()].trim_start().starts_with(['[', '(']) => {
            return Ok(Some(Content::Nested(list.start - 1..list.end + 1, size)));
        }
        ([list], Some(size)) => chunks(text, list.clone(), size)?,
        _ => {
            let message = "give one list of entries and the number of rows";
            return Err(Error::bad_input_at(data.start, message));
        }
    };
    Ok(Some(match by_columns {
        true => Content::Columns(lines),
        false => Content::Rows(lines),
    }))
}

fn unknown(at: usize) -> Error {
    Error::bad_input_at(
        at,
        "this argument is not understood; write rows as in [[1,1],[1,0]]",
    )
}

/// The entries of `list`, in `size` parts of `size` each.
fn chunks(text: &str, list: Place, size: usize) -> Result<Vec<Place>> {
    limits::admit_rows(size)?;
    let count = arguments(text, list.clone()).count();
    if count != size * size {
        let message = format!(
            "this list has {count} entries, and a matrix of {size} rows has {}",
            size * size
        );
        return Err(Error::bad_input_at(list.start, message));
    }
    let mut entries = arguments(text, list);
    let chunk = || {
        let first = entries.next()?;
        Some(first.start..entries.by_ref().take(size - 1).last().unwrap_or(first).end)
    };
    Ok(std::iter::from_fn(chunk).collect())
}
