//! Caches that threads share, and never wait for each other's work on.
//!
//! After `fork`, a lock that another thread held stays locked. So a value is made outside any lock,
//! perhaps by two threads at once, and a caller that finds a [`Cache`] busy goes without it.

use std::sync::{OnceLock, RwLock, RwLockReadGuard, RwLockWriteGuard};

/// The value in `cell`, made on first need. A failure is not remembered: the budget may change.
pub fn once<T, E>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
    match cell.get() {
        Some(known) => Ok(known),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

/// [`once`] for a value that cannot fail.
pub fn kept<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    let Ok(value) = once(cell, || Ok::<_, std::convert::Infallible>(make()));
    value
}

/// A value that changes. Readers do not keep each other out.
#[derive(Default)]
pub struct Cache<T>(RwLock<T>);

impl<T> Cache<T> {
    pub fn read(&self) -> Option<RwLockReadGuard<'_, T>> {
        self.0.try_read().ok()
    }

    pub fn write(&self) -> Option<RwLockWriteGuard<'_, T>> {
        self.0.try_write().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nobody_waits_for_work_that_has_not_ended() {
        let cell = OnceLock::new();
        assert_eq!(*kept(&cell, || kept(&cell, || 1) + 1), 1);
        let cache = Cache::<u8>::default();
        let reading = cache.read();
        assert!(cache.read().is_some() && cache.write().is_none());
        drop(reading);
        let writing = cache.write();
        assert!(writing.is_some() && cache.read().is_none());
    }
}
