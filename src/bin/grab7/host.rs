//! What a library must leave alone and a command may set: the allocator and its tuning.
#![allow(unsafe_code)]

/// Memory that runs out in spite of the estimates ends the run with exit code 3, not an abort.
#[cfg(unix)]
mod allocator {
    use std::alloc::{GlobalAlloc, Layout, System};

    use grab7::ErrorKind;

    use crate::failure::exit_code;

    #[global_allocator]
    static ALLOCATOR: ExitOnFailure = ExitOnFailure;

    struct ExitOnFailure;

    // SAFETY: every call goes to the system's allocator as it is, with the caller's promises.
    unsafe impl GlobalAlloc for ExitOnFailure {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            // SAFETY: see above.
            or_exit(unsafe { System.alloc(layout) })
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            // SAFETY: see above.
            or_exit(unsafe { System.alloc_zeroed(layout) })
        }

        unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            // SAFETY: see above.
            or_exit(unsafe { System.realloc(block, layout, size) })
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            // SAFETY: see above.
            unsafe { System.dealloc(block, layout) }
        }
    }

    /// Returns `block`, or ends the process if it is null, by calls that allocate nothing.
    #[inline]
    fn or_exit(block: *mut u8) -> *mut u8 {
        const MESSAGE: &str = "error: memory ran out; raise the limit, or ask a smaller question\n";
        if block.is_null() {
            // SAFETY: the message has this length, and both calls are async-signal-safe.
            unsafe {
                libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
                libc::_exit(exit_code(ErrorKind::MemoryLimit).into());
            }
        }
        block
    }
}
