//! The first row of an edge list is a header or an edge, and no other row depends on which.

#![no_main]

use grab7_fuzz::read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let count = |header| read(bytes, |input| input.graph(header)).map(|graph| graph.edge_count());
    let counts = [None, Some(true), Some(false)].map(count);
    let counts = counts.iter().flatten();
    if let Some((most, fewest)) = counts.clone().max().zip(counts.min()) {
        assert!(most - fewest <= 1);
    }
});
