//! The recurrence of a system agrees with its equations.

#![no_main]

use grab7_fuzz::{assert_routes_agree, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(sequence) = read(bytes, |input| input.equations(None)) {
        assert_routes_agree(sequence);
    }
});
