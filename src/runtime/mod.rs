//! What every layer needs: the error type, budgets, progress, threads and allocation.

pub(crate) mod budget;
pub(crate) mod cache;
pub(crate) mod cost;
pub(crate) mod error;
pub(crate) mod format;
pub(crate) mod fuel;
pub(crate) mod limits;
mod machine;
pub(crate) mod memory;
mod pages;
mod pool;
pub(crate) mod progress;
pub(crate) mod sort;
pub(crate) mod stack;
pub(crate) mod threads;
