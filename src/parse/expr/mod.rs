//! Expressions: their one grammar, and their constant values.

mod ambiguity;
pub(super) mod bounded;
pub(super) mod depth;
pub(super) mod literal;
mod lookahead;
pub(super) mod names;
pub(super) mod number;
mod parser;
pub(super) mod span;
pub(super) mod syntax;
mod tree;
