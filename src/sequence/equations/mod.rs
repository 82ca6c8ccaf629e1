//! A system of linear equations between sequences, as the source of one of them.
//!
//! A forcing term is a sequence like the others, with the equation of its own roots, so every
//! system here is homogeneous.

mod elimination;
mod steps;
mod transfer;

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};
use steps::Steps;

use super::Recurrence;
use super::definition::{Definition, Start};
use super::source::{Scope, Source, Walk, Workload};
use crate::poly::sparse::SparsePolynomial;
use crate::ring::product_tree;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::runtime::limits::{self, MAX_ORDER, MAX_ROWS};

/// Elimination is cubic in the number of sequences and hardly minds long lags. A transfer matrix
/// is the opposite, and takes over above this many.
const MAX_ELIMINATED: usize = 12;

/// The term `coefficient`·u(n − `lag`), where u has the number `sequence`.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub sequence: usize,
    pub lag: usize,
    pub coefficient: BigInt,
}

/// A sequence: its `stated` values from the index `first` on, and then the sum of its `links`.
#[derive(Clone, Debug)]
pub(crate) struct Rule<Index = BigInt> {
    pub first: Index,
    pub stated: Vec<BigInt>,
    pub links: Vec<Link>,
}

/// The roots c of a sum of polynomials times cⁿ, each with one more than its polynomial's degree.
pub(crate) type Roots = BTreeMap<BigInt, usize>;

/// The links by which the sequence with number `own` has these `roots`: ∏(1 − cx)^m kills it.
pub(crate) fn annihilator(roots: &Roots, own: usize) -> Result<Vec<Link>> {
    let factor = |&(root, &multiplicity): &(&BigInt, &usize)| {
        SparsePolynomial::from_iter([(0, BigInt::one()), (1, -root)]).power(multiplicity)
    };
    let product = product_tree(&Vec::from_iter(roots), &factor, &|a, b, _| a.times(&b))?;
    let link = |(lag, c): &(usize, BigInt)| Link {
        sequence: own,
        lag: *lag,
        coefficient: -c,
    };
    Ok(product.terms()[1..].iter().map(link).collect())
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

/// The sequence number `target` of a system. No link may reach below the first index of its
/// sequence, and links of lag 0 may form no cycle.
pub(crate) fn solve(rules: Vec<Rule>, target: usize) -> Result<Recurrence> {
    let offset = rules[target].first.clone();
    let mut equations = Equations::new(rules, target)?;
    let sequence = match &mut equations.rules[..] {
        // One equation is a recurrence as it stands, at any order.
        [only] => {
            limits::admit_order(only.stated.len())?;
            let denominator = SparsePolynomial::constant(1)
                .plus(only.polynomial(0).negative())
                .to_dense()?;
            let start = Start::Terms(std::mem::take(&mut only.stated));
            Recurrence::from_source(Arc::new(Definition { denominator, start }))
        }
        _ => Recurrence::from_source(Arc::new(equations)),
    };
    Ok(sequence.with_offset(offset))
}

/// The sequences that one depends on, in an order of evaluation. Time counts from the lowest
/// index of any of them.
#[derive(Debug)]
struct Equations {
    rules: Vec<Rule<usize>>,
    target: usize,
}

impl Rule<usize> {
    /// Σ coefficient·x^lag over the links to one `sequence`.
    fn polynomial(&self, sequence: usize) -> SparsePolynomial {
        let links = self.links.iter().filter(|link| link.sequence == sequence);
        links
            .map(|link| (link.lag, link.coefficient.clone()))
            .collect()
    }
}

impl Equations {
    fn new(rules: Vec<Rule>, target: usize) -> Result<Self> {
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
        let mut kept = Vec::new();
        for (
            i,
            Rule {
                first,
                stated,
                mut links,
            },
        ) in rules.into_iter().enumerate()
        {
            if is_needed[i] {
                let late = first - &origin;
                let first = late.to_usize().filter(|&late| late <= 2 * MAX_ORDER);
                let first = first.ok_or_else(|| too_far_apart(&late))?;
                links
                    .iter_mut()
                    .for_each(|link| link.sequence = rank[link.sequence]);
                kept.push((
                    rank[i],
                    Rule {
                        first,
                        stated,
                        links,
                    },
                ));
            }
        }
        kept.sort_by_key(|(rank, _)| *rank);
        let rules = kept.into_iter().map(|(_, rule)| rule).collect();
        Ok(Self {
            rules,
            target: rank[target],
        })
    }

    /// The time from which every sequence follows its equation.
    fn settled(&self) -> usize {
        let ends = self.rules.iter().map(|rule| rule.first + rule.stated.len());
        ends.max().unwrap_or(0)
    }

    /// For each sequence, how far back the equations look at it; at least 1.
    fn depths(&self) -> Vec<usize> {
        let mut depths = vec![1; self.rules.len()];
        for link in self.rules.iter().flat_map(|rule| &rule.links) {
            depths[link.sequence] = depths[link.sequence].max(link.lag);
        }
        depths
    }
}

impl Source for Arc<Equations> {
    fn definition(&self, scope: Scope<'_>) -> Result<Arc<Definition>> {
        let mut steps = Steps::new(Arc::clone(self), scope.modulus)?;
        let early = steps.terms_until(self.settled())?;
        let state_size: usize = self.depths().iter().sum();
        let definition = if self.rules.len() > MAX_ELIMINATED && state_size <= MAX_ROWS {
            transfer::definition(self, steps, early, scope)?
        } else {
            elimination::definition(self, &steps, early)?
        };
        let (Start::Terms(start) | Start::Numerator(start)) = &definition.start;
        limits::admit_order(start.len().max(definition.denominator.len() - 1))?;
        Ok(Arc::new(definition))
    }

    fn workload(&self, _scope: Scope<'_>) -> Result<Workload> {
        let links = || self.rules.iter().flat_map(|rule| &rule.links);
        let bits = links().map(|link| link.coefficient.bits()).max();
        Ok(Workload {
            products: links().count() as f64,
            coefficient_bits: bits.unwrap_or(0) as f64,
            values: self.depths().iter().sum::<usize>() as f64,
        })
    }

    fn walk(&self, scope: Scope<'_>) -> Result<Walk> {
        let mut steps = Steps::new(Arc::clone(self), scope.modulus)?;
        steps.terms_until(self.rules[self.target].first)?;
        Ok(Box::new(std::iter::repeat_with(move || {
            steps.step().clone()
        })))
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
