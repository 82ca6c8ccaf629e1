//! Walks in a graph.
