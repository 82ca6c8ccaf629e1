//! Counts games and linear recurrences exactly, at any size.

mod algebra;
mod game;
mod ntt;
pub mod parse;
mod ring;
mod runtime;
mod sequence;

pub use num_bigint;

pub use algebra::matrix::Matrix;
pub use game::{BestPlay, Game, Line, LineIter, Lines, Node, Player, Stones, Turn, Winner, count};
pub use ring::Decimal;
pub use runtime::budget::{Budget, Progress};
pub use runtime::error::{Error, ErrorKind, Result};
pub use sequence::{
    ClosedForm, Digits, Formula, Guess, Method, Modular, ModularTerms, Notation, Period,
    Recurrence, Terms, Verification, guess, guess_mod,
};
