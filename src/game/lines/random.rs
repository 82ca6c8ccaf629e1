//! Uniform integers from a seed. What this file computes is promised never to change.

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use crate::runtime::error::{Error, Result};

/// Each attempt succeeds with a chance above one half, so only a broken source uses these up.
const MAX_ATTEMPTS: usize = 256;

/// The words of SplitMix64 (Steele, Lea and Flood 2014).
///
/// A seed from 0 to 2⁶⁴ − 1 is the first state. A longer one is folded from its highest word down,
/// by state = mix(state) xor word. For a negative seed the state is then complemented.
pub(super) fn split_mix(seed: &BigInt) -> impl FnMut() -> u64 + use<> {
    let folded = seed
        .iter_u64_digits()
        .rev()
        .fold(0, |state, word| mix(state) ^ word);
    let mut state = if seed.is_negative() { !folded } else { folded };
    move || {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(state)
    }
}

fn mix(z: u64) -> u64 {
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

/// A uniform integer in `0..bound`, for a `bound` ≥ 1.
///
/// An attempt takes just enough words for the bits of `bound` − 1, the lowest first, and drops the
/// high bits that are too many. One that reaches `bound` is thrown away, which leaves no bias.
pub(super) fn below(bound: &BigUint, mut word: impl FnMut() -> u64) -> Result<BigUint> {
    let bits = (bound - 1u8).bits();
    let mask = (BigUint::from(1u8) << bits) - 1u8;
    let attempt = |_| {
        let bytes: Vec<u8> = (0..bits.div_ceil(64))
            .flat_map(|_| word().to_le_bytes())
            .collect();
        BigUint::from_bytes_le(&bytes) & &mask
    };
    let drawn = (0..MAX_ATTEMPTS).map(attempt).find(|drawn| drawn < bound);
    drawn.ok_or_else(|| Error::bad_input("the source of random words is not uniform"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_comes_from_exactly_one_pattern_of_bits() {
        for bound in 1u64..=33 {
            let first_attempts = (0..bound.next_power_of_two()).filter_map(|pattern| {
                // The high bits must not matter. A refused pattern is offered again, and fails.
                below(&bound.into(), || pattern | 0xabc << 40).ok()
            });
            assert!(first_attempts.eq((0..bound).map(BigUint::from)));
        }
    }

    #[test]
    fn the_generator_is_pinned() {
        let first = |seed: BigInt| split_mix(&seed)();
        assert_eq!(first(0.into()), 0xe220_a839_7b1d_cdaf);
        assert_eq!(first((-5).into()), 0xe8f9_38e3_d92c_0f81);
        assert_eq!(first(BigInt::from(10).pow(100)), 0xfc66_6bdc_10e9_acf1);
        let drawn = below(&BigUint::from(10u8).pow(30), split_mix(&7.into())).unwrap();
        assert_eq!(drawn.to_string(), "630184497750516614042708217303");
    }
}
