//! The Bostan–Mori algorithm: the coefficient of xⁿ in P/Q, by halving n.
//!
//! P/Q = P(x)·Q(−x) / (Q(x)·Q(−x)) has an even denominator, so only the half of the numerator
//! with the parity of n matters. At order d, each of the log n steps takes six transforms of
//! length d, or four in `ntt::halving`, and the memory is O(d).
//! (A. Bostan and R. Mori, "A simple and fast algorithm for
//! computing the N-th term of a linearly recurrent sequence", 2021.)
//!
//! Over the integers, the size of the coefficients doubles with each step while the number that
//! matter halves. So no polynomial has much more than n·log M bits, where M is the Mahler measure
//! of Q, and about log d steps are that large. Fiduccia's algorithm holds d numbers of the
//! answer's size.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::integer::norms::{height, log2_power_sum};
use crate::poly::Polynomial;
use crate::poly::roots::term_size::TermSize;
use crate::ring::{Ring, Term, cost};
use crate::runtime::cost::{Cost, HEAP_OP, KERNEL_CALL};
use crate::runtime::error::Result;
use crate::runtime::progress;
use crate::sequence::generating_function::GeneratingFunction;

/// The cost of an exact [`term`]. The `size` of the terms sharpens it.
///
/// After j steps Q is a product of 2ʲ rotated copies of itself, and its roots are the 2ʲ-th powers
/// of Q's. Both bound its coefficients. M is at most the Euclidean norm of Q (Landau 1905).
pub(crate) fn exact_cost(
    series: &GeneratingFunction,
    size: Option<&TermSize>,
    position: u64,
) -> Cost {
    /// The memory of a step's operands, results and transforms, in packed products.
    const COPIES: f64 = 24.0;
    let (order, degree) = (series.order() as f64, series.degree() as f64);
    let log_norm = |power| log2_power_sum(&series.denominator, power) / power;
    let (sum, mut measure) = (log_norm(1.0), log_norm(2.0));
    let mut constant = f64::INFINITY;
    if let Some(size) = size {
        constant = degree + size.polynomial_bits(&position.into());
        let roots = &size.roots_of_unity;
        let growing = degree - (roots.cyclotomic.len() - 1) as f64;
        if growing == (roots.rest.len() - 1) as f64 {
            let each = size.bits(&position.into()) - size.polynomial_bits(&position.into());
            measure = measure.min(growing * each / position.max(1) as f64);
        }
    }
    let (start, mut total) = (height(&series.numerator) as f64, Cost::default());
    for step in 0..u64::BITS - position.leading_zeros() {
        let copies = (1u64 << step) as f64;
        let len = 1.0 + (degree + (order - degree) / copies).min((position >> step) as f64);
        let bits = start + (copies * sum).min(constant + copies * measure);
        let packed = len * (2.0 * bits + 64.0);
        total.seconds += KERNEL_CALL + cost::transforms(6.0, packed) + 8.0 * len * HEAP_OP;
        total.bytes = total
            .bytes
            .max(COPIES * packed / 8.0 + 6.0 * len * cost::bytes(0.0));
    }
    total
}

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
    // Until fewer than half of the coefficients matter, a ring may take many steps at once. It
    // begins when the steps have shortened a long numerator.
    let whole_steps = (position.bits() + 1).saturating_sub(current[1].len().ilog2().max(1).into());
    let (mut bit, mut offered) = (0, false);
    while bit < position.bits() {
        if !offered && bit + 1 < whole_steps && current[0].len() <= current[1].len() {
            offered = true;
            let odd: Vec<bool> = (bit..whole_steps).map(|bit| position.bit(bit)).collect();
            if let Some(halved) = ring.halved([&current[0], &current[1]], &odd)? {
                (current, bit) = (halved, whole_steps);
                continue;
            }
        }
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
        bit += 1;
    }
    Ok(current
        .swap_remove(0)
        .into_iter()
        .next()
        .unwrap_or_else(|| ring.zero()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ring::WordResidues;

    /// 257 has the roots for steps in the transform up to order 127, and 10⁹ + 7 has none.
    #[test]
    fn terms_match_the_series_with_and_without_roots_of_unity() {
        let mut rng = fastrand::Rng::with_seed(1);
        for modulus in [257, 998_244_353, 1_000_000_007] {
            let ring = WordResidues::new(modulus);
            for (order, numerator) in [(0, 9), (1, 1), (60, 0), (127, 127), (128, 20), (70, 900)] {
                let mut random = |len| (0..len).map(|_| rng.u64(1..modulus)).collect::<Vec<_>>();
                let denominator = [vec![1], random(order)].concat();
                let series = GeneratingFunction::new(&ring, random(numerator), denominator);
                let terms = series.terms(&ring, 1 << 12).unwrap();
                let around_powers = (0..12).flat_map(|k| [(1 << k) - 1, 1 << k]);
                for n in around_powers.chain([rng.usize(..terms.len()), terms.len() - 1]) {
                    assert_eq!(term(&ring, &series, &n.into()).unwrap(), terms[n]);
                }
            }
        }
    }
}
