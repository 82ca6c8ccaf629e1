//! n steps in O(M(√n)) products of residues, by shifting sample points.
//!
//! If a step has degree d, the product Fₛ(i) of the i-th block of s steps has degree s·d in i. So
//! its values at i = 0, …, s·d give all others by Lagrange's formula, which is a convolution:
//!
//! > F(t) = t(t − 1)⋯(t − D) · Σ (−1)ᴰ⁻ⁱ·F(i) / (i!·(D − i)!·(t − i)), for D = s·d.
//!
//! Blocks double as F₂ₛ(i) = Fₛ(2i + 1)·Fₛ(2i). Only numbers up to that of the samples are
//! inverted, so the modulus need not be prime. Source: Bostan, Gaudry and Schost (2007).

use super::plan::EXTENSION;
use super::steps::{ResidueMatrix, ResidueStepper};
use crate::poly::reversed;
use crate::ring::{Residues, Term, cost};
use crate::runtime::error::{Error, Result};
use crate::runtime::progress::Ticker;

/// The values of each entry of a matrix, column by column, and then those of the denominator.
type Samples<E> = Vec<Vec<E>>;

/// Takes `blocks` blocks of `block` steps, which is a power of two. The `stepper` stays where it is.
pub(super) fn apply<R: Residues>(
    stepper: &ResidueStepper<R>,
    state: &mut ResidueMatrix<R::Element>,
    block: usize,
    blocks: usize,
) -> Result<()> {
    let (ring, shape, mut stepper) = (&stepper.ring, stepper.shape(), stepper.clone());
    let (size, len) = (shape.size, block * shape.degree + 1);
    let mut samples = vec![Vec::new(); size * size + 1];
    for _ in 0..=shape.degree {
        let matrix = stepper.next_matrix();
        let values = matrix.entries.into_iter().chain([matrix.denominator]);
        (samples.iter_mut().zip(values)).for_each(|(series, value)| series.push(value));
    }
    let seconds = (size * size) as f64 * cost::residue_product(ring.bits() as f64);
    let chunk = EXTENSION * len;
    let factorials = Factorials::new(ring, 0, blocks.min(len + chunk).max(2 * len))?;
    while samples[0].len() < len {
        let known = samples[0].len();
        let more = extended(ring, &samples, &factorials, &factorials, 3 * known - 2)?;
        (samples.iter_mut().zip(more)).for_each(|(series, more)| series.extend(more));
        let mut doubled = Vec::with_capacity(samples.len());
        let mut ticker = Ticker::new(2.0 * known as f64 * seconds / size as f64);
        for entry in 0..size * size {
            let (later, earlier) = (&samples[entry % size..], &samples[entry - entry % size..]);
            let product =
                |i| ring.dot((0..size).map(|k| (&later[k * size][2 * i + 1], &earlier[k][2 * i])));
            doubled.push((0..2 * known - 1).map(product).collect());
            ticker.tick()?;
        }
        let pairs = samples[size * size].chunks(2);
        doubled.push(pairs.map(|pair| ring.mul(&pair[0], &pair[1])).collect());
        samples = doubled;
    }
    let (mut next, mut ticker) = (Vec::new(), Ticker::new(seconds));
    let mut take = |matrices: &Samples<R::Element>, count: usize| -> Result<()> {
        for (i, denominator) in matrices[size * size][..count].iter().enumerate() {
            for column in state.entries.chunks_exact(size) {
                for row in 0..size {
                    next.push(
                        ring.dot((0..size).map(|k| (&matrices[k * size + row][i], &column[k]))),
                    );
                }
            }
            std::mem::swap(&mut state.entries, &mut next);
            next.clear();
            state.denominator = ring.mul(&state.denominator, denominator);
            ticker.tick()?;
        }
        Ok(())
    };
    take(&samples, len.min(blocks))?;
    for first in (len..blocks).step_by(chunk) {
        let count = chunk.min(blocks - first);
        let window = match first - len {
            0 => &factorials,
            start => &Factorials::new(ring, start, len + count)?,
        };
        take(
            &extended(ring, &samples, &factorials, window, count)?,
            count,
        )?;
    }
    Ok(())
}

/// For i from 0: (start + i)!/start!, its inverse, and 1/(start + i + 1).
struct Factorials<E> {
    products: Vec<E>,
    inverses: Vec<E>,
    reciprocals: Vec<E>,
}

impl<E: Clone> Factorials<E> {
    /// `len` products, by one inversion (Montgomery 1987).
    fn new<R: Residues<Element = E>>(ring: &R, start: usize, len: usize) -> Result<Self> {
        let (one, mut factor) = (ring.one(), ring.small(start as i64));
        let mut products = Vec::with_capacity(len);
        products.push(one.clone());
        for i in 1..len {
            ring.add_assign(&mut factor, &one);
            products.push(ring.mul(&products[i - 1], &factor));
        }
        let inverse = ring.inverse(&products[len - 1]).ok_or_else(|| {
            Error::limit(
                "the modulus has a small factor, which was not found; give its factors one by one",
            )
        })?;
        let (mut inverses, mut reciprocals) = (vec![inverse; len], vec![one.clone(); len - 1]);
        for i in (1..len).rev() {
            inverses[i - 1] = ring.mul(&inverses[i], &factor);
            reciprocals[i - 1] = ring.mul(&inverses[i], &products[i - 1]);
            ring.sub_assign(&mut factor, &one);
        }
        Ok(Self {
            products,
            inverses,
            reciprocals,
        })
    }
}

/// `count` more values of each polynomial, from as far past its `samples` as the `window` starts.
fn extended<R: Residues>(
    ring: &R,
    samples: &Samples<R::Element>,
    factorials: &Factorials<R::Element>,
    window: &Factorials<R::Element>,
    count: usize,
) -> Result<Samples<R::Element>> {
    let (len, inverses) = (samples[0].len(), &factorials.inverses);
    let times = |a: &[R::Element], b: &[R::Element]| -> Vec<R::Element> {
        a.iter().zip(b).map(|(a, b)| ring.mul(a, b)).collect()
    };
    let mut weights = times(inverses, &reversed(&inverses[..len]));
    (weights.iter_mut().rev().skip(1).step_by(2)).for_each(|weight| *weight = ring.neg(weight));
    let varies = |series: &&Vec<R::Element>| series.iter().any(|value| *value != series[0]);
    let weighted = Vec::from_iter(
        samples
            .iter()
            .filter(varies)
            .map(|series| times(series, &weights)),
    );
    let mut operands = Vec::from_iter(weighted.iter().map(Vec::as_slice));
    let forms = Vec::from_iter((0..operands.len()).map(|i| vec![Term::new(1, i, operands.len())]));
    operands.push(&window.reciprocals[..len - 1 + count]);
    let mut sums = ring.polynomial_forms(&operands, &forms)?.into_iter();
    let scales = times(&window.products[len..len + count], &window.inverses);
    let values = |series| match varies(&series).then(|| sums.next()).flatten() {
        Some(sums) => times(&sums[len - 1..], &scales),
        None => vec![series[0].clone(); count],
    };
    Ok(samples.iter().map(values).collect())
}
