//! Closed forms as they are printed.
