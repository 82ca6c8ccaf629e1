//! The vector trait, its back ends, and the short loops that need a CPU's vectors.

pub(crate) mod backend;
mod decimal_sum;
mod decimal_text;
pub(crate) mod modulus;
mod panels;
pub(crate) mod vector;

pub(crate) use backend::Backend;
pub(crate) use decimal_sum::add_decimal;
pub(crate) use decimal_text::{LimbText, to_ascii};
pub(crate) use panels::Panels;

/// The radix of a decimal limb.
pub(crate) const DECIMAL_LIMB: u64 = 10u64.pow(18);
/// The digits in one.
pub(crate) const LIMB_DIGITS: usize = DECIMAL_LIMB.ilog10() as usize;
