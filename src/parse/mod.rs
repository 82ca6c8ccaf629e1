//! Reads numbers, lists, matrices, graphs and equations as people write them.
//!
//! An [`Input`] is text from a string, a reader or a file, and its methods say what the text
//! should hold. Text that could mean two things is refused, with a mark under the place.
//!
//! ```
//! use grab7::parse::Input;
//!
//! let index = Input::from("10^18").number()?;
//! let rule = "F(n) = F(n-1) + F(n-2) for n >= 2, with F(0) = 0 and F(1) = 1.";
//! let fibonacci = Input::from(rule).equations(None)?;
//! assert_eq!(fibonacci.term_mod(index, 1_000_000_007)?.to_string(), "209783453");
//! # Ok::<(), grab7::Error>(())
//! ```

mod expr;
mod input;
mod sequence;
mod tabular;
mod text;

pub use crate::any_sequence::DefinedSequence;
pub use expr::span::Span;
pub use input::{Input, NoEdge};
pub use tabular::rationals::{RationalList, RationalListIter, RationalMatrix};
pub use tabular::terms::{FirstTerms, RationalTerms};
