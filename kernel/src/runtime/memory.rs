//! Large buffers, which are reused to save page faults: the scratch of one product serves the next,
//! and an operand's buffer takes a result.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::mem::MaybeUninit;

use bytemuck::Pod;

use super::cost::{CACHE_LINE, HUGE_PAGE};
use super::pages::{advise_huge_pages, by_huge_pages, populate};

/// Scratch of this size or more is aligned to huge pages. Less would leave much of a page unused.
const HUGE_FROM: usize = 3 * HUGE_PAGE / 4;
/// So much of a buffer on huge pages is faulted in at once, on all threads. If it were faulted in
/// as the products grow, one thread would wait for each page in turn.
const AHEAD_BYTES: usize = 64 << 20;
/// From this size on, an operand that outgrows its buffer gets one for the expected answer.
const RESERVE_FROM: usize = 2 << 10;
/// Outside [`reusing`], a thread keeps scratch up to this size.
const KEPT_BYTES: usize = 32 << 20;

/// Zeros, on huge pages as far as they span any.
pub fn zeroed(len: usize) -> Vec<u64> {
    let mut words = vec![0; len];
    advise_huge_pages(&mut words);
    words
}

/// A buffer of `len` words for result number `index` of a product. Words past the length of
/// `buffer` are zeros, and the others are arbitrary.
///
/// The result of one squaring is the operand of the next. So a buffer that is too small gets at
/// once the capacity that [`reusing`] expects: the answer's for the first result, else half of it.
pub(crate) fn resized(mut buffer: Vec<u64>, len: usize, index: usize) -> Vec<u64> {
    if buffer.capacity() < len {
        let expected = EXPECTED.get().answer_bytes / size_of::<u64>() / (1 + index.min(1));
        let room = if size_of_val(&buffer[..]) < RESERVE_FROM {
            len
        } else {
            len.max(expected)
        };
        drop(buffer);
        buffer = Vec::with_capacity(room);
        if room * size_of::<u64>() >= 2 * HUGE_PAGE {
            let spare = buffer.spare_capacity_mut();
            advise_huge_pages(spare);
            by_huge_pages(
                &mut spare[..room.min(AHEAD_BYTES / size_of::<u64>())],
                populate,
            );
        }
    }
    buffer.truncate(len);
    let missing = len - buffer.len();
    by_huge_pages(&mut buffer.spare_capacity_mut()[..missing], |words| {
        populate(words);
        words.fill(MaybeUninit::new(0));
    });
    // SAFETY: all words up to `len` were there, or have just been written.
    unsafe { buffer.set_len(len) };
    buffer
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
pub struct Expected {
    pub scratch_bytes: usize,
    pub answer_bytes: usize,
}

thread_local! {
    static KEPT: Cell<Option<Block>> = const { Cell::new(None) };
    /// All zeros outside [`reusing`].
    static EXPECTED: Cell<Expected> = const { Cell::new(Expected { scratch_bytes: 0, answer_bytes: 0 }) };
}

/// Lends `len` values of arbitrary contents to `work`, aligned to a cache line.
pub fn with_scratch<T: Pod, U>(len: usize, work: impl FnOnce(&mut [T]) -> U) -> U {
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
pub fn reusing<T>(mut expected: Expected, work: impl FnOnce() -> T) -> T {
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

/// The bytes of scratch that [`reusing`] expects. The budget has admitted them already.
pub fn reserved() -> usize {
    EXPECTED.get().scratch_bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address_of_scratch(bytes: usize) -> usize {
        with_scratch(bytes / 8, |words: &mut [u64]| {
            assert_eq!(size_of_val(words), bytes);
            words.as_ptr().addr()
        })
    }

    fn kept_bytes() -> usize {
        let block = KEPT.take();
        let bytes = block.as_ref().map_or(0, Block::bytes);
        KEPT.set(block);
        bytes
    }

    #[test]
    fn scratch_is_aligned_and_reused() {
        assert_eq!(address_of_scratch(800) % CACHE_LINE, 0);
        let large = address_of_scratch(HUGE_FROM);
        assert_eq!(large % HUGE_PAGE, 0);
        assert_eq!(address_of_scratch(800), large);
    }

    #[test]
    fn nested_scratch_does_not_overlap() {
        with_scratch(100, |outer: &mut [u64]| {
            outer.fill(1);
            with_scratch(100, |inner: &mut [u64]| inner.fill(2));
            assert_eq!(outer, [1; 100]);
        });
    }

    #[test]
    fn a_chain_of_products_has_one_buffer_and_frees_it_if_it_is_large() {
        let expected = Expected {
            scratch_bytes: KEPT_BYTES + 8,
            answer_bytes: 0,
        };
        reusing(expected, || {
            let first = reusing(Expected::default(), || address_of_scratch(8));
            assert!(kept_bytes() > KEPT_BYTES);
            assert_eq!(address_of_scratch(KEPT_BYTES + 8), first);
        });
        assert_eq!((kept_bytes(), reserved()), (0, 0));
    }

    #[test]
    fn a_growing_result_moves_once() {
        let expected = Expected {
            scratch_bytes: 0,
            answer_bytes: 80_000,
        };
        reusing(expected, || {
            assert!(resized(vec![7; 10], 20, 0).capacity() < 1000);
            let first = resized(vec![7; 1000], 2000, 0);
            let address = first.as_ptr();
            let second = resized(first, 10_000, 0);
            assert_eq!(second.as_ptr(), address);
            assert_eq!(second, vec![0; 10_000]);
        });
    }
}
