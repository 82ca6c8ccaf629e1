//! Tⁿ modulo m through the Frobenius form, in O(r³) products for r rows, whatever n is.
//!
//! The space is split into chains v, T·v, T²·v, …, each of which ends with f(T)·v = 0. On a chain,
//! T acts as x does modulo f, so Tⁿ maps Tⁱ·v to g(T)·v for g = xⁿ⁺ⁱ mod f. Solving for the images
//! of the unit vectors gives Tⁿ. (W. Keller-Gehrig, 1985; M. Giesbrecht, 1995.)
//!
//! The vectors are random, but each f(T)·v = 0 is seen to hold, so bad luck costs only time. It is
//! rare, unless m has a small prime factor.

use num_bigint::BigUint;

use super::dense::Matrix;
use super::elimination::{Elimination, Row};
use super::sparse::SparseMatrix;
use crate::poly::quotient::Quotient;
use crate::poly::{self, Polynomial};
use crate::ring::{Residues, cost, plain};
use crate::runtime::cost::{Cost, KERNEL_CALL};
use crate::runtime::error::Result;
use crate::runtime::progress;

const ATTEMPTS: u64 = 3;
/// An attempt ends after this many vectors that lie in the span of the chains so far.
const SPANNED_DRAWS: usize = 16;

/// Tⁿ, unless every attempt fails.
pub(super) fn power<R: Residues>(
    ring: &R,
    base: &SparseMatrix<R::Element>,
    exponent: &BigUint,
) -> Result<Option<Matrix<R::Element>>> {
    for seed in 0..ATTEMPTS {
        let mut chains = Chains {
            ring,
            base,
            vectors: Vec::new(),
            elimination: Elimination::new(ring, base.size()),
            polynomials: Vec::new(),
        };
        if chains.span(&mut fastrand::Rng::with_seed(seed))? {
            return chains.power(exponent).map(Some);
        }
    }
    Ok(None)
}

/// The cost of an attempt that succeeds, on residues of `bits` bits.
pub(super) fn cost<T>(base: &SparseMatrix<T>, exponent: &BigUint, bits: f64) -> Cost {
    let (size, weight) = (base.size() as f64, base.weight() as f64);
    let products = size * (weight + size * (size / 3.0 + 40.0));
    let chains = cost::on_residues(bits as u64, products, size, 5.0 * size * size + weight);
    let polynomial = 3.0 * exponent.bits() as f64 * cost::polynomial_product(size, bits);
    let product = cost::matrix_product(size, bits);
    chains
        + Cost {
            bytes: product.bytes + 32.0 * size * size,
            seconds: 5.0 * KERNEL_CALL + polynomial + 3.0 * product.seconds,
        }
}

struct Chains<'a, R: Residues> {
    ring: &'a R,
    base: &'a SparseMatrix<R::Element>,
    /// The vectors of all chains, as the rows of a matrix K.
    vectors: Vec<R::Element>,
    elimination: Elimination<'a, R>,
    /// The f of each chain.
    polynomials: Vec<Polynomial<R>>,
}

impl<R: Residues> Chains<'_, R> {
    /// Adds chains until they span the space, and tells whether that succeeded.
    fn span(&mut self, rng: &mut fastrand::Rng) -> Result<bool> {
        let (ring, size, mut spanned) = (self.ring, self.base.size(), 0);
        self.vectors.reserve_exact(size * size);
        while self.elimination.rank() < size && spanned < SPANNED_DRAWS {
            let start = self.elimination.rank();
            let mut vector: Vec<_> = (0..size).map(|_| ring.small(rng.i64(..))).collect();
            let is_closed =
                |relation: &Vec<R::Element>| relation[..start].iter().all(|c| ring.is_zero(c));
            let mut relation = self.follow(vector.clone())?;
            if let Some(open) = relation.as_ref().filter(|relation| !is_closed(relation)) {
                self.separate(&mut vector, open, start)?;
                self.vectors.truncate(start * size);
                self.elimination.truncate(start);
                relation = self.follow(vector)?;
            }
            match relation.filter(is_closed) {
                None => return Ok(false),
                Some(relation) if relation.len() == start + 1 => spanned += 1,
                Some(relation) => self.polynomials.push(relation[start..].to_vec()),
            }
        }
        Ok(self.elimination.rank() == size)
    }

    /// Adds `vector`, T·`vector`, … while they are independent. Gives the combination that
    /// vanishes, of all vectors and the next, whose coefficient is 1.
    fn follow(&mut self, mut vector: Vec<R::Element>) -> Result<Option<Vec<R::Element>>> {
        let ring = self.ring;
        loop {
            progress::checkpoint()?;
            match self.elimination.push(&vector) {
                Row::Added => self.vectors.extend_from_slice(&vector),
                Row::Dependent(c) => {
                    return Ok(Some(
                        c.iter().map(|c| ring.neg(c)).chain([ring.one()]).collect(),
                    ));
                }
                Row::NoPivot => return Ok(None),
            }
            vector = self.base.apply(ring, &vector);
        }
    }

    /// The `relation` says that f(T)·v + Σ gᵢ(T)·vᵢ = 0, over the chains before `start`. If those are
    /// as long as can be, f divides each gᵢ, and f(T) kills v + Σ (gᵢ/f)(T)·vᵢ, which replaces v.
    fn separate(
        &self,
        vector: &mut [R::Element],
        relation: &[R::Element],
        start: usize,
    ) -> Result<()> {
        let (ring, size, mut first) = (self.ring, self.base.size(), 0);
        for degree in self.polynomials.iter().map(|f| f.len() - 1) {
            let g = poly::trimmed(ring, relation[first..first + degree].to_vec());
            let quotient = poly::div_rem(ring, &g, &relation[start..])?.0;
            for (c, earlier) in quotient
                .iter()
                .zip(self.vectors[first * size..].chunks(size))
            {
                plain::subtract_multiple(ring, vector, &ring.neg(c), earlier);
            }
            first += degree;
        }
        Ok(())
    }

    fn power(self, exponent: &BigUint) -> Result<Matrix<R::Element>> {
        let (ring, size) = (self.ring, self.base.size());
        let mut images = Vec::with_capacity(size * size);
        for f in &self.polynomials {
            let (quotient, degree) = (Quotient::new(ring, f)?, f.len() - 1);
            let mut power = quotient.x_power(exponent)?;
            let mut rows = Vec::with_capacity(degree * degree);
            for _ in 0..degree {
                rows.extend_from_slice(&power);
                power = quotient.times_x(power)?;
            }
            let chain = &self.vectors[images.len()..][..degree * size];
            images.append(&mut ring.matrix_product(&rows, chain, degree)?);
        }
        drop(self.vectors);
        // The rows of K are columns to T, so K times the transpose of Tⁿ has the images as rows.
        let power = self.elimination.solve_transposed(images)?;
        Ok(Matrix::from_entries(size, power))
    }
}
