//! A matrix reads back from its printed form.

#![no_main]

use grab7_fuzz::read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(matrix) = read(bytes, |input| input.matrix())
        && matrix.rows().flatten().all(|entry| entry.bits() < 10_000)
    {
        let printed = matrix.to_string();
        assert_eq!(
            read(printed.as_bytes(), |input| input.matrix()),
            Some(matrix)
        );
    }
});
