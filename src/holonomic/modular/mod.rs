//! Terms modulo m.
