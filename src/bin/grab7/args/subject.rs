//! The sequence that a command is about.

use grab7::num_bigint::BigInt;
use grab7::{AnySequence, Game, Matrix, Rational, TransferMatrix, Walks};

use crate::failure::{Failure, Result};

/// What a command needs of its sequence.
#[derive(Clone, Copy, Default)]
pub struct Needs<'a> {
    /// Whether its matrix will be shown.
    pub matrix: bool,
    /// That of `--mod`.
    pub modulus: Option<&'a BigInt>,
}

impl<'a> Needs<'a> {
    /// No matrix, and this `modulus`.
    pub fn modulo(modulus: Option<&'a BigInt>) -> Self {
        let matrix = false;
        Self { matrix, modulus }
    }
}

/// A sequence, and what it was made from.
pub struct Subject {
    pub sequence: AnySequence,
    pub source: Source,
    /// The modulus that its equations state.
    pub modulus: Option<BigInt>,
}

/// What a sequence was made from, as far as the answers show it.
pub enum Source {
    Game(Game),
    /// The chance to win a game.
    Chance,
    Matrix(Matrix<Rational>),
    /// A graph, words or a tiling.
    Model(grab7::Result<TransferMatrix>),
    Equations {
        name: String,
    },
    Other,
}

impl Subject {
    pub(super) fn new(sequence: impl Into<AnySequence>, source: Source) -> Self {
        Self {
            sequence: sequence.into(),
            source,
            modulus: None,
        }
    }

    /// A model's `sequence`, with its `matrix` if that is needed.
    pub(super) fn of_model(
        sequence: AnySequence,
        needs: Needs<'_>,
        matrix: impl FnOnce() -> grab7::Result<TransferMatrix>,
    ) -> Self {
        let source = needs.matrix.then(|| Source::Model(matrix()));
        Self::new(sequence, source.unwrap_or(Source::Other))
    }

    pub(super) fn of_walks(walks: &Walks, needs: Needs<'_>) -> Result<Self> {
        let counts = AnySequence::simplest(walks.rational_counts()?);
        Ok(Self::of_model(
            counts,
            needs,
            || Ok(walks.transfer_matrix()),
        ))
    }

    /// Refuses a modulus in the equations, which means nothing for `what`.
    pub fn without_modulus(self, what: &str) -> Result<Self> {
        match self.modulus {
            None => Ok(self),
            Some(_) => Err(Failure::bad_input(format!(
                "--rec: the equations take residues, which cannot be used with {what}; leave out their `mod`"
            ))),
        }
    }
}
