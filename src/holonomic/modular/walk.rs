//! What the routes to a residue have in common. A *walk* takes the steps of a chain modulo some
//! number, and a *reading* is the residue of the output after one of them.

use num_bigint::BigUint;

use crate::holonomic::chain::Chain;
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;

/// The outputs of a `chain` after `first` steps, and after each further step: `count` in all.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub chain: &'a Chain,
    pub first: &'a BigUint,
    pub count: usize,
}

/// The residues of a batch. A value whose denominator shares a factor with the modulus has none.
pub(super) type Readings = Vec<Option<BigUint>>;

/// A route that remembers where it has been. All chains that it is given must start alike, and
/// differ only in how far they go.
pub(super) trait Walk: Send + Sync {
    fn cost(&self, batch: Batch<'_>) -> Cost;
    /// Gives nothing if a division has lost too much of what was known.
    fn read(&mut self, batch: Batch<'_>) -> Result<Option<Readings>>;
}

/// The parts of the runs from step `from` up to step `to`: the number of the run, the steps of it
/// that come before, and those that are taken.
pub(super) fn pieces(
    chain: &Chain,
    from: &BigUint,
    to: &BigUint,
) -> Vec<(usize, BigUint, BigUint)> {
    let (mut pieces, mut start) = (Vec::new(), BigUint::ZERO);
    for (i, run) in chain.runs.iter().enumerate() {
        let end = &start + &run.count;
        let (low, high) = (from.max(&start), to.min(&end));
        if low < high {
            pieces.push((i, low - &start, high - low));
        }
        start = end;
    }
    pieces
}
