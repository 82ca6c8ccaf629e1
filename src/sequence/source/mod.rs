//! The ways to give a sequence. Each is a [`Source`], and has an oracle of its own.

mod closure;
pub(crate) mod equations;
mod interface;
mod prefix_sums;
mod product;
mod representation;
pub(super) mod reversal;
mod series;
mod shift;
mod signature;
mod trace;
mod truncation;

pub(super) use closure::{Operation, Power, Subsequence, Termwise};
pub(crate) use interface::{Decomposition, Dilation, Scope, Source, Workload};
pub(crate) use prefix_sums::PrefixSums;
pub(crate) use product::Product;
pub(super) use shift::Shift;
pub(crate) use signature::{Definition, Naive, Start};
pub(super) use trace::Trace;
pub(super) use truncation::Truncation;
