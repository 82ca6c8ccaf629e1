//! Sequences of fractions.
