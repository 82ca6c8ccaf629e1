//! Forms, evaluated on transformed operands: Σ weight·A(x)·B(x) at each point x.
//!
//! A term takes one modular product a point. A sum is reduced only when it could outgrow its bound.

use std::ops::Range;

use super::butterfly::Butterflies;
use super::field;
use super::form::Form;
use crate::simd::vector::Vector;

/// The most vectors that go through a form together: their sums stay in the L1 cache.
const BATCH: usize = 64;
/// Vectors in one iteration of an unrolled loop. It divides a quarter of any row.
const UNROLL: usize = 4;
/// A product of loose values is at most 1.16p, so this many of them and a tight value stay below
/// the 9p that may be multiplied by a tight one.
const MAX_WEIGHT: u32 = 7;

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
                    field::tight(residue, prime)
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
        results * BATCH
    }

    /// Replaces `points` of the operands in `tables` by those of the results, times `scale`.
    pub fn run<V: Vector>(
        &self,
        roots: &Butterflies<'_, V>,
        twist: V,
        scale: V,
        tables: &mut [&mut [V]],
        points: Range<usize>,
        scratch: &mut [V],
    ) {
        V::enter(
            #[inline(always)]
            || {
                let p = roots.p;
                for start in points.clone().step_by(BATCH) {
                    let batch = start..points.end.min(start + BATCH);
                    for (form, sums) in self.forms.iter().zip(scratch.chunks_exact_mut(BATCH)) {
                        let sums = &mut sums[..batch.len()];
                        if form.is_empty() {
                            sums.fill(V::zeroed());
                        }
                        for step in form {
                            let a = &tables[step.left][batch.clone()];
                            let b = &tables[step.right][batch.clone()];
                            step.add(roots, twist, start, [a, b], sums);
                        }
                    }
                    let results = tables[..self.forms.len()].iter_mut();
                    for (table, sums) in results.zip(scratch.chunks_exact(BATCH)) {
                        let sums = &sums[..batch.len()];
                        for_each_point(
                            &mut table[batch.clone()],
                            [sums, sums],
                            #[inline(always)]
                            |_, sum, _| {
                                p.mul(sum, scale) // 1.22
                            },
                        );
                    }
                }
            },
        );
    }
}

impl Step {
    /// Adds this term to `sums`, which are the points from `start` on.
    #[inline(always)]
    fn add<V: Vector>(
        &self,
        roots: &Butterflies<'_, V>,
        twist: V,
        start: usize,
        factors: [&[V]; 2],
        sums: &mut [V],
    ) {
        let (p, weight) = (roots.p, V::splat(self.weight));
        match (self.before, self.heavy || self.shifted) {
            (Before::Nothing, false) => {
                for_each_point(
                    sums,
                    factors,
                    #[inline(always)]
                    |_, a, b| p.mul(a, b) * weight,
                );
            }
            (Before::Small, false) => {
                for_each_point(
                    sums,
                    factors,
                    #[inline(always)]
                    |sum, a, b| p.mul(a, b).mul_add(weight, sum),
                );
            }
            _ => {
                let pairs = factors[0]
                    .as_chunks::<2>()
                    .0
                    .iter()
                    .zip(factors[1].as_chunks::<2>().0);
                for (j, (sums, (a, b))) in sums
                    .as_chunks_mut::<2>()
                    .0
                    .iter_mut()
                    .zip(pairs)
                    .enumerate()
                {
                    let mut products = [p.mul(a[0], b[0]), p.mul(a[1], b[1])];
                    if self.shifted {
                        // Points 2j and 2j + 1 are the values at x = θ·w[j] and at its negative.
                        let x = p.mul(twist, roots.twiddle(start / 2 + j));
                        products = [p.mul(products[0], x), p.mul(products[1], V::zeroed() - x)];
                    }
                    for (sum, product) in sums.iter_mut().zip(products) {
                        let term = if self.heavy {
                            p.mul(product, weight)
                        } else {
                            product * weight
                        };
                        *sum = match self.before {
                            Before::Nothing => term,
                            Before::Small => *sum + term,
                            Before::Large => p.reduce(*sum) + term,
                        };
                    }
                }
            }
        }
    }
}

/// Replaces each of `values` by `next` of it and of the same point of both `others`.
#[inline(always)]
fn for_each_point<V: Vector>(values: &mut [V], [a, b]: [&[V]; 2], next: impl Fn(V, V, V) -> V) {
    let others = a
        .as_chunks::<UNROLL>()
        .0
        .iter()
        .zip(b.as_chunks::<UNROLL>().0);
    for (values, (a, b)) in values.as_chunks_mut::<UNROLL>().0.iter_mut().zip(others) {
        for i in 0..UNROLL {
            values[i] = next(values[i], a[i], b[i]);
        }
    }
}
