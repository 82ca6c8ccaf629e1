//! Terms are the entries of the list, or its second column if it is a b-file.

#![no_main]

use grab7_fuzz::read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(given) = read(bytes, |input| input.terms()) else {
        return;
    };
    match (read(bytes, |input| input.list()), given.offset) {
        (Some(list), None) => assert_eq!(list, given.values),
        (Some(list), Some(offset)) => {
            let rows = given.values.into_iter().enumerate();
            assert!(rows.flat_map(|(i, term)| [&offset + i, term]).eq(list));
        }
        (None, _) => {}
    }
});
