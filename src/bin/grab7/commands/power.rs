//! `grab7 power`.

use clap::Args;
use grab7::Matrix;
use grab7::parse::Input;

use super::traits::Run;
use crate::args::input::Argument;
use crate::failure::{Failure, OVER_BUDGET, Result};
use crate::output::{Number, Output};

/// Raise a matrix to a power, exactly or modulo m
#[derive(Args)]
pub struct Power {
    /// The exponent, which may be negative if the matrix has an inverse
    #[arg(value_name = "N")]
    exponent: Argument,

    /// A square matrix of integers, such as "1,1;1,0" or @FILE
    #[arg(long, value_name = "MATRIX")]
    matrix: Argument,

    /// Print residues modulo m, for any m of 1 or more
    #[arg(long = "mod", value_name = "m")]
    modulus: Option<Argument>,
}

impl Run for Power {
    const EXAMPLES: &str = r#"
        grab7 power 10 --matrix "1,1;1,0"
        grab7 power 1e18 --matrix "[[1,1],[1,0]]" --mod 1e9+7
        grab7 power -1 --matrix "2,1;1,1" --json"#;

    fn run(self, out: &mut Output) -> Result<()> {
        let exponent = self.exponent.number("N")?;
        let modulus = self
            .modulus
            .map(|modulus| modulus.number("--mod"))
            .transpose()?;
        let matrix = self.matrix.read("--matrix", Input::matrix)?;
        if let Some(modulus) = modulus {
            return print(&matrix.power_mod(exponent, modulus)?, out);
        }
        let power = matrix.power(exponent).map_err(|error| {
            let advice =
                "--mod m gives residues, and `grab7 term --entry i,j` one entry or its digits";
            Failure::from(error).hint(OVER_BUDGET, advice)
        })?;
        print(&power, out)
    }
}

fn print(matrix: &Matrix<impl Number>, out: &mut Output) -> Result<()> {
    if out.is_json() {
        return Ok(out.object().rows("rows", matrix.rows())?.end()?);
    }
    out.expect_lines(matrix.size() as u64);
    for row in matrix.rows() {
        out.numbers(row, " ")?;
        out.end_line()?;
    }
    Ok(())
}
