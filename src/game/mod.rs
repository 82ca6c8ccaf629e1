//! Subtraction games and Stone Game IX.
