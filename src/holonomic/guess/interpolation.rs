//! The recurrence of a given order and of least degree that fits some terms, modulo a prime.
//!
//! The (p₀, …, pᵣ) with Σ pᵢ(n)·a(n − i) = 0 at some indices n form a module over the polynomials.
//! Its basis of least degrees is kept from one index to the next: of the rows that fail there, one
//! of least degree corrects the others, and is then multiplied by x − n (Beckermann and Labahn
//! 1997). For u unknowns that takes O(r·u²) products, where elimination takes O(u³).

use num_bigint::BigInt;

use crate::integer::primes::is_word_prime;
use crate::ring::{Residues, Ring, Semiring, WordResidues};
use crate::runtime::cost::{Cost, LANE_OP, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::simd::Backend;
use crate::simd::vector::{Job, Vector};

/// Primes of 31 bits, so that the rows are combined in vectors. They lie far from 2³¹ − 1 and
/// the other moduli that people use.
pub(super) fn primes() -> impl Iterator<Item = u64> {
    (1 << 30..7 << 28).rev().filter(|&n| is_word_prime(n))
}

/// Terms modulo a prime, and the index of the first.
pub(super) struct Samples {
    pub field: WordResidues,
    pub terms: Vec<u64>,
    pub offset: u64,
}

/// The coefficient of nʲ in pᵢ stands at j·`width` + i.
pub(super) struct Image {
    pub width: usize,
    pub coefficients: Vec<u64>,
}

impl Image {
    pub fn degree(&self) -> usize {
        self.coefficients.len() / self.width - 1
    }

    /// pᵢ, from the constant up.
    pub fn polynomial(&self, i: usize) -> impl DoubleEndedIterator<Item = &u64> {
        self.coefficients[i..].iter().step_by(self.width)
    }
}

impl Samples {
    pub fn new(field: WordResidues, terms: Vec<u64>, offset: &BigInt) -> Self {
        let offset = field.embed(offset);
        Self {
            field,
            terms,
            offset,
        }
    }

    pub fn index(&self, position: usize) -> u64 {
        self.field
            .reduce(u128::from(self.offset) + position as u128)
    }

    /// A fit of this `order` with p₀ ≠ 0 and the least degree, if that is at most `max_degree`.
    /// The field must be one of [`primes`].
    pub fn fit(&self, order: usize, max_degree: usize, fuel: &mut Fuel) -> Result<Option<Image>> {
        let (field, width) = (&self.field, order + 1);
        let unknowns = width * (max_degree + 1);
        Cost::memory((8 * width * unknowns) as f64)
            .admit(|| format!("a fit with {unknowns} unknowns"))?;
        let unit = |i| Vec::from_iter((0..width).map(|j| u32::from(i == j)));
        let mut rows: Vec<Vec<u32>> = (0..width).map(unit).collect();
        let mut equation = Vec::new();
        for (window, position) in self.terms.windows(width).zip(order..) {
            if window.iter().all(|&term| term == 0) {
                continue;
            }
            let Some(len) = rows.iter().map(Vec::len).max() else {
                break;
            };
            let (n, entries) = (self.index(position), (rows.len() * len) as f64);
            fuel.spend(
                4.0 * entries * LANE_OP + (200 + 2 * len + 10 * rows.len()) as f64 * WORD_OP,
            )?;
            equation.clear();
            equation.extend(window.iter().rev().map(|&term| term as u32));
            for k in width..len {
                equation.push(field.mul(&equation[k - width].into(), &n) as u32);
            }
            let pivot = Backend::chosen().run(Correction(field, &mut rows, &equation));
            match pivot {
                Some(pivot) if rows[pivot].len() == unknowns => drop(rows.remove(pivot)),
                Some(pivot) => {
                    let mut raised = [&vec![0; width][..], &rows[pivot]].concat();
                    add_multiple(field, &mut raised, &rows[pivot], field.neg(&n));
                    rows[pivot] = raised;
                }
                None => {}
            }
        }
        rows.retain(|row| row.iter().step_by(width).any(|&c| c != 0));
        Ok(rows.into_iter().min_by_key(Vec::len).map(|row| Image {
            width,
            coefficients: row.into_iter().map(u64::from).collect(),
        }))
    }
}

/// Makes all rows but one satisfy an equation, and gives that one if there is any.
struct Correction<'a>(&'a WordResidues, &'a mut [Vec<u32>], &'a [u32]);

impl Job for Correction<'_> {
    type Output = Option<usize>;

    fn run<V: Vector>(self) -> Option<usize> {
        let Self(field, rows, equation) = self;
        V::enter(
            #[inline(always)]
            || {
                let mut errors = vec![0; rows.len()];
                for (error, row) in errors.iter_mut().zip(&*rows) {
                    let (mut low, mut high) = (0u64, 0u64);
                    let equation = &equation[..row.len()];
                    for k in 0..row.len() {
                        let product = u64::from(row[k]) * u64::from(equation[k]);
                        low += product & u64::from(u32::MAX);
                        high += product >> 32;
                    }
                    *error = field.reduce((u128::from(high) << 32) + u128::from(low));
                }
                let failing = (0..rows.len()).rev().filter(|&i| errors[i] != 0);
                let pivot = failing.min_by_key(|&i| rows[i].len())?;
                let inverse = field.neg(&field.inverse(&std::mem::take(&mut errors[pivot]))?);
                let source = std::mem::take(&mut rows[pivot]);
                for (row, error) in rows.iter_mut().zip(errors) {
                    if error != 0 {
                        add_multiple(field, row, &source, field.mul(&error, &inverse));
                    }
                }
                rows[pivot] = source;
                Some(pivot)
            },
        )
    }
}

/// `row += factor · source`, by Shoup's precomputed quotient.
#[inline(always)]
fn add_multiple(field: &WordResidues, row: &mut [u32], source: &[u32], factor: u64) {
    let (prime, ratio) = (field.word() as u32, ((factor << 32) / field.word()) as u32);
    let reduced = |value: u32| value.min(value.wrapping_sub(prime));
    let row = &mut row[..source.len()];
    for k in 0..source.len() {
        let (entry, x) = (&mut row[k], source[k]);
        let quotient = ((u64::from(x) * u64::from(ratio)) >> 32) as u32;
        let product = x.wrapping_mul(factor as u32);
        *entry = reduced(*entry + reduced(product.wrapping_sub(quotient.wrapping_mul(prime))));
    }
}
