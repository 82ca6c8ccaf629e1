//! Forms, evaluated on transformed operands: Σ weight·A(x)·B(x) at each point x.
//!
//! A term takes one modular product a point. A sum is reduced only when it could outgrow its bound.

use std::ops::Range;

use super::butterfly::fours;
use super::form::Form;
use crate::simd::lanewise::{Lanewise, Many};
use crate::simd::modulus::{Modulus, tight};
use crate::simd::vector::Vector;

/// The vectors that go through a form together. Their sums take little of the L1 cache.
const RUN: usize = 64;
/// A product of two points of 2.07p is at most 1.21p, so this many of them and a tight value stay below
/// the 9p that may be multiplied by a tight one.
const MAX_WEIGHT: u32 = 7;

type Four<V> = Many<V, 4>;

/// Forms, with their reductions planned for one prime.
pub(super) struct Program {
    pub operands: usize,
    forms: Vec<Vec<Step>>,
}

struct Step {
    left: usize,
    right: usize,
    weight: f64,
    /// |weight| > [`MAX_WEIGHT`], so the product with it must be a modular one.
    heavy: bool,
    shifted: bool,
    before: Before,
}

/// The size of the sum that a term is added to.
#[derive(Clone, Copy)]
enum Before {
    Nothing,
    Small,
    /// It must be reduced first.
    Large,
}

impl Program {
    pub fn new(operands: usize, forms: &[Form], prime: u64) -> Self {
        let plan = |form: &Form| {
            let mut load = 0;
            let steps = form.iter().enumerate().map(|(i, term)| {
                let heavy = term.weight.unsigned_abs() > MAX_WEIGHT;
                let added = if heavy { 1 } else { term.weight.unsigned_abs() };
                let reduce = load + added > MAX_WEIGHT;
                load = if reduce { added } else { load + added };
                let residue = i64::from(term.weight).rem_euclid(prime as i64) as u64;
                let weight = if heavy {
                    tight(residue, prime)
                } else {
                    term.weight.into()
                };
                Step {
                    left: term.left,
                    right: term.right,
                    weight,
                    heavy,
                    shifted: term.shifted,
                    before: match (i, reduce) {
                        (0, _) => Before::Nothing,
                        (_, false) => Before::Small,
                        (_, true) => Before::Large,
                    },
                }
            });
            steps.collect()
        };
        Self {
            operands,
            forms: forms.iter().map(plan).collect(),
        }
    }

    pub fn results(&self) -> usize {
        self.forms.len()
    }

    pub fn scratch_len(results: usize) -> usize {
        results * RUN
    }

    /// Replaces the `batch` of the operands in `tables` by that of the results, times `scale`.
    /// `roots` are those of the layers inside its vectors.
    pub fn run<V: Vector>(
        &self,
        p: &Modulus<V>,
        roots: &[V],
        scale: f64,
        tables: &mut [&mut [V]],
        batch: Range<usize>,
        scratch: &mut [V],
    ) {
        V::enter(
            #[inline(always)]
            || {
                let (p, scale) = (p.many(), Many::splat(scale));
                for start in batch.clone().step_by(RUN) {
                    let (roots, batch) = (
                        &roots[start - batch.start..],
                        start..batch.end.min(start + RUN),
                    );
                    for (form, sums) in self.forms.iter().zip(scratch.chunks_exact_mut(RUN)) {
                        let sums = &mut sums[..batch.len()];
                        if form.is_empty() {
                            sums.fill(V::zeroed());
                        }
                        for step in form {
                            let a = &tables[step.left][batch.clone()];
                            let b = &tables[step.right][batch.clone()];
                            step.add(p, roots, [a, b], sums);
                        }
                    }
                    let results = tables[..self.forms.len()].iter_mut();
                    for (table, sums) in results.zip(scratch.chunks_exact(RUN)) {
                        let sums = &sums[..batch.len()];
                        for_each_point(
                            &mut table[batch.clone()],
                            [sums, sums],
                            #[inline(always)]
                            |_, _, sum, _| p.mul(sum, scale), // 1.25
                        );
                    }
                }
            },
        );
    }
}

impl Step {
    /// Adds this term to `sums`.
    #[inline(always)]
    fn add<V: Vector>(&self, p: Modulus<Four<V>>, roots: &[V], factors: [&[V]; 2], sums: &mut [V]) {
        let weight = Many::splat(self.weight);
        match (self.before, self.heavy || self.shifted) {
            (Before::Nothing, false) => for_each_point(
                sums,
                factors,
                #[inline(always)]
                |_, _, a, b| p.mul(a, b) * weight,
            ),
            (Before::Small, false) => for_each_point(
                sums,
                factors,
                #[inline(always)]
                |_, sum, a, b| p.mul(a, b).mul_add(weight, sum),
            ),
            _ => for_each_point(
                sums,
                factors,
                #[inline(always)]
                |first, sum, a, b| {
                    let mut product = p.mul(a, b);
                    if self.shifted {
                        // A pair holds the values at its root x and at −x. The roots of a square's
                        // pairs are the second half of its lane roots.
                        let half = V::LANES / 2;
                        let root = |pair: usize| roots[pair + (pair / half + 1) * half];
                        let (x, y, zero) = (root(first / 2), root(first / 2 + 1), V::zeroed());
                        product = p.mul(product, Many([x, zero - x, y, zero - y]));
                    }
                    let term = if self.heavy {
                        p.mul(product, weight)
                    } else {
                        product * weight
                    };
                    match self.before {
                        Before::Nothing => term,
                        Before::Small => sum + term,
                        Before::Large => p.reduce(sum) + term,
                    }
                },
            ),
        }
    }
}

/// Replaces each four of `values` by `next` of their position, of them, and of the same points of
/// `a` and `b`.
#[inline(always)]
fn for_each_point<V: Vector>(
    values: &mut [V],
    [a, b]: [&[V]; 2],
    next: impl Fn(usize, Four<V>, Four<V>, Four<V>) -> Four<V>,
) {
    let others = a.as_chunks().0.iter().zip(b.as_chunks().0);
    for (i, (values, (&a, &b))) in fours(values).iter_mut().zip(others).enumerate() {
        Many(*values) = next(4 * i, Many(*values), Many(a), Many(b));
    }
}
