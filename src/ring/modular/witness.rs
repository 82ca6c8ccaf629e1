//! The primes of the self-check.

use super::word::WordResidues;

/// The three largest primes below 3·2⁶⁰, which no route to an answer uses. The NTT's primes
/// have 49 bits, and those for Chinese remaindering lie just below 2⁶².
pub(crate) const CHECK_PRIMES: [u64; 3] = [(3 << 60) - 137, (3 << 60) - 149, (3 << 60) - 155];
/// The ring of the check that every exact answer passes.
pub(crate) const WITNESS: WordResidues = WordResidues::new(CHECK_PRIMES[0]);
