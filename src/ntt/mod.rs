//! The one convolution kernel, and all of the SIMD.
//!
//! It evaluates [forms](Form), sums of products, by a truncated number-theoretic transform modulo
//! up to four primes of 49 bits, held exactly in `f64` lanes. Each operand is transformed once,
//! products are added in the transform domain, and each result is inverted once.
//!
//! Read `modulus` for the arithmetic, `shape` for the layout, `convolve` for the order of the
//! passes, and `garner` for the bound that makes it exact. `panels`, `sum` and `text` are the other
//! loops that need the CPU's vectors.

mod butterfly;
mod carry;
mod columns;
mod convolve;
mod field;
pub(crate) mod form;
mod garner;
mod limbs;
mod pointwise;
mod radix;
mod residues;
mod rows;
mod shape;
#[cfg(test)]
mod tests;
mod truncated;

pub(crate) use convolve::Observer;
pub(crate) use form::{Form, Term};
pub(crate) use limbs::{limb_forms, primes};
pub(crate) use radix::{Product, Radix};
pub(crate) use residues::residue_forms;
pub(crate) use shape::{PADDING, expect, primes_at_once, seconds, tile_bytes};
