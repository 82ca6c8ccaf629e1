//! Pollard's rho method (1975) with Brent's cycle search (1980), for factors of up to 9 digits.
//!
//! The map x → x² + c cycles modulo a prime p after about √p steps, and then p divides the
//! difference of two iterates. Each step takes two products.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;

use super::residues::{product_seconds, proper_divisor};
use crate::ring::Residues;
use crate::runtime::error::Result;
use crate::runtime::fuel::Fuel;

/// The longest run is 2 to this power. Past it, elliptic curves are faster.
const DOUBLINGS: u32 = 14;

/// A proper divisor of the modulus.
pub(super) fn divisor<R: Residues>(ring: &R, fuel: &mut Fuel) -> Result<Option<BigUint>> {
    let n = ring.modulus();
    'maps: for c in 1..=8 {
        let c = ring.small(c);
        let step = |x: &mut R::Element, anchor: &R::Element| {
            *x = ring.mul(x, x);
            ring.add_assign(x, &c);
            let mut difference = x.clone();
            ring.sub_assign(&mut difference, anchor);
            difference
        };
        let mut x = ring.small(2);
        for run in (4..=DOUBLINGS).map(|doublings| 1u32 << doublings) {
            if !fuel.affords(2.0 * f64::from(run) * product_seconds(&n))? {
                return Ok(None);
            }
            let anchor = x.clone();
            let differences = (0..run).map(|_| step(&mut x, &anchor));
            let product = differences.fold(ring.one(), |a, b| ring.mul(&a, &b));
            if ring.lift(&product).gcd(&n).is_one() {
                continue;
            }
            if let Some(divisor) = proper_divisor(ring, &product) {
                return Ok(Some(divisor));
            }
            // The product is 0, so every prime closed its cycle in this run. Repeat the run, and
            // take the last nonzero product: it splits n, unless all closed at the same step.
            let (mut x, mut product) = (anchor.clone(), ring.one());
            loop {
                let difference = step(&mut x, &anchor);
                let next = ring.mul(&product, &difference);
                if !ring.is_zero(&next) {
                    product = next;
                } else if let Some(divisor) = proper_divisor(ring, &product) {
                    return Ok(Some(divisor));
                } else {
                    continue 'maps;
                }
            }
        }
        break;
    }
    Ok(None)
}
