//! The length and the first digits of an integer.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::ring::{Ball, Decimal, LIMB_DIGITS};

/// The natural numbers of `length` digits that start with `digits`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Prefix {
    pub length: BigUint,
    pub digits: String,
}

impl Prefix {
    /// The length of |`value`|·10^`zeros`, and its first `count` digits or all that it has.
    pub fn of(value: &Decimal, zeros: &BigUint, count: usize) -> Self {
        let length = zeros + value.digit_count();
        let count = count.min(length.to_usize().unwrap_or(usize::MAX));
        let unread = value.limb_count().saturating_sub(count / LIMB_DIGITS + 2);
        let mut digits = match count {
            0 => String::new(),
            _ => value.shifted_down(unread).abs().to_string(),
        };
        digits.truncate(count);
        digits.extend(std::iter::repeat_n('0', count - digits.len()));
        Self { length, digits }
    }

    /// Whether the integers in `ball` are negative, and their prefix, if all have the same.
    pub fn of_ball(ball: &Ball, count: usize) -> Option<(bool, Self)> {
        let all = ball.integers()?;
        let [low, high] = [&all.low, &all.high].map(|end| Self::of(end, &all.zeros, count));
        (low == high).then_some((all.negative, low))
    }

    /// The least number with this prefix, as digits and a count of zeros after them, if the number
    /// before it has the prefix `below`.
    pub fn border_with(&self, below: &Self) -> Option<(&str, BigUint)> {
        let significant = match self.digits.trim_end_matches('0') {
            "" => "1",
            digits => digits,
        };
        let nines = |digits: &str| digits.bytes().all(|digit| digit == b'9');
        let adjacent = if significant == "1" {
            &below.length + 1u8 == self.length && nines(&below.digits)
        } else {
            // The last significant digit is one less, and nines follow it.
            let last = significant.len() - 1;
            below.length == self.length
                && below.digits[..last] == significant[..last]
                && below.digits.as_bytes()[last] + 1 == significant.as_bytes()[last]
                && nines(&below.digits[last + 1..])
        };
        adjacent.then(|| (significant, &self.length - significant.len()))
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;

    #[test]
    fn only_neighbours_have_a_border() {
        let prefix = |n: u32, count| Prefix::of(&BigInt::from(n).into(), &BigUint::ZERO, count);
        for count in 0..4 {
            let mut prefixes: Vec<(Prefix, u32)> =
                (1..1300).map(|n| (prefix(n, count), n)).collect();
            prefixes.dedup_by(|a, b| a.0 == b.0);
            for (i, (high, lowest)) in prefixes.iter().enumerate() {
                for (j, (low, _)) in prefixes[..i].iter().enumerate() {
                    let border = high.border_with(low).map(|(digits, zeros)| {
                        digits.parse::<u32>().unwrap() * 10u32.pow(zeros.to_u32().unwrap())
                    });
                    assert_eq!(border, (j + 1 == i).then_some(*lowest));
                }
            }
        }
    }
}
