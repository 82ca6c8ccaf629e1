//! Games: their counts, their lines of play, and best play.

use std::sync::{Mutex, PoisonError};

use grab7::{BestPlay, Line, Winner};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::number::{Int, Value};
use crate::sequence::Sequence;
use crate::stream::{Batches, Indices};
use crate::work::{Result, run};

#[pyclass(frozen)]
pub struct Game {
    game: grab7::Game,
    /// The tables of normal and of misère play. A call takes its table out and puts it back, so
    /// the lock is only held with the GIL, and never across a fork.
    tables: Mutex<[Option<BestPlay>; 2]>,
}

/// The fields of `grab7.Play`.
#[derive(IntoPyObject)]
struct Play {
    winner: String,
    moves: Value,
    grundy: Option<u64>,
    preperiod: Option<u64>,
    period: Option<Value>,
}

impl Game {
    fn swap_table(&self, misere: bool, table: Option<BestPlay>) -> Option<BestPlay> {
        let mut tables = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut tables[usize::from(misere)], table)
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(py: Python<'_>, target: Int, steps: Vec<Int>, players: usize) -> Result<Self> {
        let game = run(py, || {
            Ok(grab7::Game::new(target, steps)?.with_players(players)?)
        })?;
        let tables = Mutex::default();
        Ok(Self { game, tables })
    }

    fn wins(&self, py: Python<'_>, winner: &str) -> Result<Sequence> {
        run(py, || {
            Ok(Sequence::new(self.game.wins(winner.parse::<Winner>()?)?))
        })
    }

    fn chance(&self, py: Python<'_>, winner: &str) -> Result<Sequence> {
        run(py, || {
            Ok(Sequence::new(self.game.chance(winner.parse::<Winner>()?)?))
        })
    }

    fn lines(&self, py: Python<'_>, m: Int, winner: &str) -> Result<Lines> {
        run(py, || {
            Ok(Lines(self.game.lines(m, winner.parse::<Winner>()?)?))
        })
    }

    fn matrix(&self, py: Python<'_>) -> Result<Value> {
        run(py, || Ok(Value::rows(self.game.matrix()?.rows())))
    }

    /// Each number, with its ways and its moves.
    fn graph(&self, py: Python<'_>, m: Int) -> Result<Vec<(Value, Value, Value)>> {
        run(py, || {
            let nodes = self.game.graph(m)?.into_iter();
            Ok(nodes
                .map(|it| {
                    (
                        it.number.into(),
                        Value::list(it.ways),
                        Value::list(it.moves),
                    )
                })
                .collect())
        })
    }

    fn play(&self, py: Python<'_>, m: Int, misere: bool) -> Result<Play> {
        let table = self.swap_table(misere, None);
        let (play, table) = run(py, || {
            let mut table = match table {
                Some(table) => table,
                None if misere => self.game.best_misere_play()?,
                None => self.game.best_play()?,
            };
            let (winner, period) = (table.winner(&m.0)?, table.period()?);
            let play = Play {
                winner: winner.to_string(),
                moves: Value::list(table.winning_moves(&m.0)?),
                grundy: table.grundy(&m.0)?,
                preperiod: period.as_ref().map(|period| period.preperiod()),
                period: period.as_ref().map(|period| period.length().into()),
            };
            Ok((play, table))
        })?;
        self.swap_table(misere, Some(table));
        Ok(play)
    }
}

#[pyclass(frozen)]
pub struct Lines(grab7::Lines);

fn numbers(line: Line) -> Value {
    Value::list(line.numbers())
}

#[pymethods]
impl Lines {
    fn total(&self, py: Python<'_>) -> Result<Value> {
        run(py, || Value::from_decimal(&self.0.total()?.into()))
    }

    fn batches(&self, py: Python<'_>) -> Result<Batches> {
        let lines = run(py, || Ok(self.0.iter()))?;
        Ok(Batches::new(Box::new(lines.map(|line| Ok(numbers(line))))))
    }

    /// The lines with these ranks, counted from 0.
    fn ranked<'py>(&self, py: Python<'py>, ranks: Indices) -> Result<Bound<'py, PyList>> {
        let lines = self.0.clone();
        let line = move |rank| Ok(numbers(lines.kth(rank + 1u8)?));
        Batches::new(Box::new(ranks.iter().map(line))).into_list(py, ranks.count())
    }

    fn random(&self, py: Python<'_>, seed: Int) -> Result<Value> {
        run(py, || Ok(numbers(self.0.random(seed)?)))
    }
}
