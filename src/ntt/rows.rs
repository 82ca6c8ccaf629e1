//! The pass over rows: finish the transforms, multiply, and begin the inverse, all in the cache.
//!
//! After the columns, row r is a polynomial modulo xᶜ − θᶜ, for c columns and a root θ of its own.
//! Putting x = θy, the *twist*, makes that yᶜ − 1 for every row, so all rows share one small table.
//! A row takes (c/2)·log₂ c + c products in each direction. Source: Bailey (1990).

use super::butterfly::{Butterflies, quarters};
use super::field::{self, Field, Roots};
use super::pointwise::Program;
use super::shape::Shape;
use super::truncated;
use crate::simd::modulus::Modulus;
use crate::simd::vector::Vector;

/// Powers of θ are made in this many independent chains, to hide the latency of a product.
const CHAINS: usize = 8;

/// What the groups of one pass share.
pub(super) struct Rows<'a, V> {
    shape: &'a Shape,
    field: &'a Field,
    program: &'a Program,
    /// θ for the rows of group 0.
    twists: V,
    /// θ⁻ᶜ for the same rows.
    untwists: V,
}

impl<'a, V: Vector> Rows<'a, V> {
    pub fn new(shape: &'a Shape, field: &'a Field, program: &'a Program) -> Self {
        let lanes = |roots, shift| {
            V::from_fn(|row| field::tight(root_of_row(field, roots, shift, row), field.prime))
        };
        let twists = lanes(&field.forward, shape.columns.ilog2());
        Self {
            shape,
            field,
            program,
            twists,
            untwists: lanes(&field.inverse, 0),
        }
    }

    /// The vectors of scratch that [`Rows::run`] needs.
    pub fn scratch_len(shape: &Shape, results: usize) -> usize {
        shape.columns + CHAINS + Program::scratch_len(results)
    }

    /// `tables` holds one group of each operand, and is left with that group of each result.
    pub fn run(&self, group: usize, tables: &mut [&mut [V]], scratch: &mut [V]) {
        let Self {
            shape,
            field,
            program,
            ..
        } = *self;
        let (prime, row) = (field.prime, group * V::LANES);
        let twist = root_of_row(field, &field.forward, shape.columns.ilog2(), row);
        // The inverse multiplies by θᶜ⁻ⁱ instead of θ⁻ⁱ, and doubles in each layer.
        let doublings = shape.columns.ilog2() + truncated::doublings(row, shape.rows);
        let untwist = root_of_row(field, &field.inverse, 0, row);
        let scale = field::mul(untwist, field.inverse_of_two_to(doublings), prime);
        let (powers, scratch) = scratch.split_at_mut(shape.columns + CHAINS);
        V::enter(
            #[inline(always)]
            || {
                let forward = Butterflies::new(prime, &field.forward, 1);
                let inverse = Butterflies::new(prime, &field.inverse, 1);
                let p = forward.p;
                let twist = p.reduce(p.mul(self.twists, V::splat(field::tight(twist, prime))));
                let scale = p.reduce(p.mul(self.untwists, V::splat(field::tight(scale, prime))));
                fill_powers(p, twist, powers);
                let quarter = shape.columns / 4;
                for table in &mut tables[..program.operands] {
                    twist_and_split(&forward, &mut table[..shape.columns], powers);
                }
                // The quarters are independent now, and each is finished while it is in the cache.
                for block in 0..4 {
                    let part = block * quarter..(block + 1) * quarter;
                    for table in &mut tables[..program.operands] {
                        forward.forward(&mut table[part.clone()], block);
                    }
                    program.run(&forward, twist, scale, tables, part.clone(), scratch);
                    for table in &mut tables[..program.results()] {
                        inverse.inverse(&mut table[part.clone()], block);
                    }
                }
                for table in &mut tables[..program.results()] {
                    join_and_untwist(&inverse, &mut table[..shape.columns], powers);
                }
            },
        );
    }
}

/// A 2^`shift`-th root of the θᶜ of `row`: the product of one root of unity for each bit of `row`.
fn root_of_row(field: &Field, roots: &Roots, shift: u32, row: usize) -> u64 {
    let bits = (0..usize::BITS - row.leading_zeros()).filter(|bit| row >> bit & 1 == 1);
    bits.fold(1, |root, bit| {
        field::mul(
            root,
            roots.of_order[(bit + 1 + shift) as usize],
            field.prime,
        )
    })
}

/// 1, θ, θ², …, each at most 0.55p.
#[inline(always)]
fn fill_powers<V: Vector>(p: Modulus<V>, twist: V, powers: &mut [V]) {
    let mut chains = [V::splat(1.0); CHAINS];
    for i in 1..CHAINS {
        chains[i] = p.mul(chains[i - 1], twist);
    }
    let step = p.reduce(p.mul(chains[CHAINS - 1], twist));
    for chunk in powers.as_chunks_mut::<CHAINS>().0 {
        for (power, chain) in chunk.iter_mut().zip(&mut chains) {
            *power = *chain;
            *chain = p.mul(*chain, step);
        }
    }
}

/// The twist, and the first two layers, whose only root besides 1 is w\[1\] = √−1.
#[inline(always)]
fn twist_and_split<V: Vector>(roots: &Butterflies<'_, V>, row: &mut [V], powers: &mut [V]) {
    let (p, root, quarter) = (roots.p, roots.twiddle(1), row.len() / 4);
    let ([a, b, c, d], [ta, tb, tc, td]) = (quarters(row, quarter), quarters(powers, quarter));
    for i in 0..quarter {
        let (y1, y3) = (p.mul(b[i], tb[i]), p.mul(d[i], td[i])); // 0.69
        let (y0, y2) = (p.mul(a[i], ta[i]), p.mul(c[i], tc[i]));
        let (sum, difference) = (y1 + y3, p.mul(y1 - y3, root)); // 1.38, 0.62
        let (low, high) = (p.reduce(y0 + y2), y0 - y2); // 0.5, 1.38
        [a[i], b[i], c[i], d[i]] = [low + sum, low - sum, high + difference, high - difference];
    }
}

/// The last two inverse layers, and the powers of θ from the top down.
#[inline(always)]
fn join_and_untwist<V: Vector>(roots: &Butterflies<'_, V>, row: &mut [V], powers: &mut [V]) {
    let (p, root, quarter) = (roots.p, roots.twiddle(1), row.len() / 4);
    let ([a, b, c, d], [td, tc, tb, ta]) =
        (quarters(row, quarter), quarters(&mut powers[1..], quarter));
    for (i, j) in (0..quarter).zip((0..quarter).rev()) {
        let (x, y) = (a[i] - b[i], p.mul(c[i] - d[i], root)); // 4, 0.83
        let (low, high) = (a[i] + b[i], c[i] + d[i]); // 4
        (a[i], c[i]) = (p.mul(low + high, ta[j]), p.mul(low - high, tc[j])); // k = 4.4, so 1.23
        (b[i], d[i]) = (p.mul(x + y, tb[j]), p.mul(x - y, td[j]));
    }
}
