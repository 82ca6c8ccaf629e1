//! The system's allocator, with one huge page in front of it.
//!
//! A run of a few milliseconds touches about a megabyte, and a fault for each small page would be
//! a fifth of its time. One huge page costs as much as 60 small ones. So once a request shows that
//! the run is that large, buffers are cut from such a page until it is used up.
//!
//! Memory that runs out in spite of the estimates ends the run with an error, not with an abort.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

use grab7::ErrorKind;
use rustix::process::{Resource, getrlimit};

use crate::failure::exit_code;

const PAGE: usize = 2 << 20;
/// A request of this size opens the page. A shorter run is faster without it.
const OPENS: usize = 256 << 10;
/// Smaller requests come and go, and the system reuses their memory. The page never does.
const LEAST: usize = 256;
/// The alignment of all that is cut: a cache line.
const GRAIN: usize = 64;

pub struct Allocator {
    /// Null until it is opened.
    page: AtomicPtr<u8>,
    /// The bytes that were cut from it.
    used: AtomicUsize,
}

impl Allocator {
    pub const fn new() -> Self {
        Self {
            page: AtomicPtr::new(ptr::null_mut()),
            used: AtomicUsize::new(0),
        }
    }

    /// Bytes of the page that nobody had before, which are zeros.
    #[inline]
    fn cut(&self, layout: Layout) -> Option<*mut u8> {
        if !(LEAST..=PAGE).contains(&layout.size()) || layout.align() > GRAIN {
            return None;
        }
        let size = layout.size().next_multiple_of(GRAIN);
        let mut page = self.page.load(Ordering::Acquire);
        if page.is_null() {
            page = (size >= OPENS).then(|| self.open())??;
        }
        let grown = |used: usize| Some(used + size).filter(|&end| end <= PAGE);
        let start = self
            .used
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, grown);
        Some(page.wrapping_add(start.ok()?))
    }

    /// The page is never given back. If two threads race, the loser's is left untouched.
    #[cold]
    fn open(&self) -> Option<*mut u8> {
        // No estimate counts its addresses, so it must not take them from a limited supply.
        let is_limited = |resource| getrlimit(resource).current.is_some();
        if is_limited(Resource::As) || is_limited(Resource::Data) {
            return None;
        }
        // SAFETY: the size is not zero.
        let room = unsafe { System.alloc_zeroed(Layout::new::<[u8; 2 * PAGE]>()) };
        if room.is_null() {
            return None;
        }
        let page = room.wrapping_add(room.addr().wrapping_neg() % PAGE);
        // SAFETY: the range lies inside `room`, and the advice does not change its contents.
        unsafe { libc::madvise(page.cast(), PAGE, libc::MADV_HUGEPAGE) };
        let first =
            self.page
                .compare_exchange(ptr::null_mut(), page, Ordering::AcqRel, Ordering::Acquire);
        Some(first.err().unwrap_or(page))
    }

    #[inline]
    fn holds(&self, block: *mut u8) -> bool {
        let page = self.page.load(Ordering::Relaxed);
        !page.is_null() && block.addr().wrapping_sub(page.addr()) < PAGE
    }
}

/// `block`, unless the system had none. That ends the process, by calls that need no memory.
#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    const MESSAGE: &str = "error: memory ran out; raise the limit, or ask a smaller question\n";
    if block.is_null() {
        // SAFETY: the message has this length, and both calls are safe in any state of the process.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(exit_code(ErrorKind::MemoryLimit).into());
        }
    }
    block
}

// SAFETY: a block is either the system's, and goes back to it, or a part of the page that `cut`
// gives out once, with the size and the alignment that were asked for.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on.
        self.cut(layout)
            .unwrap_or_else(|| granted(unsafe { System.alloc(layout) }))
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on.
        self.cut(layout)
            .unwrap_or_else(|| granted(unsafe { System.alloc_zeroed(layout) }))
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !self.holds(block) {
            // SAFETY: what is not the page's came from the system.
            unsafe { System.dealloc(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !self.holds(block) {
            // SAFETY: what is not the page's came from the system.
            return granted(unsafe { System.realloc(block, layout, size) });
        }
        // SAFETY: the caller promises a size that makes a layout. The two blocks are distinct, and
        // both hold the bytes that are copied.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            ptr::copy_nonoverlapping(block, moved, size.min(layout.size()));
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_keep_their_bytes_as_the_page_opens_and_runs_out() {
        let (allocator, mut rng) = (Allocator::new(), fastrand::Rng::with_seed(1));
        let layout = |size| Layout::from_size_align(size, 8).unwrap();
        let sizes = [LEAST, OPENS - GRAIN, OPENS, LEAST - 1, LEAST, PAGE + 1];
        let sizes = sizes
            .into_iter()
            .chain((0..60).map(|_| rng.usize(1..OPENS / 2)));
        let (mut blocks, mut held) = (Vec::new(), Vec::new());
        for (mark, size) in (1..).zip(sizes) {
            // SAFETY: each block is used within its size, and is moved or freed with its layout.
            unsafe {
                let block = allocator.alloc_zeroed(layout(size));
                held.push(allocator.holds(block));
                let bytes = std::slice::from_raw_parts_mut(block, size);
                assert!(block.addr().is_multiple_of(8) && bytes.iter().all(|&byte| byte == 0));
                bytes.fill(mark);
                let kept = [size, size / 2 + 1, size + 100][usize::from(mark % 3)];
                blocks.push((
                    allocator.realloc(block, layout(size), kept),
                    kept,
                    size,
                    mark,
                ));
            }
        }
        assert_eq!(held[..6], [false, false, true, false, true, false]);
        assert!(
            held[50..].contains(&false) && allocator.used.load(Ordering::Relaxed) > PAGE - OPENS
        );
        for (block, kept, size, mark) in blocks {
            // SAFETY: as above.
            unsafe {
                let bytes = std::slice::from_raw_parts(block, kept.min(size));
                assert!(bytes.iter().all(|&byte| byte == mark));
                allocator.dealloc(block, layout(kept));
            }
        }
    }
}
