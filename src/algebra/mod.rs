//! Polynomials, matrices and powers, over any ring.

pub(crate) mod allowance;
pub(crate) mod characteristic;
pub(crate) mod cyclotomic;
mod diophantine;
pub(crate) mod elimination;
pub(crate) mod factor;
pub(crate) mod factor_integer;
pub(crate) mod factor_mod;
pub(crate) mod fit;
pub(crate) mod gcd;
pub(crate) mod growth;
mod lacunary;
pub(crate) mod lift;
pub(crate) mod matrix;
pub(crate) mod matrix_power;
pub(crate) mod norms;
pub(crate) mod order;
pub(crate) mod pade;
pub(crate) mod poly;
pub(crate) mod power;
pub(crate) mod prices;
pub(crate) mod primes;
pub(crate) mod quotient;
pub(crate) mod radius;
pub(crate) mod reeds_sloane;
pub(crate) mod sparse;
pub(crate) mod vector;
