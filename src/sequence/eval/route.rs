//! The one choice of algorithm for a term, or for the first term of a range.
//!
//! [`choose`] computes no term, refuses no work and reads no budget, so tests can assert it.

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::sequence::{Method, Sequence};
use crate::ntt::Radix;
use crate::ring::{Integers, cost};
use crate::runtime::cost::{Cost, HEAP_OP};
use crate::runtime::error::Result;
use crate::sequence::algorithm::fiduccia_cost::{Estimate, Goal};
use crate::sequence::algorithm::power_table;

/// Finding the minimal recurrence takes about this long for each order.
const SECONDS_TO_REDUCE: f64 = 200.0 * HEAP_OP;
/// A shorter answer is computed sooner than its partial fractions.
pub(crate) const SPLIT_BITS: f64 = 16_384.0;
/// Steps that take this long, and this many times as long as a jump, are no way around a lack of
/// memory: the caller would rather hear how much is missing.
const DETOUR_SECONDS: f64 = 60.0;
const DETOUR_FACTOR: f64 = 100.0;
/// From this order on, a modular term comes from the Bostan–Mori algorithm, which takes a third of
/// the transforms of Fiduccia's. Modulo 10⁹ + 7 it measured 1.4 times as fast at order 64.
pub(crate) const BOSTAN_MORI_ORDER: usize = 48;
/// From this many nonzero coefficients on, a modular range comes in blocks. They measured 1.6
/// times as fast as steps at 64.
pub(crate) const BLOCK_WEIGHT: usize = 40;
/// After this many modular terms, as much has been spent as a table of powers costs.
pub(crate) const TABLE_AFTER: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// The same question to the sequence continued backwards.
    Reversal,
    /// The same question to the source without what comes into play only later.
    Truncation,
    /// The same question to the sequence of every k-th term.
    Multisection,
    ClosedForm,
    MatrixPower,
    /// The source's oracle.
    Naive,
    /// Steps by the recurrence as given, or by the `minimal` one.
    Iterate {
        minimal: bool,
    },
    Fiduccia,
    QuasiPolynomial,
    PartialFractions,
    BostanMori,
    PowerTable,
}

/// A route, and for the fast ones what they will cost.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub route: Route,
    pub estimate: Estimate,
    /// Whether a range goes on in blocks from its first term, and not by steps.
    pub in_blocks: bool,
}

impl Route {
    fn at(self, estimate: impl Into<Estimate>) -> Choice {
        Choice {
            route: self,
            estimate: estimate.into(),
            in_blocks: false,
        }
    }

    /// For a route that is priced where it leads.
    fn unpriced(self) -> Choice {
        self.at(Cost::default())
    }
}

/// The ring of the answer, as far as it bears on the route.
pub(crate) enum Arithmetic<'a> {
    Exact(Radix),
    /// The shape is asked for only if the route depends on it.
    Modular(&'a dyn Fn() -> Result<Shape>),
}

/// A generating function modulo m, and what has been asked of it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shape {
    pub modulus_bits: f64,
    pub order: usize,
    pub preperiod: usize,
    pub weight: usize,
    pub stride: usize,
    /// The terms that Fiduccia's algorithm has given so far.
    pub jumps: usize,
    pub has_table: bool,
    /// Swaps Fiduccia's and the Bostan–Mori algorithm, so that each can check the other.
    pub other_algorithm: bool,
}

/// The route to the term at `first`, or to the terms from there to `last`. `fits` tells whether
/// there is memory for a cost.
pub(crate) fn choose(
    sequence: &Sequence,
    arithmetic: Arithmetic<'_>,
    (first, last): (&BigInt, Option<&BigInt>),
    fits: fn(Cost) -> bool,
) -> Result<Choice> {
    if sequence.method == Method::ClosedForm {
        sequence.closed_form()?;
    }
    if first.is_negative() {
        return Ok(Route::Reversal.unpriced());
    }
    if sequence
        .horizon(last.unwrap_or(first).magnitude())
        .is_some()
    {
        return Ok(Route::Truncation.unpriced());
    }
    let (position, goal) = (first.magnitude(), last.map_or(Goal::Term, |_| Goal::Range));
    Ok(match (sequence.method, arithmetic) {
        (Method::ClosedForm, _) => Route::ClosedForm.unpriced(),
        (Method::Matrix, _) => Route::MatrixPower.unpriced(),
        (Method::Dp, _) => Route::Naive.unpriced(),
        (Method::Auto, Arithmetic::Exact(radix)) => exact(sequence, (radix, goal), position, fits)?,
        (Method::Auto, Arithmetic::Modular(shape)) => match goal {
            Goal::Term => modular_term(&shape()?, position, fits),
            Goal::Range => modular_range(&shape()?, position),
        },
    })
}

fn exact(
    sequence: &Sequence,
    (radix, goal): (Radix, Goal),
    position: &BigUint,
    fits: fn(Cost) -> bool,
) -> Result<Choice> {
    // Iterates, if that is cheaper than the polynomial gcd.
    let given = sequence.iteration(false)?;
    let steps = given.cost(position, given.crude_bits(position));
    if steps.seconds <= (given.rest.order() + 4) as f64 * SECONDS_TO_REDUCE && fits(steps) {
        return Ok(Route::Iterate { minimal: false }.at(steps));
    }
    let minimal = sequence.minimal()?;
    if goal == Goal::Term && minimal.stride(&Integers) > 1 {
        return Ok(Route::Multisection.unpriced());
    }

    // Cancelling a factor shortens a recurrence, but can turn a sparse one into a dense one.
    let bits = sequence.bits(position)?;
    let [given, reduced] = [given, sequence.iteration(true)?].map(|by| by.cost(position, bits));
    let is_reduced = reduced.seconds < given.seconds;
    let steps = if is_reduced { reduced } else { given };
    let iterate = Route::Iterate {
        minimal: is_reduced,
    }
    .at(steps);
    if *position < minimal.preperiod().into() {
        return Ok(iterate);
    }

    let size = sequence.term_size()?;
    let split = match size.bits(position) >= SPLIT_BITS {
        true => sequence.split()?,
        false => None,
    };
    let (route, summands) = match split {
        Some(split) => (Route::PartialFractions, split),
        None if size.roots_of_unity.rest.len() == 1 => (Route::QuasiPolynomial, sequence.whole()?),
        None => (Route::Fiduccia, sequence.whole()?),
    };
    let jump = summands.estimate(size, (radix, goal), position);
    // Steps need less memory than a jump.
    let is_detour = steps.seconds > DETOUR_SECONDS.max(DETOUR_FACTOR * jump.cost.seconds);
    let prefers_steps = steps.seconds < jump.cost.seconds || (!is_detour && !fits(jump.cost));
    Ok(match prefers_steps && fits(steps) {
        true => iterate,
        false => route.at(jump),
    })
}

fn modular_term(shape: &Shape, position: &BigUint, fits: fn(Cost) -> bool) -> Choice {
    let (order, word) = (shape.order, position.to_u64());
    let is_long = order >= BOSTAN_MORI_ORDER;
    if is_long && shape.stride > 1 && !shape.other_algorithm {
        return Route::Multisection.unpriced();
    }
    if is_long != shape.other_algorithm || word.is_some_and(|n| n < shape.preperiod as u64) {
        // Each step halves the preperiod, and a polynomial that is cut off at a small position.
        let steps = position.bits().saturating_sub(order.max(1).ilog2().into()) + 2;
        let len = position.to_usize().map_or(order, |n| order.min(n));
        let first = shape.products(len, 2.0);
        let all = shape.products(len.min(order - shape.preperiod), steps as f64);
        let seconds = first.seconds.max(all.seconds);
        return Route::BostanMori.at(Cost { seconds, ..first });
    }
    let is_due = shape.jumps >= TABLE_AFTER && shape.jumps.is_power_of_two();
    let entries = (power_table::MATRICES * order * order) as f64;
    let table = || Cost::memory(entries * cost::residue_bytes(shape.modulus_bits));
    if word.is_some() && !shape.other_algorithm && (shape.has_table || is_due && fits(table())) {
        return Route::PowerTable.unpriced();
    }
    Route::Fiduccia.at(shape.products(order, 3.0 * position.bits() as f64))
}

fn modular_range(shape: &Shape, first: &BigUint) -> Choice {
    let degree = shape.order - shape.preperiod;
    let start = match *first < shape.order.into() {
        true => Route::Iterate { minimal: false }.unpriced(),
        false => Route::Fiduccia.at(shape.products(degree, 3.0 * first.bits() as f64)),
    };
    let in_blocks = shape.weight >= BLOCK_WEIGHT;
    Choice { in_blocks, ..start }
}

impl Shape {
    /// The cost of `count` products of polynomials of `len` residues.
    pub fn products(&self, len: usize, count: f64) -> Cost {
        /// The polynomials alive at once, and the transforms of a product, in their own lengths.
        const COPIES: f64 = 20.0;
        let (len, bits) = (len as f64, self.modulus_bits);
        let copies = if bits <= 64.0 { COPIES } else { 1.5 * COPIES };
        Cost {
            bytes: copies * len * cost::residue_bytes(bits),
            seconds: count * cost::polynomial_product(len, bits),
        }
    }
}
