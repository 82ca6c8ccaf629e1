//! The closed form of a sequence, and its proof.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::part::{Part, common_denominator};
use super::{root_sum, simplify};
use crate::integer::norms::height;
use crate::poly;
use crate::poly::factor::Factor;
use crate::ring::{Integers, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;
use crate::runtime::fuel::Fuel;

/// A closed form that starts this soon after 0 is written in the index itself. Any other is
/// written in the distance from its start, which keeps its coefficients short.
pub(super) const NEAR_ZERO: usize = 4;

/// An exact expression for the terms of a sequence, which has been proven against them.
///
/// Its [`Display`](std::fmt::Display) form is one expression in the index n, which SymPy's
/// `sympify` reads.
///
/// ```
/// let formula = grab7::Recurrence::new([4, -4], [1, 4])?.formula()?;
/// assert_eq!(formula.closed_form()?.to_string(), "(n + 1)*2^n");
/// # Ok::<(), grab7::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ClosedForm {
    pub(super) name: String,
    pub(super) start: BigInt,
    /// The parts are functions of m = index − `origin`.
    pub(super) origin: BigInt,
    pub(super) parts: Vec<Part>,
    /// The same sum with Fibonacci or Lucas numbers, if some part can be written so.
    pub(super) golden: Option<Vec<Part>>,
}

/// A sequence from the index `start` on, where no factor x is left in its polynomial.
pub(super) struct Tail<'a> {
    pub start: BigInt,
    pub denominator: &'a [BigInt],
    /// As many terms as the order.
    pub init: &'a [BigInt],
    /// An upper bound on log₂ of the growth rate.
    pub bits_per_term: f64,
}

impl Tail<'_> {
    fn bits_after(&self, count: usize) -> u64 {
        height(self.init) + (count as f64 * self.bits_per_term) as u64
    }
}

impl ClosedForm {
    /// The index from which it holds: the offset, unless the recurrence starts late. Constant time.
    ///
    /// ```
    /// let late = grab7::Recurrence::new([2], [5, 1])?.formula()?;
    /// assert_eq!(*late.closed_form()?.start(), 1.into());
    /// # Ok::<(), grab7::Error>(())
    /// ```
    pub fn start(&self) -> &BigInt {
        &self.start
    }

    /// `later` gives the terms that follow `tail.init`, from the sequence's own definition.
    /// Past the fixed [`Fuel`], the error is of the kind `Limit`.
    pub(super) fn new(
        tail: &Tail<'_>,
        factors: &[Factor],
        later: impl Iterator<Item = BigInt>,
    ) -> Result<Self> {
        let mut fuel = Fuel::new("working out and checking the coefficients", 8.0);
        let form = Self::derive(tail, factors, &mut fuel)?;
        form.check(tail, later, &mut fuel)?;
        Ok(form)
    }

    fn derive(tail: &Tail<'_>, factors: &[Factor], fuel: &mut Fuel) -> Result<Self> {
        let order = tail.init.len();
        // Reducing modulo each factor, and then the terms for the check.
        let (bits, short) = (tail.bits_after(order), height(tail.denominator));
        fuel.spend(cost::products(3 * order * order, bits, short))?;
        let lead = tail
            .start
            .to_usize()
            .filter(|&lead| lead <= NEAR_ZERO)
            .unwrap_or(0);
        let top = poly::reversed(&poly::mul_low(
            &Integers,
            tail.init,
            tail.denominator,
            order,
        )?);
        // Term m − lead has the residues of xᵐ·P/(x^lead·χ), but for the one at 0.
        let bottom = [vec![BigInt::ZERO; lead], poly::reversed(tail.denominator)].concat();
        let (mut parts, mut periodic) = (Vec::new(), Vec::new());
        for factor in factors {
            let part = root_sum::residues(&top, &bottom, factor, fuel)?;
            match factor.period {
                Some(period) => periodic.push((period, part)),
                None => parts.push(simplify::by_degree(part, fuel)?),
            }
        }
        parts.extend(simplify::tabulate(periodic, fuel)?);
        let named = parts.iter().map(|part| simplify::golden(part, fuel));
        let named: Vec<_> = named.collect::<Result<_>>()?;
        let golden = named.iter().any(Option::is_some).then(|| {
            let pairs = named.into_iter().zip(&parts);
            pairs
                .flat_map(|(named, part)| named.unwrap_or_else(|| vec![part.clone()]))
                .collect()
        });
        Ok(Self {
            name: "a".into(),
            start: tail.start.clone(),
            origin: &tail.start - lead,
            parts,
            golden,
        })
    }

    /// Compares both spellings with the terms. The difference obeys a recurrence whose order is at
    /// most that of the sequence plus those of the parts, so that many zeros prove it zero.
    pub(super) fn check(
        &self,
        tail: &Tail<'_>,
        later: impl Iterator<Item = BigInt>,
        fuel: &mut Fuel,
    ) -> Result<()> {
        let lead = (&self.start - &self.origin).to_usize().unwrap_or_default();
        let spellings = std::iter::once(&self.parts).chain(&self.golden);
        let order = |parts: &Vec<Part>| parts.iter().map(|part| part.shape.order()).sum::<usize>();
        let count = tail.init.len() + spellings.clone().map(order).max().unwrap_or(0);
        let bits = tail.bits_after(count);
        let lags = tail.denominator.iter().filter(|c| c.bits() > 0).count();
        fuel.spend(cost::products(
            count * lags,
            bits / 2,
            height(tail.denominator),
        ))?;
        let all_bits: u64 = self.parts.iter().map(|part| part.denominator.bits()).sum();
        let (bytes, seconds) = (count as f64 * (bits + all_bits.min(bits)) as f64, 0.0);
        Cost { bytes, seconds }.admit(|| format!("checking a closed form on {count} terms"))?;
        let terms: Vec<BigInt> = tail.init.iter().cloned().chain(later).take(count).collect();
        for parts in spellings {
            let denominator = common_denominator(parts);
            let mut gaps = poly::scale(&Integers, &terms, &denominator);
            for part in parts {
                let (size, scale) = (
                    bits / 2 + height(&part.integers()),
                    &denominator / &part.denominator,
                );
                fuel.spend(cost::products(count * part.shape.order().min(64), size, 64))?;
                fuel.spend(cost::products(count, size, scale.bits()))?;
                let values = part.shape.values(lead + count)?;
                poly::sub_assign(
                    &Integers,
                    &mut gaps,
                    &poly::scale(&Integers, &values[lead..], &scale),
                );
            }
            if let Some(wrong) = gaps.iter().position(|gap| *gap != BigInt::ZERO) {
                return Err(Error::check_failed(format!(
                    "the closed form differs from the term at index {}, so it is withheld",
                    format::integer(&(&self.start + wrong))
                )));
            }
        }
        Ok(())
    }
}
