//! Text that is read as documented, with a note because it may have been meant otherwise.

use grab7::Result;
use grab7::parse::Input;

type Reader = fn(&mut Input<'_>) -> Result<()>;

const NUMBER: Reader = |input| input.number().map(drop);
const INDEX: Reader = |input| input.index().map(drop);
const STREAM: Reader = |input| {
    std::iter::from_fn(|| input.next_index().transpose()).try_for_each(|span| span.map(drop))
};
const LIST: Reader = |input| input.list().map(drop);
const TERMS: Reader = |input| input.terms().map(drop);
const MATRIX: Reader = |input| input.matrix().map(drop);
const EQUATIONS: Reader = |input| input.equations(None).map(drop);
const SERIES: Reader = |input| input.generating_function(None).map(drop);
const SERIES_FROM_2: Reader = |input| input.generating_function(Some(2.into())).map(drop);

#[track_caller]
fn notes(read: Reader, text: &str) -> String {
    let mut input = Input::from(text);
    read(&mut input).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    input.take_notes().join("\n")
}

#[test]
fn a_printed_float_that_may_be_rounded_is_noted() {
    let everywhere =
        |number: &str| [NUMBER, INDEX, STREAM, LIST, TERMS, MATRIX].map(|read| notes(read, number));
    for float in [
        "1.000000e+09",
        "1.e+09",
        "1e+09",
        "1.5E+09",
        "2.305843009213693952e+18",
        "2.305843009213694e18",
        "1.0e18",
        "9007199254740992.0",
    ] {
        for note in everywhere(float) {
            assert!(
                note.contains(&format!("`{float}` is taken as exact")),
                "{note}"
            );
        }
    }
    for exact in [
        "1e9+7",
        "1e18",
        "1.5e18",
        "100.0",
        "1.000000007000000000e+09",
        "1.e+00",
        "2305843009213693952",
    ] {
        assert_eq!(everywhere(exact).concat(), "", "{exact}");
    }
    assert_eq!(notes(LIST, "1e+09\n2e+09").lines().count(), 1);
}

#[test]
fn a_doubtful_reading_is_noted() {
    for (read, text, note) in [
        (LIST, "150\n1 200", "`1 200` is read as two"),
        (LIST, "5;1 200 300;7", "`1 200` is read as two"),
        (TERMS, "1 200\n3 400\n9 600", "`1 200` is read as two"),
        (STREAM, "150\n1 200", "`1 200` is read as several"),
        (LIST, "3\n5 1 4", "count"),
        (LIST, "3\n5\n1\n4", "count"),
        (TERMS, "3 99\n5 1 4", "count"),
        (LIST, "8 1\n9 1\n10 2", "indices"),
        (TERMS, "1 1 2\n3 5 8", "row by row"),
        (TERMS, "2 4\n1 2\n0 1", "run down"),
        (TERMS, ",n,a\n0,1,1\n1,2,2", "column 3"),
        (MATRIX, "| 1 | 2 |\n|---|---|\n| 3 | 4 |", "first row"),
        (MATRIX, "V1 V2\n1 5 6\n2 7 8", "labels"),
        (
            EQUATIONS,
            "a(n) = 2.0 + 1.0e+09",
            "`1.0e+09` is taken as exact",
        ),
        (SERIES, "1/(1 - 1e+09*x)", "`1e+09` is taken as exact"),
        (SERIES_FROM_2, "x/(1-x)", "drops nonzero terms"),
        (SERIES, "# e.g.f.\n1/(1-x)", "exponential"),
    ] {
        let notes = notes(read, text);
        assert!(notes.contains(note), "{text:?}: {notes}");
    }
}

#[test]
fn a_plain_reading_is_not() {
    for (read, text) in [
        (LIST, "1 200 300"),
        (LIST, "1 2\n3 400"),
        (LIST, "3\n5 1"),
        (TERMS, "1 100\n2 200"),
        (TERMS, "2 1\n3 1"),
        (TERMS, "1 1 2\n3 5"),
        (STREAM, "10 11"),
        (SERIES_FROM_2, "x^2/(1-x)"),
        (SERIES, "The g.f.: A(x) = 1/(1-x) # done!"),
    ] {
        assert_eq!(notes(read, text), "", "{text:?}");
    }
}
