//! The Bostan–Mori algorithm: the coefficient of xⁿ in P/Q, by halving n.
//!
//! P/Q = P(x)·Q(−x) / (Q(x)·Q(−x)) has an even denominator, so only the half of the numerator
//! with the parity of n matters. At order d, each of the log n steps takes six transforms of
//! length d, and the memory is O(d). (A. Bostan and R. Mori, "A simple and fast algorithm for
//! computing the N-th term of a linearly recurrent sequence", 2021.)

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::poly::Polynomial;
use crate::ring::{Ring, Term};
use crate::runtime::error::Result;
use crate::runtime::progress;
use crate::sequence::generating_function::GeneratingFunction;

/// The term at `position`. A step works on the even and odd parts of P and Q.
pub(crate) fn term<R: Ring>(
    ring: &R,
    series: &GeneratingFunction<R>,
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

    let mut current = vec![series.numerator.clone(), series.denominator.clone()];
    let mut parts: [Polynomial<R>; 4] = Default::default();
    for bit in 0..position.bits() {
        // Coefficients past the remaining position do not matter.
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
