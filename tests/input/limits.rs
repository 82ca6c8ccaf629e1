use std::fmt::Debug;
use std::io::{self, Read};

use grab7::parse::Input;
use grab7::{Budget, ErrorKind, Result};

#[track_caller]
fn assert_refused<T: Debug>(outcome: Result<T>, cause: &str) {
    let error = outcome.map(drop).unwrap_err();
    let is_limit = matches!(
        error.kind(),
        ErrorKind::Limit | ErrorKind::MemoryLimit | ErrorKind::TimeLimit
    );
    assert!(is_limit && error.to_string().contains(cause), "{error}");
}

/// The same bytes again and again.
struct Endless(Vec<u8>);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.as_slice().read(buffer)
    }
}

fn endless(pattern: &str) -> Input<'static> {
    Input::from_reader(Endless(pattern.repeat(1 << 14).into_bytes()))
}

#[test]
fn a_number_has_at_most_a_million_digits() {
    assert_eq!(
        Input::from("10^1000000-1").number().unwrap().bits(),
        3_321_929
    );
    for text in [
        "10^1000000",
        "9^9^9",
        "1e99999999999999999999",
        &"7".repeat(1_000_001),
    ] {
        assert_refused(Input::from(text).number(), "1000000");
    }
}

#[test]
fn nesting_ends_at_200() {
    let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(Input::from(&*nested(200)).number().unwrap(), 1.into());
    assert!(
        Input::from(&*format!("a(n) = {}", nested(200)))
            .equations(None)
            .is_ok()
    );
    assert_refused(Input::from(&*nested(201)).number(), "200");
    assert_refused(Input::from(&*"1^".repeat(100_000)).number(), "200");
    let open = "(".repeat(100_000);
    assert_refused(Input::from(&*open).next_index(), "200");
    assert_refused(Input::from(&*open).list(), "200");
    assert_refused(Input::from(&*open).matrix(), "200");
    assert_refused(Input::from(&*open).equations(None), "200");
    assert_refused(Input::from(&*open).generating_function(None), "200");
    assert_eq!(
        Input::from(&*format!("{}1", "-".repeat(100_000)))
            .number()
            .unwrap(),
        1.into()
    );
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
fn endless_input_is_refused() {
    assert_refused(endless("1 ").next_index(), "64 MiB");
    assert_refused(endless("\0").next_entry(), "64 MiB");
    assert_refused(endless("1").equations(None), "64 MiB");
    assert_refused(endless("1,").matrix(), "words");
    assert_eq!(
        endless("y\n").next_index().unwrap_err().kind(),
        ErrorKind::BadInput
    );
}

#[test]
fn large_values_are_refused_before_they_are_made() {
    assert_refused(Input::from("1..1e18").list(), "entries");
    for rows in [2001, 2002, 2100] {
        for (header, row) in [("", "0\n"), ("", "0;"), ("", "[0]"), (",0\n", "0,0\n")] {
            let text = header.to_string() + &row.repeat(rows);
            assert_refused(Input::from(&*text).matrix(), &format!("{rows} rows"));
        }
    }
    let equations = |text| Input::from(text).equations(None);
    assert_refused(equations("a(n) = a(n-1000001); a(0) = 1"), "order");
    assert_refused(equations("a(n) = n^1e9"), "order");
    assert_refused(equations("a(n) = (2^n+3^n)^100000"), "bases");
    assert_refused(
        equations("a(n) = b(n); b(n) = b(n-1); a(1e18) = b(0) = 1"),
        "apart",
    );
    let series = |text| Input::from(text).generating_function(None);
    let sparse = series("1/(1-x-x^1000000000000)").unwrap();
    assert_refused(sparse.term_mod(u64::MAX, 7), "order");
    Budget::new().with_max_memory(2 << 30).run(|| {
        assert_refused(Input::from(&*"1e999999,".repeat(100_000)).list(), "memory");
        assert_refused(Input::from("1e9999..1e9999+1e6").list(), "memory");
        // A product is expanded only as far as a question needs.
        let binomials = series("(1+x)^1000000").unwrap();
        assert_eq!(binomials.term(2).unwrap(), 499_999_500_000u64);
        assert_refused(binomials.generating_function(), "memory");
        assert_refused(series("(1+x)^1000000 - 1"), "memory");
        assert_refused(equations("a(n) = n^500000"), "memory");
        assert!(series("1/(1-x-x^1000000)").is_ok());
    });
}
