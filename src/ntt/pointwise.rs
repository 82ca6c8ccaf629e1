//! Forms, evaluated on transformed operands.

use std::ops::Range;

use super::butterfly::Butterflies;
use super::field;
use super::form::Form;
use super::vector::Vector;

/// Vectors that go through a form together. It divides a quarter of any row.
const BATCH: usize = 4;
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
    /// The weight is too large for a plain product.
    heavy: bool,
    shifted: bool,
    /// The sum is reduced before this term is added.
    reduce: bool,
}

impl Program {
    pub fn new(operands: usize, forms: &[Form], prime: u64) -> Self {
        let plan = |form: &Form| {
            let mut load = 0;
            let steps = form.iter().map(|term| {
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
                    reduce,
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
        let results = &mut scratch.as_chunks_mut::<BATCH>().0[..self.forms.len()];
        V::enter(
            #[inline(always)]
            || {
                let p = roots.p;
                for start in points.step_by(BATCH) {
                    let batch = start..start + BATCH;
                    for (form, result) in self.forms.iter().zip(&mut *results) {
                        let mut sum = [V::zeroed(); BATCH];
                        for step in form {
                            let (a, b) = (
                                &tables[step.left][batch.clone()],
                                &tables[step.right][batch.clone()],
                            );
                            let (mut product, weight) =
                                ([V::zeroed(); BATCH], V::splat(step.weight));
                            for i in 0..BATCH {
                                product[i] = p.mul(a[i], b[i]);
                            }
                            if step.shifted {
                                // Points 2j and 2j + 1 are the values at x = θ·w[j] and at its negative.
                                for i in (0..BATCH).step_by(2) {
                                    let x = p.mul(twist, roots.twiddle((start + i) / 2));
                                    product[i] = p.mul(product[i], x);
                                    product[i + 1] = p.mul(product[i + 1], V::zeroed() - x);
                                }
                            }
                            if step.reduce {
                                for sum in &mut sum {
                                    *sum = p.reduce(*sum);
                                }
                            }
                            if step.heavy {
                                for i in 0..BATCH {
                                    sum[i] = sum[i] + p.mul(product[i], weight);
                                }
                            } else {
                                for i in 0..BATCH {
                                    sum[i] = product[i].mul_add(weight, sum[i]);
                                }
                            }
                        }
                        for i in 0..BATCH {
                            result[i] = p.mul(sum[i], scale); // 1.22
                        }
                    }
                    for (table, result) in tables.iter_mut().zip(&*results) {
                        table[batch.clone()].copy_from_slice(result);
                    }
                }
            },
        );
    }
}
