//! The vector trait, its back ends, and the short loops on limbs and words.

pub mod backend;
mod combination;
mod decimal_sum;
mod decimal_text;
mod divisor;
mod dot;
pub mod lanewise;
mod limb;
pub mod min_plus;
pub mod modulus;
mod panels;
pub mod schoolbook;
pub mod vector;

pub use backend::Backend;
pub use combination::combine;
pub use decimal_sum::add_decimal;
pub use decimal_text::to_ascii;
pub use divisor::Divisor;
pub use dot::dot_of_halves;
pub use limb::{DECIMAL_LIMB, LIMB_DIGITS, LimbText};
pub use panels::Panels;
