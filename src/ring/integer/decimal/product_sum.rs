//! A signed sum of short products, by columns that are carried only once.
//!
//! Carrying a limb costs as much as ten products of limbs, so this halves the time of a product of
//! small matrices. It also allocates nothing once its buffers have grown.

use std::borrow::Cow;

use super::{Decimal, RADIX};
use crate::ntt::{Form, Observer, Radix};
use crate::ring::integer::kernel;
use crate::ring::{Decimals, Exact, Semiring};
use crate::runtime::error::Result;
use crate::simd::Divisor;

/// A column holds this many products of limbs, of either sign.
const MAX_LOAD: usize = 160;
/// This many times the radix, added to a column, makes it positive and leaves it below 2¹²⁸.
const BIAS: u128 = (MAX_LOAD as u128 + 1) * RADIX as u128;
const BY_RADIX: Divisor = Divisor::new(RADIX);

/// Σ a·b over the pairs that have been added.
#[derive(Default)]
pub(crate) struct ProductSum {
    columns: Vec<i128>,
    /// The most products in one column.
    load: usize,
    /// The part of the sum that is not in the columns.
    rest: Decimal,
}

impl ProductSum {
    #[inline]
    pub fn add(&mut self, a: &Decimal, b: &Decimal) {
        let (short, long) = match a.limbs.len() <= b.limbs.len() {
            true => (&a.limbs[..], &b.limbs[..]),
            false => (&b.limbs[..], &a.limbs[..]),
        };
        if short.is_empty() {
            return;
        }
        if short.len() >= Decimals::KERNEL_LIMBS || self.load + short.len() > MAX_LOAD {
            return Decimals.add_product(&mut self.rest, a, b);
        }
        self.load += short.len();
        let len = self.columns.len().max(short.len() + long.len() + 1);
        self.columns.resize(len, 0);
        let sign = if a.negative == b.negative { 1 } else { -1 };
        let product = |x: i64, y: u64| i128::from(x) * i128::from(y as i64);
        // Two rows at a time, which halves the loads and stores of columns.
        for (i, pair) in short.chunks(2).enumerate() {
            let (columns, low) = (&mut self.columns[2 * i..], sign * pair[0] as i64);
            let (high, mut before) = (pair.get(1).map_or(0, |&limb| sign * limb as i64), 0);
            for (column, &limb) in columns.iter_mut().zip(long) {
                *column += product(low, limb) + product(high, before);
                before = limb;
            }
            columns[long.len()] += product(high, before);
        }
    }

    /// Moves the sum into `value`, and starts again from 0.
    pub fn finish(&mut self, value: &mut Decimal) {
        const TWOS: u32 = RADIX.trailing_zeros();
        // A column's own quotient does not wait for the carry, which then takes a short division.
        let (mut quotient, mut carry) = (BIAS, 0);
        let limb = |column: i128| {
            let biased = (BIAS * (RADIX as u128 - 1)).wrapping_add_signed(column);
            let top = (biased >> 64) as u64;
            let (low, rest) = BY_RADIX.div_rem(u128::from(top % RADIX) << 64 | biased << 64 >> 64);
            let sum = quotient + u128::from(rest + carry);
            quotient = u128::from(top / RADIX) << 64 | u128::from(low);
            carry = (sum >> TWOS) as u64 / (RADIX >> TWOS);
            (sum as u64).wrapping_sub(carry.wrapping_mul(RADIX))
        };
        let mut limbs = std::mem::take(&mut value.limbs);
        limbs.clear();
        limbs.extend(self.columns.drain(..).map(limb));
        let negative = quotient + u128::from(carry) < BIAS;
        if negative {
            Radix::Decimal.complement(&mut limbs);
        }
        (*value, self.load) = (Decimal::new(negative, limbs), 0);
        if !self.rest.limbs.is_empty() {
            Decimals.add_assign(value, &std::mem::take(&mut self.rest));
        }
    }

    /// The sum of the products of `pairs`, with any that were added before.
    pub fn of<'a>(&mut self, pairs: impl Iterator<Item = (&'a Decimal, &'a Decimal)>) -> Decimal {
        let mut value = Decimal::default();
        pairs.for_each(|(a, b)| self.add(a, b));
        self.finish(&mut value);
        value
    }
}

impl Decimal {
    /// The value of each form by the NTT, whose passes the `observer` hears of.
    pub(crate) fn long_forms(
        operands: Vec<Cow<'_, Self>>,
        forms: &[Form],
        observer: Observer<'_>,
    ) -> Result<Vec<Self>> {
        let limbs = operands.into_iter().map(|operand| match operand {
            Cow::Borrowed(value) => Decimals.limbs(value),
            Cow::Owned(value) => Decimals.disassemble(value),
        });
        let products = kernel::signed_forms(Radix::Decimal, limbs.collect(), forms, observer)?;
        let value = |product| Decimals.assemble(product);
        Ok(products.into_iter().map(value).collect())
    }

    /// Becomes `value`, in the memory that it has.
    #[inline]
    pub(crate) fn assign(&mut self, value: i128) {
        let (high, low) = BY_RADIX.div_rem_wide(value.unsigned_abs());
        let (top, middle) = BY_RADIX.div_rem(high);
        let len = usize::from(top > 0) + usize::from(high > 0) + usize::from(value != 0);
        self.negative = value < 0;
        self.limbs.clear();
        self.limbs.extend([low, middle, top]);
        self.limbs.truncate(len);
    }
}
