//! A number is also an index, with the same value.

#![no_main]

use grab7_fuzz::read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let index = read(bytes, |input| input.index());
    if let Some(number) = read(bytes, |input| input.number()) {
        assert_eq!(index, Some(number.into()));
    }
});
