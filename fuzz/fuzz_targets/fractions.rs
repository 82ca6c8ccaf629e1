//! A table of integers is the same where fractions may stand, and fractions are in lowest terms.

#![no_main]

use grab7_fuzz::read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(list) = read(bytes, |input| input.rational_list()) {
        if let Some(integers) = read(bytes, |input| input.list()) {
            assert_eq!(list, integers.into());
        }
        for value in list
            .into_iter()
            .take(100)
            .filter(|value| value.denom().bits() < 1000)
        {
            assert_eq!(value.reduced().denom(), value.denom());
        }
    }
    let terms = read(bytes, |input| input.rational_terms());
    if let Some((terms, integers)) = terms.zip(read(bytes, |input| input.terms())) {
        assert_eq!(
            (terms.values, terms.offset),
            (integers.values.into(), integers.offset)
        );
    }
    let matrix = read(bytes, |input| input.rational_matrix());
    if let Some((matrix, integers)) = matrix.zip(read(bytes, |input| input.matrix())) {
        assert_eq!(matrix.into_integers(), Ok(integers));
    }
});
