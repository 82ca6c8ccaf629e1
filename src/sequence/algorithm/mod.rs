//! The terms of a generating function, in any ring. Nothing here chooses between the algorithms.

pub(super) mod blocks;
pub(super) mod bostan_mori;
pub(super) mod cascade;
pub(super) mod fiduccia;
pub(super) mod fiduccia_cost;
pub(crate) mod iterate;
pub(super) mod partial_fractions;
pub(super) mod polynomial_table;
pub(super) mod power_table;
pub(super) mod quasi_polynomial;
pub(super) mod sliding_sum;
