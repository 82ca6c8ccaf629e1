//! Walks in graphs, and powers with vectors and sums.
