//! The self-check: the equations as written, stepped modulo a 62-bit prime.
//!
//! It shares nothing with the matrices or the routes. All values stand over one denominator, so
//! no step inverts. Coefficients move on by their finite differences, and products are reduced as
//! Montgomery (1985) does.

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive, Zero};

use super::rule::{Rule, Rules};
use crate::integer::euclidean::Parts;
use crate::integer::norms::float;
use crate::integer::primes::is_word_prime;
use crate::poly::evaluate;
use crate::ring::{Exact, Reducer, Ring, Semiring, WordResidues};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::progress;
use crate::sequence::eval::evaluator::Question;

/// The steps that are taken together: a power of two.
const BATCH: u64 = 1 << 11;
/// A sequence that has not become 0 for good after this many steps has the rest admitted.
const FREE_STEPS: u64 = 1 << 24;

/// The time of so many `steps`.
pub(super) fn seconds(rules: &Rules, steps: f64) -> f64 {
    let state = match (&rules.list[..], &rules.depths[..]) {
        ([rule], [1]) if rule.links.len() == 1 => 0,
        _ => rules.depths.iter().sum::<usize>() + rules.list.len() + 2,
    };
    let rule = |rule: &Rule| {
        let links = rule.links.iter().map(|link| link.coefficient.len() + 1);
        let scales = rule.leading != [BigInt::one()];
        links.sum::<usize>() + (rule.leading.len() + 1 + 2 * state) * usize::from(scales)
    };
    steps * (state + rules.list.iter().map(rule).sum::<usize>()) as f64 * WORD_OP
}

#[derive(Clone, Copy)]
struct CheckPrime {
    value: u64,
    /// Modulo 2⁶⁴.
    inverse: u64,
}

impl CheckPrime {
    /// The residue of a number below twice the prime.
    #[inline]
    fn reduced(self, x: u64) -> u64 {
        x.min(x.wrapping_sub(self.value))
    }

    /// a·b/2⁶⁴.
    #[inline]
    fn mul(self, a: u64, b: u64) -> u64 {
        let product = u128::from(a) * u128::from(b);
        let multiple = (product as u64).wrapping_mul(self.inverse);
        let cleared = (u128::from(multiple) * u128::from(self.value)) >> 64;
        self.reduced((product >> 64) as u64 + self.value - cleared as u64)
    }

    /// The product of the next [`BATCH`] values of a polynomial, whose `differences` move on.
    fn product(self, differences: &mut [u64], buffer: &mut [u64]) -> u64 {
        buffer.fill(differences[differences.len() - 1]);
        for difference in differences.iter_mut().rev().skip(1) {
            let mut sum = *difference;
            for value in buffer.iter_mut() {
                (*value, sum) = (sum, self.reduced(sum + *value));
            }
            *difference = sum;
        }
        let mut values = buffer;
        while values.len() > 1 {
            let (low, high) = values.split_at_mut(values.len() / 2);
            (low.iter_mut().zip(high)).for_each(|(a, b)| *a = self.mul(*a, *b));
            values = low;
        }
        values[0]
    }
}

/// A rule, as places in the [`Witness`]'s state and differences.
struct CompiledRule {
    slot: usize,
    /// `None` if the leading coefficient is 1.
    leading: Option<usize>,
    /// The place of each value that is used, and of its coefficient.
    links: Vec<(usize, usize)>,
}

pub(super) struct Witness<R> {
    ring: R,
    rules: Rules,
    field: WordResidues,
    prime: CheckPrime,
    reducer: Reducer<R>,
    equations: Vec<CompiledRule>,
    /// For each coefficient, its value at the next index and its differences, all times 2⁶⁴.
    differences: Vec<u64>,
    /// The places of those that change, each by the one after it.
    changing: Vec<usize>,
    /// For each rule its newest value and those before it; then a sum, and the denominator.
    state: Vec<u64>,
    /// The first index, the steps taken from it, and how many of them may meet a stated value.
    earliest: BigInt,
    taken: u64,
    stated: u64,
}

impl<R: Exact> Witness<R> {
    pub fn new(ring: &R, rules: &Rules, prime: u64) -> Self {
        let (field, earliest) = (WordResidues::new(prime), rules.earliest());
        let (mut differences, mut changing) = (Vec::new(), Vec::new());
        let mut table = |polynomial: &[BigInt]| {
            let (start, unit) = (differences.len(), field.reduce(1 << 64));
            let (image, n) = (field.embed_all(polynomial), field.embed(&earliest));
            differences.extend((n..).take(image.len()).map(|n| {
                let horner = |high, &low| (field.mul(&high, &n) + low) % prime;
                field.mul(&image.iter().rev().fold(0, horner), &unit)
            }));
            for lowest in start + 1..differences.len() {
                changing.push(lowest - 1);
                for i in (lowest..differences.len()).rev() {
                    differences[i] = (differences[i] + prime - differences[i - 1]) % prime;
                }
            }
            start
        };
        let mut slots = vec![0];
        (rules.depths.iter()).for_each(|depth| slots.push(slots[slots.len() - 1] + depth + 1));
        let equation = |(rule, &slot): (&Rule, &usize)| CompiledRule {
            slot,
            leading: (rule.leading != [BigInt::one()]).then(|| table(&rule.leading)),
            links: (rule.links.iter())
                .map(|link| (slots[link.sequence] + link.lag, table(&link.coefficient)))
                .collect(),
        };
        let equations = rules.list.iter().zip(&slots).map(equation).collect();
        let stated = rules
            .list
            .iter()
            .map(|rule| rule.applies_from() - &earliest);
        let refine = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(x.wrapping_mul(prime)));
        Self {
            ring: ring.clone(),
            rules: rules.clone(),
            field,
            prime: CheckPrime {
                value: prime,
                inverse: (0..5).fold(prime, refine),
            },
            reducer: Reducer::new(ring, field),
            equations,
            differences,
            changing,
            state: [vec![0; slots[slots.len() - 1] + 1], vec![1]].concat(),
            stated: stated.max().and_then(|n| n.to_u64()).unwrap_or(u64::MAX),
            earliest,
            taken: 0,
        }
    }

    /// Whether `answer` has the residue of the term or the sum in `question`, which must not lie
    /// before the last one.
    pub fn confirms(&mut self, question: &Question, answer: &Parts<R>) -> Result<bool> {
        let before = &self.rules.list[self.rules.target].first - &self.earliest;
        let (term, sum) = (self.equations[self.rules.target].slot, self.state.len() - 2);
        let place = match question {
            Question::Sum(first, last) => {
                self.advance(&(&before + first), false)?;
                self.state[sum] = 0;
                self.advance(&(before + last + 1u8), true)?;
                sum
            }
            _ => {
                self.advance(&(before + question.first() + 1u8), false)?;
                term
            }
        };
        if self.state[sum + 1] == 0 {
            // The prime divides a denominator, so it can tell nothing.
            let mut lower = (0..self.field.word() - (1 << 20)).rev();
            *self = Self::new(
                &self.ring,
                &self.rules,
                lower.find(|&n| is_word_prime(n)).unwrap_or(2),
            );
            return self.confirms(question, answer);
        }
        let [p, q] = answer.each_ref().map(|x| self.reducer.residue(x));
        let field = &self.field;
        Ok(q != 0 && field.mul(&p, &self.state[sum + 1]) == field.mul(&q, &self.state[place]))
    }

    /// Goes on until so many steps have been taken. The sum is kept if it `counts`.
    fn advance(&mut self, steps: &BigInt, counts: bool) -> Result<()> {
        let (end, start) = (steps.to_u64().unwrap_or(u64::MAX), self.taken);
        while self.taken < end {
            let values = &self.state[..self.state.len() - 2];
            if self.taken >= self.stated && values.iter().all(u64::is_zero) {
                break;
            }
            if self.taken - start == FREE_STEPS {
                Cost::time(seconds(&self.rules, float(steps)))
                    .admit(|| "the check of the answer".into())?;
            }
            let count = BATCH.min(end - self.taken);
            if count < BATCH || counts || !self.multiply() {
                (0..count).for_each(|_| self.step());
            }
            if count == BATCH {
                progress::advance(seconds(&self.rules, count as f64))?;
            }
        }
        Ok(())
    }

    /// Takes a whole batch of steps, if they only multiply and divide one value. Those products do
    /// not wait for each other, which makes them several times faster.
    fn multiply(&mut self) -> bool {
        let [CompiledRule { leading, links, .. }] = &self.equations[..] else {
            return false;
        };
        let ([(1, split)], true) = (&links[..], self.taken >= self.stated) else {
            return false;
        };
        let (prime, buffer) = (self.prime, &mut [0; BATCH as usize]);
        let mut differences = self.differences.clone();
        let (below, above) = differences.split_at_mut(*split);
        let divisor = leading.map(|_| prime.product(below, buffer));
        if divisor == Some(0) {
            return false;
        }
        let (last, factor) = (self.state.len() - 1, prime.product(above, buffer));
        (self.state[0], self.state[1]) = (prime.mul(self.state[0], factor), 0);
        self.state[last] = divisor.map_or(self.state[last], |q| prime.mul(self.state[last], q));
        (self.differences, self.taken) = (differences, self.taken + BATCH);
        true
    }

    #[inline]
    fn step(&mut self) {
        let prime = self.prime;
        let (reduced, mul) = (|x| prime.reduced(x), |a, b| prime.mul(a, b));
        let (sum, mut newer) = (self.state.len() - 2, 0);
        (self.state[..sum].iter_mut()).for_each(|value| std::mem::swap(value, &mut newer));
        for (number, equation) in self.equations.iter().enumerate() {
            let product =
                |&(value, at): &(usize, usize)| mul(self.state[value], self.differences[at]);
            let mut value = equation
                .links
                .iter()
                .map(product)
                .fold(0, |a, b| reduced(a + b));
            let mut leading = equation.leading.map(|at| self.differences[at]);
            if (self.taken < self.stated || leading == Some(0))
                && let Some([p, q]) = self.given(number)
            {
                (value, leading) = (mul(p, self.state[sum + 1]), Some(q));
            }
            if let Some(leading) = leading {
                (self.state.iter_mut()).for_each(|value| *value = mul(*value, leading));
            }
            self.state[equation.slot] = value;
        }
        self.state[sum] =
            reduced(self.state[sum] + self.state[self.equations[self.rules.target].slot]);
        for &at in &self.changing {
            self.differences[at] = reduced(self.differences[at] + self.differences[at + 1]);
        }
        self.taken += 1;
    }

    /// The next value of a rule as a fraction, if its equation does not give it. A gap counts as 0.
    #[cold]
    fn given(&self, number: usize) -> Option<[u64; 2]> {
        let (rule, n) = (&self.rules.list[number], &self.earliest + self.taken);
        match (&n - &rule.first)
            .to_usize()
            .and_then(|at| rule.stated.get(at))
        {
            Some(value) => Some([value.numer(), value.denom()].map(|x| self.field.embed(x))),
            None => (n < rule.first || evaluate(&rule.leading, &n).is_zero()).then_some([0, 1]),
        }
    }
}
