//! Large buffers: huge pages, scratch that is reused, and strips that threads fill side by side.
//!
//! A page's first touch costs about as much as the arithmetic done in it, so large buffers ask for
//! huge pages, and the scratch of one product serves the next.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use bytemuck::Pod;

use super::threads;

#[cfg(target_os = "linux")]
const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;
/// Scratch of this size or more is laid on huge pages of its own. Less leaves most of a page idle.
const HUGE_FROM: usize = 3 * HUGE_PAGE / 4;
/// So much of a buffer on huge pages is faulted in at once, on all threads. Level by level, one
/// thread would wait for each page alone.
const AHEAD_BYTES: usize = 64 << 20;
/// An operand of this size is on its way to a large answer.
const ROOM_FROM: usize = 2 << 10;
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

/// `spent` lengthened with zeros to `len`, to hold result number `index` of a product.
///
/// The result of one squaring is the operand of the next. So a buffer that must move takes the room
/// that [`reusing`] expects at once: an answer's for the first result, and half for the others.
pub(crate) fn lengthened(mut spent: Vec<u64>, len: usize, index: usize) -> Vec<u64> {
    if spent.capacity() < len {
        let expected = EXPECTED.get().answer_bytes / size_of::<u64>() / (1 + index.min(1));
        let room = if size_of_val(&spent[..]) < ROOM_FROM {
            len
        } else {
            len.max(expected)
        };
        drop(spent);
        spent = Vec::with_capacity(room);
        if room * size_of::<u64>() >= 2 * HUGE_PAGE {
            let spare = spent.spare_capacity_mut();
            advise_huge_pages(spare);
            by_huge_pages(
                &mut spare[..room.min(AHEAD_BYTES / size_of::<u64>())],
                populate,
            );
        }
    }
    spent.truncate(len);
    let missing = len - spent.len();
    by_huge_pages(&mut spent.spare_capacity_mut()[..missing], |words| {
        populate(words);
        words.fill(MaybeUninit::new(0));
    });
    // SAFETY: all words up to `len` were there, or have just been written.
    unsafe { spent.set_len(len) };
    spent
}

/// Gives each thread whole pages to touch first. Threads that fill strips side by side would all
/// wait for the same page.
fn by_huge_pages<T: Send>(data: &mut [T], touch: impl Fn(&mut [T]) + Sync) {
    if size_of_val(data) <= HUGE_PAGE / 2 {
        return touch(data);
    }
    let (head, rest) = data.split_at_mut(data.as_ptr().align_offset(HUGE_PAGE).min(data.len()));
    let per_page = HUGE_PAGE / size_of::<T>();
    threads::for_each(
        head.chunks_mut(per_page / 4)
            .chain(rest.chunks_mut(per_page)),
        touch,
    );
}

/// Gives the system `advice` on the whole pages of `data`. If it is refused, only speed is lost.
#[cfg(target_os = "linux")]
fn advise<T>(data: &mut [T], page: usize, advice: libc::c_int) {
    let skipped = data.as_ptr().align_offset(page).min(data.len());
    let aligned = &mut data[skipped..];
    let bytes = size_of_val(aligned) / page * page;
    if bytes > 0 && !cfg!(miri) {
        // SAFETY: the range lies inside `data`, and neither advice given here changes its contents.
        unsafe { libc::madvise(aligned.as_mut_ptr().cast(), bytes, advice) };
    }
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn advise_huge_pages<T>(data: &mut [T]) {
    #[cfg(target_os = "linux")]
    advise(data, HUGE_PAGE, libc::MADV_HUGEPAGE);
}

/// Faults pages in with one call, which halves the cost of small ones.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn populate<T>(data: &mut [T]) {
    #[cfg(target_os = "linux")]
    if size_of_val(data) >= 8 * PAGE {
        advise(data, PAGE, libc::MADV_POPULATE_WRITE);
    }
}

/// An aligned buffer of arbitrary contents.
struct Block {
    words: Vec<u64>,
    start: usize,
    /// The words from `start` on that have been faulted in.
    touched: usize,
}

impl Block {
    fn new(bytes: usize) -> Self {
        let alignment = if bytes >= HUGE_FROM {
            HUGE_PAGE
        } else {
            CACHE_LINE
        };
        let len = (bytes.next_multiple_of(alignment) + alignment) / size_of::<u64>();
        let words = zeroed(len);
        let start = words.as_ptr().align_offset(alignment);
        Self {
            words,
            start,
            touched: 0,
        }
    }

    /// Faults in the first `len` words.
    fn touch(&mut self, len: usize) {
        let ahead = if self.bytes() >= HUGE_FROM {
            AHEAD_BYTES.min(self.bytes() / HUGE_PAGE * HUGE_PAGE)
        } else {
            0
        };
        let end = len.max(ahead / size_of::<u64>()).max(self.touched);
        by_huge_pages(&mut self.words[self.start..][self.touched..end], populate);
        self.touched = end;
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.words[self.start..])
    }
}

/// The sizes that a chain of products will reach.
#[derive(Clone, Copy, Default)]
pub(crate) struct Expected {
    pub scratch_bytes: usize,
    pub answer_bytes: usize,
}

thread_local! {
    static KEPT: Cell<Option<Block>> = const { Cell::new(None) };
    /// All zeros outside [`reusing`].
    static EXPECTED: Cell<Expected> = const { Cell::new(Expected { scratch_bytes: 0, answer_bytes: 0 }) };
}

/// Lends `len` values of arbitrary contents to `work`.
pub(crate) fn with_scratch<T: Pod, U>(len: usize, work: impl FnOnce(&mut [T]) -> U) -> U {
    let bytes = len * size_of::<T>();
    let kept = KEPT.take().filter(|block| block.bytes() >= bytes);
    let mut block = kept.unwrap_or_else(|| Block::new(bytes.max(reserved())));
    let words = bytes / size_of::<u64>();
    block.touch(words);
    let result = work(bytemuck::cast_slice_mut(
        &mut block.words[block.start..][..words],
    ));
    keep(block);
    result
}

fn keep(block: Block) {
    if reserved() > 0 || block.bytes() <= KEPT_BYTES {
        KEPT.set(Some(block));
    }
}

/// Runs `work` with one buffer of scratch for all its products. It grows if less was `expected`.
pub(crate) fn reusing<T>(mut expected: Expected, work: impl FnOnce() -> T) -> T {
    struct Release(Expected);
    impl Drop for Release {
        fn drop(&mut self) {
            EXPECTED.set(self.0);
            KEPT.take().into_iter().for_each(keep);
        }
    }
    expected.scratch_bytes = expected.scratch_bytes.max(reserved()).max(1);
    let _release = Release(EXPECTED.replace(expected));
    work()
}

/// The scratch that [`reusing`] has been told to expect, which was admitted with its work.
pub(crate) fn reserved() -> usize {
    EXPECTED.get().scratch_bytes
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
