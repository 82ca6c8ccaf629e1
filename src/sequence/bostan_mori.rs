//! Bostan and Mori's halving: one coefficient of a rational function, far along.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::definition::Fraction;
use crate::poly::Polynomial;
use crate::ring::{Ring, Term};
use crate::runtime::error::Result;
use crate::runtime::progress;

/// The coefficient of x^`position` in P/Q, in memory linear in the order.
///
/// Q(x)·Q(−x) is even, so of P(x)·Q(−x) only the half with the position's parity matters, and the
/// position halves. In even and odd parts, a step is four transforms and two back, each as long
/// as the order.
pub(super) fn term<R: Ring>(
    ring: &R,
    fraction: &Fraction<R>,
    position: &BigUint,
) -> Result<R::Element> {
    const P_EVEN: usize = 0;
    const P_ODD: usize = 1;
    const Q_EVEN: usize = 2;
    const Q_ODD: usize = 3;
    let bottom = vec![
        Term::new(1, Q_EVEN, Q_EVEN),
        Term::new(-1, Q_ODD, Q_ODD).times_x(),
    ];
    let even = [
        vec![
            Term::new(1, P_EVEN, Q_EVEN),
            Term::new(-1, P_ODD, Q_ODD).times_x(),
        ],
        bottom.clone(),
    ];
    let odd = [
        vec![Term::new(1, P_ODD, Q_EVEN), Term::new(-1, P_EVEN, Q_ODD)],
        bottom,
    ];

    let mut current = vec![fraction.numerator.clone(), fraction.denominator.clone()];
    let mut parts: [Polynomial<R>; 4] = Default::default();
    for bit in 0..position.bits() {
        // Coefficients past the position that is left have no say.
        let left = (position.bits() - bit < 32)
            .then(|| (position >> bit).to_usize())
            .flatten();
        let len = left.map_or(usize::MAX, |left| left + 1);
        for (whole, halves) in current.drain(..).zip(parts.as_chunks_mut::<2>().0) {
            for (parity, half) in halves.iter_mut().enumerate() {
                half.clear();
                half.extend(
                    whole[..len.min(whole.len())]
                        .iter()
                        .skip(parity)
                        .step_by(2)
                        .cloned(),
                );
            }
        }
        let forms = if position.bit(bit) { &odd } else { &even };
        current = ring.polynomial_forms(&parts.each_ref().map(Vec::as_slice), forms)?;
        progress::checkpoint()?;
    }
    Ok(current
        .swap_remove(0)
        .into_iter()
        .next()
        .unwrap_or_else(|| ring.zero()))
}
