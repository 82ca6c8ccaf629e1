//! Reads numbers, lists, matrices and equations as people write them.
