//! The flags that give a sequence as left·Tⁿ·right.

use std::ffi::OsString;

use clap::Args;
use grab7::num_bigint::BigInt;
use grab7::parse::{Input, NoEdge, RationalMatrix};
use grab7::{AnySequence, Graph, Rational, RationalRecurrence, Recurrence, Walks};
use num_traits::ToPrimitive;

use super::graph::GraphFlags;
use super::input::Argument;
use super::pairing::Flag;
use super::subject::{Needs, Source, Subject};
use crate::failure::{Failure, Result};

const HEADING: &str = "Sequence, by a matrix";

#[derive(Args)]
pub struct MatrixFlags {
    /// The T of a(n) = left * T^n * right, such as "1,1;1,0"
    #[arg(long, value_name = "MATRIX", help_heading = HEADING)]
    matrix: Option<Argument>,

    /// Follow the entry in row I and column J of T^n, counted from 1
    #[arg(long, value_name = "I,J", help_heading = HEADING)]
    #[arg(conflicts_with_all = ["left", "right", "from", "to", "trace"])]
    entry: Option<Argument>,

    /// The row vector before T^n [default: all ones]
    #[arg(long, value_name = "LIST", help_heading = HEADING)]
    #[arg(conflicts_with_all = ["from", "trace"])]
    left: Option<Argument>,

    /// The column vector after T^n [default: all ones]
    #[arg(long, value_name = "LIST", help_heading = HEADING)]
    #[arg(conflicts_with_all = ["to", "trace"])]
    right: Option<Argument>,
}

/// A graph holds a sparse matrix of any size, and has a trace, but takes no vectors.
enum Form {
    Dense(RationalMatrix),
    Sparse(Box<Graph>),
}

impl MatrixFlags {
    pub(super) fn flags(&self) -> [Flag; 4] {
        let flags = [
            ("--matrix", &self.matrix),
            ("--entry", &self.entry),
            ("--left", &self.left),
            ("--right", &self.right),
        ];
        flags.map(|(name, value)| Flag::new(name, value.is_some(), &["--matrix"]))
    }

    /// The sequence of `--matrix`, if that is given, between the `ends` that are picked.
    pub(super) fn subject(&self, ends: &GraphFlags, needs: Needs<'_>) -> Result<Option<Subject>> {
        let read = |input: &mut Input<'_>| match ends.trace
            || !self.has_vectors() && input.is_matrix_market()?
        {
            true => input
                .matrix_graph(NoEdge::Zero)
                .map(Box::new)
                .map(Form::Sparse),
            false => input.rational_matrix().map(Form::Dense),
        };
        let subject = |matrix: &Argument| match matrix.read("--matrix", read)? {
            Form::Sparse(graph) => Subject::of_walks(&self.between(&graph, ends)?, needs),
            Form::Dense(matrix) => {
                let shown = needs.matrix.then(|| matrix.clone().into_rationals());
                let source = shown.map_or(Source::Other, Source::Matrix);
                Ok(Subject::new(self.with_vectors(matrix, ends)?, source))
            }
        };
        self.matrix.as_ref().map(subject).transpose()
    }

    /// The walks in `--matrix`, if that is given without vectors. It may hold `no_edge`.
    pub(super) fn walks(&self, ends: &GraphFlags, no_edge: NoEdge) -> Result<Option<Walks>> {
        let Some(matrix) = self.matrix.as_ref().filter(|_| !self.has_vectors()) else {
            return Ok(None);
        };
        let graph = matrix.read("--matrix", |input| input.matrix_graph(no_edge))?;
        self.between(&graph, ends).map(Some)
    }

    fn has_vectors(&self) -> bool {
        self.left.is_some() || self.right.is_some()
    }

    fn between(&self, graph: &Graph, ends: &GraphFlags) -> Result<Walks> {
        let places = self.places(graph.vertex_count(), ends)?;
        let labels = places.map(|place| place.map(|place| place.to_string()));
        ends.between(graph, labels.each_ref().map(Option::as_deref))
    }

    fn with_vectors(&self, matrix: RationalMatrix, ends: &GraphFlags) -> Result<AnySequence> {
        let size = matrix.size();
        let vector = |list: &Option<Argument>, name, place: Option<usize>| match list {
            Some(list) => list.read(name, Input::rational_list).map(Vec::from_iter),
            None => {
                let entry = |i| BigInt::from(place.is_none_or(|place| place == i)).into();
                Ok((1..=size).map(entry).collect())
            }
        };
        let [row, column] = self.places(size, ends)?;
        let left: Vec<Rational> = vector(&self.left, "--left", row)?;
        let right: Vec<Rational> = vector(&self.right, "--right", column)?;
        let integers = match left.iter().chain(&right).all(Rational::is_integer) {
            true => matrix.into_integers(),
            false => Err(matrix),
        };
        Ok(match integers {
            Ok(matrix) => {
                let [left, right] = [&left, &right].map(|all| all.iter().map(Rational::numer));
                Recurrence::from_matrix(matrix, left, right)?.into()
            }
            Err(matrix) => {
                RationalRecurrence::from_matrix(matrix.into_rationals(), left, right)?.into()
            }
        })
    }

    /// The row and the column that are picked from a matrix of `size` rows, counted from 1.
    fn places(&self, size: usize, ends: &GraphFlags) -> Result<[Option<usize>; 2]> {
        let place = |place: &BigInt| place.to_usize().filter(|place| (1..=size).contains(place));
        if let Some(entry) = &self.entry {
            return match &entry.read("--entry", Input::list)?[..] {
                [row, column] if place(row).and(place(column)).is_some() => {
                    Ok([row, column].map(place))
                }
                _ => Err(Failure::bad_input(format!(
                    "--entry takes a row and a column, each from 1 to {size}, such as 1,{size}"
                ))),
            };
        }
        let end = |name, text: &String| {
            place(&Argument::from(OsString::from(text)).number(name)?).ok_or_else(|| {
                Failure::bad_input(format!(
                    "{name} is {text}, and the matrix has rows 1 to {size}"
                ))
            })
        };
        let from = ends.from.as_ref().map(|text| end("--from", text));
        let to = ends.to.as_ref().map(|text| end("--to", text));
        Ok([from.transpose()?, to.transpose()?])
    }
}
