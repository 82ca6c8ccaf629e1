//! The vector trait, its back ends, and the short loops that need a CPU's vectors.

pub(crate) mod backend;
mod combination;
mod decimal_sum;
mod decimal_text;
mod divisor;
mod dot;
pub(crate) mod lanewise;
mod limb;
pub(crate) mod min_plus;
pub(crate) mod modulus;
mod panels;
pub(crate) mod vector;

pub(crate) use backend::Backend;
pub(crate) use combination::combine;
pub(crate) use decimal_sum::add_decimal;
pub(crate) use decimal_text::to_ascii;
pub(crate) use divisor::Divisor;
pub(crate) use dot::dot_of_halves;
pub(crate) use limb::{DECIMAL_LIMB, LIMB_DIGITS, LimbText};
pub(crate) use panels::Panels;
