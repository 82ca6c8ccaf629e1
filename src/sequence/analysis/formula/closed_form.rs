//! The closed form a(n) = Σ pᵢ(n)·αᵢⁿ over the roots αᵢ, by partial fractions, and its proof.
//!
//! The proof compares the first terms with the oracle's, about twice as many as the order d
//! (Zeilberger 2013, "The C-finite ansatz"). It takes O(d²) products of integers.

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};

use super::roots::FactorRoots;
use super::summand::{Expression, Floor, Summand, common_denominator};
use super::{root_sum, simplify};
use crate::integer::norms::height;
use crate::integer::rational::Scale;
use crate::poly;
use crate::poly::roots::radius::Radius;
use crate::ring::{Integers, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::fuel::Fuel;
use crate::runtime::{format, sort};

/// A closed form that starts this soon after 0 is derived in the index itself. Any other is
/// derived in the distance from its start, which keeps its coefficients short.
pub(super) const NEAR_ZERO: usize = 4;

/// The estimated time that deriving and proving a closed form may take.
const FUEL_SECONDS: f64 = 8.0;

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
    /// The summands are functions of m = index − `origin`.
    pub(super) origin: BigInt,
    /// Each summand is divided by this to the m.
    pub(super) ratio: BigInt,
    pub(super) summands: Vec<Summand>,
    /// The same sum in Fibonacci or Lucas numbers, if some summand can be written so.
    pub(super) golden: Option<Vec<Summand>>,
    /// The same sum as a floor, if it is one.
    pub(super) floor: Option<Floor>,
}

/// A sequence after its preperiod, which ends at the index `start`.
pub(super) struct Tail<'a> {
    pub start: BigInt,
    pub denominator: &'a [BigInt],
    /// As many terms as the order.
    pub init: &'a [BigInt],
    /// What makes fractions of the terms, from the start on.
    pub scale: Scale,
    /// An upper bound on log₂ of the growth rate.
    pub bits_per_term: f64,
}

impl Tail<'_> {
    fn bits_after(&self, count: usize) -> u64 {
        height(self.init) + (count as f64 * self.bits_per_term) as u64
    }
}

impl ClosedForm {
    /// The index from which it holds: the offset, plus the number of first terms that the
    /// recurrence does not govern.
    pub fn start(&self) -> &BigInt {
        &self.start
    }

    /// `oracle` gives so many first terms of the `tail`. Past [`FUEL_SECONDS`], the error is of the
    /// kind `Limit`.
    pub(super) fn new(
        tail: &Tail<'_>,
        parts: &[FactorRoots],
        oracle: impl FnOnce(usize) -> Result<Vec<BigInt>>,
    ) -> Result<Self> {
        let mut fuel = Fuel::new("working out and checking the coefficients", FUEL_SECONDS);
        let form = Self::derive(tail, parts, &mut fuel)?;
        form.check(tail, oracle, &mut fuel)?;
        Ok(form)
    }

    fn derive(tail: &Tail<'_>, parts: &[FactorRoots], fuel: &mut Fuel) -> Result<Self> {
        let order = tail.init.len();
        // Reducing modulo each factor, and then the terms for the check.
        let (bits, coefficient_bits) = (tail.bits_after(order), height(tail.denominator));
        fuel.spend(cost::products(3 * order * order, bits, coefficient_bits))?;
        let start = tail.start.to_usize();
        let shift = start.filter(|&start| start <= NEAR_ZERO).unwrap_or(0);
        let mut top = poly::mul_low(&Integers, tail.init, tail.denominator, order)?;
        top.reverse();
        let Scale { divisor, ratio } = &tail.scale;
        let top = poly::scale(&Integers, &top, &ratio.pow(shift as u32));
        // Term m − shift is the sum of the residues of xᵐ·P/(x^shift·χ) at the roots of χ.
        let bottom = [vec![BigInt::ZERO; shift], poly::reversed(tail.denominator)].concat();
        let residues = |part: &FactorRoots, fuel: &mut Fuel| {
            let mut summand = root_sum::residues(&top, &bottom, &part.factor, fuel)?;
            if part.scale.is_one() && divisor.is_one() {
                return Ok(summand);
            }
            // With α = t·γ for a root γ of the unit g, f′(α) is tᵈ⁻¹·g′(γ).
            if let Expression::RootSum(sum) = &mut summand.expression {
                sum.polynomial.clone_from(&part.unit().polynomial);
                sum.numerators
                    .iter_mut()
                    .for_each(|a| *a = poly::dilated(&Integers, a, &part.scale));
                if sum.over_derivative {
                    summand.denominator *= part.scale.pow(part.degree() as u32 - 1);
                }
            }
            Summand::new(summand.expression, summand.denominator * divisor, fuel)
        };
        // The largest roots come first, and multiples of roots of unity by one number together.
        let mut parts = Vec::from_iter(parts);
        let size = |part: &FactorRoots| match part.modulus() {
            Some(modulus) => Radius::exactly(modulus.magnitude().clone()).log2(),
            None => part.radius.as_ref().map_or(f64::MAX, Radius::log2),
        };
        let rest = |part: &FactorRoots| (part.modulus().cloned(), part.unit().period);
        sort::by(&mut parts, |a, b| {
            size(b)
                .total_cmp(&size(a))
                .then_with(|| rest(a).cmp(&rest(b)))
        });
        let mut summands = Vec::new();
        for group in parts.chunk_by(|a, b| a.modulus().is_some() && a.modulus() == b.modulus()) {
            let (mut found, mut periodic) = (Vec::new(), Vec::new());
            for part in group {
                let summand = residues(part, fuel)?;
                match part.unit().period {
                    Some(period) => periodic.push((period, summand)),
                    None => found.push(simplify::by_degree(summand, fuel)?),
                }
            }
            found.extend(simplify::tabulate(periodic, fuel)?);
            summands.extend(found.into_iter().map(|s| s.times_power(&group[0].scale)));
        }
        let named = summands
            .iter()
            .map(|summand| simplify::golden(summand, fuel));
        let named: Vec<_> = named.collect::<Result<_>>()?;
        let golden = named.iter().any(Option::is_some).then(|| {
            let pairs = named.into_iter().zip(&summands);
            pairs
                .flat_map(|(named, summand)| named.unwrap_or_else(|| vec![summand.clone()]))
                .collect()
        });
        Ok(Self {
            name: "a".into(),
            start: tail.start.clone(),
            origin: &tail.start - shift,
            ratio: ratio.clone(),
            floor: simplify::floor(&summands).filter(|_| tail.scale == Scale::default()),
            summands,
            golden,
        })
    }

    /// Compares both forms with the oracle's terms. The difference obeys a recurrence whose order is at
    /// most that of the sequence plus those of the summands, so that many zeros prove it zero.
    pub(super) fn check(
        &self,
        tail: &Tail<'_>,
        oracle: impl FnOnce(usize) -> Result<Vec<BigInt>>,
        fuel: &mut Fuel,
    ) -> Result<()> {
        let shift = (&self.start - &self.origin).to_usize().unwrap_or_default();
        let forms = std::iter::once(&self.summands).chain(&self.golden);
        let order = |form: &Vec<Summand>| form.iter().map(|s| s.expression.order()).sum::<usize>();
        let count = tail.init.len() + forms.clone().map(order).max().unwrap_or(0);
        let bits = tail.bits_after(count);
        let lags = tail.denominator.iter().filter(|c| c.bits() > 0).count();
        let coefficient_bits = height(tail.denominator);
        fuel.spend(cost::products(count * lags, bits / 2, coefficient_bits))?;
        let all_bits: u64 = self.summands.iter().map(|s| s.denominator.bits()).sum();
        Cost::memory(count as f64 * (bits + all_bits.min(bits)) as f64)
            .admit(|| format!("checking a closed form on {count} terms"))?;
        let terms = oracle(count)?;
        for summands in forms {
            let denominator = common_denominator(summands);
            let multiple = &denominator * self.ratio.pow(shift as u32);
            let mut differences = poly::scale(&Integers, &terms, &multiple);
            for summand in summands {
                let (size, order) = (
                    bits / 2 + height(&summand.integers()),
                    summand.expression.order(),
                );
                let scale = &denominator / &summand.denominator * &tail.scale.divisor;
                fuel.spend(cost::products(count * order.min(64), size, 64))?;
                fuel.spend(cost::products(count, size, scale.bits()))?;
                let values = summand.values(shift + count)?;
                let values = poly::scale(&Integers, &values[shift..], &scale);
                poly::sub_assign(&Integers, &mut differences, &values);
            }
            if let Some(wrong) = differences
                .iter()
                .position(|difference| *difference != BigInt::ZERO)
            {
                return Err(Error::check_failed(format!(
                    "the closed form differs from the term at index {}, so it is withheld",
                    format::integer(&(&self.start + wrong))
                )));
            }
        }
        Ok(())
    }
}
