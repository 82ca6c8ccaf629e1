//! Vectors and matrices that hold only their nonzero entries.

use num_bigint::BigInt;
use num_traits::Zero;

use super::dense::Matrix;
use crate::ring::Ring;
use crate::runtime::threads;

/// The products of words in one thread's share of a batch of sums.
const PRODUCTS_PER_TASK: usize = 1 << 16;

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

impl<T: Clone + PartialEq> SparseVector<T> {
    pub fn new<R: Ring<Element = T>>(ring: &R, entries: impl IntoIterator<Item = T>) -> Self {
        let nonzero = (0..).zip(entries).filter(|(_, value)| !ring.is_zero(value));
        let (places, values) = nonzero.unzip();
        Self::from_parts(ring, places, values)
    }

    fn from_parts<R: Ring<Element = T>>(ring: &R, places: Vec<u32>, values: Vec<T>) -> Self {
        let (one, is_long) = (ring.one(), values.len() > ADDED_WORDS);
        let adds = (is_wide::<T>() || !is_long) && values.iter().all(|value| *value == one);
        Self {
            places,
            values,
            adds,
        }
    }

    /// Sets an entry beyond the last.
    pub fn push<R: Ring<Element = T>>(&mut self, ring: &R, place: usize, value: &T) {
        if !ring.is_zero(value) {
            self.places.push(place as u32);
            self.values.push(value.clone());
            self.adds = self.adds && is_wide::<T>() && *value == ring.one();
        }
    }

    /// The number of nonzero entries.
    pub fn weight(&self) -> usize {
        self.values.len()
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The nonzero entries with their places.
    pub fn entries(&self) -> impl Iterator<Item = (usize, &T)> {
        self.places
            .iter()
            .map(|&place| place as usize)
            .zip(&self.values)
    }

    /// The sum of the products with `dense`, whose first entry has the place `start`. Entries
    /// before that place are left out.
    #[inline]
    pub fn dot<R: Ring<Element = T>>(&self, ring: &R, start: usize, dense: &[T]) -> T {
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
                ring.dot(values.iter().zip(&dense[first as usize - start..]))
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
        SparseVector::from_parts(ring, self.places.clone(), ring.embed_all(&self.values))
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

/// The indices that lie on some path from a nonzero entry of `left` to one of `right`, along
/// nonzero entries of the matrix. No other index bears on left·Tⁿ·right.
pub(crate) fn indices_between(left: &[BigInt], matrix: &Matrix, right: &[BigInt]) -> Vec<usize> {
    let size = matrix.size();
    let reach = |ends: &[BigInt], (from_stride, to_stride): (usize, usize)| {
        let mut seen: Vec<bool> = ends.iter().map(|end| !end.is_zero()).collect();
        let mut open: Vec<usize> = (0..size).filter(|&i| seen[i]).collect();
        while let Some(from) = open.pop() {
            for (to, seen) in seen.iter_mut().enumerate() {
                if !*seen && !matrix.entries()[from * from_stride + to * to_stride].is_zero() {
                    *seen = true;
                    open.push(to);
                }
            }
        }
        seen
    };
    let (after, before) = (reach(left, (size, 1)), reach(right, (1, size)));
    (0..size).filter(|&i| after[i] && before[i]).collect()
}
