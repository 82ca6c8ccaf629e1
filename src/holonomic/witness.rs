//! The self-check: the equations as written, stepped modulo a 62-bit prime.
//!
//! It shares nothing with the matrices or the routes. All values stand over one denominator, so
//! no step inverts. Coefficients move on by their finite differences, and products are reduced as
//! Montgomery (1985) does.

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive, Zero};

use super::rule::{Rule, Rules, evaluate};
use crate::integer::norms::float;
use crate::integer::primes::is_word_prime;
use crate::integer::rational::Fraction;
use crate::ring::{Decimals, Reducer, Ring, Semiring, WordResidues};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::progress;
use crate::sequence::eval::evaluator::Question;

/// The steps between two reports of progress.
const BATCH: u64 = 1 << 14;
/// A sequence that has not become 0 for good after this many steps has the rest admitted.
const FREE_STEPS: u64 = 1 << 24;

/// The time of the steps to `position`.
pub(super) fn seconds(rules: &Rules, position: f64) -> f64 {
    let rule = |rule: &Rule| {
        let links = rule.links.iter().map(|link| link.coefficient.len() + 2);
        let scaled = !rule.leading.iter().eq([&BigInt::one()]);
        let state = rules.depths.iter().sum::<usize>() + 2;
        links.sum::<usize>() + rule.leading.len() + state * usize::from(scaled)
    };
    let words: usize = rules
        .list
        .iter()
        .map(rule)
        .chain(rules.depths.clone())
        .sum();
    position * words as f64 * WORD_OP
}

/// A rule, as places in the [`Witness`]'s state and differences.
struct Equation {
    slot: usize,
    /// `None` if the leading coefficient is 1.
    leading: Option<usize>,
    /// The place of each value that is used, and of its coefficient.
    links: Vec<(usize, usize)>,
}

pub(super) struct Witness {
    rules: Rules,
    field: WordResidues,
    /// 1/p modulo 2⁶⁴.
    inverse: u64,
    reducer: Reducer<Decimals>,
    equations: Vec<Equation>,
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

impl Witness {
    pub fn new(rules: &Rules, prime: u64) -> Self {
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
        let equation = |(rule, &slot): (&Rule, &usize)| Equation {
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
            rules: rules.clone(),
            field,
            inverse: (0..5).fold(prime, refine),
            reducer: Reducer::new(&Decimals, field),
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
    pub fn confirms(&mut self, question: &Question, answer: &Fraction) -> Result<bool> {
        let before = &self.rules.list[self.rules.target].first - &self.earliest;
        let (term, sum) = (self.equations[self.rules.target].slot, self.state.len() - 2);
        let place = match question {
            Question::Sum(first, last) => {
                self.advance(&(&before + first))?;
                self.state[sum] = 0;
                self.advance(&(before + last + 1u8))?;
                sum
            }
            _ => {
                self.advance(&(before + question.first() + 1u8))?;
                term
            }
        };
        if self.state[sum + 1] == 0 {
            // The prime divides a denominator, so it can tell nothing.
            let mut lower = (0..self.field.word() - (1 << 20)).rev();
            *self = Self::new(&self.rules, lower.find(|&n| is_word_prime(n)).unwrap_or(2));
            return self.confirms(question, answer);
        }
        let [p, q] = [answer.numerator(), answer.denominator()].map(|x| self.reducer.residue(x));
        let field = &self.field;
        Ok(q != 0 && field.mul(&p, &self.state[sum + 1]) == field.mul(&q, &self.state[place]))
    }

    /// Goes on until so many steps have been taken.
    fn advance(&mut self, steps: &BigInt) -> Result<()> {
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
            (0..count).for_each(|_| self.step());
            if count == BATCH {
                progress::advance(seconds(&self.rules, count as f64))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn step(&mut self) {
        let (prime, inverse) = (self.field.word(), self.inverse);
        let reduced = |x: u64| x.min(x.wrapping_sub(prime));
        let mul = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            let multiple = u128::from((product as u64).wrapping_mul(inverse)) * u128::from(prime);
            reduced((product >> 64) as u64 + prime - (multiple >> 64) as u64)
        };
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
