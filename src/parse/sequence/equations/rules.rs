//! One sequence of a system, as a recurrence of the simplest kind that holds it.

use std::collections::HashMap;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::forcing;
use super::form::{Factor, Factors, Form, Summand};
use super::scaling::{Link, Rule, scaled};
use super::system::{System, reached};
use super::weight::{self, Affine, Weight};
use crate::any_sequence::AnySequence;
use crate::holonomic::{self, Holonomic};
use crate::integer::rational::{Rational, Scale};
use crate::parse::expr::bounded::{self, Bounded};
use crate::parse::expr::number;
use crate::poly;
use crate::rational::RationalRecurrence;
use crate::runtime::error::{At, Error, Result};
use crate::runtime::sort;
use crate::sequence::Recurrence;

/// The longest chain of sequences in which each holds a product or a subsequence of the next.
const MAX_NESTING: usize = 12;

/// Numbers the rules in the order in which they are first needed.
struct Numbering<K> {
    keys: Vec<K>,
    numbers: HashMap<K, usize>,
}

impl<K: Clone + Eq + std::hash::Hash> Numbering<K> {
    fn new(first: K) -> Self {
        let (keys, numbers) = (vec![first.clone()], HashMap::from([(first, 0)]));
        Self { keys, numbers }
    }

    fn of(&mut self, key: K) -> usize {
        let number = *self.numbers.entry(key.clone()).or_insert(self.keys.len());
        self.keys.extend((number == self.keys.len()).then_some(key));
        number
    }
}

impl System<'_> {
    pub fn sequence(&self, target: usize) -> Result<AnySequence> {
        if self.varying(target).is_some() {
            return self.holonomic(target).map(AnySequence::Holonomic);
        }
        let sequence = self.constant(target, 0)?;
        Ok(sequence
            .to_integer()
            .map_or(AnySequence::Rational(sequence), AnySequence::Integer))
    }

    /// The place of a summand that keeps the sequence `target` from having constant coefficients.
    pub fn varying(&self, target: usize) -> Option<usize> {
        let needs = self.needs(&|_, _| true);
        let is_needed = reached(&needs, target);
        (0..needs.len()).filter(|&i| is_needed[i]).find_map(|i| {
            let varies = |summand: &&Summand| {
                let is_own = |(j, _): (usize, _)| j == i || reached(&needs, j)[i];
                !summand.weight.is_polynomial()
                    || summand.has(Factor::is_hypergeometric)
                    || (summand.weight.degree() > 0 && summand.terms().any(is_own))
            };
            self.0[i]
                .equation
                .form
                .0
                .iter()
                .find(varies)
                .map(|summand| summand.at)
        })
    }

    /// The sequence `target`, which has constant coefficients, within so many others.
    fn constant(&self, target: usize, nesting: usize) -> Result<RationalRecurrence> {
        let (mut numbering, mut rules, mut forcings) =
            (Numbering::new(target), Vec::new(), Vec::new());
        while let Some(&i) = numbering.keys.get(rules.len()) {
            let (sequence, inverse) = (&self.0[i], self.leading(i).reciprocal()?.negative());
            let (mut links, mut others) = (Vec::new(), Vec::new());
            for summand in self.rest(i) {
                let weight = summand.weight.times(&inverse).at(summand.at)?;
                match (summand.link(), weight.constant()) {
                    (Some((j, shift)), Some(coefficient)) if !shift.is_positive() => {
                        let coefficient = number::admitted(coefficient).at(summand.at)?;
                        let (sequence, lag) = (numbering.of(j), bounded::order(&-shift)?);
                        links.push(Link {
                            sequence,
                            lag,
                            coefficient,
                        });
                    }
                    _ => {
                        let mut summand = Summand {
                            weight,
                            ..summand.clone()
                        };
                        others.push((summand.take(Factor::is_sequence), summand));
                    }
                }
            }
            // Summands with the same product of sequences make one forcing term.
            sort::by(&mut others, |a, b| a.0.cmp(&b.0));
            for group in others.chunk_by(|a, b| a.0 == b.0) {
                let form = Form(group.iter().map(|pair| pair.1.clone()).collect());
                forcings.push((rules.len(), sequence.start(), group[0].0.clone(), form));
            }
            let (first, stated, factor) = (sequence.first(), sequence.stated.clone(), None);
            rules.push(Rule {
                first,
                stated,
                links,
                factor,
            });
        }
        for (user, start, terms, form) in forcings {
            let (sequence, lag, coefficient) = (rules.len(), 0, Rational::one());
            rules[user].links.push(Link {
                sequence,
                lag,
                coefficient,
            });
            rules.push(
                self.forcing(&terms, &form, &start, sequence, nesting)
                    .at(form.0[0].at)?,
            );
        }
        scaled(rules)
    }

    /// The rule number `own` for the product of the `terms` and a plain `form`, from n = `start` on.
    fn forcing(
        &self,
        terms: &Factors,
        form: &Form,
        start: &BigInt,
        own: usize,
        nesting: usize,
    ) -> Result<Rule> {
        let mut rule = forcing::rule(form, start, own)?;
        for (term, exponent) in terms {
            let (integers, scale) = self.subsequence(term, start, nesting)?;
            let [divisor, ratio] = [scale.divisor, scale.ratio]
                .map(|part| Rational::from(part).power(&(-exponent).into()));
            rule.multiply(divisor?, &ratio?)?;
            let power = if *exponent == 1 {
                integers
            } else {
                integers.pow(*exponent as u32)
            };
            rule.factor = Some(
                rule.factor
                    .map_or_else(|| power.clone(), |so_far| so_far.times(&power)),
            );
        }
        Ok(rule)
    }

    /// The values of a `term` from n = `start` on, as integers over a scale, with the offset 0.
    fn subsequence(
        &self,
        term: &Factor,
        start: &BigInt,
        nesting: usize,
    ) -> Result<(Recurrence, Scale)> {
        let (whole, index): (RationalRecurrence, Affine) = match term {
            Factor::Term(j, _) if self.varying(*j).is_some() => {
                return Err(Error::bad_input(
                    "this sequence has coefficients that depend on n, so its terms may only be \
                     multiplied by rational functions of n, and their index must be n plus a constant",
                ));
            }
            Factor::Term(j, index) if nesting < MAX_NESTING => {
                (self.constant(*j, nesting + 1)?, index.clone())
            }
            Factor::Fibonacci([first, second], index) => {
                // Backwards, G(m) = F(−m) obeys G(m) = −G(m − 1) + G(m − 2).
                let sign = if index.slope.is_negative() { -1 } else { 1 };
                let index = Affine::new(&index.slope * sign, &index.shift * sign);
                let second = i16::from(*second) - if sign < 0 { i16::from(*first) } else { 0 };
                let mut whole = Recurrence::new([sign, 1], [i16::from(*first), second])?;
                let lowest = index.at(start);
                if lowest.is_negative() {
                    bounded::order(&-&lowest)?;
                    let values = [whole.term_bigint(&lowest)?, whole.term_bigint(&lowest + 1)?];
                    whole = Recurrence::new([sign, 1], values)?.with_offset(lowest);
                }
                (whole.into(), index)
            }
            _ => {
                return Err(Error::limit(format!(
                    "products of sequences nest more than {MAX_NESTING} deep here, which is the limit"
                )));
            }
        };
        let ((integers, scale), lowest) = (whole.scaled(), index.at(start));
        let gain = bounded::power(&scale.ratio, &(&lowest - integers.offset()))?;
        let scale = Scale {
            divisor: bounded::product(&scale.divisor, &gain)?,
            ratio: bounded::power(&scale.ratio, &index.slope)?,
        };
        Ok((integers.subsequence(index.slope, lowest)?, scale))
    }

    /// The sequence `target`, with each equation over its common denominator. A later term of
    /// another sequence is one of a copy that runs so far ahead.
    fn holonomic(&self, target: usize) -> Result<Holonomic> {
        let mut numbering = Numbering::new((target, BigInt::ZERO));
        let (mut rules, mut forcings) = (Vec::new(), Vec::new());
        while let Some((i, ahead)) = numbering.keys.get(rules.len()).cloned() {
            let (sequence, mut leading, mut links) = (&self.0[i], Vec::new(), Vec::new());
            let form = sequence.equation.form.clone().shifted(&ahead)?;
            let multiple =
                weight::common_denominator(form.0.iter().map(|summand| &summand.weight))?;
            for mut summand in form.0 {
                let Weight { above, below } =
                    std::mem::replace(&mut summand.weight, Weight::integer(1));
                let cofactor = poly::exact_div(&multiple, &below)?.unwrap_or_default();
                let coefficient = weight::product(&above, &cofactor)?;
                match summand.link() {
                    Some((j, shift)) if j == i && *shift == ahead => {
                        leading = Weight::from(coefficient).negative().above
                    }
                    Some((j, shift)) => {
                        let copy = shift.max(&ahead).clone();
                        let (lag, sequence) =
                            (bounded::order(&(&copy - shift))?, numbering.of((j, copy)));
                        links.push(holonomic::Link {
                            sequence,
                            lag,
                            coefficient,
                        });
                    }
                    None => forcings.push((
                        rules.len(),
                        sequence.start() - &ahead,
                        coefficient,
                        summand,
                    )),
                }
            }
            // Signs are turned so that the leading coefficient grows positive.
            if leading.last().is_some_and(BigInt::is_negative) {
                let own = forcings
                    .iter_mut()
                    .filter(|forcing| forcing.0 == rules.len());
                let all = links
                    .iter_mut()
                    .map(|link| &mut link.coefficient)
                    .chain(own.map(|forcing| &mut forcing.2));
                all.chain([&mut leading])
                    .flatten()
                    .for_each(|c| *c = -std::mem::take(c));
            }
            let name = match sequence.is_fold || ahead.is_zero() {
                true => sequence.name.into(),
                false => format!("{}(n+{ahead}) at n = ", sequence.name),
            };
            let (first, stated) = (sequence.first() - ahead, sequence.stated.clone());
            rules.push(holonomic::Rule {
                name,
                first,
                stated,
                leading,
                links,
            });
        }
        for (user, start, coefficient, mut summand) in forcings {
            let (sequence, at) = (rules.len(), summand.at);
            rules[user].links.push(holonomic::Link {
                sequence,
                lag: 0,
                coefficient,
            });
            let (terms, factorials) = (
                summand.take(Factor::is_sequence),
                summand.take(Factor::is_hypergeometric),
            );
            let rule = self
                .forcing(&terms, &Form(vec![summand]), &start, 0, 0)
                .and_then(Rule::without_factor);
            rules.push(
                rule.and_then(|rule| forcing::hypergeometric(factorials, rule, sequence, at))
                    .at(at)?,
            );
        }
        Holonomic::from_equations(rules, 0)
    }
}
