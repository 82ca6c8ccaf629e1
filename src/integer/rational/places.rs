//! A value x to K decimal places: ±⌊|x|·10ᴷ + 1/2⌋, with a point before its last K digits.

use std::f64::consts::LOG2_10;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::integer::norms::float;
use crate::ring::{Ball, Decimal, Decimals, Exact, LIMB_DIGITS, Ring, Semiring, cost};
use crate::runtime::cost::Cost;
use crate::runtime::error::{Error, Result};
use crate::runtime::format;

/// The bytes that rounding and its text hold, for each digit.
const BYTES_PER_DIGIT: f64 = 4.0;

/// A number of decimal places whose text fits the memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Places(pub usize);

impl Places {
    pub fn new(count: BigInt) -> Result<Self> {
        if count.is_negative() {
            return Err(Error::bad_input(format!(
                "the number of decimal places must be 0 or more, and is {}",
                format::integer(&count)
            )));
        }
        Self::admit_digits(float(&count))?;
        Ok(Self(count.to_usize().unwrap_or(usize::MAX)))
    }

    /// Refuses an answer of so many `digits` in all, if its text does not fit the memory.
    pub fn admit_digits(digits: f64) -> Result<()> {
        Cost::memory(digits * BYTES_PER_DIGIT)
            .admit(|| format!("an answer of {} digits", format::roughly(digits.ceil())))
    }

    /// The text of a quotient, which need not be in lowest terms. The denominator is positive.
    pub fn of_quotient(self, numerator: &Decimal, denominator: &Decimal) -> Result<String> {
        Ok(self.text(&self.rounded(numerator, denominator)?))
    }

    /// The text that all numbers in the `ball` round to, if they agree.
    pub fn of_ball(self, ball: &Ball) -> Option<String> {
        let [low, high] = Self::ends(&ball.times_power_of_ten(self.0))?;
        (low == high).then(|| self.text(&low))
    }

    /// [`Ball::rounded_ends`], if their text fits the memory.
    pub fn ends(ball: &Ball) -> Option<[Decimal; 2]> {
        Self::admit_digits(ball.log10().max(0.0)).ok()?;
        ball.rounded_ends()
    }

    /// The integer nearest to 10ᴷ times the quotient.
    pub fn rounded(self, numerator: &Decimal, denominator: &Decimal) -> Result<Decimal> {
        let divisor_bits = Decimals.bits(denominator) as f64;
        let bits = Decimals.bits(numerator) as f64 + self.0 as f64 * LOG2_10;
        let quotient_bits = (bits - divisor_bits).max(0.0);
        let cost = Cost {
            bytes: quotient_bits / LOG2_10 * BYTES_PER_DIGIT + 4.0 * cost::bytes(bits),
            seconds: Decimal::division_seconds(quotient_bits, divisor_bits),
        };
        cost.admit(|| format!("a division to {} decimal places", self.0))?;
        let unit = 10u64.pow((self.0 % LIMB_DIGITS) as u32).into();
        let dividend = Decimals.mul(numerator, &unit);
        let (mut quotient, rest) = dividend
            .shifted_up(self.0 / LIMB_DIGITS)
            .div_rem(denominator);
        if Decimals.mul(&rest.abs(), &2.into()) >= *denominator {
            let away = Decimals.small(if rest.is_negative() { -1 } else { 1 });
            Decimals.add_assign(&mut quotient, &away);
        }
        Ok(quotient)
    }

    /// The text of `rounded`/10ᴷ.
    pub fn text(self, rounded: &Decimal) -> String {
        let mut text = rounded.to_string();
        let missing = (self.0 + 1).saturating_sub(rounded.digit_count() as usize);
        text.insert_str(rounded.is_negative().into(), &"0".repeat(missing));
        if self.0 > 0 {
            text.insert(text.len() - self.0, '.');
        }
        text
    }
}
