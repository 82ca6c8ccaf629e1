//! The command `guess`: its JSON, its warning, and the command that its plain output ends with.

use crate::runner::{Done, run};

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
