//! Vectors and matrices that hold only their nonzero entries.

use num_bigint::BigInt;

use super::dense::Matrix;
use crate::ring::{Ring, Semiring};
use crate::runtime::threads;

/// The products of words in one thread's share of a batch of sums.
pub(super) const PRODUCTS_PER_TASK: usize = 1 << 16;
/// A product of `BigInt`s takes at least as long as this many of words.
pub(super) const WORDS_PER_BIGINT: usize = 32;
/// Up to this many words are added faster than they are multiplied by 1 and reduced.
const ADDED_WORDS: usize = 16;

/// The nonzero entries of a vector, by rising place.
#[derive(Clone, Debug)]
pub(crate) struct SparseVector<T> {
    places: Vec<u32>,
    values: Vec<T>,
    /// Whether the values are all 1, as in a graph, and are best simply added.
    adds: bool,
}

impl<T> SparseVector<T> {
    /// The number of nonzero entries.
    pub fn weight(&self) -> usize {
        self.values.len()
    }

    pub fn places(&self) -> &[u32] {
        &self.places
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The nonzero entries with their places.
    pub fn entries(&self) -> impl Iterator<Item = (usize, &T)> {
        let places = self.places.iter().map(|&place| place as usize);
        places.zip(&self.values)
    }
}

impl<T: Clone + PartialEq> SparseVector<T> {
    pub fn new<R: Semiring<Element = T>>(ring: &R, values: impl IntoIterator<Item = T>) -> Self {
        Self::from_entries(ring, values.into_iter().enumerate())
    }

    /// From values with their places, which rise.
    pub fn from_entries<R: Semiring<Element = T>>(
        ring: &R,
        entries: impl IntoIterator<Item = (usize, T)>,
    ) -> Self {
        let mut entries = entries.into_iter();
        let room = entries.size_hint().1.unwrap_or(0);
        Self::collect(ring, room, &mut || entries.next())
    }

    /// Compiled once for each ring, and not for each iterator.
    fn collect<R: Semiring<Element = T>>(
        ring: &R,
        room: usize,
        next: &mut dyn FnMut() -> Option<(usize, T)>,
    ) -> Self {
        let (mut places, mut values) = (Vec::with_capacity(room), Vec::with_capacity(room));
        for (place, value) in std::iter::from_fn(next).filter(|entry| !ring.is_zero(&entry.1)) {
            places.push(place as u32);
            values.push(value);
        }
        places.shrink_to_fit();
        values.shrink_to_fit();
        let (one, is_long) = (ring.one(), values.len() > ADDED_WORDS);
        let adds = (is_wide::<T>() || !is_long) && values.iter().all(|value| *value == one);
        Self {
            places,
            values,
            adds,
        }
    }

    /// The vector with a single 1.
    pub fn unit<R: Semiring<Element = T>>(ring: &R, place: usize) -> Self {
        Self::from_entries(ring, [(place, ring.one())])
    }

    /// Sets an entry beyond the last.
    pub fn push<R: Semiring<Element = T>>(&mut self, ring: &R, place: usize, value: &T) {
        if !ring.is_zero(value) {
            self.places.push(place as u32);
            self.values.push(value.clone());
            self.adds = self.adds && is_wide::<T>() && *value == ring.one();
        }
    }

    pub fn to_dense<R: Semiring<Element = T>>(&self, ring: &R, len: usize) -> Vec<T> {
        let mut dense = vec![ring.zero(); len];
        self.entries()
            .for_each(|(place, value)| dense[place] = value.clone());
        dense
    }

    /// The sum of the products with `dense`, whose first entry has the place `start`. Entries
    /// before that place are left out.
    #[inline]
    pub fn dot<R: Semiring<Element = T>>(&self, ring: &R, start: usize, dense: &[T]) -> T {
        let skipped = match start {
            0 => 0,
            _ => self
                .places
                .partition_point(|&place| (place as usize) < start),
        };
        let (places, values) = (&self.places[skipped..], &self.values[skipped..]);
        match *places {
            _ if self.adds => {
                let mut sum = ring.zero();
                for &place in places {
                    ring.add_assign(&mut sum, &dense[place as usize - start]);
                }
                sum
            }
            [first, .., last] if (last - first) as usize + 1 == places.len() => {
                ring.long_dot(values, &dense[first as usize - start..])
            }
            _ => {
                let others = places.iter().map(|&place| &dense[place as usize - start]);
                ring.dot(values.iter().zip(others))
            }
        }
    }
}

impl SparseVector<BigInt> {
    pub fn embed<R: Ring>(&self, ring: &R) -> SparseVector<R::Element> {
        let images = self
            .entries()
            .map(|(place, value)| (place, ring.embed(value)));
        SparseVector::from_entries(ring, images)
    }
}

/// A square matrix by its rows. Its memory follows its nonzero entries.
#[derive(Clone, Debug)]
pub(crate) struct SparseMatrix<T> {
    pub rows: Vec<SparseVector<T>>,
}

impl<T> SparseMatrix<T> {
    pub fn size(&self) -> usize {
        self.rows.len()
    }

    /// The number of nonzero entries.
    pub fn weight(&self) -> usize {
        self.rows.iter().map(SparseVector::weight).sum()
    }
}

impl<T: Clone + PartialEq + Send + Sync> SparseMatrix<T> {
    /// From all `entries`, row by row.
    pub fn new<R: Semiring<Element = T>>(
        ring: &R,
        size: usize,
        entries: impl IntoIterator<Item = T>,
    ) -> Self {
        let mut entries = entries.into_iter();
        let rows = (0..size).map(|_| SparseVector::new(ring, entries.by_ref().take(size)));
        Self {
            rows: rows.collect(),
        }
    }

    /// From a row, a column and a value for each entry, in any order. Values at one place are added.
    pub fn from_triples<R: Semiring<Element = T>>(
        ring: &R,
        size: usize,
        triples: &mut dyn Iterator<Item = (u32, u32, T)>,
    ) -> Self {
        let mut rows = vec![Vec::new(); size];
        triples.for_each(|(row, column, value)| rows[row as usize].push((column as usize, value)));
        let merged = |mut row: Vec<(usize, T)>| {
            row.sort_unstable_by_key(|entry| entry.0);
            row.dedup_by(|later, first| {
                let repeats = later.0 == first.0;
                if repeats {
                    ring.add_assign(&mut first.1, &later.1);
                }
                repeats
            });
            SparseVector::from_entries(ring, row)
        };
        let rows = rows.into_iter().map(merged).collect();
        Self { rows }
    }

    pub fn identity<R: Semiring<Element = T>>(ring: &R, size: usize) -> Self {
        let rows = (0..size).map(|i| SparseVector::unit(ring, i)).collect();
        Self { rows }
    }

    /// There must be a row.
    pub fn to_dense<R: Semiring<Element = T>>(&self, ring: &R) -> Matrix<T> {
        let size = self.size();
        let mut entries = Vec::with_capacity(size * size);
        entries.extend(self.rows.iter().flat_map(|row| row.to_dense(ring, size)));
        Matrix::from_entries(size, entries)
    }

    /// The product with a `column`.
    pub fn apply<R: Semiring<Element = T>>(&self, ring: &R, column: &[T]) -> Vec<T> {
        let words = if is_wide::<T>() { WORDS_PER_BIGINT } else { 1 };
        map_rows(&self.rows, words * self.weight(), |row| {
            row.dot(ring, 0, column)
        })
    }

    /// Gustavson's product (1978), in time linear in the products of nonzero entries.
    pub fn product<R: Semiring<Element = T>>(&self, ring: &R, other: &Self) -> Self {
        let mut sums: Vec<Option<T>> = vec![None; other.size()];
        let row = |row: &SparseVector<T>| {
            let mut touched = Vec::new();
            for (k, x) in row.entries() {
                for (j, y) in other.rows[k].entries() {
                    let sum = sums[j].get_or_insert_with(|| {
                        touched.push(j);
                        ring.zero()
                    });
                    ring.add_product(sum, x, y);
                }
            }
            touched.sort_unstable();
            let entries = touched
                .into_iter()
                .filter_map(|j| Some((j, sums[j].take()?)));
            SparseVector::from_entries(ring, entries)
        };
        let rows = self.rows.iter().map(row).collect();
        Self { rows }
    }
}

impl SparseMatrix<BigInt> {
    pub fn embed<R: Ring>(&self, ring: &R) -> SparseMatrix<R::Element> {
        let rows = self.rows.iter().map(|row| row.embed(ring)).collect();
        SparseMatrix { rows }
    }
}

/// Whether elements of this type live on the heap, and are not words.
pub(crate) const fn is_wide<T>() -> bool {
    std::mem::needs_drop::<T>()
}

/// `value` of each item, on all threads if they take enough `products` of words in all.
pub(crate) fn map_rows<T: Sync, U: Send>(
    rows: &[T],
    products: usize,
    value: impl Fn(&T) -> U + Sync,
) -> Vec<U> {
    let tasks = products / PRODUCTS_PER_TASK;
    if tasks < 2 {
        return rows.iter().map(value).collect();
    }
    let shares: Vec<&[T]> = rows.chunks(rows.len().div_ceil(tasks).max(1)).collect();
    let parts = threads::map(&shares, |share| {
        share.iter().map(&value).collect::<Vec<_>>()
    });
    parts.into_iter().flatten().collect()
}
