//! Tⁿ by repeated squaring, in any semiring: log n products of matrices.
//!
//! Zero entries cost nothing for as long as most entries are zero. If the last rows are
//! diagonal, as those of absorbing states are, they stay so, and only the others are multiplied.

use std::borrow::Cow;

use num_bigint::BigUint;

use super::dense::Matrix;
use super::sparse::SparseMatrix;
use crate::integer::norms::float;
use crate::ring::{Semiring, choose_matrix_product, cost, plain};
use crate::runtime::cost::{Cost, WORD_OP};
use crate::runtime::error::Result;
use crate::runtime::limits::MAX_ROWS;
use crate::runtime::progress;

/// A pattern of nonzero entries that is still sparse after this many squarings stays so.
const FILLING_SQUARINGS: u64 = 12;

/// Whether a matrix of `size` rows is best multiplied by its `weight` nonzero entries.
pub(super) fn is_sparse(size: usize, weight: usize) -> bool {
    weight <= size * size / 32 + size
}

pub(crate) fn power<R: Semiring>(
    ring: &R,
    base: &SparseMatrix<R::Element>,
    exponent: &BigUint,
) -> Result<Matrix<R::Element>> {
    let size = base.size();
    let Some(top) = exponent.bits().checked_sub(1) else {
        return Ok(SparseMatrix::identity(ring, size).to_dense(ring));
    };
    // For each bit below the top one: square, and multiply by the base if the bit is set.
    let steps = (0..top).rev().flat_map(|bit| {
        [true, false]
            .into_iter()
            .take(1 + usize::from(exponent.bit(bit)))
    });
    let mut steps = steps.peekable();
    let mut sparse = Cow::Borrowed(base);
    while let Some(squares) = steps.next_if(|_| is_sparse(size, sparse.weight())) {
        progress::checkpoint()?;
        sparse = Cow::Owned(sparse.product(ring, if squares { &sparse } else { base }));
    }
    let is_base = matches!(sparse, Cow::Borrowed(_));
    let needs_factor = steps.peek().is_some() && exponent.count_ones() > 1;
    let factor = needs_factor.then(|| base.to_dense(ring).into_entries());
    let mut power = match &factor {
        Some(factor) if is_base => Cow::Borrowed(&factor[..]),
        _ => Cow::Owned(sparse.to_dense(ring).into_entries()),
    };
    drop(sparse);
    let (factor, live) = (factor.as_deref().unwrap_or_default(), live_rows(base));
    let has_sparse_base = is_sparse(size, base.weight());
    for squares in steps {
        progress::checkpoint()?;
        power = Cow::Owned(match (squares, has_sparse_base) {
            (true, _) => product(ring, &power, &power, size, live)?,
            (false, true) => plain::matrix_product(ring, factor, &power, size)?,
            (false, false) => product(ring, factor, &power, size, live)?,
        });
    }
    Ok(Matrix::from_entries(size, power.into_owned()))
}

/// The rows above the last ones that are diagonal, or all rows if that saves little.
fn live_rows<T>(base: &SparseMatrix<T>) -> usize {
    let is_live = |&i: &usize| base.rows[i].places().iter().any(|&j| j as usize != i);
    let (size, last) = (base.size(), (0..base.size()).rfind(is_live));
    let live = last.map(|last| last + 1);
    live.filter(|&live| 4 * live <= 3 * size).unwrap_or(size)
}

/// a·b, for matrices that are diagonal below their `live` rows.
fn product<R: Semiring>(
    ring: &R,
    a: &[R::Element],
    b: &[R::Element],
    size: usize,
    live: usize,
) -> Result<Vec<R::Element>> {
    if live == size {
        return ring.matrix_product(a, b, size);
    }
    let corner = a.chunks(size).take(live).flat_map(|row| &row[..live]);
    let corner = Vec::from_iter(corner.cloned());
    let mut product = ring.matrix_product(&corner, &b[..live * size], live)?;
    product.resize(size * size, ring.zero());
    for (sums, row) in product.chunks_mut(size).zip(a.chunks(size)) {
        progress::checkpoint()?;
        (live..size).for_each(|j| ring.add_product(&mut sums[j], &row[j], &b[j * size + j]));
    }
    Ok(product)
}

/// What the cost of [`power`] depends on, beside the ring.
pub(crate) struct Workload<'a> {
    size: usize,
    /// See [`live_rows`] and [`fill`].
    live: usize,
    fill: f64,
    exponent: &'a BigUint,
}

impl<'a> Workload<'a> {
    pub fn new<T>(base: &SparseMatrix<T>, exponent: &'a BigUint) -> Self {
        Self {
            size: base.size(),
            live: live_rows(base),
            fill: fill(base, exponent),
            exponent,
        }
    }

    fn products(&self) -> f64 {
        (self.exponent.bits() + self.exponent.count_ones()).saturating_sub(2) as f64
    }

    /// The cost on residues of `bits` bits.
    pub fn modular_cost(&self, bits: f64) -> Cost {
        let entry = Cost {
            bytes: cost::residue_bytes(bits),
            seconds: cost::residue_product(bits),
        };
        self.steady_cost(entry, cost::matrix_product(self.size as f64, bits))
    }

    /// The cost if the entries keep their length, from the memory of an `entry` with the time of a
    /// product of two, and from the cost of a `dense` product of matrices.
    pub fn steady_cost(&self, entry: Cost, dense: Cost) -> Cost {
        let (size, fill) = (self.size as f64, self.fill);
        let product = match fill < size {
            true => Cost::time(size * (fill * fill + 10.0) * 2.0 * entry.seconds),
            false => dense * (self.live as f64 / size.max(1.0)).powi(2),
        };
        Cost {
            // The base, a power and its square, and the answer.
            bytes: size * (size * 64.0 + 5.0 * fill * entry.bytes) + product.bytes,
            seconds: self.products() * product.seconds,
        }
    }

    /// The cost if the entries reach `bits` bits. The last squaring is half of the work on entries
    /// that grow exponentially, and a small part on others.
    pub fn exact_cost(&self, bits: f64) -> Cost {
        let (live, fill, steps) = (self.live as f64, self.fill, self.products());
        let (entries, shape) = (live * fill, [self.live, self.live, self.size]);
        let products = entries * fill.min(live);
        let product = |a_bits: f64, b_bits: f64| match fill < self.size as f64 {
            true => Cost::time(products * cost::product(a_bits, b_bits)),
            false => choose_matrix_product(shape, products, a_bits, b_bits).1,
        };
        let mut last = product(bits / 2.0, bits / 2.0);
        if self.exponent.bit(0) {
            let step = product(bits / float(self.exponent), bits);
            (last.bytes, last.seconds) = (last.bytes.max(step.bytes), last.seconds + step.seconds);
        }
        Cost {
            bytes: self.held_bytes(bits) + last.bytes,
            seconds: match bits >= float(self.exponent) / 1e6 {
                true => steps.min(2.0) * last.seconds + steps * entries * 10.0 * WORD_OP,
                false => steps * last.seconds / 2.0,
            },
        }
    }

    /// The memory of the last two powers, and of what the allocator cannot reuse of earlier ones.
    pub fn held_bytes(&self, bits: f64) -> f64 {
        let (size, live) = (self.size as f64, self.live as f64);
        size * size * 160.0 + 2.5 * live * self.fill * cost::bytes(bits)
    }
}

/// The nonzero entries in a row of the powers that squaring reaches: all, unless they stay sparse.
fn fill<T>(base: &SparseMatrix<T>, exponent: &BigUint) -> f64 {
    let size = base.size();
    // The answer is dense in memory, so past the limit on rows its pattern matters little.
    if size > 2 * MAX_ROWS || !is_sparse(size, base.weight()) {
        return size as f64;
    }
    let mut rows: Vec<Vec<u32>> = base.rows.iter().map(|row| row.places().to_vec()).collect();
    let (mut most, mut seen) = (1.0, vec![usize::MAX; size]);
    for squarings in 0..=exponent.bits().min(FILLING_SQUARINGS) {
        let weight: usize = rows.iter().map(Vec::len).sum();
        if !is_sparse(size, weight) {
            return size as f64;
        }
        most = f64::max(most, weight as f64 / size as f64);
        let squared = |(i, row): (usize, &Vec<u32>)| {
            let mark = squarings as usize * size + i;
            let reached = row.iter().flat_map(|&k| &rows[k as usize]).copied();
            let is_new = |&j: &u32| std::mem::replace(&mut seen[j as usize], mark) != mark;
            reached.filter(is_new).collect()
        };
        rows = rows.iter().enumerate().map(squared).collect();
    }
    most
}
