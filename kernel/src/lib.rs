//! The three lowest layers of `grab7`, which re-exports the error and budget types. Nothing else
//! here is a stable API.
//!
//! They are a crate of their own because Cargo sets the level of optimisation by crate. The transform
//! is 80 times slower without it, and the layers above compile four times as fast without it.

#![allow(missing_docs, rustdoc::private_intra_doc_links)]

pub mod ntt;
pub mod runtime;
pub mod simd;
