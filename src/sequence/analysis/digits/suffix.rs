//! The last digits of an integer, from its exact value or from its residue.

use std::f64::consts::LOG2_10;

use num_bigint::BigUint;
use num_traits::Zero;

use crate::ring::power::element_power;
use crate::ring::{Decimal, Integers, LIMB_DIGITS, cost};
use crate::runtime::error::Result;
use crate::runtime::format;

/// The last `count` digits of `value`, or all that it has.
pub(crate) fn of_exact(value: &Decimal, count: usize) -> String {
    let count = count.min(usize::try_from(value.digit_count()).unwrap_or(usize::MAX));
    padded(&value.lowest_limbs(count.div_ceil(LIMB_DIGITS)), count)
}

fn padded(value: &Decimal, count: usize) -> String {
    let digits = value.to_string();
    let digits = &digits[digits.len().saturating_sub(count)..];
    "0".repeat(count - digits.len()) + digits
}

/// The last `count` digits of integers that have at least so many.
pub(crate) struct Suffixes {
    pub count: usize,
    /// 10^`count`.
    pub modulus: BigUint,
}

impl Suffixes {
    pub fn new(count: usize) -> Result<Self> {
        let bits = count as f64 * LOG2_10;
        cost::on_integers(bits, bits, 1.0, 8.0).admit(|| describe(count))?;
        let (_, modulus) = element_power(&Integers, &10.into(), &count.into())?.into_parts();
        Ok(Self { count, modulus })
    }

    /// Those of the integer with this `residue` and this sign.
    pub fn of(&self, residue: &BigUint, negative: bool) -> Result<String> {
        let residue = match negative && !residue.is_zero() {
            true => &self.modulus - residue,
            false => residue.clone(),
        };
        Ok(padded(
            &Decimal::try_from_bigint(&residue.into())?,
            self.count,
        ))
    }
}

/// The subject of a refusal.
pub(crate) fn describe(count: usize) -> String {
    format!("finding the last {} digits", format::integer(&count.into()))
}
