//! The choice of algorithm for a product of matrices of integers.

use super::exact::Exact;
use super::{digits, kernel, multimodular};
use crate::ring::modular::word::SLICED_INNER;
use crate::ring::{Form, Reducer, Semiring, Term, WordResidues, cost, plain};
use crate::runtime::cost::{Cost, HEAP_OP, WORD_OP};
use crate::runtime::error::Result;

/// A product with more terms than this is written out as forms a block of rows at a time.
const MAX_TERMS: usize = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Algorithm {
    Schoolbook,
    /// The result fits a word, so one residue fixes it.
    Words,
    /// The left factor is small, and multiplies the digits of the right one.
    Digits,
    Multimodular,
    /// Each entry is transformed once.
    Transforms,
}

/// The fastest algorithm for a product of this shape, of `products` nonzero entries with these
/// bits, and its cost beside the factors and the result.
pub(crate) fn choose(
    shape: [usize; 3],
    products: f64,
    a_bits: f64,
    b_bits: f64,
) -> (Algorithm, Cost) {
    let [rows, inner, columns] = shape;
    let [a, b, c] = [rows * inner, inner * columns, rows * columns].map(|count| count as f64);
    let (bits, terms) = (a_bits + b_bits, c * inner as f64);
    if bits + f64::from(inner.ilog2()) + 2.0 < 64.0 && inner >= SLICED_INNER {
        let square = cost::matrix_product(inner as f64, 64.0);
        return (Algorithm::Words, square * (terms / (inner as f64).powi(3)));
    }
    let schoolbook = Cost {
        bytes: 16.0 * b,
        seconds: products * cost::product(a_bits, b_bits),
    };
    let blocks = (terms / MAX_TERMS as f64).ceil().min(rows as f64);
    let (limbs, held) = (cost::limbs(bits).max(256.0), b + (a + c) / blocks);
    // The transforms of many entries do not stay in the cache.
    let per_limb = 1.5 + (held / 300.0).min(8.0);
    // A result takes the table of an operand, and a square has one set of operands. Short transforms
    // are padded more, and made for all primes at once.
    let is_square = blocks == 1.0 && a == b && a_bits == b_bits;
    let tables = if is_square { b } else { held - c / blocks };
    let copies = if limbs < 4096.0 { 7.0 } else { 3.0 };
    let transforms = Cost {
        bytes: 8.0 * limbs * copies * tables + 200.0 * terms / blocks,
        seconds: cost::transforms(held * blocks, 60.0 * limbs)
            + terms * (4.0 * HEAP_OP + per_limb * limbs * WORD_OP),
    };
    let all = [
        (Algorithm::Digits, digits::cost(shape, a_bits, b_bits)),
        (
            Algorithm::Multimodular,
            multimodular::cost(shape, a_bits, b_bits),
        ),
        (Algorithm::Transforms, transforms),
    ];
    all.into_iter()
        .fold((Algorithm::Schoolbook, schoolbook), |best, next| {
            if next.1.seconds < best.1.seconds {
                next
            } else {
                best
            }
        })
}

/// [`Semiring::matrix_product`] for the integers.
pub(super) fn product<R: Exact>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    inner: usize,
) -> Result<Vec<R::Element>> {
    let shape = [a.len() / inner, inner, b.len() / inner];
    let in_rows = Vec::from_iter(
        b.chunks(shape[2])
            .map(|row| plain::nonzero(ring, row).count()),
    );
    let products: usize = plain::nonzero(ring, a)
        .map(|(at, _)| in_rows[at % inner])
        .sum();
    let [a_bits, b_bits] = [a, b].map(|entries| kernel::max_bits(ring, entries));
    let algorithm = choose(shape, products as f64, a_bits as f64, b_bits as f64).0;
    product_by(
        algorithm,
        ring,
        a,
        b,
        inner,
        a_bits + b_bits + u64::from(inner.ilog2()) + 2,
    )
}

/// Each entry of the product is below 2^(`bits` − 1) in magnitude.
pub(crate) fn product_by<R: Exact>(
    algorithm: Algorithm,
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    inner: usize,
    bits: u64,
) -> Result<Vec<R::Element>> {
    match algorithm {
        Algorithm::Schoolbook => plain::matrix_product(ring, a, b, inner),
        Algorithm::Multimodular => multimodular::matrix_product(ring, a, b, inner, bits),
        Algorithm::Digits => digits::small_times_long(ring, a, b, inner),
        Algorithm::Words => {
            let words = WordResidues::new((1 << bits) - 1);
            let reducer = Reducer::new(ring, words);
            let [a, b] = [a, b].map(|all| Vec::from_iter(all.iter().map(|c| reducer.residue(c))));
            let product = words.matrix_product(&a, &b, inner)?;
            Ok(product
                .into_iter()
                .map(|r| ring.small(words.signed(r)))
                .collect())
        }
        Algorithm::Transforms => {
            let (mut product, block) = (Vec::new(), (MAX_TERMS / b.len()).max(1) * inner);
            for rows in a.chunks(block) {
                product.append(&mut by_forms(ring, rows, b, inner)?);
            }
            Ok(product)
        }
    }
}

fn by_forms<R: Exact>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    inner: usize,
) -> Result<Vec<R::Element>> {
    let (rows, columns) = (a.len() / inner, b.len() / inner);
    let b_start = if std::ptr::eq(a, b) { 0 } else { a.len() };
    let operands = a[..b_start].iter().chain(b).map(|entry| ring.limbs(entry));
    let entry = |at: usize| -> Form {
        let (i, j) = (at / columns, at % columns);
        let term = |k| Term::new(1, i * inner + k, b_start + k * columns + j);
        (0..inner).map(term).collect()
    };
    kernel::assembled(
        ring,
        operands.collect(),
        &Vec::from_iter((0..rows * columns).map(entry)),
    )
}
