//! Residues modulo pᵉ of steps that may divide by p, in p-adic floating point.
//!
//! A value is p^shift·entries/denominator, with a count of the digits that are known. n steps
//! divide by about p^(n/(p − 1)), so in a row they would lose that many digits. In a balanced tree
//! a product loses only what cancels in it, which for a counting sequence is O(log n) digits.
//! The count is a proven bound: where too few digits are left, no residue is given.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, ToPrimitive};

use super::plan::{PrimePower, StepShape};
use super::product;
use super::steps::{ResidueMatrix, ResidueStepper};
use super::walk::{Batch, Readings, Walk, pieces};
use crate::holonomic::chain::Chain;
use crate::integer::factor::remove;
use crate::integer::norms::{float, log2};
use crate::poly::content;
use crate::ring::power::power_by;
use crate::ring::{Residues, cost, with_residues};
use crate::runtime::cost::{Cost, HEAP_OP};
use crate::runtime::error::{Error, Result};
use crate::runtime::progress;

/// The bookmarks that are kept lie this many steps apart, and hold this many bytes in all.
const MARK_STEPS: u8 = 64;
const MARK_BYTES: f64 = (32 << 20) as f64;

/// The walk modulo `target` for this `attempt`. Attempt 0 carries no more digits than the target,
/// and so reads nothing after a division by p. Each further one carries twice the bits of the last.
pub(super) fn walk(target: &PrimePower, attempt: u32, chain: &Chain) -> Box<dyn Walk> {
    let (mut modulus, mut leaf) = (target.clone(), None);
    if attempt > 0 {
        let digit = log2(&target.base.clone().into());
        let words = ((target.bits() + digit) / 64.0).ceil() * libm::exp2(f64::from(attempt - 1));
        let digits = ((64.0 * words / digit) as u64).max(target.exponent + u64::from(attempt));
        modulus = PrimePower::new(target.base.clone(), digits);
        // The leaves, the tree and the steps after the last leaf each get a third of the spare digits.
        let losses = chain.runs.iter().map(|run| {
            let mut content = content(&run.step.denominator).into_parts().1;
            let roots = (run.step.denominator.len() - 1) as f64 / (float(&target.base) - 1.0);
            remove(&mut content, &target.base) as f64 + roots
        });
        let steps = (digits - target.exponent) as f64 / 3.0 / losses.fold(0.0, f64::max);
        leaf = Some(BigUint::from_f64(steps.max(1.0)).unwrap_or_else(|| chain.count() + 1u8));
    }
    with_residues!(&modulus.value.clone(), |ring| Box::new(PAdic {
        ring,
        target: target.clone(),
        modulus,
        leaf,
        marks: Vec::new(),
        marks_by_steps: BTreeMap::new(),
        latest: None,
    }))
}

/// p^`shift`·`state`, whose entries are known modulo p^`digits`, and its denominator to as many
/// digits after its factors p.
#[derive(Clone)]
struct Float<E> {
    state: ResidueMatrix<E>,
    shift: i64,
    digits: u64,
}

/// The product of 2^`level` leaves, and the vector after them. The nodes below it are the earlier
/// and larger subtrees, and the lowest is the start.
struct Node<E> {
    level: u32,
    matrix: Float<E>,
    vector: Float<E>,
    below: Option<Arc<Self>>,
}

/// The `vector` after so many `steps`, and the tree of the whole leaves among them.
#[derive(Clone)]
struct Bookmark<E> {
    steps: BigUint,
    vector: Float<E>,
    tree: Option<Arc<Node<E>>>,
}

struct PAdic<R: Residues> {
    ring: R,
    target: PrimePower,
    /// The modulus of the ring.
    modulus: PrimePower,
    /// The steps in a leaf of the tree. Without spare digits there is no tree.
    leaf: Option<BigUint>,
    marks: Vec<Bookmark<R::Element>>,
    /// Their numbers. This map is compiled once, and not for each ring.
    marks_by_steps: BTreeMap<BigUint, usize>,
    latest: Option<Bookmark<R::Element>>,
}

impl<R: Residues> Walk for PAdic<R> {
    fn cost(&self, batch: Batch<'_>) -> Cost {
        let (chain, modulus) = (batch.chain, &self.modulus);
        let from = (self.nearest(batch.first)).map_or(&BigUint::ZERO, |place| &place.steps);
        let (bits, count) = (modulus.bits(), batch.count as f64);
        let mut total = cost::on_residues(bits as u64, 8.0 * count, 1.0, 4.0 * count);
        for (run, _, steps) in pieces(chain, from, &(batch.first + batch.count)) {
            let shape = StepShape::of(&chain.runs[run].step);
            let Some(leaf) = self.leaf.as_ref().filter(|&leaf| *leaf <= steps) else {
                total = total.then(shape.plan(&steps, 1, modulus).1);
                continue;
            };
            let entries = (shape.size * shape.size) as f64;
            let merging = shape.product(modulus) * 2.0;
            let stripping = 30.0 * HEAP_OP + (6.0 * entries + 4.0) * cost::division(bits, 64.0);
            let each = shape.plan(leaf, shape.size, modulus).1.then(merging)
                + Cost::time(stripping)
                + Cost::memory(steps.bits() as f64 * entries * cost::residue_bytes(bits));
            total = total.then(each.repeated(float(&steps) / float(leaf)));
        }
        total
    }

    fn read(&mut self, batch: Batch<'_>) -> Result<Option<Readings>> {
        let (chain, ring) = (batch.chain, &self.ring);
        let steppers = Vec::from_iter(
            chain
                .runs
                .iter()
                .map(|run| ResidueStepper::new(ring, &run.step)),
        );
        let Some(mut place) = self
            .nearest(batch.first)
            .cloned()
            .or_else(|| self.start(chain))
        else {
            return Ok(None);
        };
        let (last, mut quotients) = (batch.first + batch.count - 1u8, Vec::new());
        while quotients.len() < batch.count {
            let first = batch.first + quotients.len();
            if self.seek(&mut place, &first, chain, &steppers)?.is_none() {
                return Ok(None);
            }
            let in_leaf = (self.leaf.as_ref()).map(|leaf| (&first / leaf + 1u8) * leaf - 1u8);
            place.steps = in_leaf.filter(|end| *end < last).unwrap_or(last.clone());
            quotients.push(self.quotient(&place.vector, chain.output));
            for (run, before, count) in pieces(chain, &first, &place.steps) {
                let mut stepper = steppers[run].clone();
                stepper.skip(&before);
                for _ in 0..count.to_usize().unwrap_or(0) {
                    stepper.step(&mut place.vector.state);
                    quotients.push(self.quotient(&place.vector, chain.output));
                }
            }
        }
        let readings = match quotients.into_iter().collect() {
            Some(quotients) => self.divided(quotients)?,
            None => None,
        };
        self.remember(place);
        Ok(readings)
    }
}

impl<R: Residues> PAdic<R> {
    fn nearest(&self, steps: &BigUint) -> Option<&Bookmark<R::Element>> {
        let mark = self.marks_by_steps.range(..=steps).next_back();
        let mark = mark.map(|(_, &number)| &self.marks[number]);
        let latest = self.latest.iter().filter(|place| place.steps <= *steps);
        latest.chain(mark).max_by_key(|place| &place.steps)
    }

    fn remember(&mut self, place: Bookmark<R::Element>) {
        let size = place.vector.state.entries.len();
        let held = size
            + if self.leaf.is_some() {
                4 * size * size
            } else {
                0
            };
        let bytes = cost::bytes(0.0) * 4.0 + held as f64 * cost::residue_bytes(self.modulus.bits());
        let before = self.marks_by_steps.range(..=&place.steps).next_back();
        if before.is_none_or(|mark| mark.0 + MARK_STEPS <= place.steps)
            && self.marks.len() as f64 * bytes < MARK_BYTES
        {
            (self.marks_by_steps).insert(place.steps.clone(), self.marks.len());
            self.marks.push(place.clone());
        }
        self.latest = Some(place);
    }

    fn float(&self, state: ResidueMatrix<R::Element>) -> Float<R::Element> {
        Float {
            state,
            shift: 0,
            digits: self.modulus.exponent,
        }
    }

    fn start(&self, chain: &Chain) -> Option<Bookmark<R::Element>> {
        let mut vector = self.float(ResidueMatrix {
            entries: self.ring.embed_all(&chain.start),
            denominator: self.ring.embed(&chain.divisor),
        });
        let mut tree = None;
        if self.leaf.is_some() {
            vector = self.normalised(vector)?;
            tree = Some(Arc::new(Node {
                level: u32::MAX,
                matrix: vector.clone(),
                vector: vector.clone(),
                below: None,
            }));
        }
        Some(Bookmark {
            steps: BigUint::ZERO,
            vector,
            tree,
        })
    }

    /// Moves `place` on to step `to`, unless nothing is known any more.
    fn seek(
        &self,
        place: &mut Bookmark<R::Element>,
        to: &BigUint,
        chain: &Chain,
        steppers: &[ResidueStepper<R>],
    ) -> Result<Option<()>> {
        let apply = |state: &mut ResidueMatrix<R::Element>, from: &BigUint, to: &BigUint| {
            for (run, before, count) in pieces(chain, from, to) {
                let mut stepper = steppers[run].clone();
                stepper.skip(&before);
                product::apply(stepper, state, count, &self.modulus)?;
            }
            Ok::<(), Error>(())
        };
        while let (Some(leaf), Some(mut below)) = (&self.leaf, place.tree.clone())
            && let end = (&place.steps / leaf + 1u8) * leaf
            && end <= *to
        {
            let mut state = ResidueMatrix::identity(&self.ring, chain.start.len());
            apply(&mut state, &(&end - leaf), &end)?;
            let Some(mut matrix) = self.normalised(self.float(state)) else {
                return Ok(None);
            };
            let mut level = 0;
            while let Some(next) = below.below.clone().filter(|_| below.level == level) {
                (matrix, level) = (self.times(&matrix, &below.matrix)?, level + 1);
                below = next;
            }
            let vector = self.times(&matrix, &below.vector)?;
            if vector.digits == 0 && vector.shift < self.target.exponent as i64 {
                return Ok(None);
            }
            (place.steps, place.vector) = (end, vector.clone());
            place.tree = Some(Arc::new(Node {
                level,
                matrix,
                vector,
                below: Some(below),
            }));
            progress::advance(40.0 * HEAP_OP)?;
        }
        apply(&mut place.vector.state, &place.steps, to)?;
        place.steps = to.clone();
        Ok(Some(()))
    }

    /// The product of two normalised values, normalised.
    fn times(&self, a: &Float<R::Element>, b: &Float<R::Element>) -> Result<Float<R::Element>> {
        Ok(self.without_content(Float {
            state: a.state.times(&self.ring, &b.state)?,
            shift: a.shift + b.shift,
            digits: a.digits.min(b.digits),
        }))
    }

    /// With the factors p in the shift, unless no digit of the denominator is known.
    fn normalised(&self, mut value: Float<R::Element>) -> Option<Float<R::Element>> {
        let denominator = std::slice::from_mut(&mut value.state.denominator);
        let factors = self.strip(denominator, self.modulus.exponent);
        let known = self.modulus.exponent - factors;
        let mut value = self.without_content(value);
        (value.shift, value.digits) = (value.shift - factors as i64, value.digits.min(known));
        (known > 0).then_some(value)
    }

    fn without_content(&self, mut value: Float<R::Element>) -> Float<R::Element> {
        let factors = self.strip(&mut value.state.entries, value.digits);
        (value.shift, value.digits) = (value.shift + factors as i64, value.digits - factors);
        value
    }

    /// Divides the `values` by the highest power of p that they share, up to the `most`, and gives
    /// its exponent.
    fn strip(&self, values: &mut [R::Element], most: u64) -> u64 {
        let (ring, base) = (&self.ring, &self.modulus.base);
        let mut least = most;
        for value in values.iter().filter(|value| !ring.is_zero(value)) {
            least = least.min(valuation(ring.lift(value), base));
            if least == 0 {
                return 0;
            }
        }
        let power = num_traits::Pow::pow(base, least);
        for value in values {
            *value = ring.embed(&BigInt::from(ring.lift(value) / &power));
        }
        least
    }

    /// One entry of a `vector` as a numerator and a denominator, or none if it has p in its
    /// denominator; and nothing if too few digits are known.
    fn quotient(&self, vector: &Float<R::Element>, row: usize) -> Option<Option<[R::Element; 2]>> {
        let ResidueMatrix {
            entries,
            denominator,
        } = &vector.state;
        if self.leaf.is_none() {
            return Some(Some([entries[row].clone(), denominator.clone()]));
        }
        let state = ResidueMatrix {
            entries: vec![entries[row].clone()],
            denominator: denominator.clone(),
        };
        let value = self.normalised(Float { state, ..*vector })?;
        let Ok(shift) = u64::try_from(value.shift) else {
            return (value.digits > 0).then_some(None);
        };
        let base = self.ring.embed(&self.modulus.base.clone().into());
        let exponent = shift.min(self.target.exponent).into();
        let scale = power_by(self.ring.one(), &base, &exponent, |a, b| {
            Ok(self.ring.mul(a, b))
        });
        let numerator = self.ring.mul(&scale.ok()?, &value.state.entries[0]);
        (shift + value.digits >= self.target.exponent)
            .then_some(Some([numerator, value.state.denominator]))
    }

    /// The residues of the `quotients`, by one inversion (Montgomery 1987).
    fn divided(&self, mut quotients: Vec<Option<[R::Element; 2]>>) -> Result<Option<Readings>> {
        let (ring, mut product) = (&self.ring, self.ring.one());

        for [numerator, denominator] in quotients.iter_mut().flatten() {
            *numerator = ring.mul(numerator, &product);
            product = ring.mul(&product, denominator);
        }
        let Some(mut inverse) = ring.inverse(&product) else {
            return match self.leaf {
                None => Ok(None),
                Some(_) => Err(Error::limit(
                    "the equation divides by a factor of the modulus, which was not found; give its factors one by one",
                )),
            };
        };
        let mut residue = |[numerator, denominator]: [R::Element; 2]| {
            let residue = ring.lift(&ring.mul(&numerator, &inverse));
            inverse = ring.mul(&inverse, &denominator);
            match self.leaf {
                None => residue,
                Some(_) => residue % &self.target.value,
            }
        };
        let backwards = quotients.into_iter().rev();
        let mut readings = Vec::from_iter(backwards.map(|quotient| quotient.map(&mut residue)));
        readings.reverse();
        Ok(Some(readings))
    }
}

/// The factors `base` in a `value` other than 0.
fn valuation(mut value: BigUint, base: &BigUint) -> u64 {
    let (Some(mut word), Some(base)) = (value.to_u64(), base.to_u64()) else {
        return remove(&mut value, base);
    };
    let mut count = 0;
    while word.is_multiple_of(base) {
        (word, count) = (word / base, count + 1);
    }
    count
}
