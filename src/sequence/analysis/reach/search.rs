//! Leaps over blocks of terms that provably stay below a bound.
//!
//! The state of a class at t is its differences s = (a, Δa, Δ²a, …). If f is its characteristic
//! polynomial, then a(t + k) = w(k)·s, where w(k) holds the coefficients of (1 + y)ᵏ modulo
//! f(1 + y). This is Newton's forward-difference formula for any recurrence. Bounds on w(k) − w(0)
//! for all k < 2ʲ, like the matrix of a leap by 2ʲ, follow from those for 2ʲ⁻¹.
//!
//! A leap doubles while its block is clear, and halves when it is not. So a position n of a
//! sequence that grows steadily takes O(log n) leaps, of d² products for each class of order d.

use num_bigint::{BigInt, BigUint};

use super::classes::Classes;
use crate::poly;
use crate::ring::{Ball, Balls, Decimal, Ring, Semiring};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::sequence::analysis::digits::dominant_root::guard_digits;

/// After so many terms that only their exact values showed to be small, the precision is doubled.
const EXACT_TERMS: usize = 2;

/// Whether the term at a position reaches the bound, if that is cheap to tell.
type Exactly<'a> = &'a dyn Fn(&BigUint) -> Result<Option<bool>>;

/// A leap by L = 2ʲ.
struct Leap {
    /// Row i is yⁱ·w(L), so the matrix takes a state at t to that at t + L.
    matrix: Vec<Vec<Ball>>,
    /// Balls around zero that hold w(k) − w(0) for all k < L.
    drift: Vec<Ball>,
}

/// The search at one precision.
struct Leaps {
    ring: Balls,
    /// f(1 + y), without its leading 1.
    modulus: Vec<Ball>,
    bound: Ball,
    states: Vec<Vec<Ball>>,
    leaps: Vec<Leap>,
}

/// The first position in `classes` that reaches their bound, or `None` if none does before
/// t is the `horizon`.
pub(super) fn first_position(
    classes: &Classes,
    horizon: Option<BigUint>,
    exactly: Exactly<'_>,
    fuel: &mut Fuel,
) -> Result<Option<BigUint>> {
    let mut digits = guard_digits(classes.monic.len());
    'precision: loop {
        let mut search = Leaps::new(classes, Balls::new(digits))?;
        digits *= 2;
        let (mut t, mut level, mut exact_terms) = (BigUint::ZERO, 0, 0);
        while horizon.as_ref().is_none_or(|horizon| t < *horizon) {
            fuel.spend(search.leap_seconds())?;
            search.reach_level(level)?;
            let is_clear = |&level: &usize| search.states.iter().all(|s| search.is_clear(s, level));
            level = (1..=level).rev().find(is_clear).unwrap_or(0);
            for (class, state) in search.states.iter().enumerate().filter(|_| level == 0) {
                if search.is_clear(state, 0) {
                    continue;
                }
                let position = &t * classes.terms.len() + class + classes.start;
                if search.ring.is_smaller(&search.bound, &state[0]) {
                    return Ok(Some(position));
                }
                match exactly(&position)? {
                    Some(true) => return Ok(Some(position)),
                    Some(false) if exact_terms < EXACT_TERMS => exact_terms += 1,
                    _ => continue 'precision,
                }
            }
            search.leap(level);
            t += BigUint::from(1u8) << level;
            level += 1;
        }
        return Ok(None);
    }
}

impl Leaps {
    fn new(classes: &Classes, ring: Balls) -> Result<Self> {
        let (root, order) = (classes.root()?, classes.monic.len() - 1);
        // Taylor's shift gives g(root + z) exactly, so that its zero coefficients stay zero.
        let shifted = poly::shifted(&classes.monic, &root);
        let inverse = |n: &BigInt| ring.reciprocal(n.magnitude());
        let geometric = |first: Ball, ratio: Ball| {
            std::iter::successors(Some(first), move |last| Some(ring.mul(last, &ratio)))
        };
        let scaled = |values: &mut dyn Iterator<Item = &BigInt>, first: Ball| -> Vec<Ball> {
            let pairs = values.zip(geometric(first, inverse(&root)));
            pairs.map(|(x, by)| ring.mul(&ring.embed(x), &by)).collect()
        };
        let mut modulus = scaled(&mut shifted[..order].iter().rev(), inverse(&root));
        modulus.reverse();
        let state = |(terms, scale): (&Vec<BigInt>, Ball)| {
            let mut differences = terms.clone();
            for j in 1..order {
                for i in (j..order).rev() {
                    differences[i] = &differences[i] - &differences[i - 1] * &root;
                }
            }
            scaled(&mut differences.iter(), scale)
        };
        let scales = geometric(inverse(&classes.divisor), inverse(&classes.ratio));
        let mut search = Self {
            ring,
            bound: ring.of_decimal(Decimal::try_from_bigint(&classes.bound)?),
            states: classes.terms.iter().zip(scales).map(state).collect(),
            modulus,
            leaps: Vec::new(),
        };
        let mut one = vec![ring.zero(); order];
        one[0] = ring.one();
        let mut first = search.times_y(&one);
        ring.add_assign(&mut first[0], &ring.one());
        search.push(first, vec![ring.zero(); order])?;
        Ok(search)
    }

    fn leap_seconds(&self) -> f64 {
        let order = self.modulus.len() as f64;
        (self.states.len() + 3) as f64 * order * (order + 2.0) * self.ring.product_seconds()
    }

    /// Whether the 2^`level` terms from this `state` on are all below the bound.
    fn is_clear(&self, state: &[Ball], level: usize) -> bool {
        let change = self.ring.long_dot(&self.leaps[level].drift, state);
        let hull = self.ring.add(&state[0], &change);
        self.ring.is_smaller(&hull, &self.bound)
    }

    fn leap(&mut self, level: usize) {
        let rows = &self.leaps[level].matrix;
        for state in &mut self.states {
            *state = Vec::from_iter(rows.iter().map(|row| self.ring.long_dot(row, state)));
        }
    }

    /// Adds the leap of this `level`, if it is the next: w(L + k) = w(k)·matrix.
    fn reach_level(&mut self, level: usize) -> Result<()> {
        if level < self.leaps.len() {
            return Ok(());
        }
        let (ring, Leap { matrix, drift }) = (self.ring, &self.leaps[level - 1]);
        let times =
            |row: &[Ball], j: usize| ring.dot(row.iter().zip(matrix.iter().map(|row| &row[j])));
        let widened = |(j, near): (usize, &Ball)| {
            let start = ring.sub(&matrix[0][j], &ring.small((j == 0).into()));
            let (near, far) = (
                near.magnitude(),
                ring.add(&start, &times(drift, j)).magnitude(),
            );
            match () {
                () if ring.is_smaller(&near, &far) => far.around_zero(),
                () if ring.is_smaller(&far, &near) => near.around_zero(),
                () => ring.add(&near, &far).around_zero(),
            }
        };
        let square = (0..drift.len()).map(|j| times(&matrix[0], j)).collect();
        let drift = drift.iter().enumerate().map(widened).collect();
        self.push(square, drift)
    }

    /// Adds the leap whose matrix starts with this `row`.
    fn push(&mut self, row: Vec<Ball>, drift: Vec<Ball>) -> Result<()> {
        let (order, each) = (
            row.len(),
            2.0 * size_of::<Ball>() as f64 + self.ring.digits(),
        );
        Cost::memory((order * order) as f64 * each).admit(|| "the search for the index".into())?;
        let rows = std::iter::successors(Some(row), |row| Some(self.times_y(row)));
        let matrix = rows.take(order).collect();
        self.leaps.push(Leap { matrix, drift });
        Ok(())
    }

    fn times_y(&self, row: &[Ball]) -> Vec<Ball> {
        let (ring, top, zero) = (self.ring, &row[row.len() - 1], self.ring.zero());
        let pairs = std::iter::once(&zero).chain(row).zip(&self.modulus);
        pairs.map(|(c, f)| ring.sub(c, &ring.mul(top, f))).collect()
    }
}
