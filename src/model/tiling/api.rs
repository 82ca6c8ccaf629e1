//! [`Tiling`], with all of its public methods.

use std::borrow::Borrow;

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::board::Board;
use super::profile;
use super::shape::Shape;
use crate::integer::convert::IntoInteger;
use crate::model::lazy;
use crate::model::transfer_matrix::TransferMatrix;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::sequence::Recurrence;

/// The tilings of a board with a fixed number of rows, by any number of tiles of some shapes.
///
/// ```
/// use grab7::{Shape, Tiling};
///
/// let boards = Tiling::new(8, [Shape::domino()])?.counts()?;
/// assert_eq!(boards.term(8)?, 12_988_816);
///
/// let upright = Tiling::new(2, Shape::parse_list("2x1, 2x2")?)?.without_turning()?;
/// assert_eq!(upright.counts()?.term(10)?, 89);
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tiling {
    width: BigUint,
    shapes: Vec<Shape>,
    turns: bool,
}

impl Tiling {
    /// A board of `width` ≥ 1 rows. The `shapes` may be turned and flipped, and one that is given
    /// twice counts once.
    pub fn new<M>(
        width: impl IntoInteger<M>,
        shapes: impl IntoIterator<Item = impl Borrow<Shape>>,
    ) -> Result<Self> {
        let shapes = shapes.into_iter().map(|shape| shape.borrow().clone());
        Self::checked(width.into_integer(), shapes.collect())
    }

    fn checked(width: BigInt, shapes: Vec<Shape>) -> Result<Self> {
        if !width.is_positive() {
            let width = format::integer(&width);
            return Err(Error::bad_input(format!(
                "the width is {width}, and must be 1 or more"
            )));
        }
        Ok(Self {
            width: width.into_parts().1,
            shapes,
            turns: true,
        })
    }

    /// The same board, with each shape only as it was given. That must be as a rectangle or a
    /// picture, since a name does not say which way up it is.
    pub fn without_turning(mut self) -> Result<Self> {
        if let Some(name) = self.shapes.iter().find_map(|shape| shape.name) {
            return Err(Error::bad_input(format!(
                "`{name}` does not say which way up it lies; a shape that is not turned is given as AxB or as a picture, such as ##/#."
            )));
        }
        self.turns = false;
        Ok(self)
    }

    /// a(n) is the number of tilings of n columns, and a(0) = 1.
    ///
    /// The automaton is built when a term is asked for, and only as far as that term needs. It may
    /// have 1,000,000 states. A board of few columns may have any width.
    pub fn counts(&self) -> Result<Recurrence> {
        Ok(lazy::counts(self.board()))
    }

    /// The matrix from one column to the next. A state is named by a picture of the cells that
    /// earlier tiles cover.
    ///
    /// ```
    /// let matrix = grab7::Tiling::new(2, [grab7::Shape::domino()])?.transfer_matrix()?;
    /// assert_eq!(matrix.names, ["./.", "#/#"]);
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn transfer_matrix(&self) -> Result<TransferMatrix> {
        let explored = self.board().explore(None)?;
        let width = self.width.to_u32().unwrap_or(u32::MAX);
        let name = |state: usize| profile::picture(&explored.keys[state], width);
        TransferMatrix::of_automaton(&explored.automaton, &name)
    }

    fn board(&self) -> Board {
        let tiles = self.shapes.iter().flat_map(|shape| match self.turns {
            true => shape.tile.images().collect(),
            false => vec![shape.tile.clone()],
        });
        Board::new(self.width.clone(), tiles)
    }
}
