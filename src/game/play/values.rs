//! The values of the first distances, by the cheaper of two routes.
//!
//! g(n) = mex{g(n − step)}, the least value that no move leads to. In misère play the same rule
//! gives the winners, if values are capped at 1 and a distance with no move has value 1.

use std::ops::Range;

use super::convention::Convention;
use super::{sieve, sliding};
use crate::game::Game;
use crate::game::rules::{runs, word_steps};
use crate::runtime::cost::Cost;
use crate::runtime::error::Result;
use crate::runtime::progress;
use crate::runtime::progress::Ticker;

/// A table that is yet to be computed.
pub(super) struct Table {
    steps: Vec<usize>,
    runs: Vec<Range<usize>>,
    convention: Convention,
    len: usize,
}

impl Table {
    pub fn new(game: &Game, convention: Convention, len: usize) -> Self {
        let steps = word_steps(game.steps_within(&(len - 1).into()));
        let runs = runs(&steps);
        Self {
            steps,
            runs,
            convention,
            len,
        }
    }

    pub fn cost(&self) -> Cost {
        // The values, the sieve's two sets, and the counts or the patterns of the steps.
        let bytes = self.len as f64 * 4.25 + self.steps.len() as f64 * 4.0;
        let (sliding, sieve) = self.seconds();
        let pattern = if sliding <= sieve {
            0.0
        } else {
            sieve::pattern_bytes(&self.steps)
        };
        Cost::memory(bytes + pattern) + Cost::time(sliding.min(sieve))
    }

    pub fn values(&self) -> Result<Vec<u32>> {
        let (sliding, sieve) = self.seconds();
        let seconds = sliding.min(sieve);
        let ticker = &mut Ticker::new(seconds / self.len as f64);
        progress::track(seconds, || match sliding <= sieve {
            true => sliding::values(&self.runs, self.convention, self.len, ticker),
            false => sieve::values(&self.steps, self.convention, self.len, ticker),
        })
    }

    /// The time of each route.
    fn seconds(&self) -> (f64, f64) {
        let sliding = sliding::seconds(self.runs.len(), self.len);
        (
            sliding,
            sieve::seconds(&self.steps, self.convention, self.len),
        )
    }
}

/// The oracle of both routes.
#[cfg(test)]
pub(super) fn by_definition(steps: &[usize], convention: Convention, len: usize) -> Vec<u32> {
    let mut values: Vec<u32> = Vec::new();
    for distance in 0..len {
        let options = steps.iter().map_while(|&step| distance.checked_sub(step));
        let options: std::collections::BTreeSet<u32> = options.map(|next| values[next]).collect();
        values.push(match convention {
            Convention::Normal => (0..).find(|value| !options.contains(value)).unwrap(),
            Convention::Misere => u32::from(options.is_empty() || options.contains(&0)),
        });
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring::tests::test_size;

    #[test]
    fn both_routes_follow_the_definition() {
        let mut rng = fastrand::Rng::with_seed(4);
        for round in 0..test_size(100) {
            let (lowest, width) = (rng.usize(1..40), rng.usize(1..[10, 700][round % 2]));
            let density = [0.01, 0.03, 0.5, 0.97, 1.0][rng.usize(..5)];
            let steps: Vec<usize> = (lowest..lowest + width)
                .filter(|_| rng.f64() < density)
                .collect();
            let (len, ticker) = (rng.usize(1..1300), &mut Ticker::new(0.0));
            for convention in [Convention::Normal, Convention::Misere] {
                let expected = by_definition(&steps, convention, len);
                let slid = sliding::values(&runs(&steps), convention, len, ticker).unwrap();
                assert_eq!(slid, expected, "{steps:?} {convention:?}");
                assert_eq!(
                    sieve::values(&steps, convention, len, ticker).unwrap(),
                    expected,
                    "{steps:?} {convention:?}"
                );
            }
        }
    }

    #[test]
    fn the_routes_agree_on_large_values() {
        let steps: Vec<usize> = (1..9000).filter(|step| step % 4999 != 0).collect();
        let ticker = &mut Ticker::new(0.0);
        let slid = sliding::values(&runs(&steps), Convention::Normal, 30_000, ticker).unwrap();
        assert!(slid.iter().any(|&value| value > 64 * 64));
        assert_eq!(
            slid,
            sieve::values(&steps, Convention::Normal, 30_000, ticker).unwrap()
        );
    }

    #[test]
    fn the_sieve_can_be_cancelled_before_its_first_tick() {
        let ticker = &mut Ticker::new(0.0);
        crate::ring::tests::assert_polls(|| sieve::values(&[1], Convention::Normal, 9, ticker));
    }
}
