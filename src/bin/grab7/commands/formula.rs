//! `grab7 formula`.

use std::io::{self, Write};

use clap::Args;
use grab7::num_bigint::BigInt;
use grab7::{Decimal, Formula, Matrix, Notation};

use super::traits::Run;
use crate::args::{GameOrSequenceFlags, Needs, Source};
use crate::failure::Result;
use crate::output::Output;
use crate::render::format::short;

/// A matrix with more rows shows only its top left corner.
const MAX_SHOWN_ROWS: usize = 24;
const CORNER_ROWS: usize = 8;
/// More initial terms than this are listed without their names.
const MAX_NAMED_TERMS: usize = 6;

/// Show the shortest recurrence, generating function, growth rate and closed form
#[derive(Args)]
pub struct FormulaCommand {
    #[command(flatten)]
    subject: GameOrSequenceFlags,

    /// Write the formulas in LaTeX
    #[arg(long, conflicts_with = "json")]
    latex: bool,
}

impl Run for FormulaCommand {
    const EXAMPLES: &str = r#"
        grab7 formula
        grab7 formula --steps 1,3,4 --winner any --latex
        grab7 formula --rec "u(n) = 2u(n-1) + 3n^2; u(0) = 1"
        grab7 formula --signature 1,1,1 --init 0,0,1 --json"#;

    fn run(self, out: &mut Output) -> Result<()> {
        let subject = self
            .subject
            .subject(Needs {
                matrix: true,
                modulus: None,
            })?
            .without_modulus("formula")?;
        let grab7::AnySequence::Integer(sequence) = &subject.sequence else {
            return Ok(subject.sequence.formula().map(drop)?);
        };
        let mut formula = sequence.formula()?;
        if out.is_json() {
            return Ok(json(&formula, out)?);
        }
        let mut page = Sections {
            latex: self.latex,
            sections: Vec::new(),
        };
        let index = match subject.source {
            Source::Game(game) => {
                page.matrix(game.matrix());
                'M'
            }
            Source::Matrix(matrix) => {
                page.matrix(Matrix::new(matrix.rows().map(|row| {
                    row.iter().map(|x| x.numer().clone()).collect::<Vec<_>>()
                })));
                'n'
            }
            Source::Equations { name } => {
                formula = formula.with_name(&name);
                'n'
            }
            Source::Other => 'n',
        };
        page.formula(&formula, index);
        Ok(page.print(out)?)
    }
}

fn json(formula: &Formula, out: &mut Output) -> io::Result<()> {
    let object = (out.object())
        .number("order", formula.order())?
        .numbers("signature", formula.signature())?
        .numbers("init", formula.init())?
        .number("offset", formula.offset())?
        .text("gf", formula.generating_function(Notation::SymPy))?;
    let object = match formula.closed_form() {
        Ok(form) => (object.text("closed_form", form)?).number("closed_form_from", form.start())?,
        Err(_) => object.null("closed_form")?.null("closed_form_from")?,
    };
    match formula.growth() {
        Ok(growth) => object.text("growth", growth)?.end()?,
        Err(_) => object.null("growth")?.end()?,
    }
    if let Err(why) = formula.closed_form() {
        out.note(format_args!("no closed form: {why}"))?;
    }
    if let Err(why) = formula.growth() {
        out.note(format_args!("no growth rate: {why}"))?;
    }
    Ok(())
}

/// Headings, each with the lines below it.
struct Sections {
    latex: bool,
    sections: Vec<(String, Vec<String>)>,
}

impl Sections {
    fn add(&mut self, heading: impl Into<String>, lines: Vec<String>) {
        self.sections.push((heading.into(), lines));
    }

    fn matrix(&mut self, matrix: grab7::Result<Matrix>) {
        let matrix = match matrix {
            Ok(matrix) => matrix,
            Err(why) => return self.add(format!("Transfer matrix: not shown, as {why}"), vec![]),
        };
        let size = matrix.size();
        let shown = if size > MAX_SHOWN_ROWS {
            CORNER_ROWS
        } else {
            size
        };
        let cells = |row: &[BigInt]| row[..shown].iter().map(short).collect();
        let mut rows: Vec<Vec<String>> = matrix.rows().take(shown).map(cells).collect();
        let mut heading = format!("Transfer matrix, {size} by {size}");
        if shown < size {
            let [right, down] = if self.latex {
                [r"\cdots", r"\vdots"]
            } else {
                ["...", ":"]
            };
            rows.iter_mut().for_each(|row| row.push(right.into()));
            rows.push(vec![down.into(); shown]);
            heading += " (its top left corner)";
        }
        if self.latex {
            let body = Vec::from_iter(rows.iter().map(|row| row.join(" & "))).join(r" \\ ");
            // An array, since amsmath's matrices stop at ten columns.
            let columns = "r".repeat(rows[0].len());
            let array = format!(r"\left(\begin{{array}}{{{columns}}} {body} \end{{array}}\right)");
            return self.add(heading, vec![array]);
        }
        let entries = rows.iter().flat_map(|row| &row[..shown]);
        let width = entries.map(String::len).max().unwrap_or(0);
        let line = |row: &Vec<String>| {
            Vec::from_iter(row.iter().map(|c| format!("{c:>width$}"))).join(" ")
        };
        self.add(heading, rows.iter().map(line).collect());
    }

    fn formula(&mut self, formula: &Formula, index: char) {
        let notation = if self.latex {
            Notation::Latex
        } else {
            Notation::Plain
        };
        let mut lines = vec![formula.equation(notation, index)];
        lines.extend(self.initial_terms(formula, notation));
        self.add(
            format!("Shortest recurrence, of order {}", formula.order()),
            lines,
        );
        let heading = match formula.factors() {
            Ok([(_, 1)]) => "Characteristic polynomial, irreducible over the integers",
            Ok(_) => "Characteristic polynomial, factored over the integers",
            Err(_) => "Characteristic polynomial, not factored",
        };
        self.add(heading, vec![formula.characteristic(notation)]);
        self.add(
            "Generating function",
            vec![formula.generating_function(notation)],
        );
        match formula.growth() {
            Ok(growth) => {
                let growth = match growth.split_once('e').filter(|_| self.latex) {
                    Some((digits, exponent)) => format!(r"{digits} \cdot 10^{{{exponent}}}"),
                    None => growth.into(),
                };
                self.add("Growth rate, the largest modulus of a root", vec![growth]);
            }
            Err(why) => self.add(format!("No growth rate: {why}"), vec![]),
        }
        match formula.closed_form() {
            Ok(form) => self.add(
                "Closed form, proven against the terms",
                form.equations(notation, index),
            ),
            Err(why) => self.add(format!("No closed form: {why}"), vec![]),
        }
    }

    fn initial_terms(&self, formula: &Formula, notation: Notation) -> Option<String> {
        let sequence = formula.name(notation);
        let name =
            |position: usize| format!("{sequence}({})", Decimal::from(formula.offset() + position));
        let values = formula
            .init()
            .iter()
            .map(|term| Decimal::from(term).to_string());
        let last = formula.order().checked_sub(1)?;
        if last < MAX_NAMED_TERMS {
            let named = values
                .enumerate()
                .map(|(i, value)| format!("{} = {value}", name(i)));
            return Some(Vec::from_iter(named).join(if self.latex { r", \quad " } else { ", " }));
        }
        let dots = if self.latex { r"\ldots" } else { "..." };
        let values = Vec::from_iter(values).join(", ");
        Some(format!("{}, {dots}, {} = {values}", name(0), name(last)))
    }

    /// In LaTeX a heading is a paragraph, and each line a display.
    fn print(&self, out: &mut Output) -> io::Result<()> {
        let [open, close] = if self.latex {
            [r"\[ ", r" \]"]
        } else {
            ["    ", ""]
        };
        for (i, (heading, lines)) in self.sections.iter().enumerate() {
            let gap = if i == 0 { "" } else { "\n" };
            writeln!(
                out,
                "{gap}{heading}{}",
                if lines.is_empty() { '.' } else { ':' }
            )?;
            for line in lines {
                writeln!(out, "{open}{line}{close}")?;
            }
        }
        Ok(())
    }
}
