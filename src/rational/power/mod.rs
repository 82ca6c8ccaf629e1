//! Powers of a matrix of fractions, times vectors and summed.
