//! The residues of a sequence whose coefficients depend on n.
//!
//! | file | job |
//! | --- | --- |
//! | [`reduced`] | terms, ranges, sums and verification |
//! | [`residues`] | the prime powers of the modulus, the precision for each, and the exact value as a rival |
//! | [`p_adic`] | division by multiples of a prime |
//! | [`product`] | the product of many steps, by the cheapest of three routes, which [`plan`] prices |
//! | [`sampling`] | √n steps, by shifting sample points |
//! | [`steps`] | single steps, by finite differences |
//! | [`naive`] | the oracle |
//! | [`walk`] | what the oracle and the p-adic route have in common |

mod naive;
mod p_adic;
mod plan;
mod product;
mod reduced;
mod residues;
mod sampling;
mod steps;
#[cfg(test)]
mod tests;
mod walk;

pub(super) use reduced::Reduced;
