//! `grab7 formula`.

mod latex;
mod matrix;

use std::io::{self, Write};

use clap::Args;
use grab7::{AnySequence, Decimal, Formula, Fraction, Notation};

use super::traits::Run;
use crate::args::{GameOrSequenceFlags, Needs, Source};
use crate::failure::Result;
use crate::output::{Number, Output};

/// More initial terms than this are listed without their names.
const MAX_NAMED_TERMS: usize = 6;

/// Show the shortest recurrence, generating function, growth rate and closed form
///
/// Give a game, or a sequence in one of the ways below. With neither, it is about Grab 7.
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
    const HIDDEN: &[&str] = &["degree"];

    fn run(self, out: &mut Output) -> Result<()> {
        let needs = Needs {
            matrix: !out.is_json(),
            ..Needs::default()
        };
        let subject = self.subject.subject(needs)?.without_modulus("formula")?;
        match subject.sequence {
            // As fractions, the coefficients would take twice the memory.
            AnySequence::Integer(integers) => self.show(integers.formula()?, subject.source, out),
            other => self.show(other.formula()?, subject.source, out),
        }
    }
}

/// An integer or a fraction.
trait Coefficient: Number + Clone + Into<Fraction> {}
impl<T: Number + Clone + Into<Fraction>> Coefficient for T {}

impl FormulaCommand {
    fn show(
        &self,
        mut formula: Formula<impl Coefficient>,
        source: Source,
        out: &mut Output,
    ) -> Result<()> {
        if out.is_json() {
            return Ok(json(&formula, out)?);
        }
        let latex = self.latex;
        let is_game = matches!(source, Source::Game(_) | Source::Chance);
        let matrix = match source {
            Source::Game(game) => Some(game.matrix().map(|t| matrix::of_numbers(&t, latex))),
            Source::Matrix(t) => Some(Ok(matrix::of_numbers(&t, latex))),
            Source::Model(model) => Some(model.map(|t| matrix::of_model(&t, latex))),
            Source::Equations { name } => {
                formula = formula.with_name(&name);
                None
            }
            Source::Chance | Source::Other => None,
        };
        let sections = Vec::from_iter(matrix.map(|made| made.unwrap_or_else(matrix::not_shown)));
        let mut page = Sections { latex, sections };
        page.formula(&formula, if is_game { 'M' } else { 'n' });
        Ok(page.print(out)?)
    }
}

fn json(formula: &Formula<impl Coefficient>, out: &mut Output) -> io::Result<()> {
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
    let mut object = match formula.growth() {
        Ok(growth) => object.text("growth", growth)?,
        Err(_) => object.null("growth")?,
    };
    let leading = formula.asymptotic();
    for (key, value) in [
        (
            "asymptotic_constant",
            leading.map(|term| term.constant().into()),
        ),
        (
            "asymptotic_power",
            leading.map(|term| term.power().to_string()),
        ),
        ("asymptotic_base", leading.map(|term| term.base().into())),
    ] {
        object = match value {
            Some(value) => object.text(key, value)?,
            None => object.null(key)?,
        };
    }
    object.end()?;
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
    sections: Vec<matrix::Section>,
}

impl Sections {
    fn add(&mut self, heading: impl Into<String>, lines: Vec<String>) {
        self.sections.push((heading.into(), lines));
    }

    fn formula(&mut self, formula: &Formula<impl Coefficient>, index: char) {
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
        let is_whole = formula
            .signature()
            .iter()
            .all(|c| c.clone().into().is_integer());
        let numbers = if is_whole { "integers" } else { "rationals" };
        let heading = match formula.factors() {
            Ok([(_, 1)]) => format!("Characteristic polynomial, irreducible over the {numbers}"),
            Ok(_) => format!("Characteristic polynomial, factored over the {numbers}"),
            Err(_) => "Characteristic polynomial, not factored".into(),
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
        if let Some(leading) = formula.asymptotic() {
            self.add("Leading term", vec![leading.equation(notation, index)]);
        }
    }

    fn initial_terms(
        &self,
        formula: &Formula<impl Coefficient>,
        notation: Notation,
    ) -> Option<String> {
        let sequence = formula.name(notation);
        let name =
            |position: usize| format!("{sequence}({})", Decimal::from(formula.offset() + position));
        let values = formula
            .init()
            .iter()
            .map(|term| term.clone().into().to_string());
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
        for (i, (heading, lines)) in self.sections.iter().enumerate() {
            let gap = if i == 0 { "" } else { "\n" };
            let end = if lines.is_empty() { '.' } else { ':' };
            match self.latex {
                true => writeln!(out, "{gap}{}{end}", latex::escaped(heading))?,
                false => writeln!(out, "{gap}{heading}{end}")?,
            }
            for line in lines {
                match self.latex {
                    true => writeln!(out, "{}", latex::display(line))?,
                    false => writeln!(out, "    {line}")?,
                }
            }
        }
        Ok(())
    }
}
