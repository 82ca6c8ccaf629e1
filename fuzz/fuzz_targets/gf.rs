//! A generating function gives the same terms by both routes. The length picks the offset.

#![no_main]

use grab7_fuzz::{assert_routes_agree, assert_terms_agree, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let offset = [None, Some(-3), Some(1), Some(7)][bytes.len() % 4].map(Into::into);
    if let Some(sequence) = read(bytes, |input| input.generating_function(offset.clone())) {
        assert_routes_agree(sequence);
    }
    if let Some(sequence) = read(bytes, |input| input.any_generating_function(offset)) {
        assert_terms_agree(sequence);
    }
});
