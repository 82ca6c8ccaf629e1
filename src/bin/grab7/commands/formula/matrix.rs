//! The transfer matrix of a formula, as a heading and its lines.

use grab7::{Fraction, Matrix, Rational, TransferMatrix};

use super::latex;
use crate::render::format::shorten;

/// A matrix with more rows shows only its top left corner.
const MAX_SHOWN_ROWS: usize = 24;
const CORNER_ROWS: usize = 8;
/// In LaTeX, the longest row in characters whose entries all stay in it, and the longest entry
/// that stays in any row.
const MAX_ROW_LENGTH: usize = 60;
const MAX_ENTRY_LENGTH: usize = 8;

pub type Section = (String, Vec<String>);

pub fn not_shown(why: grab7::Error) -> Section {
    (format!("Transfer matrix: not shown, as {why}"), Vec::new())
}

pub fn of_numbers<T: Clone + Into<Rational>>(matrix: &Matrix<T>, is_latex: bool) -> Section {
    let size = matrix.size();
    let shown = if size > MAX_SHOWN_ROWS {
        CORNER_ROWS
    } else {
        size
    };
    let cells = |row: &[T]| {
        row[..shown]
            .iter()
            .map(|x| cell(&x.clone().into(), is_latex))
            .collect()
    };
    let mut rows: Vec<Vec<String>> = matrix.rows().take(shown).map(cells).collect();
    let mut heading = format!("Transfer matrix, {size} by {size}");
    let mut ends = Vec::new();
    if shown < size {
        let [right, down] = if is_latex {
            [r"\cdots", r"\vdots"]
        } else {
            ["...", ":"]
        };
        ends = vec![right.into(); shown];
        rows.push(vec![down.into(); shown]);
        heading += " (its top left corner)";
    }
    if is_latex {
        rows.iter_mut()
            .zip(ends.drain(..))
            .for_each(|(row, end)| row.push(end));
    }
    (heading, lines(rows, &ends, is_latex))
}

/// Each row with the state that it steps from, and the two vectors below.
pub fn of_model(matrix: &TransferMatrix, is_latex: bool) -> Section {
    let heading = format!("Transfer matrix, {0} by {0}", matrix.size);
    if matrix.rows.is_empty() {
        return (heading, Vec::new());
    }
    let cells = |row: &Vec<Rational>| Vec::from_iter(row.iter().map(|x| cell(x, is_latex)));
    let names = Vec::from_iter(matrix.names.iter().map(|name| format!("  from {name}")));
    let mut all = lines(matrix.rows.iter().map(cells).collect(), &names, is_latex);
    // A trace has no vectors.
    let vectors = [("left", &matrix.left), ("right", &matrix.right)];
    for (name, vector) in vectors.into_iter().filter(|(_, all)| !all.is_empty()) {
        let name = if is_latex {
            format!(r"\mathrm{{{name}}}")
        } else {
            name.into()
        };
        all.push(format!("{name} = {}", cells(vector).join(", ")));
    }
    (heading, all)
}

fn cell(value: &Rational, is_latex: bool) -> String {
    let text = Fraction::from(value).to_string();
    match is_latex {
        true => text,
        false => shorten(text),
    }
}

/// The `rows`, each followed by its label if it has one.
fn lines(mut rows: Vec<Vec<String>>, labels: &[String], is_latex: bool) -> Vec<String> {
    let width = rows.iter().flatten().map(String::len).max().unwrap_or(0);
    if !is_latex {
        let line = |(i, row): (usize, &Vec<String>)| {
            let cells = row.iter().map(|cell| format!("{cell:>width$}"));
            Vec::from_iter(cells.chain(labels.get(i).cloned())).join(" ")
        };
        return rows.iter().enumerate().map(line).collect();
    }
    // An array breaks no lines, so long entries follow it.
    let (columns, mut lines) = (rows[0].len(), Vec::new());
    for (i, row) in (1..)
        .zip(&mut rows)
        .filter(|_| width * columns > MAX_ROW_LENGTH)
    {
        for (j, cell) in (1..)
            .zip(row)
            .filter(|(_, cell)| cell.len() > MAX_ENTRY_LENGTH)
        {
            let value = std::mem::replace(cell, format!("t_{{{i},{j}}}"));
            lines.push(format!("{cell} = {value}"));
        }
    }
    // An array, since amsmath's matrices stop at ten columns.
    let array = |columns: String, rows: Vec<String>| {
        format!(
            r"\begin{{array}}{{{columns}}} {} \end{{array}}",
            rows.join(r" \\ ")
        )
    };
    let entries = array(
        "r".repeat(columns),
        rows.iter().map(|row| row.join(" & ")).collect(),
    );
    let name = |label: &String| format!(r"\texttt{{{}}}", latex::escaped(label.trim_start()));
    let names = match labels {
        [] => String::new(),
        _ => format!(
            "{{{}}}",
            array("l".into(), labels.iter().map(name).collect())
        ),
    };
    lines.insert(0, format!(r"\left({entries}\right){names}"));
    lines
}
