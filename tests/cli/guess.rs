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
        ("16,8,4,2,1 --fractions", "5 1/2"),
        ("1,-1/3,1/9,-1/27 --offset -1", "3 1/81"),
        ("1,1/2,1/4,1/8 --mod 7", "4 4"),
        ("1,1,2,5,14,42,132,429 --degree any", "8 1430"),
        ("1,1/2,1/3,1/4,1/5,1/6,1/7 --degree 1 --offset -3", "4 1/8"),
        (
            "-3,-2,-2,0,24,240,2160,20160,201600,2177280 --degree 2",
            "10 25401600",
        ),
        ("0 0 0 --degree any --offset 2", "5 0"),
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
        ("1,1,2,5,15,52,203,877", 1, "give more terms"),
        ("1,1,2,5,14,42,132,429", 1, "(n+1)*a(n) = (4*n-2)*a(n-1)"),
        ("1,1,2,5,14,42,132,429 --degree 0", 1, "--degree any"),
        ("1,2,3,4,5,6,7,8,9,10,11,13 --degree any", 1, "n = 11"),
        ("16,8,4,2,1", 1, "--fractions"),
        ("1,1/7,1/49 --mod 7", 1, "denominator"),
        ("1,2,4 --degree some", 2, "any"),
        ("1,2,4 --degree 1 --mod 7", 2, "--mod"),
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
    let powers = (1..=41u32).map(|n| format!("{}\n", grab7::num_bigint::BigInt::from(n).pow(n)));
    let done = feed(&mut grab7("guess"), &powers.collect::<String>());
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

#[test]
fn json_with_a_degree_has_the_coefficients_and_the_equations() {
    run("guess 1,1,2,5,14,42,132,429,1430,4862 --degree any --json").prints(concat!(
        r#"{"order":"1","degree":"1","coefficients":[["1","1"],["2","-4"]],"init":["1"],"#,
        r#""offset":"0","spare":"6","equations":"(n+1)*a(n) = (4*n-2)*a(n-1); a(0) = 1"}"#,
        "\n"
    ));
}

#[test]
fn the_continuation_stops_before_a_term_that_is_not_determined() {
    let done = run("guess -9,-8,-14,-36,-120,-480,-2160,-10080,-40320 --degree any");
    done.shows(&["term 9..9 "]);
    assert!(done.err.contains("a(10)"), "{}", done.err);
}

#[test]
fn terms_stand_for_their_guess() {
    for (arguments, answer) in [
        ("5 --terms 16,8,4,2,1", "1/2\n"),
        (
            "9 --terms 1,2,6,24,120,720,5040 --offset 1 --degree 1",
            "362880\n",
        ),
        // A cubic has fewer unknowns with degree 1, and constant coefficients all the same.
        (
            "1e12 --terms 6,24,60,120,210,336,504,720,990 --degree any --digits",
            "37\n",
        ),
        // The powers of 5000, modulo 10007.
        ("10006 --terms 1,5000,2514,1208 --mod 10007", "1\n"),
    ] {
        let done = run(&format!("term {arguments}"));
        assert_eq!(done.out, answer, "{}", done.err);
        assert!(done.err.contains("conjecture"), "{}", done.err);
    }
    run("term 9 --terms 1,5000,2514 --mod 10007").refuses(1, "give 4 or more terms");
    run("term 9 --terms 1,5000,2514,1208 --mod 10008").refuses(1, "no recurrence");
    run("term 9 --terms 1,1,2,5,14,42,132,429").refuses(1, "--degree");
}
