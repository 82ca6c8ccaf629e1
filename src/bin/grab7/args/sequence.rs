//! SEQUENCE: the four ways to give a linear recurrence.

use clap::{ArgGroup, Args};
use grab7::num_bigint::BigInt;
use grab7::parse::Input;
use grab7::{Game, Matrix, Recurrence};
use num_traits::ToPrimitive;

use super::game::GameFlags;
use super::input::Argument;
use crate::failure::{Failure, Result};
use crate::output::stderr;

const HEADING: &str = "Sequence, by signature, equations, series or matrix";

/// A sequence, given in any of these ways.
//
// Clap waives `requires` when the required flag conflicts with one that is given, so each
// dependent flag also lists the flags that it does not go with.
#[derive(Args)]
#[command(group = ArgGroup::new("sequence").args(["signature", "rec", "gf", "matrix"]))]
pub struct SequenceFlags {
    /// The c of a(n) = c1*a(n-1) + c2*a(n-2) + ...
    #[arg(long, value_name = "LIST", help_heading = HEADING, requires = "init")]
    signature: Option<Argument>,

    /// The first terms, at least as many as the signature has
    #[arg(long, value_name = "LIST", help_heading = HEADING)]
    #[arg(requires = "signature", conflicts_with_all = ["rec", "gf", "matrix"])]
    init: Option<Argument>,

    /// The index at which --init or --gf starts [default: 0]
    #[arg(long, value_name = "K", help_heading = HEADING)]
    #[arg(requires = "sequence", conflicts_with_all = ["rec", "matrix"])]
    offset: Option<Argument>,

    /// Equations and initial values, such as "u(n) = 2u(n-1) + 3n^2; u(0) = 1"
    #[arg(long, value_name = "EQUATIONS", help_heading = HEADING)]
    rec: Option<Argument>,

    /// Which sequence of --rec is meant [default: the first]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    #[arg(requires = "rec", conflicts_with_all = ["signature", "gf", "matrix"])]
    of: Option<String>,

    /// A generating function of x, such as "x/(1-x-x^2)"
    #[arg(long, value_name = "EXPR", help_heading = HEADING)]
    gf: Option<Argument>,

    /// The T of a(n) = left * T^n * right, such as "1,1;1,0"
    #[arg(long, value_name = "MATRIX", help_heading = HEADING)]
    matrix: Option<Argument>,

    /// Follow the entry in row I and column J of T^n, counted from 1
    #[arg(long, value_name = "I,J", help_heading = HEADING, requires = "matrix")]
    #[arg(conflicts_with_all = ["signature", "rec", "gf", "left", "right"])]
    entry: Option<Argument>,

    /// The row vector before T^n [default: all ones]
    #[arg(long, value_name = "LIST", help_heading = HEADING)]
    #[arg(requires = "matrix", conflicts_with_all = ["signature", "rec", "gf"])]
    left: Option<Argument>,

    /// The column vector after T^n [default: all ones]
    #[arg(long, value_name = "LIST", help_heading = HEADING)]
    #[arg(requires = "matrix", conflicts_with_all = ["signature", "rec", "gf"])]
    right: Option<Argument>,
}

/// A game or a sequence; Grab 7 if neither is given.
#[derive(Args)]
#[command(group = ArgGroup::new("game").args(GameFlags::IDS).multiple(true).conflicts_with("SequenceFlags"))]
pub struct GameOrSequenceFlags {
    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    sequence: SequenceFlags,
}

/// A sequence, and what it was made from.
pub struct Subject {
    pub sequence: Recurrence,
    pub source: Source,
}

/// What a sequence was made from, as far as the answers show it.
pub enum Source {
    Game(Game),
    Matrix(Matrix),
    Equations { name: String },
    Other,
}

impl SequenceFlags {
    /// The sequence, if one is given. A copy of its matrix is kept only if `keep_matrix`.
    pub fn subject(&self, keep_matrix: bool) -> Result<Option<Subject>> {
        let offset = self.offset.as_ref().map(|offset| offset.number("--offset"));
        let offset = offset.transpose()?;
        let (sequence, source) =
            if let (Some(signature), Some(init)) = (&self.signature, &self.init) {
                let signature = signature.read("--signature", Input::list)?;
                let sequence = Recurrence::new(signature, init.read("--init", Input::list)?)?;
                (
                    sequence.with_offset(offset.unwrap_or_default()),
                    Source::Other,
                )
            } else if let Some(equations) = &self.rec {
                equations.read("--rec", |input| {
                    let sequence = input.equations(self.of.as_deref())?;
                    let name = input.sequence_name().unwrap_or("a").into();
                    Ok((sequence, Source::Equations { name }))
                })?
            } else if let Some(function) = &self.gf {
                (
                    function.read("--gf", |input| input.generating_function(offset))?,
                    Source::Other,
                )
            } else if let Some(matrix) = &self.matrix {
                let matrix = matrix.read("--matrix", Input::matrix)?;
                let source = if keep_matrix {
                    Source::Matrix(matrix.clone())
                } else {
                    Source::Other
                };
                (self.linear_representation(matrix)?, source)
            } else {
                return Ok(None);
            };
        Ok(Some(Subject { sequence, source }))
    }

    /// The sequence a(n) = left·Tⁿ·right.
    fn linear_representation(&self, matrix: Matrix) -> Result<Recurrence> {
        let size = matrix.size();
        let vector = |argument: &Option<Argument>, name| match argument {
            Some(list) => list.read(name, Input::list),
            None => Ok(vec![1.into(); size]),
        };
        let [left, right] = match &self.entry {
            Some(entry) => unit_vectors(&entry.read("--entry", Input::list)?, size)?,
            None => [
                vector(&self.left, "--left")?,
                vector(&self.right, "--right")?,
            ],
        };
        Ok(Recurrence::from_matrix(matrix, left, right)?)
    }
}

impl GameOrSequenceFlags {
    /// The sequence, or else the game's. Stderr names Grab 7, which may not have been asked for.
    pub fn subject(&self, keep_matrix: bool) -> Result<Subject> {
        if let Some(subject) = self.sequence.subject(keep_matrix)? {
            return Ok(subject);
        }
        let game = self.game.game()?;
        if game == Game::default() {
            stderr::note(
                "this is about Grab 7; for another sequence give a flag such as --rec, or --rec @- to read stdin",
            );
        }
        let sequence = game.wins(self.game.winner())?;
        Ok(Subject {
            sequence,
            source: Source::Game(game),
        })
    }
}

/// The vectors that pick one entry of a matrix.
fn unit_vectors(entry: &[BigInt], size: usize) -> Result<[Vec<BigInt>; 2]> {
    let unit = |place: &BigInt| {
        let place = place
            .to_usize()
            .filter(|place| (1..=size).contains(place))?;
        Some((1..=size).map(|i| BigInt::from(i == place)).collect())
    };
    if let [row, column] = entry
        && let (Some(left), Some(right)) = (unit(row), unit(column))
    {
        return Ok([left, right]);
    }
    Err(Failure::bad_input(format!(
        "--entry takes a row and a column, each from 1 to {size}, such as 1,{size}"
    )))
}
