//! Terms are the entries of the list, or its second column if it is a b-file.

#![no_main]

use grab7_fuzz::read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((terms, offset)) = read(bytes, |input| input.terms()) else {
        return;
    };
    match (read(bytes, |input| input.list()), offset) {
        (Some(list), None) => assert_eq!(list, terms),
        (Some(list), Some(offset)) => {
            let rows = terms.into_iter().enumerate();
            assert!(rows.flat_map(|(i, term)| [&offset + i, term]).eq(list));
        }
        (None, _) => {}
    }
});
