//! `grab7 power`.

use std::io::{self, Write};

use clap::Args;
use grab7::num_bigint::BigInt;
use grab7::parse::{Input, NoEdge, RationalList, RationalMatrix};
use grab7::{Fraction, Reason};
use num_traits::Signed;

use super::traits::Run;
use crate::args::input::{Argument, Optional};
use crate::failure::{Failure, OVER_BUDGET, Result};
use crate::output::{Number, Output};

const ANSWER: &str = "Answer";
const WALKS: &str = "Walk totals, with the entries as weights";

/// Raise a matrix to a power: exactly, modulo m or to decimal places
#[derive(Args)]
pub struct Power {
    /// The exponent, which may be negative; with --sum, a range a..b
    #[arg(value_name = "N")]
    exponent: Argument,

    /// A square matrix of integers or fractions, such as "1,1;1,0" or @FILE
    #[arg(long, value_name = "MATRIX")]
    matrix: Argument,

    /// Print this row vector times the power
    #[arg(long, value_name = "LIST")]
    left: Option<Argument>,

    /// Print the power times this column vector
    #[arg(long, value_name = "LIST")]
    right: Option<Argument>,

    /// Print the sum of the powers in the range
    #[arg(long)]
    sum: bool,

    /// Print residues modulo m, for any m of 1 or more
    #[arg(long = "mod", value_name = "m", help_heading = ANSWER)]
    modulus: Option<Argument>,

    /// Print K decimal places, proven at any exponent
    #[arg(long, value_name = "K", conflicts_with = "modulus", help_heading = ANSWER)]
    places: Option<Argument>,

    /// Allow a negative power of a matrix of integers to hold fractions
    #[arg(long, help_heading = ANSWER)]
    fractions: bool,

    /// Print the least totals of walks of N edges; inf is no edge
    #[arg(long, conflicts_with_all = ["modulus", "sum", "left", "right", "max"])]
    #[arg(help_heading = WALKS)]
    min: bool,

    /// Print the greatest totals of walks of N edges; -inf is no edge
    #[arg(long, conflicts_with_all = ["modulus", "sum", "left", "right"])]
    #[arg(help_heading = WALKS)]
    max: bool,
}

impl Run for Power {
    const EXAMPLES: &str = r#"
        grab7 power 10 --matrix "1,1;1,0"
        grab7 power 1e18 --matrix "[[1,1],[1,0]]" --mod 1e9+7
        grab7 power -1 --matrix "2,1;1,1" --json
        grab7 power 1e18 --matrix "0.7,0.3;0.4,0.6" --left 1,0 --places 12
        grab7 power 1..100 --sum --matrix "0,1;1,1" --mod 1000
        grab7 power 3 --matrix "inf,5;2,inf" --min"#;

    fn run(self, out: &mut Output) -> Result<()> {
        let span = self.exponent.read("N", Input::index)?;
        if span.is_range() && !self.sum {
            return Err(Failure::bad_input(
                "N: give one exponent, or add --sum for the sum of the powers in a range",
            ));
        }
        let (first, last) = span.to_range().into_inner();
        let modulus = self.modulus.number("--mod")?;
        let places = self.places.count("--places", 0)?;
        if self.min || self.max {
            return self.best_walks(first, places, out).map_err(smaller);
        }
        let matrix = self.matrix.read("--matrix", Input::rational_matrix)?;
        let vectors = [
            self.left.fractions("--left")?,
            self.right.fractions("--right")?,
        ];
        let question = Question {
            wants_integers: !self.fractions
                && matrix.are_integers()
                && vectors.iter().flatten().all(RationalList::are_integers),
            first,
            last,
            vectors,
            modulus,
            places,
        };
        question.answer(matrix, out).map_err(smaller)
    }
}

fn smaller(failure: Failure) -> Failure {
    failure.or_hint("try a smaller exponent or matrix")
}

impl Power {
    fn best_walks(&self, length: BigInt, places: Option<usize>, out: &mut Output) -> Result<()> {
        let (no_edge, no_walk) = match self.min {
            true => (NoEdge::Infinity, "inf"),
            false => (NoEdge::NegativeInfinity, "-inf"),
        };
        let graph = (self.matrix).read("--matrix", |input| input.matrix_graph(no_edge))?;
        let totals = match self.min {
            true => graph.shortest_walks(length)?,
            false => graph.longest_walks(length)?,
        };
        let Some(places) = places else {
            let rows = totals
                .rows()
                .map(|row| row.iter().map(|total| Total(total, no_walk)));
            return print_rows(rows, out);
        };
        let text = |total: &Option<Fraction>| match total {
            Some(total) => total.places(places),
            None => Ok(no_walk.into()),
        };
        let rows = totals.rows().map(|row| row.iter().map(text).collect());
        print_rows(rows.collect::<grab7::Result<Vec<Vec<_>>>>()?.iter(), out)
    }
}

/// The total of a walk, and what stands for it if there is none.
struct Total<'a>(&'a Option<Fraction>, &'a str);

impl Number for Total<'_> {
    fn print(&self, out: &mut Output) -> io::Result<()> {
        match self.0 {
            Some(total) => total.print(out),
            None => out.write_all(self.1.as_bytes()),
        }
    }
}

struct Question {
    first: BigInt,
    last: BigInt,
    /// On the left and on the right.
    vectors: [Option<RationalList>; 2],
    modulus: Option<BigInt>,
    places: Option<usize>,
    /// Whether an exact answer is refused if the inverse that it needs holds fractions.
    wants_integers: bool,
}

impl Question {
    fn answer(self, matrix: RationalMatrix, out: &mut Output) -> Result<()> {
        let vector_count = self.vectors.iter().flatten().count();
        let is_plain = self.first == self.last && vector_count == 0 && self.places.is_none();
        let needs_inverse = self.first.is_negative() && self.modulus.is_none();
        let exactly = |error| {
            let advice = "--mod m gives residues, --places K decimal places, and \
                          `grab7 term --entry i,j` one entry or its digits";
            let failure = Failure::from(error).hint(OVER_BUDGET, advice);
            failure.hint_for(
                Reason::Fractions,
                "--fractions allows an answer in fractions",
            )
        };
        let matrix = match matrix.into_integers() {
            // Integers alone take half the memory.
            Ok(matrix) if is_plain && (self.wants_integers || !needs_inverse) => {
                return match self.modulus {
                    Some(modulus) => print_rows(matrix.power_mod(self.first, modulus)?.rows(), out),
                    None => print_rows(matrix.power(self.first).map_err(exactly)?.rows(), out),
                };
            }
            Ok(matrix) => {
                if self.wants_integers && needs_inverse && self.places.is_none() {
                    matrix.power_bigint(-1).map_err(exactly)?;
                }
                matrix.into()
            }
            Err(matrix) => matrix.into_rationals(),
        };
        let mut power = grab7::Power::sum(matrix, self.first..=self.last)?;
        let [left, right] = self.vectors;
        if let Some(left) = left {
            power = power.with_left(left)?;
        }
        if let Some(right) = right {
            power = power.with_right(right)?;
        }
        match (self.modulus, self.places) {
            (Some(modulus), _) => print(&power.modulo(modulus)?, vector_count, out),
            (_, Some(places)) => print(&power.places(places)?, vector_count, out),
            _ => print(&power.exact().map_err(exactly)?, vector_count, out),
        }
    }
}

fn print(rows: &[Vec<impl Number>], vector_count: usize, out: &mut Output) -> Result<()> {
    match vector_count {
        1 if out.is_json() => Ok(out.object().numbers("vector", &rows[0])?.end()?),
        2 if out.is_json() => Ok(out.object().number("value", &rows[0][0])?.end()?),
        _ => print_rows(rows.iter(), out),
    }
}

fn print_rows(
    rows: impl ExactSizeIterator<Item = impl IntoIterator<Item = impl Number>>,
    out: &mut Output,
) -> Result<()> {
    if out.is_json() {
        return Ok(out.object().rows("rows", rows)?.end()?);
    }
    out.expect_lines(rows.len() as u64);
    for row in rows {
        out.numbers(row, " ")?;
        out.end_line()?;
    }
    Ok(())
}
