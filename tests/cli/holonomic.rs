//! Coefficients that depend on n.
