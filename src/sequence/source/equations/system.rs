//! The rules of a system of equations, and the order in which they are evaluated.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::poly::sparse::SparsePolynomial;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::runtime::limits::MAX_ORDER;
use crate::sequence::source::interface::{Scope, Source};

/// The term `coefficient`·u(n − `lag`), where u has the number `sequence`.
#[derive(Clone, Debug)]
pub(crate) struct Link<C = BigInt> {
    pub sequence: usize,
    pub lag: usize,
    pub coefficient: C,
}

/// A sequence: its `stated` values from the index `first` on, and then the sum of its `links`.
#[derive(Clone)]
pub(crate) struct Rule<Index = BigInt> {
    pub first: Index,
    pub stated: Vec<BigInt>,
    pub links: Vec<Link>,
    /// In place of values and links, a source of all its terms.
    pub input: Option<Arc<dyn Source>>,
}

/// The numbers of the nodes in an order where each follows all that it `needs`, or else a node
/// on a cycle.
pub(crate) fn dependency_order(needs: &[Vec<usize>]) -> Result<Vec<usize>, usize> {
    let (mut order, mut is_done) = (Vec::new(), vec![false; needs.len()]);
    let mut is_reached = is_done.clone();
    let mut path = Vec::new();
    for root in 0..needs.len() {
        if !std::mem::replace(&mut is_reached[root], true) {
            path.push((root, needs[root].iter()));
        }
        while let Some((node, unseen)) = path.last_mut() {
            match unseen.next() {
                Some(&next) if is_done[next] => {}
                Some(&next) if is_reached[next] => return Err(next),
                Some(&next) => {
                    is_reached[next] = true;
                    path.push((next, needs[next].iter()));
                }
                None => {
                    is_done[*node] = true;
                    order.push(*node);
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}

/// The sequences that one depends on, in an order of evaluation. Time counts from the lowest
/// index of any of them.
#[derive(Clone)]
pub(super) struct Equations {
    pub rules: Vec<Rule<usize>>,
    pub target: usize,
}

impl Rule<usize> {
    /// Σ coefficient·x^lag over the links to one `sequence`.
    pub(super) fn polynomial(&self, sequence: usize) -> SparsePolynomial {
        let links = self.links.iter().filter(|link| link.sequence == sequence);
        links
            .map(|link| (link.lag, link.coefficient.clone()))
            .collect()
    }
}

impl Equations {
    pub fn new(rules: Vec<Rule>, target: usize) -> Result<Self> {
        let (mut is_needed, mut waiting) = (vec![false; rules.len()], vec![target]);
        while let Some(i) = waiting.pop() {
            if !std::mem::replace(&mut is_needed[i], true) {
                waiting.extend(rules[i].links.iter().map(|link| link.sequence));
            }
        }
        let same_index = |rule: &Rule| {
            let links = rule.links.iter().filter(|link| link.lag == 0);
            links.map(|link| link.sequence).collect()
        };
        let mut order = dependency_order(&rules.iter().map(same_index).collect::<Vec<_>>())
            .map_err(|_| Error::bad_input("the equations form a cycle at one index"))?;
        order.retain(|&i| is_needed[i]);
        let mut rank = vec![0; rules.len()];
        order
            .iter()
            .enumerate()
            .for_each(|(new, &old)| rank[old] = new);

        let origin = order
            .iter()
            .map(|&i| &rules[i].first)
            .min()
            .cloned()
            .unwrap_or_default();
        let mut rules: Vec<Option<Rule>> = rules.into_iter().map(Some).collect();
        let renumbered = |mut rule: Rule| {
            let late = rule.first - &origin;
            let first = late.to_usize().filter(|&late| late <= 2 * MAX_ORDER);
            for link in &mut rule.links {
                link.sequence = rank[link.sequence];
            }
            Ok(Rule {
                first: first.ok_or_else(|| too_far_apart(&late))?,
                stated: rule.stated,
                links: rule.links,
                input: rule.input,
            })
        };
        let kept = order.iter().filter_map(|&i| rules[i].take());
        Ok(Self {
            rules: kept.map(renumbered).collect::<Result<_>>()?,
            target: rank[target],
        })
    }

    /// Each input with its number, and with what is asked of it in the `scope` of the target.
    pub fn inputs<'a>(
        &self,
        scope: Scope<'a>,
    ) -> impl Iterator<Item = (usize, &Arc<dyn Source>, Scope<'a>)> {
        let end = scope
            .horizon
            .map(|last| last.saturating_add(self.rules[self.target].first as u64));
        self.rules.iter().enumerate().filter_map(move |(i, rule)| {
            let horizon = end.map(|end| end.saturating_sub(rule.first as u64));
            Some((i, rule.input.as_ref()?, Scope { horizon, ..scope }))
        })
    }

    /// The same system in the `scope`, with each input given by its recurrence.
    pub fn resolved(self: &Arc<Self>, scope: Scope<'_>) -> Result<Arc<Self>> {
        let mut resolved = Arc::clone(self);
        for (sequence, input, scope) in self.inputs(scope) {
            let (definition, rule) = (
                input.definition(scope)?,
                &mut Arc::make_mut(&mut resolved).rules[sequence],
            );
            let lags = definition
                .denominator
                .iter()
                .enumerate()
                .skip(1)
                .filter(|(_, c)| c.bits() > 0);
            rule.links = lags
                .map(|(lag, c)| Link {
                    sequence,
                    lag,
                    coefficient: -c,
                })
                .collect();
            rule.stated = definition.naive(scope)?.take(definition.order()).collect();
            rule.input = None;
        }
        Ok(resolved)
    }

    /// The time from which every sequence follows its equation.
    pub fn settled(&self) -> usize {
        let ends = self.rules.iter().map(|rule| rule.first + rule.stated.len());
        ends.max().unwrap_or(0)
    }

    /// For each sequence, how far back the equations look at it; at least 1.
    pub fn depths(&self) -> Vec<usize> {
        let mut depths = vec![1; self.rules.len()];
        for link in self.rules.iter().flat_map(|rule| &rule.links) {
            depths[link.sequence] = depths[link.sequence].max(link.lag);
        }
        depths
    }
}

fn too_far_apart(distance: &BigInt) -> Error {
    Error::limit(format!(
        "the sequences start {} indices apart, and the limit is {}; state their values at \
         nearer indices",
        format::integer(distance),
        2 * MAX_ORDER
    ))
}
