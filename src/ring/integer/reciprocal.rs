//! Long division by a reciprocal, in either radix, at the cost of a few products.
//!
//! The reciprocal comes from Newton's iteration r ← r + r·(1 − b·r), and a quotient from one product
//! with it (Barrett 1986). The remainder corrects that, so no bound on an error is relied on.

use num_bigint::BigInt;
use num_integer::Integer;

use super::binary::Integers;
use super::exact::Exact;
use super::kernel;
use crate::ntt::Observer;
use crate::runtime::error::Result;

/// From this size on, a binary quotient is estimated by NTT products. Measured against
/// num-bigint's division of twice as many bits.
pub(crate) const BARRETT_BITS: u64 = 12_000;
/// A reciprocal of up to this many limbs is left to num-bigint.
const SHORT_LIMBS: isize = 12;
/// The limbs that keep the error of a step below a unit.
const GUARD: isize = 2;

/// B^(`len` + `places`)/b to a few units, for a positive b of `len` limbs in the radix B.
#[derive(Debug)]
pub(crate) struct Reciprocal<R: Exact> {
    value: R::Element,
    len: isize,
    places: isize,
}

impl<R: Exact> Reciprocal<R> {
    /// For quotients by `b` of up to `places` limbs.
    pub fn new(ring: &R, b: &R::Element, places: usize, observer: Observer<'_>) -> Result<Self> {
        let (len, places) = (ring.limb_count(b) as isize, places as isize);
        let kept = len.min(places + GUARD);
        let b = ring.shifted(b, kept - len);
        let unit = |places| ring.shifted(&ring.one(), kept + places);
        let value = if places <= SHORT_LIMBS {
            ring.embed(&(ring.to_bigint(&unit(places)) / ring.to_bigint(&b)))
        } else {
            let half = places / 2 + GUARD;
            let rough = Self::new(ring, &b, half as usize, observer)?.value;
            let mut error = unit(half);
            ring.sub_assign(&mut error, &kernel::observed(ring, &b, &rough, observer)?);
            let shift = kept + 2 * half - places;
            let dropped = (shift - half - GUARD).max(0);
            let step = kernel::observed(ring, &rough, &ring.shifted(&error, -dropped), observer)?;
            let mut value = ring.shifted(&rough, places - half);
            ring.add_assign(&mut value, &ring.shifted(&step, dropped - shift));
            value
        };
        Ok(Self { value, len, places })
    }

    /// A quotient q that is within a few units of `a`/`b`, and a − q·b.
    pub fn estimate(
        &self,
        ring: &R,
        mut a: R::Element,
        b: &R::Element,
        observer: Observer<'_>,
    ) -> Result<(R::Element, R::Element)> {
        let top = ring.shifted(&a, GUARD - self.len);
        let product = kernel::observed(ring, &top, &self.value, observer)?;
        let quotient = ring.shifted(&product, -self.places - GUARD);
        ring.sub_assign(&mut a, &kernel::observed(ring, &quotient, b, observer)?);
        Ok((quotient, a))
    }
}

impl Reciprocal<Integers> {
    /// ⌊`a`/`b`⌋ and the remainder.
    pub fn divide(
        &self,
        a: &BigInt,
        b: &BigInt,
        observer: Observer<'_>,
    ) -> Result<(BigInt, BigInt)> {
        let (quotient, rest) = self.estimate(&Integers, a.clone(), b, observer)?;
        let (more, rest) = rest.div_mod_floor(b);
        Ok((quotient + more, rest))
    }
}

#[cfg(test)]
mod tests {
    use num_traits::Signed;

    use super::*;
    use crate::ring::Decimals;
    use crate::ring::tests::integer;
    use crate::runtime::progress::POLL;

    fn estimates_are_close<R: Exact>(ring: &R) {
        let mut rng = fastrand::Rng::with_seed(1);
        let radix = BigInt::from(R::RADIX.largest()) + 1u8;
        for (len, places) in [(1, 470), (2, 2), (30, 12), (30, 13), (400, 401), (900, 200)] {
            let power = radix.pow(len);
            let random = integer(&mut rng, power.bits() - 1).abs() + 1;
            for b in [random, &power - 1, power] {
                let divisor = ring.embed(&b);
                let found = Reciprocal::new(ring, &divisor, places as usize, POLL).unwrap();
                let exact = radix.pow(ring.limb_count(&divisor) as u32 + places) / &b;
                let error = ring.to_bigint(&found.value) - exact;
                assert!(error.bits() <= 2, "{len} {places}");
                let a = integer(&mut rng, (&b * radix.pow(places)).bits() - 1);
                let (q, rest) = found
                    .estimate(ring, ring.embed(&a), &divisor, POLL)
                    .unwrap();
                let [q, rest] = [q, rest].map(|x| ring.to_bigint(&x));
                assert!((&q - &a / &b).bits() <= 3, "{len} {places}");
                assert_eq!(q * b + rest, a);
            }
        }
    }

    #[test]
    fn estimates_are_close_in_both_radixes() {
        estimates_are_close(&Integers);
        estimates_are_close(&Decimals);
    }

    #[test]
    fn binary_quotients_are_exact() {
        let mut rng = fastrand::Rng::with_seed(2);
        for bits in [9, 99, 20_000].repeat(6) {
            let (a, b) = (
                integer(&mut rng, 3 * bits),
                integer(&mut rng, bits).abs() + 1,
            );
            let found = Reciprocal::new(&Integers, &b, bits as usize / 32 + 1, POLL).unwrap();
            assert_eq!(found.divide(&a, &b, POLL).unwrap(), a.div_mod_floor(&b));
        }
    }
}
