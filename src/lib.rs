//! Counts games and linear recurrences exactly, at any size.
//!
//! In Grab 7, A says M, the players take turns saying a number 1 or 2 lower, and whoever says 7
//! wins. [`count`] tells how many games B wins. The same engine serves any such [`Game`], any
//! linear [`Recurrence`] and any [`Matrix`].
//!
//! ```
//! use grab7::{Game, Player, Recurrence};
//!
//! assert_eq!(grab7::count(100)?.to_string(), "9870137109934111583");
//!
//! let wins = Game::new(0, [1, 3, 4])?.wins(Player::B)?;
//! assert!(wins.term_mod(10u64.pow(18), 998_244_353)? < 998_244_353u32.into());
//!
//! let fibonacci = Recurrence::new([1, 1], [0, 1])?;
//! assert_eq!(fibonacci.term(10_000_000)?.digit_count(), 2_089_877);
//! assert_eq!(fibonacci.digits_of_term(10u64.pow(18))?.first(10)?, "2628978818");
//! # Ok::<(), grab7::Error>(())
//! ```
//!
//! | to get | call |
//! | --- | --- |
//! | an exact term, range or sum | [`Recurrence::term`], [`terms`](Recurrence::terms), [`sum`](Recurrence::sum) |
//! | the same modulo m, or the period | [`Recurrence::modulo`] |
//! | the length and the end digits of a term too large to write | [`Recurrence::digits_of_term`] |
//! | a closed form | [`Recurrence::formula`] |
//! | the first index that reaches a bound | [`Recurrence::reach`] |
//! | sums, products and subsequences of sequences | [`Recurrence::plus`], [`times`](Recurrence::times), [`subsequence`](Recurrence::subsequence) |
//! | all that with fractions, and decimal places | [`RationalRecurrence`] |
//! | terms where the coefficients depend on n | [`Holonomic`] |
//! | a sequence of any kind from its equations | [`AnySequence`] |
//! | walks, strings and tilings | [`Graph`], [`Words`], [`Tiling`] |
//! | a recurrence from its terms | [`guess`], [`RationalGuess`], [`HolonomicGuess`] |
//! | a power of a matrix | [`Matrix::power`]; with vectors, sums or fractions, [`Power`] |
//! | best play, and the lines of play | [`Game`] |
//! | the winner of Stone Game IX | [`Stones`] |
//! | values from text | [`parse`] |
//!
//! Exact answers are [`Decimal`]s, which print at full speed; [`Recurrence::term_bigint`] gives a
//! `BigInt` of the re-exported [`num_bigint`]. Nothing panics or prints on bad input: every failure
//! is an [`Error`], and work that is past the [`Budget`] is refused before it starts.
//!
//! The default feature `cli` builds the command. A library needs `default-features = false`.
//! An unoptimised build is very slow, so put `opt-level = 3` under `[profile.dev.package."*"]`.

mod any_sequence;
mod game;
mod holonomic;
mod integer;
mod matrix;
mod model;
pub mod parse;
mod poly;
mod rational;
mod ring;
mod sequence;

use grab7_kernel::{ntt, runtime, simd};

pub use any_sequence::AnySequence;
pub use game::{BestPlay, Game, Line, LineIter, Lines, Node, Player, Stones, Turn, Winner, count};
pub use holonomic::{Holonomic, HolonomicGuess, RationalGuess};
pub use integer::convert::IntoInteger;
pub use integer::rational::{Fraction, IntoRational, Rational};
pub use matrix::dense::Matrix;
pub use model::{BestWalks, Graph, Shape, Tiling, TransferMatrix, Walks, Words};
pub use num_bigint;
pub use rational::{Power, RationalRecurrence};
pub use ring::Decimal;
pub use runtime::budget::{Budget, Progress};
pub use runtime::error::{Error, ErrorKind, Position, Reason, Result};
pub use sequence::{
    Asymptotic, ClosedForm, Digits, Formula, Guess, IndexRange, Method, Modular, ModularTerms,
    Notation, Period, Recurrence, Terms, Verification, guess, guess_mod,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
