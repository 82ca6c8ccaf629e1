//! The recurrence of a system agrees with its equations. The length says if values are given.

#![no_main]

use grab7_fuzz::{assert_routes_agree, assert_terms_agree, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(sequence) = read(bytes, |input| input.equations(None)) {
        assert_routes_agree(sequence);
    }
    let init = [1, 2].map(|value| grab7::Rational::new(value.into(), 3.into()));
    let init = bytes.len().is_multiple_of(4).then_some(&init[..]);
    if let Some(defined) = read(bytes, |input| input.any_equations(None, init, None)) {
        assert_terms_agree(defined.sequence);
    }
});
