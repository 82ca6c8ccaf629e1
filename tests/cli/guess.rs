//! The command `guess`: its JSON, its warning, and the command that its plain output ends with.

use crate::runner::{Done, feed, grab7, run};

#[test]
fn the_last_line_continues_the_sequence_when_pasted() {
    for (arguments, next) in [
        ("0 1 1 2 3 5 8", "7 13"),
        ("-1 2 -4 8 -16 --offset -9", "-4 32"),
        ("0 0 0", "3 0"),
        ("9 1 1 1 1 1 1 --offset 1", "8 1"),
        ("16 8 4 2 1 --mod 7", "5 4"),
        ("1,1,2,5,14,42,132,429 --force", "8 1429"),
    ] {
        let out = run(&format!("guess {arguments}")).out;
        assert!(out.contains("conjecture"), "{out}");
        let term = next.split(' ').next_back().unwrap();
        assert!(out.contains(&format!("if it holds:\n  {term}, ")), "{out}");
        let pasted = out.lines().last().unwrap().strip_prefix("grab7 ").unwrap();
        assert_eq!(run(pasted).out.lines().next(), Some(next), "{pasted}");
    }
}

#[test]
fn json_counts_the_spare_terms_and_few_bring_a_warning() {
    let Done { out, err, .. } = run("guess 5,1,2,4,8,16 --offset 3 --json");
    let expected =
        r#"{"order":"2","signature":["2","0"],"init":["5","1"],"offset":"3","spare":"2"}"#;
    assert_eq!(out.trim_end(), expected);
    assert!(err.contains("chance"), "{err}");
    assert_eq!(run("guess 5,1,2,4,8,16,32 --json").err, "");
    assert!(
        run("guess 2,3,5 --force --json")
            .out
            .contains(r#""spare":"-1""#)
    );
}

#[test]
fn what_is_not_confirmed_is_not_printed() {
    for (arguments, code, cause) in [
        ("1,1,2,5,14,42,132,429", 1, "give more terms"),
        ("16,8,4,2,1", 1, "fractions"),
        ("1,2,4 --mod 10", 2, "prime"),
    ] {
        run(&format!("guess {arguments}")).refuses(code, cause);
    }
}

#[test]
fn force_is_suggested_only_where_it_helps() {
    let fractions = run("guess 8,4,2,1").err;
    assert!(fractions.contains("--mod") && !fractions.contains("--force"));
    assert!(run("guess 1,1,2,5,14,42,132,429").err.contains("--force"));
}

#[test]
fn many_terms_that_confirm_nothing_bring_no_call_for_more() {
    let factorials = (1..=41).scan(grab7::num_bigint::BigInt::from(1), |product, n| {
        *product *= n;
        Some(format!("{product}\n"))
    });
    let done = feed(&mut grab7("guess"), &factorials.collect::<String>());
    done.refuses(1, "no number of terms is enough");
    assert!(!done.err.contains("43") && !done.err.contains("give more"));
}

#[test]
fn no_terms_are_of_order_0_when_forced() {
    for flags in ["", "--mod 7"] {
        run(&format!("guess [] --force --json {flags}")).shows(&[r#""order":"0""#]);
        run(&format!("guess [] --force {flags}")).shows(&["0, 0, 0"]);
        run(&format!("guess [] {flags}")).refuses(2, "no terms");
    }
    run("guess [] --force --mod 8").refuses(2, "prime");
}

#[test]
fn the_json_of_terms_is_read_back() {
    let terms = run("term 3..9 --signature 1,1 --init 0,1 --json").out;
    feed(&mut grab7("guess --json"), &terms).shows(&[r#""init":["2","3"],"offset":"3""#]);
}
