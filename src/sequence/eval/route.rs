//! The one choice of algorithm for a term, or for the first term of a range.
//!
//! [`choose`] computes no term and admits no cost, so tests can assert it. It can fail only where
//! it asks the source for its recurrence.

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::sequence::{Method, Sequence};
use crate::integer::norms::height;
use crate::ntt::Radix;
use crate::ring::{Integers, cost};
use crate::runtime::cost::{Cost, HEAP_OP, WORD_OP};
use crate::runtime::error::Result;
use crate::sequence::algorithm::fiduccia::SHORTCUT_ORDER;
use crate::sequence::algorithm::fiduccia_cost::{Estimate, Goal};
use crate::sequence::algorithm::iterate::Iteration;
use crate::sequence::algorithm::polynomial_table::{LOW_BITS, POLYNOMIALS};
use crate::sequence::algorithm::{blocks, bostan_mori, power_table};

/// Finding the minimal recurrence takes about this long for each order, and each limb of the
/// coefficients.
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
/// The same for a table of polynomials, in the steps of the Bostan–Mori algorithm that it saves.
pub(crate) const TABLE_HALVINGS: usize = 3 * POLYNOMIALS;
/// So many single terms must lie in the range of a pass.
pub(crate) const PASS_AFTER: usize = 8;
/// The most memory that the passes over one sequence hold.
pub(crate) const PASS_BYTES: f64 = (128 << 20) as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// The same question to the sequence continued backwards.
    Reversal,
    /// The same question to the sequence that this one is stretched from.
    Contraction,
    /// The same question to the source without what comes into play only later.
    Truncation,
    /// The same question to the sequence of every k-th term.
    Multisection,
    ClosedForm,
    MatrixPower,
    /// The source's oracle.
    Naive,
    /// Steps by the recurrence as given, or by the `minimal` one. Runs are sliding sums.
    Iterate {
        minimal: bool,
    },
    /// Steps through the factors of the denominator.
    Cascade,
    Fiduccia,
    QuasiPolynomial,
    PartialFractions,
    BostanMori,
    PowerTable,
    PolynomialTable,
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
    /// The facts are asked for only if the route depends on them.
    Modular(&'a dyn Fn() -> Result<ModularFacts>),
}

/// A generating function modulo m, and what has been asked of it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ModularFacts {
    pub modulus_bits: f64,
    pub order: usize,
    pub preperiod: usize,
    /// With runs as sliding sums.
    pub weight: usize,
    pub stride: usize,
    /// The terms that Fiduccia's algorithm has given so far.
    pub jumps: usize,
    /// The steps of the Bostan–Mori algorithm so far that a table would have saved.
    pub halvings: usize,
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
    if sequence.method == Method::Auto && sequence.dilation.is_some() {
        return Ok(Route::Contraction.unpriced());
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
        (Method::Auto, Arithmetic::Exact(radix)) => {
            // Of an endless range, the caller may want a few terms only.
            let more = last.and_then(|last| (last - first).to_u64()).unwrap_or(0);
            exact(sequence, (radix, goal), (position, more as f64), fits)?
        }
        (Method::Auto, Arithmetic::Modular(facts)) => match goal {
            Goal::Term => modular_term(&facts()?, position, fits),
            Goal::Range => modular_range(&facts()?, position),
        },
    })
}

/// The ways to step exactly. Cancelling a factor shortens a recurrence, but can turn a sparse one
/// into a dense one.
pub(super) fn iterations(sequence: &Sequence, reduce: bool) -> Result<Vec<(Route, Iteration<'_>)>> {
    let by = |minimal| Ok((Route::Iterate { minimal }, sequence.iteration(minimal)?));
    let cascade = sequence
        .cascade()?
        .map(|cascade| Ok((Route::Cascade, cascade)));
    let ways = [Some(by(false)), cascade, reduce.then(|| by(true))];
    ways.into_iter().flatten().collect()
}

/// For the term at `position`, and `more` after it.
fn exact(
    sequence: &Sequence,
    (radix, goal): (Radix, Goal),
    (position, more): (&BigUint, f64),
    fits: fn(Cost) -> bool,
) -> Result<Choice> {
    // The cheapest steps, with the time of the terms after the first.
    let cheapest_steps = |reduce, bits| -> Result<(Choice, f64)> {
        let priced = iterations(sequence, reduce)?
            .into_iter()
            .map(|(route, by)| {
                (
                    route.at(by.cost(position, bits)),
                    more * by.step_seconds(bits),
                )
            });
        let total = |(choice, rest): &(Choice, f64)| choice.estimate.cost.seconds + rest;
        let cheapest = priced.min_by(|a, b| total(a).total_cmp(&total(b)));
        Ok(cheapest.unwrap_or((Route::Naive.unpriced(), 0.0)))
    };
    let given = sequence.iteration(false)?;
    // The Bostan–Mori algorithm, if it fits and takes less than `seconds`.
    let halving = |size, seconds: f64| -> Result<Option<Choice>> {
        let is_long = goal == Goal::Term && given.rest.degree() > SHORTCUT_ORDER;
        let Some(word) = position.to_u64().filter(|_| is_long) else {
            return Ok(None);
        };
        let cost = bostan_mori::exact_cost(sequence.as_given()?, size, word);
        Ok((cost.seconds < seconds && fits(cost)).then(|| Route::BostanMori.at(cost)))
    };

    // Works on the recurrence as given, if that is cheaper than the polynomial gcd.
    let reduction = (given.rest.order() + 4) as f64 * SECONDS_TO_REDUCE;
    let (iterate, _) = cheapest_steps(false, given.crude_bits(position))?;
    let steps = iterate.estimate.cost;
    if steps.seconds <= reduction && fits(steps) {
        return Ok(iterate);
    }
    let reduction = reduction * cost::limbs(height(&given.rest.denominator) as f64);
    if let Some(halving) = halving(None, reduction.min(steps.seconds))? {
        return Ok(halving);
    }
    let minimal = sequence.minimal()?;
    if goal == Goal::Term && minimal.stride(&Integers) > 1 {
        return Ok(Route::Multisection.unpriced());
    }

    let bits = sequence.bits(position)?;
    let (iterate, rest) = cheapest_steps(true, bits)?;
    let steps = iterate.estimate.cost;
    if *position < minimal.preperiod().into() {
        return Ok(halving(None, steps.seconds)?.unwrap_or(iterate));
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
    let rest_after_jump = more * sequence.iteration(true)?.step_seconds(bits);
    let is_faster = steps.seconds + rest < jump.cost.seconds + rest_after_jump;
    let choice = match (is_faster || (!is_detour && !fits(jump.cost))) && fits(steps) {
        true => iterate,
        false => route.at(jump),
    };
    let cost = choice.estimate.cost;
    let to_beat = if fits(cost) {
        cost.seconds
    } else {
        DETOUR_SECONDS.max(cost.seconds)
    };
    Ok(halving(Some(size), to_beat)?.unwrap_or(choice))
}

fn modular_term(facts: &ModularFacts, position: &BigUint, fits: fn(Cost) -> bool) -> Choice {
    let (order, word) = (facts.order, position.to_u64());
    let is_long = order >= BOSTAN_MORI_ORDER;
    let is_free = is_long && !facts.other_algorithm;
    if is_free && facts.stride > 1 {
        return Route::Multisection.unpriced();
    }
    let is_early = word.is_some_and(|n| n < facts.preperiod as u64);
    let table =
        |entries: usize| Cost::memory(entries as f64 * cost::residue_bytes(facts.modulus_bits));
    let is_due = || facts.halvings >= TABLE_HALVINGS && fits(table(2 * POLYNOMIALS * order));
    if is_free && word.is_some() && !is_early && (facts.has_table || is_due()) {
        let bytes = position.bits().saturating_sub(LOW_BITS).div_ceil(8);
        let products = (3.0 * bytes as f64 - 5.0).max(0.1);
        return Route::PolynomialTable.at(facts.products(order, products));
    }
    if is_long != facts.other_algorithm || is_early {
        // Each step halves the preperiod, and a polynomial that is cut off at a small position.
        let steps = position.bits().saturating_sub(order.max(1).ilog2().into()) + 2;
        let len = position.to_usize().map_or(order, |n| order.min(n));
        let first = facts.products(len, 2.0);
        let all = facts.products(len.min(order - facts.preperiod), steps as f64);
        let seconds = first.seconds.max(all.seconds);
        return match facts.steps(position) {
            steps if is_free && steps.seconds < seconds => {
                Route::Iterate { minimal: false }.at(steps)
            }
            _ => Route::BostanMori.at(Cost { seconds, ..first }),
        };
    }
    let is_due = facts.jumps >= TABLE_AFTER && facts.jumps.is_power_of_two();
    let has_room = || fits(table(power_table::MATRICES * order * order));
    if word.is_some() && !facts.other_algorithm && (facts.has_table || is_due && has_room()) {
        return Route::PowerTable.unpriced();
    }
    Route::Fiduccia.at(facts.products(order, 3.0 * position.bits() as f64))
}

fn modular_range(facts: &ModularFacts, first: &BigUint) -> Choice {
    let degree = facts.order - facts.preperiod;
    let (steps, jump) = (
        facts.steps(first),
        facts.products(degree, 3.0 * first.bits() as f64),
    );
    let in_blocks = facts.weight >= BLOCK_WEIGHT;
    let start = match *first < facts.order.into() {
        true => Route::Iterate { minimal: false }.unpriced(),
        false if !in_blocks && steps.seconds < jump.seconds => {
            Route::Iterate { minimal: false }.at(steps)
        }
        false => Route::Fiduccia.at(jump),
    };
    Choice { in_blocks, ..start }
}

/// The widest pass around `position` that has been paid for: the `singles` in it, by position and
/// seconds, have cost as much as its `price`, which is that of its start and of its steps. Returns
/// its ends and its cost.
pub(crate) fn pass(
    singles: &[(u128, f64)],
    position: u128,
    price: impl Fn(u128, u128) -> Result<Option<[Cost; 2]>>,
    fits: fn(Cost) -> bool,
) -> Result<Option<(u128, u128, Cost)>> {
    for radius in (2..libm::log2(PASS_BYTES / 8.0) as u32)
        .rev()
        .map(|bits| 1u128 << bits)
    {
        let (first, last) = (
            position.saturating_sub(radius),
            position.saturating_add(radius),
        );
        let within = singles
            .iter()
            .filter(|single| (first..=last).contains(&single.0));
        let (count, paid) = within.fold((0, 0.0), |(count, paid), single| {
            (count + 1, paid + single.1)
        });
        if count < PASS_AFTER {
            break;
        }
        // A price may take work to find, and no pass is cheaper than storing its terms.
        if paid >= (last - first) as f64 * WORD_OP
            && let Some([start, steps]) = price(first, last)?
            // A pass that is mostly its start would serve too few of the terms to come.
            && (steps.seconds >= start.seconds || 4.0 * steps.bytes > PASS_BYTES)
            && let cost = start + steps
            && cost.seconds <= paid
            && cost.bytes <= PASS_BYTES
            // Most of the memory is left to the questions to come.
            && fits(cost * 4.0)
        {
            return Ok(Some((first, last, cost)));
        }
    }
    Ok(None)
}

impl ModularFacts {
    /// The time of a term in a range.
    pub fn step_seconds(&self) -> f64 {
        let (len, degree) = (self.order.max(blocks::MIN_LEN), self.order - self.preperiod);
        let block = [degree, (degree + len) / 2].map(|len| self.products(len, 1.0).seconds);
        match self.weight >= BLOCK_WEIGHT {
            true => (block[0] + block[1]) / len as f64,
            false => self.steps(&1u8.into()).seconds,
        }
    }

    /// The cost of `count` steps.
    fn steps(&self, count: &BigUint) -> Cost {
        let step = 2.0 * (self.weight + 1) as f64 * cost::residue_product(self.modulus_bits);
        Cost {
            bytes: 2.0 * self.order as f64 * cost::residue_bytes(self.modulus_bits),
            seconds: step * count.to_u64().map_or(f64::INFINITY, |count| count as f64),
        }
    }

    /// The cost of `count` products of polynomials of `len` residues.
    pub fn products(&self, len: usize, count: f64) -> Cost {
        /// The polynomials alive at once, and the transforms of a product, in their own lengths.
        const COPIES: f64 = 20.0;
        let (len, bits) = (len as f64, self.modulus_bits);
        let copies = if bits <= 64.0 { COPIES } else { 1.5 * COPIES };
        // Long products of wide residues are taken on the heap.
        let bytes = if bits <= 64.0 { 8.0 } else { cost::bytes(bits) };
        Cost {
            bytes: copies * len * bytes,
            seconds: count * cost::polynomial_product(len, bits),
        }
    }
}
