//! Long division in binary limbs, where num-bigint's own has no fast products.
//!
//! The reciprocal comes from Newton's iteration r ← r + r·(1 − b·r), and a quotient from one product
//! with it (Barrett 1986). A short division corrects that, so no bound on an error is relied on.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;

use super::binary::Integers;
use super::kernel;
use crate::ntt::Observer;
use crate::runtime::error::Result;

/// From this size on, a quotient is estimated by NTT products. Measured against
/// num-bigint's division of twice as many bits.
pub(crate) const BARRETT_BITS: u64 = 12_000;
/// The bits that keep the error of a step below a unit.
const GUARD_BITS: u64 = 8;

/// 2^(bits + `places`)/b to a few units, for a positive b of so many bits.
#[derive(Debug)]
pub(crate) struct Reciprocal {
    value: BigInt,
    places: u64,
}

impl Reciprocal {
    /// For quotients by `b` of up to `places` bits.
    pub fn new(b: &BigInt, places: u64, observer: Observer<'_>) -> Result<Self> {
        let b = b >> b.bits().saturating_sub(places + GUARD_BITS);
        let unit = |places| BigInt::one() << (b.bits() + places);
        if places <= BARRETT_BITS {
            let value = unit(places) / &b;
            return Ok(Self { value, places });
        }
        let half = places / 2 + GUARD_BITS;
        let rough = Self::new(&b, half, observer)?.value;
        let error = unit(half) - kernel::observed(&Integers, &b, &rough, observer)?;
        let correction = kernel::observed(&Integers, &rough, &error, observer)?;
        let value = (rough << (places - half)) + (correction >> (b.bits() + 2 * half - places));
        Ok(Self { value, places })
    }

    /// ⌊`a`/`b`⌋ and the remainder.
    pub fn divide(
        &self,
        a: &BigInt,
        b: &BigInt,
        observer: Observer<'_>,
    ) -> Result<(BigInt, BigInt)> {
        let mul = |a, b| kernel::observed(&Integers, a, b, observer);
        let top = a >> b.bits();
        let guess = mul(&top, &self.value)? >> self.places;
        let (more, rest) = (a - mul(&guess, b)?).div_mod_floor(b);
        Ok((guess + more, rest))
    }
}

#[cfg(test)]
mod tests {
    use num_traits::Signed;

    use super::*;
    use crate::ring::tests::integer;
    use crate::runtime::progress::POLL;

    #[test]
    fn reciprocals_are_close_and_quotients_exact() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (bits, places) in [(9, 30_000), (50_000, 50_064), (70_000, 13_000), (99, 99)] {
            let power = BigInt::one() << bits;
            for b in [integer(&mut rng, bits).abs() + 1, &power - 1, power] {
                let found = Reciprocal::new(&b, places, POLL).unwrap();
                let exact = (BigInt::one() << (b.bits() + places)) / &b;
                assert!((&found.value - exact).bits() <= 2, "{bits} {places}");
                let a = integer(&mut rng, bits + places);
                assert_eq!(found.divide(&a, &b, POLL).unwrap(), a.div_mod_floor(&b));
            }
        }
    }
}
