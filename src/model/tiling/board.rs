//! A strip with its tiles, and the choice of the side to go along.
//!
//! The states grow exponentially with the width. So a board of few columns is turned on its side:
//! its n-th count is the W-th of the strip of width n, with transposed tiles.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::profile::{self, too_wide};
use super::shape::Tile;
use crate::integer::norms::float;
use crate::model::explorer::{Explored, MAX_STATES, outgrown};
use crate::model::lazy::{self, Built, Model};
use crate::runtime::cost::{Cost, HEAP_OP};
use crate::runtime::error::Result;
use crate::runtime::{format, sort};
use crate::sequence::Method;
use crate::sequence::source::{Definition, Naive, Scope, Source, Workload};

#[derive(Clone)]
pub(super) struct Board {
    width: BigUint,
    /// Those that fit the width, each once.
    tiles: Vec<Tile>,
}

impl Board {
    pub fn new(width: BigUint, tiles: impl Iterator<Item = Tile>) -> Self {
        let mut tiles: Vec<Tile> = tiles.filter(|tile| width >= tile.rows().into()).collect();
        sort::by(&mut tiles, Ord::cmp);
        tiles.dedup();
        Self { width, tiles }
    }

    fn explore_up_to(&self, horizon: Option<u64>, most: usize) -> Result<Option<Explored<u32>>> {
        let width = self.width.to_u32().ok_or_else(too_wide)?;
        profile::explore(width, &self.tiles, horizon, most)
    }

    pub fn explore(&self, horizon: Option<u64>) -> Result<Explored<u32>> {
        let explored = self.explore_up_to(horizon, usize::MAX)?;
        explored.ok_or_else(|| outgrown(MAX_STATES))
    }

    /// The strip whose width is so many `columns` of this one.
    fn transposed(&self, columns: u64) -> Self {
        Self::new(columns.into(), self.tiles.iter().map(Tile::transposed))
    }

    /// The cells that a profile may cover.
    fn overhang(&self) -> f64 {
        let longest = self.tiles.iter().map(Tile::columns).max().unwrap_or(1);
        float(&self.width) * f64::from(longest - 1)
    }
}

impl Model for Board {
    fn describe(&self) -> String {
        let width = format::integer(&self.width.clone().into());
        format!("the tilings of a strip of width {width}")
    }

    fn build(&self, horizon: Option<u64>) -> Result<Built> {
        let is_narrower = |&columns: &u64| {
            self.width > columns.into()
                && (self.width > MAX_STATES.into()
                    || self.transposed(columns).overhang() < self.overhang())
        };
        let Some(columns) = horizon.filter(is_narrower) else {
            return Ok(self.explore(horizon)?.built(horizon));
        };
        // Thin tiles may leave few states however wide the board is, and each of the strips on
        // their side has at least as many as its width.
        let most = columns.saturating_mul(columns).min(MAX_STATES as u64 / 2);
        if self.width <= most.into()
            && let Some(explored) = self.explore_up_to(horizon, most as usize)?
        {
            return Ok(explored.built(horizon));
        }
        let board = self.clone();
        Ok((Arc::new(Sideways { board, columns }), horizon))
    }
}

/// The counts up to so many `columns`, each from a strip of its own.
struct Sideways {
    board: Board,
    columns: u64,
}

impl Sideways {
    fn terms(&self, scope: Scope<'_>, method: Method) -> Result<Vec<BigInt>> {
        let (length, last) = (&self.board.width, scope.horizon.unwrap_or(self.columns));
        Cost::time((last as f64).powi(2) * 10.0 * HEAP_OP)
            .admit(|| format!("building an automaton for each of {last} columns"))?;
        let term = |columns| {
            let counts = lazy::counts(self.board.transposed(columns)).with_method(method);
            match scope.modulus {
                Some(modulus) => counts.term_mod(length, modulus).map(BigInt::from),
                None => counts.term_bigint(length),
            }
        };
        // The widest goes first: if any is refused, that one is.
        let terms = (1..=last).rev().map(term);
        let mut terms = terms.collect::<Result<Vec<_>>>()?;
        terms.push(BigInt::from(scope.modulus != Some(&1u8.into())));
        terms.reverse();
        Ok(terms)
    }
}

impl Source for Sideways {
    fn describe(&self) -> String {
        self.board.describe()
    }

    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let terms = self.terms(scope, Method::Auto)?;
        Ok(Definition::with_numerator(terms, vec![1.into()]))
    }

    fn naive(&self, scope: Scope<'_>) -> Result<Naive> {
        let terms = self.terms(scope, Method::Dp)?.into_iter();
        Ok(Box::new(terms.chain(std::iter::repeat(BigInt::ZERO))))
    }

    /// Each term takes a walk along the whole width.
    fn workload(&self, scope: Scope<'_>) -> Result<Workload> {
        let widest = self.board.transposed(self.columns.max(1));
        let mut load = widest.build(self.board.width.to_u64())?.0.workload(scope)?;
        load.products *= float(&self.board.width);
        load.values = 0.0;
        Ok(load)
    }
}
