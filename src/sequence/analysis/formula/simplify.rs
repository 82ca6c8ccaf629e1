//! Simpler forms of sums over roots: powers, radicals, tables, floors and Fibonacci numbers.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::summand::{Expression, Floor, Golden, RootSum, Summand, common_denominator};
use crate::integer::norms::height;
use crate::integer::primes::primes_below;
use crate::poly;
use crate::ring::{Integers, cost};
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;

/// Squares of primes below this are taken out of a radicand.
const SMALL_PRIMES: usize = 1_000;
/// The largest stride and shift in F(stride·m + shift) that are looked for.
const GOLDEN_REACH: i32 = 100;
/// The roots of xᵏ − c become a table up to this k, and up to this many bits of c.
const GEOMETRIC_PERIOD: usize = 12;
const GEOMETRIC_BITS: u64 = 256;

/// A sum over one root as a power, over those of xᵏ − c as a table, and over two in radicals.
pub(super) fn by_degree(summand: Summand, fuel: &mut Fuel) -> Result<Summand> {
    let Expression::RootSum(sum) = &summand.expression else {
        return Ok(summand);
    };
    let weight = |of: &dyn Fn(&[BigInt]) -> BigInt| {
        poly::trimmed(&Integers, sum.numerators.iter().map(|a| of(a)).collect())
    };
    match &sum.polynomial[..] {
        [constant, _] => {
            let expression = Expression::Polynomial(weight(&|a| a[0].clone()));
            Ok(Summand {
                expression,
                ..summand
            }
            .times_power(&-constant))
        }
        [constant, middle @ .., _]
            if middle.len() < GEOMETRIC_PERIOD
                && middle.iter().all(BigInt::is_zero)
                && constant.bits() <= GEOMETRIC_BITS
                && sum.numerators.len() == 1 =>
        {
            let table = sum.traces(&sum.numerators[0], middle.len() + 1)?;
            let growth = -constant;
            Summand::new(
                Expression::Geometric { table, growth },
                summand.denominator,
                fuel,
            )
        }
        [c, b, _] => {
            let (outside, radicand) = split_square(b * b - 4 * c, fuel)?;
            let expression = Expression::Radical {
                weights: [
                    weight(&|a| 2 * &a[0] - b * &a[1]),
                    weight(&|a| &outside * &a[1]),
                ],
                root: [-b, outside],
                radicand,
            };
            Summand::new(expression, 2 * summand.denominator, fuel)
        }
        _ => Ok(summand),
    }
}

/// (s, d) with `value` = s²·d. d is square-free, unless it has a factor p²·q of large primes.
fn split_square(value: BigInt, fuel: &mut Fuel) -> Result<(BigInt, BigInt)> {
    let (mut outside, mut inside, mut rest) = (BigInt::from(1), value.signum(), value.abs());
    for p in primes_below(SMALL_PRIMES) {
        while (&rest % p).is_zero() {
            fuel.spend(cost::products(16, rest.bits(), 0))?;
            rest /= p;
            if (&inside % p).is_zero() {
                (outside, inside) = (outside * p, inside / p);
            } else {
                inside *= p;
            }
        }
    }
    fuel.spend(cost::products(32, rest.bits(), rest.bits()))?;
    let root = rest.sqrt();
    Ok(match &root * &root == rest {
        true => (outside * root, inside),
        false => (outside, inside * rest),
    })
}

/// The sums over the roots of each Φₖ, given with k, as a polynomial and a few tables.
///
/// For each power of m, a table is merged into one whose period is a multiple of its own. Others
/// stay apart, as the least common multiple of their periods may be vast.
pub(super) fn tabulate(mut sums: Vec<(usize, Summand)>, fuel: &mut Fuel) -> Result<Vec<Summand>> {
    let mut tables = Vec::new();
    for power in 0.. {
        let has_power = |sum: &RootSum| {
            let numerator = sum.numerators.get(power);
            numerator.is_some_and(|a| !a.iter().all(BigInt::is_zero))
        };
        let tabulated = sums
            .iter()
            .filter(|sum| sum.0 > 2)
            .filter_map(|sum| roots(&sum.1));
        if tabulated.clone().all(|sum| sum.numerators.len() <= power) {
            break;
        }
        // Of the polynomial (k = 1), only the constant term may join a table. None starts at k ≤ 2.
        let least = if power == 0 { 1 } else { 2 };
        let is_live =
            |(k, summand): &(usize, Summand)| *k >= least && roots(summand).is_some_and(has_power);
        let live =
            |sums: &[(usize, Summand)]| sums.iter().rfind(|sum| is_live(sum)).map(|sum| sum.0);
        while let Some(period @ 3..) = live(&sums) {
            let joins = |sum: &&mut (usize, Summand)| period % sum.0 == 0 && is_live(sum);
            let members = sums.iter_mut().filter(joins).map(|sum| &mut sum.1);
            tables.push(take_table(members.collect(), power, period, fuel)?);
        }
    }
    let mut summands = Vec::new();
    for (_, summand) in sums.into_iter().filter(|(_, summand)| !summand.is_zero()) {
        summands.push(by_degree(
            Summand::new(summand.expression, summand.denominator, fuel)?,
            fuel,
        )?);
    }
    summands.extend(tables.into_iter().rev());
    Ok(summands)
}

fn roots(summand: &Summand) -> Option<&RootSum> {
    match &summand.expression {
        Expression::RootSum(sum) => Some(sum),
        _ => None,
    }
}

/// Moves the terms in m^`power` out of `members`, and into one table.
fn take_table(
    members: Vec<&mut Summand>,
    power: usize,
    period: usize,
    fuel: &mut Fuel,
) -> Result<Summand> {
    let denominator = common_denominator(members.iter().map(|summand| &**summand));
    let mut table = Vec::new();
    for summand in members {
        if let Expression::RootSum(sum) = &mut summand.expression {
            let (degree, bits) = (sum.polynomial.len(), height(&sum.numerators[power]));
            fuel.spend(cost::products(period + degree, bits, denominator.bits()))?;
            let traces = sum.traces(&sum.numerators[power], period)?;
            let scale = &denominator / &summand.denominator;
            let traces = poly::scale(&Integers, &traces, &scale);
            poly::add_assign(&Integers, &mut table, &traces);
            sum.numerators[power].fill(BigInt::ZERO);
        }
    }
    Summand::new(Expression::Periodic { power, table }, denominator, fuel)
}

/// Summands with integer sums as one floor, if all but a polynomial stay in a range narrower than
/// 1. For if a = p + e and h − 1 < e ≤ h, then a ≤ p + h < a + 1.
pub(super) fn floor(summands: &[Summand]) -> Option<Floor> {
    let (divisor, (first, rest)) = (common_denominator(summands), summands.split_first()?);
    let mut weight = match &first.expression {
        Expression::Polynomial(weight) if first.base.is_one() && weight.len() > 1 => {
            poly::scale(&Integers, weight, &(&divisor / &first.denominator))
        }
        _ => return None,
    };
    let mut slack: BigInt = &divisor - 1;
    for summand in rest {
        let values = match &summand.expression {
            Expression::Periodic { power: 0, table } if summand.base.is_one() => table.clone(),
            Expression::Polynomial(c) if c.len() == 1 && summand.base == (-1).into() => {
                vec![c[0].clone(), -&c[0]]
            }
            _ => return None,
        };
        let values = poly::scale(&Integers, &values, &(&divisor / &summand.denominator));
        weight[0] += values.iter().max()?;
        slack -= values.iter().max()? - values.iter().min()?;
    }
    (!rest.is_empty() && !slack.is_negative()).then_some(Floor {
        weight,
        divisor,
        slack,
    })
}

/// A summand whose roots are ± powers of the golden ratio φ, in Fibonacci or Lucas numbers.
pub(super) fn golden(summand: &Summand, fuel: &mut Fuel) -> Result<Option<Vec<Summand>>> {
    let Expression::Radical {
        weights: [u, v],
        root: [a, b],
        radicand,
    } = &summand.expression
    else {
        return Ok(None);
    };
    if *radicand != 5.into() {
        return Ok(None);
    }
    // φᵗ = (L(t) + F(t)·√5)/2, and if a < 0 then the conjugate root is −φᵗ.
    let powers = Golden::Lucas
        .starting_at(0)
        .zip(Golden::Fibonacci.starting_at(0));
    let mut powers = powers.take(GOLDEN_REACH as usize + 1);
    let Some(stride) = powers.position(|(l, f)| l == a.abs() && f == *b) else {
        return Ok(None);
    };
    // The value is G(stride·m) for G = u·L ± 5v·F, which starts with these two.
    let first = poly::scale(&Integers, u, &2.into());
    let mut second = poly::scale(&Integers, v, &(5 * a.signum()));
    poly::add_assign(&Integers, &mut second, u);
    let single = multiple_of_golden(&first, &second);
    poly::sub_assign(&Integers, &mut second, &first);
    let pair = [(first, 1), (second, 0)].map(|(weight, shift)| (weight, Golden::Fibonacci, shift));
    let forms = single.map_or(pair.into(), |single| vec![single]);
    let summand_of = |(weight, numbers, shift)| {
        let expression = Expression::Golden {
            weight: poly::trimmed(&Integers, weight),
            numbers,
            stride,
            shift,
        };
        let named = Summand::new(expression, summand.denominator.clone(), fuel)?;
        Ok(Some(named.times_power(&(&summand.base * a.signum()))))
    };
    forms.into_iter().map(summand_of).collect()
}

/// The w, G and s with w·G(s) = `first` and w·G(s + 1) = `second`.
fn multiple_of_golden(first: &[BigInt], second: &[BigInt]) -> Option<(Vec<BigInt>, Golden, i32)> {
    let times = |a, by: &BigInt| poly::trimmed(&Integers, poly::scale(&Integers, a, by));
    let multiple_of = |numbers: Golden| {
        let from = |first| numbers.starting_at(first - GOLDEN_REACH);
        let mut pairs = (-GOLDEN_REACH..=GOLDEN_REACH).zip(from(0).zip(from(1)));
        let (shift, (at, next)) = pairs.find(|(_, (a, b))| times(first, b) == times(second, a))?;
        // Neighbours are coprime, so the division is exact.
        let (multiple, by) = match at.is_zero() {
            true => (second, next),
            false => (first, at),
        };
        Some((multiple.iter().map(|c| c / &by).collect(), numbers, shift))
    };
    multiple_of(Golden::Fibonacci).or_else(|| multiple_of(Golden::Lucas))
}
