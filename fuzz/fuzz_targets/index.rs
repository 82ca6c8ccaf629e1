//! The ranges of a stream rise, and its lines are counted upward.

#![no_main]

use grab7_fuzz::read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read(bytes, |input| {
        let mut line = 1;
        while let Some(span) = input.next_index()? {
            assert!(span.first() <= span.last() && input.line() >= line);
            line = input.line();
        }
        Ok(())
    });
});
