//! Words have the same counts by both routes. The length says if the first line is an alphabet.

#![no_main]

use grab7::Words;
use grab7_fuzz::{assert_routes_agree, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let counts = read(bytes, |input| {
        let mut lines = input.patterns()?.into_iter();
        let mut words = match bytes.len() % 2 {
            0 => Words::new(),
            _ => Words::over(&lines.next().unwrap_or_default())?,
        };
        for (i, pattern) in lines.enumerate() {
            words = match i % 2 {
                0 => words.matching(&pattern)?,
                _ => words.avoiding(&pattern)?,
            };
        }
        words.counts()
    });
    if let Some(counts) = counts {
        assert_routes_agree(counts);
    }
});
