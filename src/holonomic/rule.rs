//! Equations whose coefficients are polynomials in n, as they were written.

use num_bigint::BigInt;

use crate::integer::rational::Rational;
use crate::poly::trimmed;
use crate::ring::Integers;
use crate::runtime::error::{Error, Result};
use crate::runtime::limits;

/// A sequence u with its `stated` values from the index `first` on. After them,
/// `leading`(n)·u(n) is the sum of the `links`. Polynomials rise from the constant term.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    /// It is empty for a sum or product, whose values cannot be stated.
    pub name: String,
    pub first: BigInt,
    pub stated: Vec<Rational>,
    pub leading: Vec<BigInt>,
    pub links: Vec<Link>,
}

/// `coefficient`(n)·v(n − `lag`), where v is the rule number `sequence`.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub sequence: usize,
    pub lag: usize,
    pub coefficient: Vec<BigInt>,
}

impl Rule {
    /// The first index at which the equation applies.
    pub fn applies_from(&self) -> BigInt {
        &self.first + self.stated.len()
    }
}

/// The rules that a target depends on, each after those that it uses at the same index.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub list: Vec<Rule>,
    pub target: usize,
    /// How many of its latest values each sequence has to keep. The target keeps one at least.
    pub depths: Vec<usize>,
}

impl Rules {
    pub fn new(mut rules: Vec<Rule>, target: usize) -> Result<Self> {
        for rule in &mut rules {
            let trim = |a: &mut Vec<BigInt>| *a = trimmed(&Integers, std::mem::take(a));
            trim(&mut rule.leading);
            rule.links.retain_mut(|link| {
                trim(&mut link.coefficient);
                !link.coefficient.is_empty()
            });
        }
        let order = order(&rules, target)?;
        let mut places = vec![0; rules.len()];
        (0..order.len()).for_each(|place| places[order[place]] = place);
        let mut list: Vec<Rule> = order.iter().map(|&at| rules[at].clone()).collect();
        let (target, mut depths) = (places[target], vec![0; list.len()]);
        depths[target] = 1;
        for link in list.iter_mut().flat_map(|rule| &mut rule.links) {
            link.sequence = places[link.sequence];
            depths[link.sequence] = link.lag.max(depths[link.sequence]);
        }
        limits::admit_order(depths.iter().copied().fold(0, usize::saturating_add))?;
        if let Some(rule) = list.iter().find(|rule| rule.leading.is_empty()) {
            return Err(Error::bad_input(format!(
                "the coefficient of {}(n) is 0 at every index",
                rule.name
            )));
        }
        Ok(Self {
            list,
            target,
            depths,
        })
    }

    /// The first index that any sequence has.
    pub fn earliest(&self) -> BigInt {
        let firsts = self.list.iter().map(|rule| &rule.first);
        firsts.min().cloned().unwrap_or_default()
    }
}

/// The numbers of the rules that `target` needs, sorted by their links of lag 0.
fn order(rules: &[Rule], target: usize) -> Result<Vec<usize>> {
    let (mut is_waiting, mut unvisited) = (vec![false; rules.len()], vec![target]);
    while let Some(at) = unvisited.pop() {
        if !std::mem::replace(&mut is_waiting[at], true) {
            unvisited.extend(rules[at].links.iter().map(|link| link.sequence));
        }
    }
    let mut order = Vec::new();
    while is_waiting.contains(&true) {
        let placed = order.len();
        for (at, rule) in rules.iter().enumerate() {
            let is_known = |link: &Link| link.lag > 0 || !is_waiting[link.sequence];
            if is_waiting[at] && rule.links.iter().all(is_known) {
                is_waiting[at] = false;
                order.push(at);
            }
        }
        if order.len() == placed {
            return Err(Error::bad_input(
                "the equations define terms of the same index by each other",
            ));
        }
    }
    Ok(order)
}
