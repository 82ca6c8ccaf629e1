//! Where the rows of a matrix are: between brackets, or on lines with titles and labels.

use super::call::{self, Content};
use super::cell::{Brackets, Token};
use super::heading::{DELIMITERS, MAX_TITLES, SEPARATORS};
use super::{cell, heading, labels};
use crate::parse::text::markup;
use crate::parse::text::slices::{Place, split, unquote};
use crate::runtime::error::{Error, Result};
use crate::runtime::limits;
use crate::runtime::limits::MAX_ROWS;

/// Where the entries of a matrix are.
#[derive(Default)]
pub(crate) struct RowPlaces {
    pub size: usize,
    /// Row i lies in the places i, i + `size`, …: in one, unless the table is printed in blocks.
    pub places: Vec<Place>,
    /// The first bracket that Julia would read as another column.
    pub may_be_columns: Option<usize>,
    /// Whether the places hold columns, as in R.
    pub are_columns: bool,
}

impl RowPlaces {
    /// Refuses more rows than the limit.
    fn collect(mut rows: impl Iterator<Item = Place>) -> Result<Self> {
        let places: Vec<Place> = rows.by_ref().take(MAX_ROWS).collect();
        let size = places.len() + rows.count();
        limits::admit_rows(size)?;
        Ok(Self {
            size,
            places,
            ..Self::default()
        })
    }
}

pub(crate) fn rows(text: &str, notes: &mut Vec<String>) -> Result<RowPlaces> {
    let has_cells = |line: &str| !heading::is_blank(line) && !markup::is_rule(line);
    let filled = |place: &Place| has_cells(&text[place.clone()]);
    let all = || {
        split(text, 0..text.len(), [b'\n'])
            .zip(1..)
            .filter(|(place, _)| filled(place))
    };
    let Some(last) = text.rsplit('\n').find(|line| has_cells(line)) else {
        return Ok(RowPlaces::default());
    };
    let is_spreadsheet = labels::has_delimiter(last.trim()) || last.contains([']', '}']);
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
    for (place, _) in all().take(titles.len() + 1) {
        heading::refuse_matrix_market(place.start, &text[place])?;
    }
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
    let name = text[first.start..data.start]
        .rsplit(|c: char| !c.is_alphabetic())
        .next();
    match call::content(text, name.unwrap_or_default(), data.clone())? {
        Some(Content::Rows(rows)) => return RowPlaces::collect(rows.into_iter()),
        Some(Content::Columns(columns)) => {
            let rows = RowPlaces::collect(columns.into_iter())?;
            return Ok(RowPlaces {
                are_columns: true,
                ..rows
            });
        }
        Some(Content::Nested(place, size)) => {
            let rows = bracketed(text, place.clone())?;
            let message = format!("this list must have the {size} rows that are stated");
            return (rows.size == size)
                .then_some(rows)
                .ok_or_else(|| Error::bad_input_at(place.start, message));
        }
        None => {}
    }
    let inner = unquote(text, data.clone());
    if text[..inner.start].trim_end().len() > data.start {
        data = inner;
    }
    if let Some((Token::Open(_), _)) = cell::next_token(text, &mut data.start.clone()) {
        return bracketed(text, data);
    }
    let mut rest = split(text, data, [b'\n']).filter(filled);
    let mut lines: Vec<Place> = rest.by_ref().take(MAX_ROWS + 1).collect();
    if let [header, row, ..] = &lines[..]
        && let surplus @ 1.. = rest.count()
    {
        let has_header = labels::column_labels(text, header, row).is_some();
        limits::admit_rows(lines.len() + surplus - usize::from(has_header))?;
    }
    let mut titles: Vec<Place> = titles.into_iter().map(|(place, _)| place).collect();
    if !titles.is_empty()
        && let Some((size, places)) = labels::blocks(text, &lines)
    {
        return Ok(RowPlaces {
            size,
            places,
            ..RowPlaces::default()
        });
    }
    let line = &text[first.clone()];
    let is_named = titles
        .last()
        .is_some_and(|title| labels::names_each_cell(&text[title.clone()], line));
    // Markdown needs a header above its rule, and people put the first row there too.
    let is_above_rule = text[first.end..]
        .split('\n')
        .nth(1)
        .is_some_and(markup::is_rule);
    let is_one_too_many = || labels::filled_cells(line).len() + 1 == lines.len();
    if !is_named
        && (labels::is_numeric_header(text, &lines) || (is_above_rule && is_one_too_many()))
    {
        notes.push(heading::note(number, &text[lines[0].clone()]));
        titles.push(lines.remove(0));
    } else if is_above_rule && titles.is_empty() {
        notes.push(format!(
            "line {number} is read as the first row, and not as a header"
        ));
    }
    labels::drop_labels(text, &mut lines, &titles, notes)?;
    let has_commas = |line: &Place| {
        let mut outside_quotes = text[line.clone()].split('"').step_by(2);
        outside_quotes.any(|part| part.contains(','))
    };
    if lines.len() > 1 && !lines.iter().any(has_commas) {
        return RowPlaces::collect(lines.into_iter());
    }
    let rows = lines.into_iter().flat_map(|line| split(text, line, [b';']));
    RowPlaces::collect(rows.filter(filled))
}

/// The rows of `[[1,1],[1,0]]`, `[1,1;1,0]`, `[1 1] [1 0]`, or of lines in one pair of brackets.
fn bracketed(text: &str, data: Place) -> Result<RowPlaces> {
    let (text, mut at) = (&text[..data.end], data.start);
    let (mut brackets, mut rows) = (Brackets::default(), Vec::<Place>::new());
    let (mut row, mut row_depth, mut opened) = (None::<Place>, None, None);
    let (mut row_start, mut size, mut may_be_columns) = (at, 0, None);
    while let Some((token, place)) = cell::next_token(text, &mut at) {
        let is_annotation = token == Token::Word && cell::is_annotation(&text[place.clone()]);
        match token {
            Token::Open(_) if row.is_some() => {
                let message = "a bracket opens inside a row; write rows as in [[1,1],[1,0]]";
                return Err(Error::bad_input_at(place.start, message));
            }
            Token::Open(bracket) => {
                brackets.open(bracket, place.start)?;
                (opened, row_start) = (Some(at), at);
                let before = text[..place.start].strip_suffix([' ', '\t']);
                let is_beside =
                    before.is_some_and(|text| text.trim_end_matches([' ', '\t']).ends_with(']'));
                let has_commas = |row: &Place| text[row.clone()].contains(',');
                if is_beside && brackets.depth() > 1 && rows.last().is_some_and(has_commas) {
                    may_be_columns.get_or_insert(place.start);
                }
            }
            Token::Close(_) | Token::Separator(b';') => {
                // An empty pair of brackets is a row too, and too short.
                let empty = opened
                    .take()
                    .filter(|_| !rows.is_empty())
                    .map(|start| start..start);
                let ended = row.take().or(empty);
                (size, row_start) = (size + usize::from(ended.is_some()), at);
                rows.extend(ended.filter(|_| size <= MAX_ROWS));
                if let Token::Close(bracket) = token {
                    brackets.close(bracket, place.start)?;
                }
            }
            Token::Separator(_) => {}
            _ if is_annotation
                || (brackets.depth() == 0 && cell::is_terminator(&text[place.clone()])) => {}
            _ => match &mut row {
                Some(row) => row.end = at,
                None if *row_depth.get_or_insert(brackets.depth()) == brackets.depth() => {
                    row = Some(row_start..at);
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
    limits::admit_rows(size)?;
    rows.extend(row);
    let found = match &rows[..] {
        [only] if row_depth == Some(1) => {
            let lines = split(text, only.clone(), [b'\n']);
            RowPlaces::collect(lines.filter(|line| !heading::is_blank(&text[line.clone()])))
        }
        _ => RowPlaces::collect(rows.into_iter()),
    };
    Ok(RowPlaces {
        may_be_columns,
        ..found?
    })
}
