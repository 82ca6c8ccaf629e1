//! What every layer needs: the error type, budgets, progress, threads and allocation.

pub mod budget;
pub mod cache;
pub mod cost;
pub mod error;
pub mod format;
pub mod fuel;
pub mod limits;
mod machine;
pub mod memory;
mod pages;
mod pool;
pub mod progress;
pub mod sort;
pub mod stack;
pub mod threads;
