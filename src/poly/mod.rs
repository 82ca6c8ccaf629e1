//! Polynomials and power series, over any ring.

pub(crate) mod cyclotomic;
mod dense;
pub(crate) mod factor;
pub(crate) mod gcd;
pub(crate) mod minimal;
pub(crate) mod order;
pub(crate) mod quotient;
pub(crate) mod roots;
#[cfg(test)]
pub(crate) mod samples;
pub(crate) mod sparse;

pub(crate) use dense::{
    Polynomial, add_assign, inverse_series, mul, mul_low, reversed, scale, sub_assign, trimmed,
};
