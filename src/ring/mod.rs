//! The traits [`Semiring`] and [`Ring`], and the rings that answers are computed in.
//!
//! | ring | elements | use |
//! | --- | --- | --- |
//! | [`Integers`] | `BigInt` | exact algebra |
//! | [`Decimals`] | [`Decimal`] | exact answers that will be printed |
//! | [`WordResidues`], [`MultiwordResidues`], [`WideResidues`] | `u64`, `[u64; 4]`, `BigInt` | ℤ/m, chosen by [`with_residues`] |
//! | [`Montgomery`] | `[u64; N]` | factoring integers |
//! | [`min_plus::MinPlus`] | `i64`, `i128`, `BigInt`, or ∞ | shortest walks |
//! | [`Balls`] | [`Ball`] | leading digits, with a proven error |
//!
//! In the headers of this layer and those above, M(n) is the time of a product of length n.

mod ball;
mod commutative;
pub(crate) mod cost;
mod integer;
pub(crate) mod min_plus;
mod modular;
pub(crate) mod plain;
pub(crate) mod power;
mod product_tree;
mod semiring;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use ball::{Ball, Balls, Interval};
pub(crate) use commutative::Ring;
pub(crate) use integer::binary::Integers;
pub use integer::decimal::Decimal;
pub(crate) use integer::decimal::product_sum::ProductSum;
pub(crate) use integer::decimal::ring::Decimals;
pub(crate) use integer::exact::Exact;
pub(crate) use integer::matrix::choose as choose_matrix_product;
pub(crate) use integer::reciprocal::{BARRETT_BITS, Reciprocal};
pub(crate) use modular::dispatch::with_residues;
pub(crate) use modular::montgomery::Montgomery;
pub(crate) use modular::multiword::MultiwordResidues;
pub(crate) use modular::reducer::Reducer;
pub(crate) use modular::residues::{MULTIWORD_BITS, Residues, residue_bits};
pub(crate) use modular::wide::WideResidues;
pub(crate) use modular::witness::{CHECK_PRIMES, WITNESS};
pub(crate) use modular::word::WordResidues;
pub(crate) use product_tree::product_tree;
pub(crate) use semiring::Semiring;

pub(crate) use crate::ntt::{Form, Term};
pub(crate) use crate::simd::LIMB_DIGITS;
