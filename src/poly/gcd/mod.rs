//! Greatest common divisors of polynomials, modulo a prime and over the integers.
//!
//! Arguments must be trimmed, and results are.

mod bezout;
mod euclid;
mod fraction;
mod integer;
mod square_free;

pub(crate) use bezout::bezout;
pub(crate) use euclid::{extended_gcd_mod, gcd_mod, gcd_mod_cost, gcd_mod_seconds, half_gcd};
pub(crate) use fraction::lowest_terms;
pub(crate) use integer::gcd;
pub(crate) use square_free::square_free;
