//! The dense board, which is the usual one: every multiple of the steps' gcd is a node.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::board::{Board, Endings, Round};
use crate::game::rules::runs;
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::format;
use crate::runtime::progress::Ticker;

/// Node i stands for the number `target` + i·`unit`.
#[derive(Debug)]
pub(super) struct DenseBoard {
    target: BigInt,
    unit: BigInt,
    /// The target and the unit, if they fit words.
    narrow: Option<(i64, i64)>,
    steps: Vec<usize>,
    runs: Vec<Range<usize>>,
    top: usize,
    round: Round,
    /// The endings of the lowest nodes. Each higher node has just those of the node one least step
    /// below, a move later.
    endings: Vec<Endings>,
}

impl DenseBoard {
    /// `steps` are counted in units, at least one, and none is above `top`.
    pub fn new(
        target: BigInt,
        unit: BigInt,
        steps: Vec<usize>,
        top: usize,
        round: Round,
    ) -> Result<Self> {
        let runs = runs(&steps);
        Ok(Self {
            narrow: target.to_i64().zip(unit.to_i64()),
            endings: endings(&runs, top, round)?,
            target,
            unit,
            steps,
            runs,
            top,
            round,
        })
    }
}

/// The endings from node 0 up, as far as any is new: not inherited from one least step s below.
///
/// Only a new ending is passed on to the nodes a step above, since an inherited one reaches them
/// with the two moves swapped. Of the pairs (node, turn) that differ by multiples of (s, 1), only
/// the lowest is new. So at most s·round are, each a step above another, whatever the top is.
fn endings(runs: &[Range<usize>], top: usize, round: Round) -> Result<Vec<Endings>> {
    let (least, longest) = (runs[0].start, runs[runs.len() - 1].end - 1);
    let new_endings = least as f64 * round.0 as f64;
    let len = (new_endings * longest as f64).min(top as f64) + 1.0;
    let steps: usize = runs.iter().map(Range::len).sum();
    let marks = (new_endings * steps as f64).min(len * (runs.len() * round.0) as f64);
    let cost = Cost {
        bytes: len * size_of::<Endings>() as f64,
        seconds: WORD_OP * (5.0 * len + 2.0 * marks),
    };
    cost.admit(|| {
        format!(
            "a search for dead ends among {} numbers",
            format::roughly(len)
        )
    })?;

    let mut endings: Vec<Endings> = Vec::with_capacity(len as usize);
    endings.push(1);
    // For each turn and run, the node up to which that run has passed that turn on.
    let mut passed = vec![vec![0; runs.len()]; round.0];
    let (mut node, mut ticker) = (0, Ticker::new(cost.seconds / len));
    while node < endings.len() {
        let inherited = node
            .checked_sub(least)
            .map_or(0, |lower| round.delay(endings[lower], 1));
        let new = endings[node] & !inherited;
        endings[node] |= inherited;
        for turn in (0..round.0).filter(|turn| new >> turn & 1 == 1) {
            endings.resize(top.min(node + longest) + 1, 0);
            let later = round.delay(1 << turn, 1);
            for (run, passed) in runs.iter().zip(&mut passed[turn]) {
                let span = (node + run.start).max(*passed)..(node + run.end).min(top + 1);
                *passed = span.end;
                endings
                    .get_mut(span)
                    .into_iter()
                    .flatten()
                    .for_each(|set| *set |= later);
            }
        }
        node += 1;
        ticker.tick()?;
    }
    Ok(endings)
}

impl Board for DenseBoard {
    fn top(&self) -> usize {
        self.top
    }

    fn below(&self, node: usize, choice: usize) -> Option<usize> {
        node.checked_sub(*self.steps.get(choice)?)
    }

    fn endings(&self, node: usize) -> Endings {
        let least = self.steps[0];
        let moves = (node + 1)
            .saturating_sub(self.endings.len())
            .div_ceil(least);
        self.round.delay(self.endings[node - moves * least], moves)
    }

    fn number(&self, node: usize) -> BigInt {
        let narrow = |(target, unit): (i64, i64)| {
            unit.checked_mul(node.try_into().ok()?)?.checked_add(target)
        };
        match self.narrow.and_then(narrow) {
            Some(number) => number.into(),
            None => &self.unit * node + &self.target,
        }
    }

    fn runs(&self) -> Option<&[Range<usize>]> {
        Some(&self.runs)
    }
}
