use grab7::Result;
use grab7::num_bigint::BigInt;
use grab7::parse::Input;

use super::{assert_bad, joined};

fn list(text: &str) -> Result<String> {
    Input::from_reader(text.as_bytes()).list().map(joined)
}

fn terms(text: &str) -> Result<(String, Option<BigInt>)> {
    let terms = Input::from(text).terms()?;
    Ok((joined(terms.values), terms.offset))
}

#[test]
fn a_list_has_many_spellings() {
    for text in [
        "2,1,-3",
        "2 1 -3",
        "2;1;-3",
        "2\t1\n-3\n",
        "[2, 1, -3]",
        "(2, 1, -3,)",
        "{2,1,-3};",
        "2，1、−3",
        "stones = [2,1,-3]",
        "输入：stones = [2,1,-3]",
        "stones =\n[2,1,-3]",
        "Example 1:\nInput: stones = [2,1,-3]",
        "\"2\",\"1\",\"-3\"",
        "'2,1,-3'",
        "[[2,1,-3]]",
        "array([ 2.,  1., -3.], dtype=float32)",
        "c(2,1,-3)",
        "value\n2,,\n1,,\n,,\n-3,,",
        "[\n2, # two\n1,\n-3\n]",
        "(1+1),1,-(1+2)",
        "((1+1), 1, -3)",
        "```\n2 1 -3\n```",
        "2.000 1.000 -3.000",
        "2,1;-3",
        "Report\n\"\"\nvalue\n2\n1\n-3",
        "a,b,c\n2,1,-3",
        "a,b\n2,1\n-3",
        "\t2,\t\t1\t-3\t\t",
        "3–1 1 –3",
        "2, 1, -3.",
        "2\u{a0}1\u{a0}-3",
        "[1]  2  1 -3",
        " [1] 2 1\n [3] -3\n",
        "\"x\"\n\"1\" 2\n\"2\" 1\n\"3\" -3",
        "\"\",\"x\"\n\"1\",2\n\"2\",1\n\"3\",-3",
        "[np.int64(2), np.float32(1.0), numpy.int8(-3)]",
        "(np.int64(2), Integer(1), mpz(-3))",
        "np.int64(2)\n1\n-3",
        "3-element Vector{Int64}:\n 2\n 1\n -3",
        "BigInt[2, 1, -3]",
        "L := [2,1,-3]:",
        "L := 2,1,-3:",
        "(%i1) L: [2,1,-3]$",
        "> x <- c(2L, 1L, -3L)",
        "vector([2,1,-3])",
        r"\{2, 1, -3\}",
        "%S A123456 2,1,\n%T A123456 -3",
        "A123456 ,2,1,-3,",
        "2, 1, -3 (list; graph; refs; listen)",
        "|   |\n|---|\n| 2 |\n| 1 |\n| -3 |",
        "| x |\n|--:|\n| 2 |\n| 1 |\n| -3 |",
        "| a | b | c |\n|---|---|---|\n| 2 | 1 | -3 |",
        r"$\begin{pmatrix} 2 \\ 1 \\ -3 \end{pmatrix}$",
        r#"[{"index":"7","value":"2"},{"index":"8","value":"1"},{"index":"9","value":"-3"}]"#,
    ] {
        assert_eq!(list(text).unwrap(), "2 1 -3", "{text:?}");
    }
    for (text, read) in [
        ("[]", ""),
        ("()", ""),
        ("(5)", "5"),
        ("1..3,7..=7,-2..-1", "1 2 3 7 -2 -1"),
        ("Stones\n5 2\n3 4", "5 2 3 4"),
        ("100,200,300", "100 200 300"),
        ("%S 1,100,\n%T 200,300", "1 100 200 300"),
        ("55,89,144,\n233,377", "55 89 144 233 377"),
        ("\"1,200\"\n13", "1200 13"),
        ("1e2000/1e1999,3", "10 3"),
    ] {
        assert_eq!(list(text).unwrap(), read, "{text:?}");
    }
    assert_eq!(
        Input::from("1,1e2000,2").list().unwrap()[1],
        BigInt::from(10).pow(2000)
    );
}

#[test]
fn a_list_that_could_be_misread_is_refused() {
    for (text, cause) in [
        ("", "empty"),
        ("abc", "`abc`"),
        ("0,1,000", "thousands"),
        ("10 000", "thousands"),
        ("1,200\n13", "thousands"),
        ("5, 1,200, 7", "thousands"),
        ("1\u{a0}200\n13", "thousands"),
        ("1.000;13", "thousands"),
        ("1,5;2,5", "decimals"),
        ("\"1,5\"\n\"2,5\"", "three digits"),
        ("1,5\t2,5", "decimals"),
        ("1–3", "10..20"),
        (",stones\n0,2\n1,1\n", "table"),
        ("\tstones\n7\t2", "table"),
        ("\"\",\"x\"\n\"7\",2", "table"),
        ("\"x\"\n\"1\" 2\n\"3\" 1", "position 2"),
        ("[1] 2 1\n[1] 5 6", "position 3"),
        ("[2] 5 6", "closing bracket"),
        ("| x |\n|---|\n| 1 |\n|   |\n| 3 |", "empty"),
        ("| 0 |\n|---|\n| 5 |", "header"),
        ("| n | a |\n|---|---|\n| 0 | 5 |\n| 1 | 6 |", "table"),
        ("1, 2*np.int64(3)", "`n"),
        (
            "%%MatrixMarket matrix array integer general\n2 1\n5\n6",
            "Matrix Market",
        ),
        (r#"{"order":"1","signature":["2"]}"#, "`order`"),
        ("   stones\n0       2\n1       1", "table"),
        ("year;value\n2024;2\n2025;1", "table"),
        ("1\t\t2", "empty"),
        ("1\t\"\"\t2", "empty"),
        ("1,,2", "empty"),
        (",1", "empty"),
        ("v\n\"\"\n2", "empty"),
        ("1,\"\",2", "empty"),
        ("1,#DIV/0!,2", "`#`"),
        ("1,(2),3", "-2"),
        ("1 - 2", "stands alone"),
        ("1, 2, ...", "`...`"),
        ("[1,2", "`]`"),
        ("[1,2\n\n", "`]`"),
        ("[1,2)", "`]`"),
        ("1,2]", "closes no"),
        ("[1,2] 3", "closing bracket"),
        ("[1,2],[3,4]", "flat"),
        ("n = 2\nstones = [1,2]", "line 2"),
        ("1,2.5", "not an integer"),
        ("%S 1,2\n%S 3,4", "once each"),
        ("%S 1,2\n%V 1,-2", "signs"),
        ("%S 1,2\n3,4", "no tag"),
        ("%S A123456 1,2\n%T A654321 3", "another sequence"),
    ] {
        assert_bad(text, list(text), cause);
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
fn a_long_line_reads_the_same_in_pieces() {
    let mut rng = fastrand::Rng::with_seed(7);
    for separator in [",", " ", ", ", "，", "\t", "\",\""] {
        let values: Vec<String> = (0..20_000)
            .map(|_| (rng.i128(..) >> rng.u8(..128)).to_string())
            .collect();
        let quote = if separator.contains('"') { "\"" } else { "" };
        let comment = " 1, 2".repeat(20_000);
        let text = format!("a = [{quote}{}{quote}] #{comment}", values.join(separator));
        assert!(list(&text).unwrap() == values.join(" "), "{separator:?}");
    }
}

#[test]
fn terms_may_trail_off_but_not_skip() {
    for text in [
        "0, 1, 1, 2, ...",
        "0 1 1 2...",
        "[0,1,1,2,…]",
        "0,1,1,2,……",
        "0 1\n1 2 ...",
    ] {
        let (read, offset) = terms(text).unwrap();
        assert_eq!(
            read,
            if offset.is_some() { "1 2" } else { "0 1 1 2" },
            "{text:?}"
        );
    }
    for text in ["1, 2, ..., 9", "1,2,...\n9"] {
        assert_bad(text, terms(text), "`...`");
    }
}

#[test]
fn a_b_file_brings_its_offset() {
    for text in [
        "# A\n-1 5\n0 7\n1 9\n",
        "n,a(n)\n-1,5\n0,7\n1,9",
        "1 9\n0 7\n-1 5",
        "%I A123456 #3\n%S A123456 5,7,\n%T A123456 9\n%N A123456 2n + 7.\n%O A123456 -1,1",
        ",n,a\n0,-1,5\n1,0,7\n2,1,9",
        ",n,a\n2,1,9\n1,0,7\n0,-1,5",
        "   n  a\n0 -1  5\n1  0  7\n2  1  9",
        "\"n\" \"a\"\n\"1\" -1 5\n\"2\" 0 7\n\"3\" 1 9",
        "| n | a(n) |\n|---|---|\n| -1 | 5 |\n| 0 | 7 |\n| 1 | 9 |",
        "{\"index\":\"-1\",\"value\":\"5\"}\n{\"value\":7,\"index\":0}\n{\n \"index\": \"1\",\n \"value\": \"9\"\n}",
    ] {
        assert_eq!(
            terms(text).unwrap(),
            ("5 7 9".into(), Some((-1).into())),
            "{text:?}"
        );
    }
    assert_eq!(
        terms("1 1\n2 3\n5 8").unwrap(),
        ("1 1 2 3 5 8".into(), None)
    );
    assert_eq!(terms("1 2").unwrap(), ("1 2".into(), None));
    assert_eq!(terms("[1] 1 2\n[3] 2 3").unwrap(), ("1 2 2 3".into(), None));
    for (text, cause) in [
        ("1 1\n2 4\n3 9\n5 25", "line 4 has index 5"),
        ("1 1\n2 4\n3 9\n4", "line 4"),
        ("1 1\n4 2\n9 3\n16 4", "column 2"),
        ("5 25\n4 16\n3 9\n1 1", "line 4 has index 1"),
        ("0 1 1\n1 2 2\n2 3 4", "3 columns"),
        ("n,a,b\n0,1,5\n1,4,6\n2,9,8", "3 columns"),
        ("n,a,b\n1,3,2\n2,4,4\n3,5,8", "3 columns"),
        ("n,a\n0,1\n2,4\n4,16", "table"),
        ("n;a\n1;1 200\n2;2 400\n3;3 600", "3 columns"),
        ("n,a\n0,\n1,\n2,", "only the first"),
        (r#"[{"index":"1"},{"index":"2","value":"7"}]"#, "lacks"),
        ("a,b,c\n1,1,2\n3,5,8", "table"),
        ("0,1,1\n1,2,2\n2,3,4\n3,4", "line 4"),
        (
            "{\"index\":\"1\",\"value\":\"5\"}\n{\"index\":\"3\",\"value\":\"7\"}",
            "index 2",
        ),
        ("{\"index\":\"1..3\",\"value\":\"5\"}", "range"),
    ] {
        assert_bad(text, terms(text), cause);
    }
}

#[test]
fn an_error_has_its_line_and_column() {
    let long = format!("1\n{}x", "１，".repeat(50_000));
    for (text, place) in [
        ("1 x", (1, 3)),
        ("# é\n2²,y", (2, 4)),
        (&long, (2, 100_001)),
    ] {
        let position = list(text).unwrap_err().position().unwrap();
        assert_eq!((position.line, position.column), place);
    }
    assert_eq!(list("").unwrap_err().position(), None);
}

#[test]
fn rows_that_count_down_are_noted_as_those_that_count_up() {
    let mut input = grab7::parse::Input::from("8 34\n7 21\n6 13");
    assert_eq!(input.list().unwrap().len(), 6);
    assert!(input.take_notes()[0].contains("first column is consecutive"));
}
