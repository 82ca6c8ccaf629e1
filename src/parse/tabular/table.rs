//! Where the rows of a matrix are: between brackets, or on lines with titles and labels.

use std::collections::HashSet;
use std::ops::Range;

use super::cell::{Brackets, Token};
use super::heading::{DELIMITERS, MAX_TITLES, SEPARATORS};
use super::{cell, heading};
use crate::parse::text::excerpt::quote;
use crate::parse::text::label::is_data;
use crate::parse::text::slices::{split, unquote};
use crate::runtime::error::{At, Error, Result};
use crate::runtime::limits;
use crate::runtime::limits::MAX_ROWS;

type Place = Range<usize>;

/// The place of each row's entries.
pub(crate) fn rows(text: &str, notes: &mut Vec<String>) -> Result<Vec<Place>> {
    let filled = |place: &Place| !heading::is_blank(&text[place.clone()]);
    let all = || {
        split(text, 0..text.len(), [b'\n'])
            .zip(1..)
            .filter(|(place, _)| filled(place))
    };
    let Some(last) = text.rsplit('\n').find(|line| !heading::is_blank(line)) else {
        return Ok(Vec::new());
    };
    let is_spreadsheet = has_delimiter(last.trim()) || last.contains([']', '}']);
    let separators = if is_spreadsheet {
        &DELIMITERS[..]
    } else {
        &SEPARATORS[..]
    };
    let is_title = |(place, _): &(Place, u64)| {
        let line = &text[place.clone()];
        heading::is_title(line, &SEPARATORS)
            || (!line.contains(['[', '{']) && heading::is_title(line, separators))
    };
    let titles: Vec<_> = all().take(MAX_TITLES).take_while(is_title).collect();
    let Some((first, number)) = all().nth(titles.len()) else {
        let place = titles[0].0.clone();
        return Err(heading::no_data(place.start, &text[place]));
    };
    notes.extend(
        titles
            .iter()
            .map(|(place, number)| heading::note(*number, &text[place.clone()])),
    );

    let mut data = first.start..text.len();
    let introduction = heading::data_start(&text[first.clone()]);
    if !text[first.start..][..introduction].trim().is_empty() {
        data.start += introduction;
    }
    let inner = unquote(text, data.clone());
    if text[..inner.start].trim_end().len() > data.start {
        data = inner;
    }
    if let Some((Token::Open(_), _)) = cell::next_token(text, &mut data.start.clone()) {
        return bracketed(text, data);
    }
    let mut lines = bounded(split(text, data, [b'\n']).filter(filled), 1)?;
    let mut titles: Vec<Place> = titles.into_iter().map(|(place, _)| place).collect();
    let is_named = titles
        .last()
        .is_some_and(|title| names_each_cell(&text[title.clone()], &text[first.clone()]));
    if !is_named && is_numeric_header(text, &lines) {
        notes.push(heading::note(number, &text[lines[0].clone()]));
        titles.push(lines.remove(0));
    }
    drop_labels(text, &mut lines, &titles)?;
    let has_commas = |line: &Place| {
        let mut outside_quotes = text[line.clone()].split('"').step_by(2);
        outside_quotes.any(|part| part.contains(','))
    };
    if lines.len() > 1 && !lines.iter().any(has_commas) {
        return bounded(lines.into_iter(), 0);
    }
    bounded(
        lines
            .into_iter()
            .flat_map(|line| split(text, line, [b';']))
            .filter(filled),
        0,
    )
}

fn has_delimiter(line: &str) -> bool {
    DELIMITERS.iter().any(|&separator| line.contains(separator))
}

/// Collects rows, and refuses more than the limit and `extra`.
fn bounded(mut rows: impl Iterator<Item = Place>, extra: usize) -> Result<Vec<Place>> {
    let kept: Vec<Place> = rows.by_ref().take(MAX_ROWS + extra).collect();
    limits::admit_rows((kept.len() + rows.count()).saturating_sub(extra))?;
    Ok(kept)
}

/// The rows of `[[1,1],[1,0]]`, `[1,1;1,0]`, `[1 1] [1 0]`, or of lines in one pair of brackets.
fn bracketed(text: &str, data: Place) -> Result<Vec<Place>> {
    let (text, mut at) = (&text[..data.end], data.start);
    let (mut brackets, mut rows) = (Brackets::default(), Vec::<Place>::new());
    let (mut row, mut row_depth, mut opened) = (None::<Place>, None, None);
    while let Some((token, place)) = cell::next_token(text, &mut at) {
        let is_annotation = token == Token::Word && cell::is_annotation(&text[place.clone()]);
        match token {
            Token::Open(_) if row.is_some() => {
                let message = "a bracket opens inside a row; write rows as in [[1,1],[1,0]]";
                return Err(Error::bad_input_at(place.start, message));
            }
            Token::Open(bracket) => {
                brackets.open(bracket, place.start)?;
                opened = Some(at);
            }
            Token::Close(_) | Token::Separator(b';') => {
                // An empty pair of brackets is a row too, and too short.
                let empty = opened
                    .take()
                    .filter(|_| !rows.is_empty())
                    .map(|start| start..start);
                rows.extend(row.take().or(empty));
                limits::admit_rows(rows.len()).at(place.start)?;
                if let Token::Close(bracket) = token {
                    brackets.close(bracket, place.start)?;
                }
            }
            Token::Separator(_) => {}
            _ if is_annotation => {}
            _ => match &mut row {
                Some(row) => row.end = at,
                None if *row_depth.get_or_insert(brackets.depth()) == brackets.depth() => {
                    let opening = text[..place.start].rfind(['[', '{', '(', ';']);
                    row = Some(opening.map_or(place.start, |i| i + 1)..at);
                }
                None => {
                    let message =
                        "this is outside the brackets of a row; write rows as in [[1,1],[1,0]]";
                    return Err(Error::bad_input_at(place.start, message));
                }
            },
        }
    }
    brackets.finish(text.len())?;
    rows.extend(row);
    match &rows[..] {
        [only] if row_depth == Some(1) => {
            let lines = split(text, only.clone(), [b'\n']);
            bounded(
                lines.filter(|line| !heading::is_blank(&text[line.clone()])),
                0,
            )
        }
        _ => Ok(rows),
    }
}

/// The first cell of a line without its quotes, and where the cells after it start.
fn first_cell(text: &str, line: Place) -> (&str, usize) {
    let rest = text[line.clone()].trim_start_matches(' ');
    let start = line.end - rest.len();
    let quoted = rest
        .strip_prefix('"')
        .and_then(|inner| inner.find('"'))
        .map_or(0, |i| i + 2);
    let separators = if has_delimiter(rest.trim_end()) {
        &DELIMITERS[..]
    } else {
        &SEPARATORS[..]
    };
    let length = rest[quoted..]
        .find(separators)
        .map_or(rest.len(), |i| quoted + i);
    (
        rest[..length].trim_matches([' ', '"']),
        (start + length + 1).min(line.end),
    )
}

/// The labels in a header whose corner is empty, so that `row` below it starts with a label.
fn column_labels<'t>(text: &'t str, header: &Place, row: &Place) -> Option<Vec<&'t str>> {
    let (line, below) = (&text[header.clone()], &text[row.clone()]);
    if let ("", after) = first_cell(text, header.clone())
        && !first_cell(text, row.clone()).0.is_empty()
    {
        let separators = if has_delimiter(line) {
            &DELIMITERS[..]
        } else {
            &SEPARATORS[..]
        };
        let cells = text[after..header.end]
            .split(separators)
            .map(|cell| cell.trim_matches([' ', '"']));
        return Some(
            cells
                .filter(|cell| !cell.is_empty())
                .take(MAX_ROWS + 1)
                .collect(),
        );
    }
    // A printed table has spaces for its corner.
    let indent = |line: &str| line.len() - line.trim_start().len();
    let labels: Vec<_> = line.split_whitespace().take(MAX_ROWS + 1).collect();
    let fits = indent(line) > indent(below) && labels.len() + 1 == below.split_whitespace().count();
    (fits && !has_delimiter(below)).then_some(labels)
}

/// Whether `title` is the header of `line`, so that an empty first cell there is a missing entry.
fn names_each_cell(title: &str, line: &str) -> bool {
    title.split(DELIMITERS).count() == line.split(DELIMITERS).count()
        && title.split(DELIMITERS).all(|cell| !heading::is_blank(cell))
}

/// Whether the first line holds column labels, though some look like data.
fn is_numeric_header(text: &str, lines: &[Place]) -> bool {
    let [header, rows @ ..] = lines else {
        return false;
    };
    let labels = rows
        .first()
        .and_then(|row| column_labels(text, header, row));
    labels.is_some_and(|labels| {
        let row_labels: Vec<_> = rows
            .iter()
            .map(|row| first_cell(text, row.clone()).0)
            .collect();
        // The corner may also be an entry that is missing. So the rows must repeat the labels, or
        // else a separator must show the corner, and both sets must look like labels.
        let look_like_labels = || {
            let is_named = !row_labels.iter().any(|label| is_data(label));
            is_named || (rows.len() > 1 && rise(&labels) && rise(&row_labels))
        };
        // The first row of a symmetric matrix is repeated too, but labels differ from each other.
        let are_repeated = labels == row_labels
            && labels.iter().collect::<HashSet<_>>().len() == labels.len()
            && (rows.len() > 1 || labels == ["0"]);
        labels.len() == rows.len()
            && (are_repeated || (has_delimiter(&text[header.clone()]) && look_like_labels()))
    })
}

/// Whether the labels are rising numbers from 0 on, as positions, years and keys are.
fn rise(labels: &[&str]) -> bool {
    let numbers: Option<Vec<u64>> = labels.iter().map(|label| label.parse().ok()).collect();
    numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a < b))
}

/// Takes the label off each line, if a header has an empty corner or all lines start with a name.
fn drop_labels(text: &str, lines: &mut [Place], titles: &[Place]) -> Result<()> {
    let Some(first) = lines.first() else {
        return Ok(());
    };
    let mut headers = titles
        .iter()
        .filter_map(|title| Some((title.start, column_labels(text, title, first)?)));
    let labels: Vec<&str> = lines
        .iter()
        .map(|line| first_cell(text, line.clone()).0)
        .collect();
    let is_name =
        |label: &&str| !label.is_empty() && !is_data(label) && !label.contains(char::is_control);
    let are_names = labels.iter().all(is_name) && (lines.len() > 1 || !titles.is_empty());
    if headers.clone().next().is_none() && !are_names {
        return Ok(());
    }
    let sorted = |labels: &[&str]| {
        let mut labels: Vec<String> = labels.iter().map(|label| label.to_lowercase()).collect();
        labels.sort_unstable();
        labels
    };
    let is_shuffle = |columns: &[&str]| {
        sorted(columns) == sorted(&labels)
            && !columns
                .iter()
                .zip(&labels)
                .all(|(a, b)| a.to_lowercase() == b.to_lowercase())
    };
    if let Some((at, _)) = headers.find(|(_, columns)| is_shuffle(columns)) {
        let message = format!(
            "the columns have the labels of the rows in another order; put them in the same one, from {}",
            quote(labels[0])
        );
        return Err(Error::bad_input_at(at, message));
    }
    for line in lines {
        line.start = first_cell(text, line.clone()).1;
    }
    Ok(())
}
