//! Page faults. A page's first touch costs about as much as the arithmetic done in it, so large
//! buffers ask for huge pages, and are faulted in ahead of use and in parallel.
#![allow(unsafe_code)]

use super::cost::{HUGE_PAGE, PAGE};
use super::threads;

/// Runs `touch` on `data` in parallel, with whole huge pages for each thread. Otherwise threads
/// that fill strips side by side would all wait for the same page fault.
pub(super) fn by_huge_pages<T: Send>(data: &mut [T], touch: impl Fn(&mut [T]) + Sync) {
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
pub(super) fn advise_huge_pages<T>(data: &mut [T]) {
    #[cfg(target_os = "linux")]
    advise(data, HUGE_PAGE, libc::MADV_HUGEPAGE);
}

/// Faults pages in with one call, which halves the cost of faults on small pages.
pub(super) fn populate<T>(data: &mut [T]) {
    if size_of_val(data) >= 8 * PAGE {
        #[cfg(target_os = "linux")]
        advise(data, PAGE, libc::MADV_POPULATE_WRITE);
    }
}
