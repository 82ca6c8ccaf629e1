//! The convolution kernel, behind every large product of integers or polynomials.
//!
//! It evaluates [forms](Form), sums of products, by a truncated number-theoretic transform modulo
//! up to four primes of 49 bits, held exactly in `f64` lanes. Each operand is transformed once,
//! products are added in the transform domain, and each result is inverted once. For n coefficients
//! a transform takes (n/2)·log₂ n butterflies and 8n bytes for each prime. Source: Pollard (1971).
//!
//! | step | file |
//! | --- | --- |
//! | entry, for integers and for polynomials modulo a word | `limbs`, `residues` |
//! | entry, for steps of the Bostan–Mori algorithm | `halving` |
//! | the layout as a table, and the estimates of time and memory | `shape` |
//! | the order of the passes | `convolve` |
//! | the transform of the columns | `columns`, `truncated` |
//! | the transform of the rows, and the products | `rows`, `pointwise` |
//! | the arithmetic of both | `butterfly`, `squares`, `field` |
//! | the Chinese remainder theorem, and the bound that makes it exact | `garner` |
//! | from coefficients to limbs | `carry` |
//!
//! The arithmetic, and the meaning of *tight* and *loose*, are in `simd::modulus`.

mod butterfly;
mod carry;
mod columns;
mod convolve;
pub mod field;
pub mod form;
pub mod garner;
mod halving;
mod limbs;
mod pointwise;
mod radix;
mod residues;
mod rows;
pub mod shape;
mod squares;
mod truncated;

pub use convolve::Observer;
pub use form::{Form, Term};
pub use halving::halved;
pub use limbs::{limb_forms, primes};
pub use radix::{Product, Radix};
pub use residues::residue_forms;
pub use shape::{PADDING, expect, primes_at_once, seconds, tile_bytes};
