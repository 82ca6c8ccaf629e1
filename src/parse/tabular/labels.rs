//! The labels of a matrix's rows and columns, as spreadsheets, pandas and R write them.

use std::collections::HashSet;

use super::heading::{self, DELIMITERS, SEPARATORS};
use crate::parse::text::excerpt::quote;
use crate::parse::text::label::is_data;
use crate::parse::text::slices::{Place, cells, quoted_length};
use crate::runtime::error::{Error, Result};
use crate::runtime::limits::MAX_ROWS;

/// Whether a comma, a semicolon or a tab stands outside quotes.
pub(crate) fn has_delimiter(line: &str) -> bool {
    DELIMITERS.iter().any(|&delimiter| line.contains(delimiter))
        && (!line.contains('"')
            || cells(line, &[' ']).any(|word| word[quoted_length(word)..].contains(DELIMITERS)))
}

/// What separates the cells of this line. Spaces do only if nothing else does.
fn separators(line: &str) -> &'static [char] {
    if has_delimiter(line.trim_end()) {
        &DELIMITERS
    } else {
        &SEPARATORS
    }
}

/// The cells that are not empty, without their quotes, as far as a matrix may have them.
pub(crate) fn filled_cells(line: &str) -> Vec<&str> {
    let all = cells(line, separators(line)).map(|cell| cell.trim_matches([' ', '"']));
    all.filter(|cell| !cell.is_empty())
        .take(MAX_ROWS + 2)
        .collect()
}

/// The first cell of a line without its quotes, and where the cells after it start.
fn first_cell(text: &str, line: Place) -> (&str, usize) {
    let rest = text[line.clone()].trim_start_matches(' ');
    let cell = cells(rest, separators(rest)).next().unwrap_or(rest);
    let after = line.end - rest.len() + cell.len() + 1;
    (cell.trim_matches([' ', '"']), after.min(line.end))
}

fn first_cells<'t>(text: &'t str, lines: &[Place]) -> Vec<&'t str> {
    lines
        .iter()
        .map(|line| first_cell(text, line.clone()).0)
        .collect()
}

/// Whether only the first cell of a line is quoted, as R's `write.table` marks a label.
fn has_quoted_label(line: &str) -> bool {
    let length = quoted_length(line);
    length > 0 && !line[length..].contains('"')
}

/// The labels in a header whose corner is empty, so that `row` below it starts with a label.
pub(crate) fn column_labels<'t>(
    text: &'t str,
    header: &Place,
    row: &Place,
) -> Option<Vec<&'t str>> {
    let (line, below) = (&text[header.clone()], &text[row.clone()]);
    let labels = filled_cells(line);
    if first_cell(text, header.clone()).0.is_empty() && !first_cell(text, row.clone()).0.is_empty()
    {
        return Some(labels);
    }
    // A printed table has spaces for its corner, and R writes none.
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_printed = indent(line) > indent(below) && !has_delimiter(below);
    let is_written = line.starts_with('"') && has_quoted_label(below);
    ((is_printed || is_written) && labels.len() + 1 == filled_cells(below).len()).then_some(labels)
}

/// Whether `title` is the header of `line`, so that an empty first cell there is a missing entry.
pub(crate) fn names_each_cell(title: &str, line: &str) -> bool {
    cells(title, &DELIMITERS).count() == cells(line, &DELIMITERS).count()
        && cells(title, &DELIMITERS).all(|cell| !heading::is_blank(cell))
}

/// Whether the first line holds column labels, though some look like data.
pub(crate) fn is_numeric_header(text: &str, lines: &[Place]) -> bool {
    let [header, rows @ ..] = lines else {
        return false;
    };
    let labels = rows
        .first()
        .and_then(|row| column_labels(text, header, row));
    labels.is_some_and(|labels| {
        let row_labels = first_cells(text, rows);
        // The corner may also be an entry that is missing. So the rows must have names or repeat
        // the labels, or else a separator must show the corner, and both sets must rise.
        let are_names = !row_labels.iter().any(|label| is_data(label));
        let both_rise = || rows.len() > 1 && rise(&labels) && rise(&row_labels);
        // The first row of a symmetric matrix is repeated too, but labels differ from each other.
        let are_repeated = labels == row_labels
            && labels.iter().collect::<HashSet<_>>().len() == labels.len()
            && (rows.len() > 1 || labels == ["0"]);
        labels.len() == rows.len()
            && (are_names || are_repeated || (has_delimiter(&text[header.clone()]) && both_rise()))
    })
}

/// Whether the labels are rising numbers from 0 on, as positions, years and keys are.
fn rise(labels: &[&str]) -> bool {
    let numbers: Option<Vec<u64>> = labels.iter().map(|label| label.parse().ok()).collect();
    numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a < b))
}

/// Takes the label off each line, if a header has an empty corner, if all lines start with a name,
/// or if they are numbered as R's `write.table` does it.
pub(crate) fn drop_labels(
    text: &str,
    lines: &mut [Place],
    titles: &[Place],
    notes: &mut Vec<String>,
) -> Result<()> {
    let Some(first) = lines.first() else {
        return Ok(());
    };
    let (labels, size) = (first_cells(text, lines), lines.len());
    let is_name =
        |label: &&str| !label.is_empty() && !is_data(label) && !label.contains(char::is_control);
    let are_names = labels.iter().all(is_name) && (size > 1 || !titles.is_empty());
    let has_corner = |title| column_labels(text, title, first).is_some();
    if !are_names && !titles.iter().any(has_corner) {
        let names_columns =
            |title: &Place| size > 1 && filled_cells(&text[title.clone()]).len() == size;
        let are_numbered = labels
            .iter()
            .zip(1..)
            .all(|(label, k)| label.parse() == Ok(k))
            && filled_cells(&text[first.clone()]).len() == size + 1
            && (has_quoted_label(&text[first.clone()]) || titles.last().is_some_and(names_columns));
        if !are_numbered {
            return Ok(());
        }
        notes.push(format!(
            "the first column, from 1 to {size}, is skipped as labels"
        ));
    }
    let lowercase =
        |labels: &[&str]| Vec::from_iter(labels.iter().map(|label| label.to_lowercase()));
    let rows = lowercase(&labels);
    let sorted = |labels: &[String]| {
        let mut labels = labels.to_vec();
        labels.sort_unstable();
        labels
    };
    for title in titles
        .iter()
        .filter(|&title| Some(title) == titles.last() || has_corner(title))
    {
        let columns = filled_cells(&text[title.clone()]);
        let columns = lowercase(&columns[columns.len().saturating_sub(size)..]);
        if columns != rows && sorted(&columns) == sorted(&rows) {
            let message = format!(
                "the columns have the labels of the rows in another order; put them in the same one, from {}",
                quote(labels[0])
            );
            return Err(Error::bad_input_at(title.start, message));
        }
    }
    for line in lines {
        line.start = first_cell(text, line.clone()).1;
    }
    Ok(())
}

/// The rows of a table that is printed in blocks of columns, as R prints a wide one: how many there
/// are, and their parts without labels, block by block. `lines` follow the first block's header.
pub(crate) fn blocks(text: &str, lines: &[Place]) -> Option<(usize, Vec<Place>)> {
    let labels = first_cells(text, lines);
    let size = labels
        .iter()
        .skip(2)
        .position(|label| *label == labels[0])?
        + 1;
    let is_header = |i: usize| {
        lines
            .get(i + 1)
            .and_then(|row| column_labels(text, &lines[i], row))
            .is_some()
    };
    let fits = |i: usize| match i % (size + 1) {
        row if row < size => labels[i] == labels[row] && !is_data(labels[i]),
        _ => is_header(i),
    };
    if lines.len() % (size + 1) != size || !(0..lines.len()).all(fits) {
        return None;
    }
    let rows = lines.chunks(size + 1).flat_map(|block| &block[..size]);
    Some((
        size,
        rows.map(|row| first_cell(text, row.clone()).1..row.end)
            .collect(),
    ))
}
