//! Which core a thread runs on. Only Linux is asked; elsewhere the scheduler is trusted.

#[cfg(target_os = "linux")]
pub(super) use linux::{current, leave, permitted};
#[cfg(not(target_os = "linux"))]
pub(super) use other::{current, leave, permitted};

#[cfg(target_os = "linux")]
mod linux {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

    /// The number of cores that this thread may run on, whatever share of them a quota leaves.
    pub fn permitted() -> usize {
        sched_getaffinity(None).map_or(1, |cores| cores.count() as usize)
    }

    pub fn current() -> usize {
        sched_getcpu()
    }

    /// Moves this thread off `core`, if it is there and may run elsewhere. It is not pinned.
    pub fn leave(core: usize) {
        if core == current()
            && core < CpuSet::MAX_CPU
            && let Ok(all) = sched_getaffinity(None)
        {
            let mut others = all;
            others.unset(core);
            // If either call is refused, only speed is lost.
            let _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &all));
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod other {
    pub fn permitted() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    pub fn current() -> usize {
        0
    }

    pub fn leave(_core: usize) {}
}
