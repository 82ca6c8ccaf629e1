//! The gcd of two `BigInt`s. num-bigint's own is quadratic, so long ones take the half-gcd of
//! [`Decimal`]s, which costs more than the conversions.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::ring::{Decimal, cost};
use crate::runtime::progress::unpolled;

/// The gcd, which is not negative.
pub(crate) fn scalar_gcd(a: &BigInt, b: &BigInt) -> BigInt {
    let (large, small) = if a.bits() < b.bits() { (b, a) } else { (a, b) };
    if small.is_zero() {
        return large.abs();
    }
    let rest = large.magnitude() % small.magnitude();
    match (small.magnitude().to_u128(), rest.to_u128()) {
        (_, Some(0)) => small.abs(),
        (Some(small), Some(rest)) => small.gcd(&rest).into(),
        _ => unpolled(|observer| Decimal::from(small).gcd(&rest.into(), observer)).into(),
    }
}

/// The time of [`scalar_gcd`] for two coprime integers of `bits` bits.
pub(crate) fn scalar_gcd_seconds(bits: u64) -> f64 {
    let bits = bits as f64;
    Decimal::gcd_seconds(bits, bits) + 2.0 * cost::radix_conversion(bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring::tests::integer;

    #[test]
    fn short_and_long_gcds_agree_with_the_binary_gcd() {
        let mut rng = fastrand::Rng::with_seed(1);
        for bits in [0, 1, 64, 128, 129, 1_000].repeat(20) {
            let sizes = [bits, rng.u64(..=bits), rng.u64(..=bits)];
            let [a, b, common] = sizes.map(|bits| integer(&mut rng, bits));
            for (a, b) in [(&a * &common, &b * &common), (&a * &b, a.clone()), (b, a)] {
                assert_eq!(scalar_gcd(&a, &b), a.gcd(&b), "{a} {b}");
            }
        }
    }
}
