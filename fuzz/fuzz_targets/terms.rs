//! Terms are the entries of the list, or else its last column if it is a table.

#![no_main]

use grab7_fuzz::read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(given) = read(bytes, |input| input.terms()) else {
        return;
    };
    match (read(bytes, |input| input.list()), given.offset) {
        (Some(list), None) => assert_eq!(list, given.values),
        (Some(list), Some(_)) => {
            let width = list.len().checked_div(given.values.len()).unwrap_or(1);
            let column = list.iter().skip(width - 1).step_by(width);
            assert!(column.clone().eq(&given.values) || column.rev().eq(&given.values));
        }
        (None, _) => {}
    }
});
