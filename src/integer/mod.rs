//! Number theory on integers: primes, factoring, gcds and remainders.

pub(crate) mod convert;
pub(crate) mod crt;
pub(crate) mod diophantine;
pub(crate) mod euclidean;
pub(crate) mod factor;
pub(crate) mod gcd;
pub(crate) mod norms;
pub(crate) mod primes;
pub(crate) mod rational;
