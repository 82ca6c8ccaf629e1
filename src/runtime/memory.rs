//! Large buffers: huge pages, scratch that is reused, and strips that threads fill side by side.
//!
//! A page's first touch costs about as much as the arithmetic done in it, so large buffers ask for
//! huge pages, and the scratch of one product serves the next.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::marker::PhantomData;

use bytemuck::Pod;

const HUGE_PAGE: usize = 2 << 20;
/// Scratch of this size or more is laid on huge pages. Below it, clearing one takes longer than
/// faulting in the small pages that are used.
const HUGE_FROM: usize = 512 << 10;
/// Outside [`reusing`], a thread keeps scratch up to this size.
const KEPT_BYTES: usize = 32 << 20;
/// No vector needs a stricter alignment.
const CACHE_LINE: usize = 64;

/// Zeros, on huge pages as far as they span any.
pub(crate) fn zeroed(len: usize) -> Vec<u64> {
    let mut words = vec![0; len];
    advise_huge_pages(&mut words);
    words
}

#[cfg(target_os = "linux")]
fn advise_huge_pages(words: &mut [u64]) {
    let skipped = words.as_ptr().align_offset(HUGE_PAGE).min(words.len());
    let aligned = &mut words[skipped..];
    let bytes = size_of_val(aligned) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 && !cfg!(miri) {
        // SAFETY: the range lies inside `words`, and this advice changes no contents. If it is
        // refused, the pages are merely small.
        unsafe { libc::madvise(aligned.as_mut_ptr().cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise_huge_pages(_words: &mut [u64]) {}

/// An aligned buffer of arbitrary contents.
#[derive(Default)]
struct Block {
    words: Vec<u64>,
    start: usize,
}

impl Block {
    fn new(bytes: usize) -> Self {
        let alignment = if bytes >= HUGE_FROM {
            HUGE_PAGE
        } else {
            CACHE_LINE
        };
        let words = zeroed((bytes.next_multiple_of(alignment) + alignment) / size_of::<u64>());
        let start = words.as_ptr().align_offset(alignment);
        Self { words, start }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.words[self.start..])
    }
}

thread_local! {
    static KEPT: Cell<Option<Block>> = const { Cell::new(None) };
    /// The size that [`reusing`] expects scratch to reach; 0 outside it.
    static EXPECTED: Cell<usize> = const { Cell::new(0) };
}

/// Lends `len` values of arbitrary contents to `work`.
pub(crate) fn with_scratch<T: Pod, U>(len: usize, work: impl FnOnce(&mut [T]) -> U) -> U {
    let bytes = len * size_of::<T>();
    let kept = KEPT.take().filter(|block| block.bytes() >= bytes);
    let mut block = kept.unwrap_or_else(|| Block::new(bytes.max(EXPECTED.get())));
    let words = &mut block.words[block.start..][..bytes / size_of::<u64>()];
    let result = work(bytemuck::cast_slice_mut(words));
    if EXPECTED.get() > 0 || block.bytes() <= KEPT_BYTES {
        KEPT.set(Some(block));
    }
    result
}

/// Runs `work`, whose products need up to `bytes` of scratch, with one buffer for all of them.
pub(crate) fn reusing<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    struct Release(usize);
    impl Drop for Release {
        fn drop(&mut self) {
            EXPECTED.set(self.0);
            KEPT.set(
                KEPT.take()
                    .filter(|block| self.0 > 0 || block.bytes() <= KEPT_BYTES),
            );
        }
    }
    let _release = Release(EXPECTED.replace(bytes.max(EXPECTED.get()).max(1)));
    work()
}

/// The scratch that [`reusing`] has been told to expect, which was admitted with its work.
pub(crate) fn reserved() -> usize {
    EXPECTED.get()
}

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
