use std::io::{self, Read};

use grab7::Result;
use grab7::parse::Input;

use super::{assert_bad, joined};

fn indices(text: &str) -> Result<(String, Vec<String>)> {
    let mut input = Input::from_reader(text.as_bytes());
    let spans =
        std::iter::from_fn(|| input.next_index().transpose()).collect::<Result<Vec<_>>>()?;
    Ok((joined(spans), input.take_notes()))
}

#[test]
fn a_hundred_has_many_spellings() {
    for text in [
        "100",
        " +100\t",
        "0100",
        "\"100\"",
        "'100'",
        "100.0",
        "100.",
        "1.00E+02",
        "1e2",
        "1e+2",
        "10 ** 2",
        "10^2",
        "10²",
        "１００",
        "M = 100",
        "M=\"100\"",
        "输入：100",
        "2×50",
        "1_00",
        "−(−100)",
        "--100",
        "(3+7)*10",
        "1000e-1",
        ".1e3",
        "200/2",
        "1/3*300",
        "2^-1*200",
        "100 # note",
        "100,,",
        "\u{feff}100\r\n",
        "1.000000000000000000e+02",
        "1.e+02",
        "np.int64(100)",
        "[1] 100",
    ] {
        assert_eq!(Input::from(text).number().unwrap(), 100.into(), "{text:?}");
        assert_eq!(indices(text).unwrap().0, "100", "{text:?}");
    }
}

#[test]
fn operators_bind_as_in_mathematics() {
    for (text, value) in [
        ("1e9+7", "1000000007"),
        ("1,000,000,007", "1000000007"),
        ("2**61-1", "2305843009213693951"),
        ("2^3^2", "512"),
        ("-2^2", "-4"),
        ("(-2)^3", "-8"),
        ("2*-3", "-6"),
        ("8/4/2", "1"),
        ("8-4-2", "2"),
        ("1.5E+09", "1500000000"),
        ("1.23457e11", "123457000000"),
        ("1.234567E+06", "1234567"),
        ("0e99999999999999999999", "0"),
        ("(-1)^(10^100+1)", "-1"),
        ("10^1000000/10^999999", "10"),
        ("18446744073709551616", "18446744073709551616"),
        (
            "99999999999999999999999999999999999999+1",
            "100000000000000000000000000000000000000",
        ),
    ] {
        assert_eq!(Input::from(text).number().unwrap().to_string(), value);
    }
}

#[test]
fn what_is_no_integer_or_could_be_two_is_refused() {
    for (text, cause) in [
        ("", "the end"),
        ("1,5", "three digits"),
        ("10,00", "three digits"),
        ("1000,000", "three digits"),
        ("0,100", "three digits"),
        ("10 000", "second number"),
        ("10.000", "thousands"),
        ("1O", "`O`"),
        ("1\x1b[0m", "\\x1b"),
        ("10.5", "not an integer"),
        ("7/2", "not an integer"),
        ("4^0.5", "not an integer"),
        ("1e-99999999999999999999", "integer"),
        ("1/0", "zero"),
        ("0^-1", "zero"),
        ("2(3)", "`(`"),
        ("(1", "`)`"),
        ("1.23457E+11", "rounded"),
        ("1.23E+15", "rounded"),
        ("1.23457e+08", "rounded"),
        ("M - 7 = 93", "`M`"),
        ("2M = 10", "`M`"),
        ("1..3", "range"),
        ("1\n2", "line 1"),
    ] {
        assert_bad(text, Input::from(text).number(), cause);
    }
}

#[test]
fn ranges_are_inclusive_and_rise() {
    for text in ["-2..37", "-2..=37", "-2 .. 37", "-2.0..6^2+1", "n = -2..37"] {
        assert_eq!(Input::from(text).index().unwrap().to_string(), "-2..37");
    }
    for (text, cause) in [
        ("20..10", "down"),
        ("1...5", "three dots"),
        ("1..", "the end"),
    ] {
        assert_bad(text, Input::from(text).index(), cause);
    }
}

#[test]
fn a_stream_notes_what_it_skips_and_how_it_reads_commas() {
    let (read, notes) =
        indices("# sizes\nM\n\n10\r11 12\t13\r\n100,200\n,,\n1..3\n10 - 2").unwrap();
    assert_eq!(read, "10 11 12 13 100200 1..3 8");
    assert!(
        notes[0].starts_with("line 2") && notes[1].contains("100200"),
        "{notes:?}"
    );
    assert_eq!(indices("").unwrap(), (String::new(), Vec::new()));
}

#[test]
fn a_bad_line_is_named() {
    for (text, cause) in [
        ("10\n11\nx\n", "line 3"),
        ("abc\n", "line 1"),
        ("NaN\n10", "line 1"),
        ("10\n#N/A\n", "line 2"),
        ("\x07\n10", "\\x07"),
        ("size 10\n11", "line 1"),
        ("10\n10 000", "thousands"),
    ] {
        assert_bad(text, indices(text), cause);
    }
}

#[test]
fn a_line_is_given_before_the_next_is_asked_for() {
    struct NotYetTyped;
    impl Read for NotYetTyped {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("read too far"))
        }
    }
    for typed in [&b"7\n"[..], b"7\r", b"7\0\n\0", b"\xa3\xb7\n"] {
        let mut input = Input::from_reader(typed.chain(NotYetTyped));
        assert_eq!(input.next_index().unwrap().unwrap().to_string(), "7");
    }
}
