//! Splits a table by columns, as `chunks_mut` splits it by rows, for threads to fill side by side.
#![allow(unsafe_code)]

use std::marker::PhantomData;

/// The same few columns of every row of a table.
pub(crate) struct Strip<'a, T> {
    first: *mut T,
    rows: usize,
    stride: usize,
    width: usize,
    table: PhantomData<&'a mut [T]>,
}

// SAFETY: a strip is a unique borrow of its cells, like a `&mut [T]`.
unsafe impl<T: Send> Send for Strip<'_, T> {}

impl<T> Strip<'_, T> {
    #[inline(always)]
    pub fn row(&mut self, row: usize) -> &mut [T] {
        assert!(row < self.rows);
        // SAFETY: `strips` gave this strip `width` cells in each of `rows` whole rows, and gave
        // those cells to no other strip.
        unsafe { std::slice::from_raw_parts_mut(self.first.add(row * self.stride), self.width) }
    }
}

/// Cuts the first `count · width` columns of a table, whose rows are `stride` long, into strips.
pub(crate) fn strips<T>(
    table: &mut [T],
    stride: usize,
    width: usize,
    count: usize,
) -> Vec<Strip<'_, T>> {
    assert!(count * width <= stride);
    let (rows, start) = (table.len() / stride, table.as_mut_ptr());
    let strip = |i| Strip {
        first: start.wrapping_add(i * width),
        rows,
        stride,
        width,
        table: PhantomData,
    };
    (0..count).map(strip).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_strip_has_its_own_columns_of_the_whole_rows() {
        let mut table = [0; 12];
        for (mut strip, mark) in strips(&mut table, 5, 2, 2).into_iter().zip(1..) {
            (0..strip.rows).for_each(|row| strip.row(row).fill(mark));
        }
        assert_eq!(table, [1, 1, 2, 2, 0, 1, 1, 2, 2, 0, 0, 0]);
    }
}
