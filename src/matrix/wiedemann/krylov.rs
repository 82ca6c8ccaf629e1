//! The recurrence of left·Tⁿ·right in one ring, from the Krylov vectors Tⁿ·right.
//!
//! For r rows, at most 2r terms determine it, and each takes one product of T with a vector. A
//! recurrence of order d that shows sooner is a guess until it is proven, in one of two ways:
//!
//! - It holds for r + d terms. Its error is a sequence of the same matrix, so by Cayley–Hamilton
//!   that is zero if its first r terms are.
//! - Its polynomial f annihilates a vector: f(T)·right = 0, or left·f(T) = 0. That takes d steps.

use crate::matrix::automaton::Automaton;
use crate::matrix::reduction::arranged;
use crate::matrix::sparse::{SparseVector, is_wide, map_rows};
use crate::matrix::stepper::Stepper;
use crate::poly;
use crate::poly::Polynomial;
use crate::ring::{Ring, Semiring};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::progress;

/// The terms that are taken before the first look for a recurrence.
const FIRST_LOOK: usize = 12;
/// Looks come more often as a step has more edges than this, since they then cost little beside
/// the steps that they may save.
const EDGES_PER_LOOK: f64 = 100_000.0;
/// A recurrence that this many more terms confirm is worth an attempt to prove it.
const SPARE_TERMS: usize = 4;
/// The search for a vector's own polynomial takes at most this share of the rows in terms.
const ANNIHILATOR_SHARE: usize = 8;
/// Modulo a small prime, a random projection misses factors. So many are tried on what is left.
const PROJECTIONS: usize = 12;
/// A dense matrix of this many rows of words is first raised to the power [`STRIDE`]: a product of
/// matrices runs on the kernel, and one with a vector waits for memory.
pub(super) const STRIDED_ROWS: usize = 96;
const STRIDE: usize = 8;
/// What a product of matrices holds for each entry: both operands, the result, and their slices.
const BYTES_PER_SQUARED_ENTRY: f64 = 64.0;

/// 1 − c₁x − … − c_d·xᵈ for a minimal recurrence of some terms, in d + 1 coefficients.
pub(super) type Minimal<R> = fn(&R, &[<R as Semiring>::Element]) -> Result<Polynomial<R>>;

/// Why a recurrence holds for all terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Certificate {
    EnoughTerms,
    AnnihilatesRight,
    AnnihilatesLeft,
}

/// What a search ends with.
pub(super) struct Found<R: Ring> {
    /// At least as many as the order.
    pub terms: Polynomial<R>,
    /// A denominator of order + 1 coefficients, if one was proven.
    pub recurrence: Option<(Polynomial<R>, Certificate)>,
}

pub(super) struct Krylov<'a, R: Ring> {
    ring: &'a R,
    automaton: &'a Automaton,
    stepper: Stepper<'a, R>,
    left: SparseVector<R::Element>,
    right: Vec<R::Element>,
}

/// The terms of one projection so far, and the vector of the last.
struct Projection<T> {
    terms: Vec<T>,
    vector: Vec<T>,
    spare: Vec<T>,
}

impl<'a, R: Ring> Krylov<'a, R> {
    /// The `automaton` is [`arranged`], and has a state.
    pub fn new(ring: &'a R, automaton: &'a Automaton) -> Self {
        Self {
            ring,
            automaton,
            stepper: Stepper::new(ring, automaton),
            left: SparseVector::new(ring, ring.embed_all(&automaton.left)),
            right: ring.embed_all(&automaton.right),
        }
    }

    fn size(&self) -> usize {
        self.automaton.size()
    }

    fn walk(&self, start: &[R::Element]) -> Projection<R::Element> {
        let spare = vec![self.ring.zero(); self.stepper.room()];
        Projection {
            terms: Vec::new(),
            vector: [start, &spare[start.len()..]].concat(),
            spare,
        }
    }

    fn is_zero(&self, vector: &[R::Element]) -> bool {
        (vector[..self.size()].iter()).all(|entry| self.ring.is_zero(entry))
    }

    fn step(&self, walk: &mut Projection<R::Element>) -> Result<()> {
        if !self.is_zero(&walk.vector) {
            self.stepper.step(&mut walk.vector, &mut walk.spare);
        }
        progress::checkpoint()
    }

    /// Lengthens a `walk` to `count` terms.
    fn extend(
        &self,
        left: &SparseVector<R::Element>,
        walk: &mut Projection<R::Element>,
        count: usize,
    ) -> Result<()> {
        while walk.terms.len() < count {
            if !walk.terms.is_empty() {
                self.step(walk)?;
            }
            walk.terms.push(left.dot(self.ring, 0, &walk.vector));
            if self.strides_pay(count - walk.terms.len()) {
                self.stride(left, walk, (count - walk.terms.len()) / STRIDE)?;
            }
        }
        Ok(())
    }

    fn strides_pay(&self, steps: usize) -> bool {
        let area = (self.size() as f64).powi(2);
        (STRIDED_ROWS..=steps).contains(&self.size())
            && !is_wide::<R::Element>()
            && !self.automaton.has_inner_states()
            && 1.5 * self.automaton.rows.entries() as f64 > area
            && Cost::memory(BYTES_PER_SQUARED_ENTRY * area).fits()
    }

    /// Takes [`STRIDE`] terms at once, `count` times: the products of the vectors left·Tⁱ with one state.
    fn stride(
        &self,
        left: &SparseVector<R::Element>,
        walk: &mut Projection<R::Element>,
        count: usize,
    ) -> Result<()> {
        let (ring, size, mut power) = (self.ring, self.size(), self.stepper.to_dense());
        let mut lefts = ring.matrix_product(&left.to_dense(ring, size), &power, size)?;
        for _ in 0..STRIDE.ilog2() {
            lefts.extend(ring.matrix_product(&lefts, &power, size)?);
            power = ring.matrix_product(&power, &power, size)?;
        }
        let rows: Vec<&[R::Element]> = lefts.chunks(size).chain(power.chunks(size)).collect();
        for _ in 0..count {
            progress::checkpoint()?;
            let mut products = map_rows(&rows, size * size, |row| ring.long_dot(row, &walk.vector));
            walk.vector = products.split_off(STRIDE);
            walk.terms.extend(products);
        }
        Ok(())
    }

    /// The first `count` terms.
    pub fn terms(&self, count: usize) -> Result<Polynomial<R>> {
        let mut walk = self.walk(&self.right);
        self.extend(&self.left, &mut walk, count)?;
        Ok(walk.terms)
    }

    /// Ends at f(T)·`start` by Horner's rule, where f is the reversed `denominator`. The terms on
    /// the way are the coefficients of the denominator times the series of left·Tⁿ·`start`.
    fn horner(
        &self,
        denominator: &[R::Element],
        start: &[R::Element],
    ) -> Result<Projection<R::Element>> {
        let (ring, mut walk) = (self.ring, self.walk(&[]));
        let start = SparseVector::new(ring, start[..self.size()].iter().cloned());
        for c in denominator {
            self.step(&mut walk)?;
            (start.entries())
                .for_each(|(i, entry)| ring.add_product(&mut walk.vector[i], c, entry));
            walk.terms.push(self.left.dot(ring, 0, &walk.vector));
        }
        Ok(walk)
    }

    /// The numerator that goes with `denominator`, if that annihilates `right`.
    pub fn numerator(&self, denominator: &[R::Element]) -> Result<Option<Polynomial<R>>> {
        let mut walk = self.horner(denominator, &self.right)?;
        walk.terms.pop();
        Ok(self.is_zero(&walk.vector).then_some(walk.terms))
    }

    /// A denominator that annihilates `right`, if `count` terms of random projections show one.
    fn annihilator(&self, count: usize, minimal: Minimal<R>) -> Result<Option<Polynomial<R>>> {
        let (ring, mut rng) = (self.ring, fastrand::Rng::with_seed(1));
        let (mut product, mut rest) = (vec![ring.one()], self.right.clone());
        for _ in 0..PROJECTIONS {
            let left = SparseVector::new(ring, (0..self.size()).map(|_| ring.small(rng.i64(0..))));
            let mut walk = self.walk(&rest);
            self.extend(&left, &mut walk, count)?;
            let factor = minimal(ring, &walk.terms)?;
            if !is_likely(&factor, count) {
                break;
            }
            rest = self.horner(&factor, &rest)?.vector;
            let len = product.len() + factor.len() - 1;
            product = poly::mul(ring, &product, &factor)?;
            product.resize(len, ring.zero());
            if self.is_zero(&rest) {
                return Ok(Some(product));
            }
        }
        Ok(None)
    }

    /// A denominator that annihilates a vector: the `likely` one, or else the vector's own, which
    /// is sought in up to `most` terms.
    fn prove(
        &self,
        likely: &[R::Element],
        most: usize,
        minimal: Minimal<R>,
        admit: &dyn Fn(usize) -> Result<()>,
    ) -> Result<Option<(Polynomial<R>, Certificate)>> {
        if self.numerator(likely)?.is_some() {
            return Ok(Some((likely.to_vec(), Certificate::AnnihilatesRight)));
        }
        let transposed = arranged(&self.automaton.transposed());
        let other = Krylov::new(self.ring, &transposed);
        if other.numerator(likely)?.is_some() {
            return Ok(Some((likely.to_vec(), Certificate::AnnihilatesLeft)));
        }
        let mut count = 4 * likely.len() + FIRST_LOOK;
        while count <= most {
            admit(4 * count)?;
            for (side, proof) in [
                (self, Certificate::AnnihilatesRight),
                (&other, Certificate::AnnihilatesLeft),
            ] {
                if let Some(denominator) = side.annihilator(count, minimal)? {
                    return Ok(Some((denominator, proof)));
                }
            }
            count *= 3;
        }
        Ok(None)
    }

    /// Takes terms until a recurrence is proven, or until there are `limit`. `admit` is asked
    /// before the count of steps is raised.
    pub fn search(
        &self,
        limit: usize,
        minimal: Minimal<R>,
        admit: &dyn Fn(usize) -> Result<()>,
    ) -> Result<Found<R>> {
        let (size, mut walk) = (self.size(), self.walk(&self.right));
        let growth = (1.25 + EDGES_PER_LOOK / self.automaton.rows.entries() as f64).min(8.0);
        let mut count = FIRST_LOOK.min(2 * size);
        let recurrence = loop {
            admit(count.min(limit))?;
            self.extend(&self.left, &mut walk, count.min(limit))?;
            if count >= limit {
                break None;
            }
            let denominator = minimal(self.ring, &walk.terms)?;
            let order = denominator.len() - 1;
            let enough = size + order;
            if count >= enough {
                break Some((denominator, Certificate::EnoughTerms));
            }
            let next = (count as f64 * growth).ceil();
            // Zeros at the start mostly mean that the ends are far apart.
            let is_early = order == 0 && 16 * count < size && !self.is_zero(&walk.vector);
            count = if is_likely(&denominator, count) && !is_early {
                if count + 2 * order < enough.min(limit)
                    && let most = size.min(limit) / ANNIHILATOR_SHARE
                    && let Some(proven) = self.prove(&denominator, most, minimal, admit)?
                {
                    self.extend(&self.left, &mut walk, proven.0.len() - 1)?;
                    break Some(proven);
                }
                enough
            } else if next * growth <= size as f64 {
                next as usize
            } else {
                (2 * size).max(count + 1)
            };
        };
        let terms = walk.terms;
        Ok(Found { terms, recurrence })
    }
}

fn is_likely<T>(denominator: &[T], terms: usize) -> bool {
    terms >= 2 * (denominator.len() - 1) + SPARE_TERMS
}
