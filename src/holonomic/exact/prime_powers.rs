//! A product of linear factors as ∏ pᵉ, which never forms what would cancel.
//!
//! It serves every chain whose output depends on one entry of each matrix, if those and the
//! denominator split into linear factors. Each factor runs through an arithmetic progression, in
//! which the multiples of pᵏ are counted as in Legendre's formula. With Pᵢ the product of the primes
//! whose exponent has bit i, the value is (…P₂²·P₁)²·P₀ (Schönhage, Grotefeld and Vetter 1994). For
//! s limbs that takes O(M(s)·log s), and O(M(s)) for a factorial.

use std::collections::BTreeMap;
use std::f64::consts::{LN_2, LOG2_E};
use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::matrix::FractionMatrix;
use super::{fraction, tree};
use crate::holonomic::chain::{Chain, Entry, Run};
use crate::holonomic::linear_factors::split;
use crate::integer::factor::factor;
use crate::integer::norms::log2;
use crate::integer::primes::{primes_below, primes_in};
use crate::integer::rational::Fraction;
use crate::ntt::{Observer, Term};
use crate::poly::evaluate;
use crate::ring::{Decimal, Decimals, LIMB_DIGITS, ProductSum, Ring, Semiring, cost};
use crate::runtime::cost::{Cost, L2_CACHE, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;
use crate::runtime::{memory, progress, sort, threads};

/// A progression with a larger difference has too few terms among the numbers that are sieved.
const MAX_DIFFERENCE: u64 = 1 << 10;
/// The most states in the cycle that the output depends on.
const MAX_PERIOD: usize = 1 << 10;
/// The numbers that one task sieves.
const SEGMENT: u64 = L2_CACHE as u64 / 2;
/// The longest constant that is factored, and the time that this may take.
const MAX_CONSTANT_BITS: u64 = 1 << 12;
const FACTOR_SECONDS: f64 = 1e6 * WORD_OP;
/// This many limbs are multiplied one after another.
const LEAF_LIMBS: usize = 8;
const RADIX: u64 = 10u64.pow(LIMB_DIGITS as u32);

/// The product of `first`, `first` + `difference`, …, `last`, which are coprime to the difference,
/// to the power `exponent`.
#[derive(Clone)]
struct Progression {
    first: u64,
    last: u64,
    difference: u64,
    exponent: i64,
    /// For each unit r modulo the difference, the m with m·r ≡ `first`.
    cofactors: Vec<Option<u64>>,
}

impl Progression {
    fn new([first, last, difference]: [u64; 3], exponent: i64) -> Self {
        let cofactor = |r: u64| {
            let bezout = (r as i64).extended_gcd(&(difference as i64));
            let m = (bezout.x * (first % difference) as i64).rem_euclid(difference as i64);
            (bezout.gcd == 1).then_some(m as u64)
        };
        Self {
            first,
            last,
            difference,
            exponent,
            cofactors: (0..difference).map(cofactor).collect(),
        }
    }

    /// The exponent of the prime `p`.
    #[inline]
    fn valuation(&self, p: u64) -> i64 {
        let (mut power, mut count, step) = (p, 0, self.difference);
        while power <= self.last {
            let below = if self.first > power {
                (self.first - 1) / power
            } else {
                0
            };
            count += if step == 1 {
                self.last / power - below
            } else if let Some(m) = self.cofactors[(power % step) as usize] {
                (self.last / power + step - m) / step - (below + step - m) / step
            } else {
                0
            };
            power = power.saturating_mul(p);
        }
        count as i64 * self.exponent
    }

    /// log₂ of the product, by its integral.
    fn bits(&self) -> f64 {
        let (step, area) = (self.difference as f64, |x: f64| {
            x * (libm::log2(x) - LOG2_E)
        });
        let ends = [self.first as f64, self.last as f64 + step].map(area);
        (ends[1] - ends[0]) / step * self.exponent as f64
    }
}

/// The value of a chain: a short fraction times progressions and powers.
#[derive(Clone)]
pub struct PrimePowers {
    /// The numerator and the denominator of the start and of the steps outside the whole cycles.
    rest: [BigInt; 2],
    progressions: Vec<Progression>,
    /// The exponents that the constant factors give to some primes. 2 and 5 are among them.
    constants: BTreeMap<BigUint, i64>,
}

/// For the numerator and for the denominator, and for each bit of an exponent, a list of factors.
type Lists<T> = [Vec<Vec<T>>; 2];

impl PrimePowers {
    /// The value of `chain` in this form, if it has one.
    pub fn of(chain: &Chain) -> Result<Option<Self>> {
        let [Run { step, count }] = &chain.runs[..] else {
            return Ok(None);
        };
        // The entries that the output depends on, from the last step back, until they repeat.
        let (mut path, mut row) = (Vec::<&Entry>::new(), chain.output);
        let preperiod = loop {
            match (
                path.iter().position(|entry| entry.row == row),
                step.row(row),
            ) {
                (Some(at), _) => break at,
                (None, [only]) if path.len() < MAX_PERIOD => path.push(only),
                _ => return Ok(None),
            }
            row = path[path.len() - 1].column;
        };
        let period = path.len() - preperiod;
        if *count < path.len().into() {
            return Ok(None);
        }
        let (cycles, odd) = (BigInt::from(count.clone()) - preperiod).div_rem(&period.into());
        let odd = odd.to_usize().unwrap_or(0);
        let mut rest = [
            chain.start[path[preperiod + odd].row].clone(),
            chain.divisor.clone(),
        ];
        let last_steps = (0..preperiod).map(|i| (path[i], BigInt::from(count - i - 1u8)));
        let first_steps = (0..odd).map(|i| (path[preperiod + i], BigInt::from(odd - i - 1)));
        for (entry, k) in last_steps.chain(first_steps) {
            rest[0] *= evaluate(&entry.polynomial, &k);
            rest[1] *= evaluate(&step.denominator, &k);
        }
        let (mut constants, mut exponents) = ([1, 1].map(BigInt::from), Vec::new());
        for (i, entry) in path[preperiod..].iter().enumerate() {
            if entry.polynomial == step.denominator {
                continue;
            }
            for (side, polynomial) in [&entry.polynomial, &step.denominator]
                .into_iter()
                .enumerate()
            {
                let factors = split(polynomial)?;
                if factors.len() + 1 < polynomial.len() {
                    return Ok(None);
                }
                let slopes: BigInt = factors.iter().map(|linear| &linear[1]).product();
                constants[side] *= &polynomial[factors.len()] / slopes;
                for linear in factors {
                    let first = evaluate(&linear, &(odd + period - 1 - i).into());
                    let common = first.gcd(&(&linear[1] * period));
                    let key = (first / &common, &linear[1] * period / &common);
                    exponents.push((key, 1 - 2 * side as i64));
                    constants[side] *= common;
                }
            }
        }
        Self::from_factors(rest, exponents, constants, &cycles)
    }

    /// From the `exponents` of progressions of `count` terms, given by their first terms and their
    /// differences, and from a quotient of `constants` to the power `count`.
    fn from_factors(
        mut rest: [BigInt; 2],
        mut exponents: Vec<((BigInt, BigInt), i64)>,
        constants: [BigInt; 2],
        count: &BigInt,
    ) -> Result<Option<Self>> {
        sort::by(&mut exponents, Ord::cmp);
        exponents.dedup_by(|later, first| {
            let repeats = later.0 == first.0;
            first.1 += later.1 * i64::from(repeats);
            repeats
        });
        exponents.retain(|(_, exponent)| *exponent != 0);
        let (mut progressions, mut powers) = (Vec::new(), BTreeMap::new());
        let has_zero = |((first, step), _): &((BigInt, BigInt), i64)| {
            step.is_one() && !first.is_positive() && -first < *count
        };
        if rest[0].is_zero() || exponents.iter().any(has_zero) {
            return Ok(Some(Self {
                rest: [0, 1].map(BigInt::from),
                progressions,
                constants: powers,
            }));
        }
        let mut signs = count * u8::from(constants[0].sign() != constants[1].sign());
        for ((first, step), exponent) in exponents {
            let negatives = (-&first).div_ceil(&step).clamp(BigInt::ZERO, count.clone());
            let term = |i: &BigInt| &first + &step * i;
            let below = [-term(&(&negatives - 1u8)), -first.clone()];
            for [low, high] in [below, [term(&negatives), term(&(count - 1u8))]] {
                match [&low, &high, &step].map(BigInt::to_u64) {
                    _ if low > high => {}
                    [Some(a), Some(b @ ..RADIX), Some(c @ ..=MAX_DIFFERENCE)] => {
                        progressions.push(Progression::new([a, b, c], exponent));
                    }
                    _ => return Ok(None),
                }
            }
            signs += negatives * exponent;
        }
        if signs.is_odd() {
            rest[0] = -&rest[0];
        }
        powers.extend([2u8, 5].map(|p| (p.into(), 0)));
        if !add_powers(&mut powers, &constants, count)? {
            return Ok(None);
        }
        Ok(Some(Self {
            rest,
            progressions,
            constants: powers,
        }))
    }

    pub fn is_zero(&self) -> bool {
        self.rest[0].is_zero()
    }

    /// The end of the numbers that are sieved.
    fn end(&self) -> u64 {
        let lasts = self.progressions.iter().map(|progression| progression.last);
        lasts.max().unwrap_or(0) + 1
    }

    /// About the bits of the numerator and the denominator together.
    pub fn bits(&self) -> f64 {
        let power = |(p, &times): (&BigUint, &i64)| log2(&p.clone().into()) * times as f64;
        let powers = self.constants.iter().map(power);
        let net: f64 = powers
            .chain(self.progressions.iter().map(Progression::bits))
            .sum();
        let terms = |p: &Progression| ((p.last - p.first) / p.difference) as f64;
        // Primes near the end do not cancel, even if the value is close to 1.
        let uncancelled = self.progressions.iter().map(terms).fold(0.0, f64::max);
        net.abs().max(uncancelled) + (self.rest[0].bits() + self.rest[1].bits()) as f64
    }

    /// The cost of sieving, and of finding the exponents.
    pub fn sieve_cost(&self) -> Cost {
        let end = self.end() as f64;
        let primes = end / (LN_2 * libm::log2(end + 2.0));
        Cost {
            bytes: (self.end() / SEGMENT) as f64 * cost::bytes(0.0),
            seconds: (2.0 * end + 15.0 * primes * self.progressions.len() as f64) * WORD_OP,
        }
    }

    pub fn cost(&self) -> Cost {
        let bits = self.bits();
        let primes = bits.min(3.0 * self.end() as f64);
        let trees = tree::long_seconds(1.0, primes) + 300.0 * cost::limbs(primes) * WORD_OP;
        self.sieve_cost()
            + Cost {
                bytes: tree::with_scratch(7.0 * cost::bytes(bits)),
                seconds: trees + cost::transforms(9.0, bits),
            }
    }

    fn valuation(&self, p: u64) -> i64 {
        let each = self.progressions.iter().map(|all| all.valuation(p));
        each.sum()
    }

    /// The whole exponents of the primes of the constants.
    fn special(&self) -> BTreeMap<BigUint, i64> {
        let whole = |(p, times): (&BigUint, &i64)| {
            (
                p.clone(),
                times + p.to_u64().map_or(0, |p| self.valuation(p)),
            )
        };
        self.constants.iter().map(whole).collect()
    }

    /// The products of the other primes in each segment of the sieve, on the `sides` that are wanted.
    fn sieve(&self, sides: Range<usize>) -> Result<Lists<FractionMatrix>> {
        let end = self.end();
        let small = primes_below(end.isqrt() as usize + 1);
        let special: Vec<u64> = self.constants.keys().flat_map(BigUint::to_u64).collect();
        let segments = tree::split(0..end, end.div_ceil(SEGMENT));
        let seconds = self.sieve_cost().seconds / segments.len() as f64;
        let threads = threads::threads_for(self.sieve_cost().seconds);
        let products = tree::shared(segments, threads, &|segment, observer| {
            let mut words = Lists::<u64>::default();
            for p in primes_in(segment, &small) {
                let exponent = self.valuation(p);
                let side = usize::from(exponent < 0);
                if sides.contains(&side) && !special.contains(&p) {
                    for_bits(&mut words[side], exponent, |words| match words.last_mut() {
                        Some(word) if word.saturating_mul(p) < RADIX => *word *= p,
                        _ => words.push(p),
                    });
                }
            }
            observer(seconds)?;
            let (mut products, sum) = (Vec::new(), &mut ProductSum::default());
            for (side, lists) in words.iter().enumerate() {
                for (bit, words) in lists.iter().enumerate().filter(|list| !list.1.is_empty()) {
                    products.push((side, bit, product(words, sum, observer)?));
                }
            }
            Ok(products)
        })?;
        let mut lists = Lists::default();
        for (side, bit, product) in products.into_iter().flatten() {
            let len = lists[side].len().max(bit + 1);
            lists[side].resize_with(len, Vec::new);
            lists[side][bit].push(product);
        }
        Ok(lists)
    }

    /// The numerator and the denominator without the rest.
    fn parts(&self) -> Result<[Decimal; 2]> {
        let (mut lists, mut special) = (self.sieve(0..2)?, self.special());
        // Whole limbs of zeros take no product.
        let tens = [2u8, 5].map(|p| special.get(&p.into()).copied().unwrap_or(0));
        let zeros = [1, -1].map(|sign| (sign * tens[0]).min(sign * tens[1]).max(0));
        let zeros = zeros.map(|digits| digits / LIMB_DIGITS as i64);
        for p in [2u8, 5] {
            *special.entry(p.into()).or_default() -= (zeros[0] - zeros[1]) * LIMB_DIGITS as i64;
        }
        for (p, exponent) in special {
            let (side, factor) = (usize::from(exponent < 0), FractionMatrix::scalar(p.into()));
            for_bits(&mut lists[side], exponent, |list| {
                list.insert(0, factor.clone())
            });
        }
        let [p, q] = lists.map(power_product);
        Ok([
            p?.shifted_up(zeros[0] as usize),
            q?.shifted_up(zeros[1] as usize),
        ])
    }

    /// The value. [`PrimePowers::cost`] must have been admitted.
    pub fn value(&self) -> Result<Fraction> {
        let rest = fraction::quotient(Decimals, (&self.rest[0]).into(), (&self.rest[1]).into())?;
        let expected = memory::Expected {
            scratch_bytes: (4.0 * cost::bytes(self.bits())) as usize,
            answer_bytes: 0,
        };
        let parts = memory::reusing(expected, || self.parts())?;
        fraction::product(Decimals, parts, rest).map(Fraction::from_parts)
    }

    /// Whether the value is an integer, in the time of the sieve; or `None` if the rest is too long
    /// to be factored.
    pub fn is_integer(&self) -> Result<Option<bool>> {
        let mut all = self.clone();
        if self.is_zero() || !add_powers(&mut all.constants, &self.rest, &BigInt::one())? {
            return Ok(self.is_zero().then_some(true));
        }
        if all.special().values().any(|&exponent| exponent < 0) {
            return Ok(Some(false));
        }
        Ok(Some(all.sieve(1..2)?[1].is_empty()))
    }
}

/// Adds the exponents of the primes in the `count`-th power of a `quotient`, and tells whether they
/// were within reach.
fn add_powers(
    powers: &mut BTreeMap<BigUint, i64>,
    quotient: &[BigInt; 2],
    count: &BigInt,
) -> Result<bool> {
    let mut fuel = Fuel::new("factoring a coefficient", FACTOR_SECONDS);
    for (constant, sign) in quotient.iter().zip([1, -1]) {
        let is_short = constant.bits() <= MAX_CONSTANT_BITS;
        let factors = is_short.then(|| factor(constant.magnitude(), &mut fuel));
        let Some(Ok(factors)) = factors.transpose()? else {
            return Ok(false);
        };
        for (p, times) in factors {
            let Some(times) = (count * times).to_i64().filter(|&n| n < RADIX as i64) else {
                return Ok(false);
            };
            *powers.entry(p).or_default() += sign * times;
        }
    }
    Ok(true)
}

/// Calls `add` on the list of each bit that |`exponent`| has.
#[inline]
fn for_bits<T>(lists: &mut Vec<Vec<T>>, exponent: i64, mut add: impl FnMut(&mut Vec<T>)) {
    let mut bits = exponent.unsigned_abs();
    while bits != 0 {
        let bit = bits.trailing_zeros() as usize;
        if bit >= lists.len() {
            lists.resize_with(bit + 1, Vec::new);
        }
        add(&mut lists[bit]);
        bits &= bits - 1;
    }
}

/// The product of one or more `words`.
fn product(words: &[u64], sum: &mut ProductSum, observer: Observer<'_>) -> Result<FractionMatrix> {
    if words.len() > LEAF_LIMBS {
        let (low, high) = words.split_at(words.len() / 2);
        return product(low, sum, observer)?.times(product(high, sum, observer)?, sum, observer);
    }
    let (mut value, mut factor) = (Decimals.one(), Decimal::default());
    for pair in words.chunks(2) {
        factor.assign(pair.iter().map(|&word| i128::from(word)).product());
        sum.add(&value, &factor);
        sum.finish(&mut value);
    }
    Ok(FractionMatrix::scalar(value))
}

/// ∏ Pᵢ^(2ⁱ), where Pᵢ is the product of list number i.
fn power_product(lists: Vec<Vec<FractionMatrix>>) -> Result<Decimal> {
    let mut value = Decimals.one();
    let product = |operands, right| {
        let form = [vec![Term::new(1, 0, right)]];
        Decimals.forms(operands, &form).map(|mut all| all.remove(0))
    };
    for list in lists.into_iter().rev() {
        progress::checkpoint()?;
        if list.is_empty() {
            value = product(vec![value], 0)?;
            continue;
        }
        // r·(r·P) has one transform more than r²·P, but half of them are half as long.
        let half = product(
            vec![value.clone(), tree::merge(list)?.entries.swap_remove(0)],
            1,
        )?;
        value = product(vec![half, value], 1)?;
    }
    Ok(value)
}
