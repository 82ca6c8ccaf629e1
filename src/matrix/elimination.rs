//! The decomposition K = L·U of a matrix modulo m that grows row by row, and systems K·X = W.
//!
//! In Crout's order, the r³/3 products of the decomposition are all in sums, which are reduced once.
//! A system is solved by halving the triangles, so its r³ products are in products of matrices.

use crate::ring::{Residues, Ring};
use crate::runtime::error::Result;

/// L has a unit diagonal, and U a diagonal of units.
pub(super) struct Elimination<'a, R: Ring> {
    ring: &'a R,
    /// The columns of K in the order of U's: first those with a pivot.
    order: Vec<usize>,
    /// The columns of L below the diagonal, and those of U down to it.
    lower: Vec<Vec<R::Element>>,
    upper: Vec<Vec<R::Element>>,
    /// The inverses of the pivots.
    inverses: Vec<R::Element>,
}

/// What came of a new row.
pub(super) enum Row<T> {
    Added,
    /// It is the combination of the earlier rows with these coefficients.
    Dependent(Vec<T>),
    /// It is independent, and has no unit for a pivot: the modulus is composite.
    NoPivot,
}

impl<'a, R: Residues> Elimination<'a, R> {
    pub fn new(ring: &'a R, columns: usize) -> Self {
        Self {
            ring,
            order: (0..columns).collect(),
            lower: Vec::new(),
            upper: vec![Vec::new(); columns],
            inverses: Vec::new(),
        }
    }

    pub fn rank(&self) -> usize {
        self.inverses.len()
    }

    pub fn push(&mut self, row: &[R::Element]) -> Row<R::Element> {
        let (ring, rank) = (self.ring, self.rank());
        let (mut multiples, mut rest) = (Vec::with_capacity(rank), Vec::new());
        for (j, (&column, upper)) in self.order.iter().zip(&self.upper).enumerate() {
            let mut entry = row[column].clone();
            ring.sub_assign(&mut entry, &ring.long_dot(&multiples, upper));
            match self.inverses.get(j) {
                Some(inverse) => multiples.push(ring.mul(&entry, inverse)),
                None => rest.push(entry),
            }
        }
        if rest.iter().all(|entry| ring.is_zero(entry)) {
            // The row is `multiples`·U, and U = L⁻¹·K.
            for (j, lower) in self.lower.iter().enumerate().rev() {
                let later = ring.long_dot(&multiples[j + 1..], lower);
                ring.sub_assign(&mut multiples[j], &later);
            }
            return Row::Dependent(multiples);
        }
        let Some((pivot, inverse)) =
            (0..rest.len()).find_map(|j| Some((j, ring.inverse(&rest[j])?)))
        else {
            return Row::NoPivot;
        };
        rest.swap(0, pivot);
        self.order.swap(rank, rank + pivot);
        self.upper.swap(rank, rank + pivot);
        let columns = self.lower.iter_mut().chain(&mut self.upper[rank..]);
        for (column, entry) in columns.zip(multiples.into_iter().chain(rest)) {
            column.push(entry);
        }
        self.lower.push(Vec::new());
        self.inverses.push(inverse);
        Row::Added
    }

    /// The determinant of K, once it is square.
    pub fn determinant(&self) -> R::Element {
        let (ring, pivots) = (
            self.ring,
            self.upper.iter().flat_map(|column| column.last()),
        );
        let product = pivots.fold(ring.one(), |product, pivot| ring.mul(&product, pivot));
        let inversions = |(i, column)| self.order[..i].iter().filter(|&c| c > column).count();
        match self.order.iter().enumerate().map(inversions).sum::<usize>() % 2 {
            0 => product,
            _ => ring.neg(&product),
        }
    }

    /// Keeps the first `rank` rows.
    pub fn truncate(&mut self, rank: usize) {
        self.inverses.truncate(rank);
        self.lower.truncate(rank);
        self.upper
            .iter_mut()
            .for_each(|column| column.truncate(rank));
        for (j, column) in self.lower.iter_mut().enumerate() {
            column.truncate(rank - 1 - j);
        }
    }

    /// The transpose of K⁻¹·`w`, once K is square.
    pub fn solve_transposed(&self, mut w: Vec<R::Element>) -> Result<Vec<R::Element>> {
        let (ring, size) = (self.ring, self.rank());
        substitute(ring, &mut w, (0, size), &|i, j| {
            self.lower[j][i - j - 1].clone()
        })?;
        for (row, inverse) in w.chunks_mut(size).zip(&self.inverses) {
            row.iter_mut()
                .for_each(|entry| *entry = ring.mul(entry, inverse));
        }
        // Read from the last row and column, U is a lower triangle too.
        let upper = |i: usize, j: usize| ring.mul(&self.upper[j][i], &self.inverses[i]);
        w.reverse();
        substitute(ring, &mut w, (0, size), &|i, j| {
            upper(size - 1 - i, size - 1 - j)
        })?;
        w.reverse();
        let mut transposed = vec![ring.zero(); w.len()];
        for (row, &i) in w.chunks_mut(size).zip(&self.order) {
            let column = transposed[i..].iter_mut().step_by(size);
            column
                .zip(row)
                .for_each(|(to, from)| std::mem::swap(to, from));
        }
        Ok(transposed)
    }
}

/// Forward substitution on `rows` of `columns` entries, which start at row number `first`, by the
/// unit lower triangle with this `entry` in each row and column.
fn substitute<R: Ring>(
    ring: &R,
    rows: &mut [R::Element],
    (first, columns): (usize, usize),
    entry: &dyn Fn(usize, usize) -> R::Element,
) -> Result<()> {
    let count = rows.len() / columns;
    let (half, middle) = (count / 2, first + count / 2);
    if half == 0 {
        return Ok(());
    }
    let (top, bottom) = rows.split_at_mut(half * columns);
    substitute(ring, top, (first, columns), entry)?;
    let block = (middle..first + count).flat_map(|i| (first..middle).map(move |j| entry(i, j)));
    let product = ring.matrix_product(&block.collect::<Vec<_>>(), top, half)?;
    bottom
        .iter_mut()
        .zip(product)
        .for_each(|(a, b)| ring.sub_assign(a, &b));
    substitute(ring, bottom, (middle, columns), entry)
}
