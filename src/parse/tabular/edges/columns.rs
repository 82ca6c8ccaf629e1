//! A first row of names, and which column holds what.

use std::ops::Range;

use crate::parse::text::excerpt::quote;
use crate::parse::text::label::is_data;
use crate::parse::text::slices::unquote;
use crate::runtime::error::{Error, Result};

/// The names of the columns for an edge's start, its end and its weight.
const NAMES: [&[&str]; 3] = [&["source", "from"], &["target", "to"], &["weight"]];

/// Where the parts of an edge stand in a row.
pub(super) struct Columns {
    pub ends: [usize; 2],
    pub weight: Option<usize>,
    /// The most cells of a row.
    pub width: usize,
    /// Whether the row is a header only if numeric weights follow.
    pub needs_weights: bool,
}

impl Default for Columns {
    fn default() -> Self {
        Self {
            ends: [0, 1],
            weight: Some(2),
            width: 3,
            needs_weights: false,
        }
    }
}

/// Which of [`NAMES`] the cell holds.
pub(super) fn role(text: &str, cell: &Range<usize>) -> Option<usize> {
    let name = &text[unquote(text, cell.clone())];
    NAMES
        .iter()
        .position(|names| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
}

/// Whether the cells name both ends of an edge.
pub(super) fn name_ends(text: &str, cells: &[Range<usize>]) -> bool {
    let has = |end| cells.iter().any(|cell| role(text, cell) == Some(end));
    has(0) && has(1) && !cells.iter().any(|cell| is_data(&text[cell.clone()]))
}

/// The columns, if `cells` are names, with a note on any that are not read. Names that are not
/// known take the parts that are left, in order. A column without a name holds pandas's index.
pub(super) fn read(
    text: &str,
    cells: &[Range<usize>],
    is_header: bool,
    notes: &mut Vec<String>,
) -> Result<Option<Columns>> {
    let named = (0..cells.len()).filter(|&i| !unquote(text, cells[i].clone()).is_empty());
    let named: Vec<usize> = named.collect();
    let is_sure = name_ends(text, cells) || (is_header && named.len() > 1);
    if cells.iter().any(|cell| is_data(&text[cell.clone()])) || !(is_sure || named.len() == 3) {
        return Ok(None);
    }
    let (mut known, mut others) = ([None; 3], Vec::new());
    for &i in &named {
        match role(text, &cells[i]) {
            None => others.push(i),
            Some(role) if known[role].replace(i).is_none() => {}
            Some(_) => {
                let message = "an earlier column has the same meaning; remove or rename one";
                return Err(Error::bad_input_at(cells[i].start, message));
            }
        }
    }
    let mut left = others.iter().copied();
    let [Some(from), Some(to), weight] = known.map(|column| column.or_else(|| left.next())) else {
        return Ok(None);
    };
    let skipped: Vec<String> = left.map(|i| quote(&text[cells[i].clone()])).collect();
    let is_clear = |i: usize| known[2].is_some() || (i > from.max(to) && skipped.is_empty());
    let are_ends_clear = skipped.is_empty() || known[..2].iter().all(Option::is_some);
    if let Some(i) = weight.filter(|&i| !is_clear(i) || !are_ends_clear) {
        let message = "the names do not say which columns to read; name them source, target and \
                       weight, or remove the others";
        return Err(Error::bad_input_at(cells[i].start, message));
    }
    if let Some(first) = skipped.first() {
        let more = if skipped.len() > 1 {
            " and later ones are"
        } else {
            " is"
        };
        notes.push(format!(
            "the column {first}{more} not read, since only source, target and weight are"
        ));
    }
    Ok(Some(Columns {
        ends: [from, to],
        weight,
        width: cells.len(),
        needs_weights: !is_sure,
    }))
}
