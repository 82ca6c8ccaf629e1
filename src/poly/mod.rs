//! Polynomials and power series, over any ring.

mod content;
pub(crate) mod cyclotomic;
mod dense;
mod division;
pub(crate) mod factor;
pub(crate) mod factored;
pub(crate) mod gcd;
pub(crate) mod minimal;
pub(crate) mod order;
pub(crate) mod quotient;
pub(crate) mod roots;
#[cfg(test)]
pub(crate) mod samples;
mod series;
pub(crate) mod sparse;
mod substitution;

pub(crate) use content::{content, primitive};
pub(crate) use dense::{
    Polynomial, add_assign, derivative, mul, reversed, scale, sub_assign, trimmed, valuation,
};
pub(crate) use division::{div_rem, exact_div, monic};
pub(crate) use series::{divide_series, inverse_series, mul_low};
pub(crate) use substitution::{dilated, evaluate, evaluate_in, shifted, with_roots_raised};
