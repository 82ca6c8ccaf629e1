//! Expressions: their one grammar, and their values as integers.

pub(super) mod bounded;
pub(super) mod literal;
pub(super) mod names;
pub(super) mod number;
pub(super) mod span;
pub(super) mod syntax;
