//! Division and greatest common divisors of polynomials, modulo a prime and over the integers.
//!
//! Arguments must be trimmed, and results are.

mod bezout;
mod division;
mod euclid;
mod integer;
mod square_free;

pub(crate) use bezout::bezout;
pub(crate) use division::{div_rem, divide_series, exact_div, monic};
pub(crate) use euclid::{descend, extended_gcd_mod, gcd_mod, gcd_mod_cost};
pub(crate) use integer::{content, gcd, primitive};
pub(crate) use square_free::{derivative, square_free};
