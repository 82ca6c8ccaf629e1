//! The state of the process, which a library must leave alone and a command may set.
#![allow(unsafe_code)]

/// Makes glibc's malloc frugal if memory is limited, by `--max-memory` or by `ulimit -v` or `-d`.
/// Without a limit it keeps freed buffers, which is faster.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn tune_malloc(has_max_memory: bool) {
    use rustix::process::{Resource, getrlimit};

    let is_limited = |resource| getrlimit(resource).current.is_some();
    // SAFETY: `mallopt` only sets a parameter of the allocator, under the allocator's lock.
    let set = |parameter, value| unsafe { libc::mallopt(parameter, value) };
    if is_limited(Resource::As) {
        // Each thread's own arena would reserve 64 MiB of addresses.
        set(libc::M_ARENA_MAX, 1);
    }
    if has_max_memory || is_limited(Resource::As) || is_limited(Resource::Data) {
        // Keeping freed buffers of up to 32 MiB saves page faults, but raises the peak up to a
        // third above the estimate.
        set(libc::M_MMAP_THRESHOLD, 128 << 10);
    } else {
        // Once it has freed a mapped buffer, malloc keeps the smaller ones for reuse. Until then it
        // maps each anew, which was up to half of the page faults of a run of 0.1 s.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn tune_malloc(_has_max_memory: bool) {}

/// If stdout is closed, Rust's runtime opens `/dev/null` in its place, and the answer would vanish
/// with exit code 0. This runs before the runtime does, and opens it read-only, so writing fails.
// SAFETY: the section holds C functions that the loader calls, and this one only opens files.
#[cfg(unix)]
#[cfg_attr(
    target_vendor = "apple",
    unsafe(link_section = "__DATA,__mod_init_func")
)]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
#[used]
static KEEP_CLOSED_STDOUT_UNWRITABLE: extern "C" fn() = {
    extern "C" fn fill_closed_descriptors() {
        // A new file gets the lowest descriptor that is free.
        while let Ok(null) = std::fs::File::open("/dev/null")
            && std::os::fd::AsRawFd::as_raw_fd(&null) <= libc::STDOUT_FILENO
        {
            std::mem::forget(null);
        }
    }
    fill_closed_descriptors
};

/// Memory that runs out in spite of the estimates ends the run with exit code 3, not an abort.
#[cfg(unix)]
mod allocator {
    use std::alloc::{GlobalAlloc, Layout, System};

    use grab7::ErrorKind;

    use crate::failure::exit_code;

    #[global_allocator]
    static ALLOCATOR: ExitOnFailure = ExitOnFailure;

    struct ExitOnFailure;

    // SAFETY: every call is passed unchanged to the system's allocator.
    unsafe impl GlobalAlloc for ExitOnFailure {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            // SAFETY: the caller's guarantees are those that `System` needs.
            or_exit(unsafe { System.alloc(layout) })
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            // SAFETY: the caller's guarantees are those that `System` needs.
            or_exit(unsafe { System.alloc_zeroed(layout) })
        }

        unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            // SAFETY: the caller's guarantees are those that `System` needs.
            or_exit(unsafe { System.realloc(block, layout, size) })
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            // SAFETY: the caller's guarantees are those that `System` needs.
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
