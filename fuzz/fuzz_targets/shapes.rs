//! Tilings of three rows have the same counts by both routes.

#![no_main]

use grab7::{Shape, Tiling};
use grab7_fuzz::{assert_routes_agree, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let counts = read(bytes, |input| {
        let shapes = Shape::parse_list(&input.patterns()?.join(","))?;
        Tiling::new(3, shapes)?.counts()
    });
    if let Some(counts) = counts {
        assert_routes_agree(counts);
    }
});
