//! Words and tilings.

use std::fs;

use crate::runner::{run, run_in};

#[test]
fn every_kind_of_answer_works_on_a_model() {
    // Both are the Fibonacci numbers 1, 1, 2, 3, 5, …
    for model in ["--words (a|bb)*", "--tiles domino --width 2"] {
        run(&format!("term 0..3 {model}")).prints("0 1\n1 1\n2 2\n3 3\n");
        run(&format!("term 0..9 --sum {model}")).prints("143\n");
        run(&format!("term 99 --digits {model}")).prints("21\n");
        run(&format!("term 1e18-1 --mod 1e9+7 --verify {model}")).prints("209783453\n");
        run(&format!("term 10 --method matrix {model}")).prints("89\n");
        run(&format!("reach 1000 {model}")).prints("16\n");
        run(&format!("period --mod 10 {model}")).shows(&["60"]);
    }
}

#[test]
fn each_line_of_a_file_is_a_pattern() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("banned"), "\u{feff}#a#\r\n\r\naa\r\n").unwrap();
    run_in(folder.path(), "term 3 --alphabet a# --avoid @banned").prints("4\n");
}

#[test]
fn bad_input_names_its_cause() {
    run("term 4 --alphabet ab --avoid aab,bba").refuses(2, "`|`");
    run("term 4 --alphabet 0,1 --avoid 11").refuses(2, "character 2");
    run("term 4 --words a.*").refuses(2, "--alphabet");
    run("term 4 --avoid 11").refuses(2, "--alphabet");
    run("term 4 --tiles hexagon --width 2").refuses(2, "hexagon");
    run("term 4 --tiles L3 --width 2 --no-turn").refuses(2, "L3");
}

#[test]
fn a_character_that_may_not_be_meant_is_noted() {
    for (command, count, note) in [
        ("term 2 --alphabet 26", "4\n", "how many"),
        ("term 2 --alphabet 0|1", "9\n", "`|`"),
        ("term 2 --alphabet {01}", "16\n", "`{`"),
        ("term 2 --words [a,b]*", "9\n", "`,`"),
    ] {
        let outcome = run(command);
        outcome.prints(count);
        assert!(outcome.err.contains(note), "{command}: {}", outcome.err);
    }
    assert_eq!(run("term 2 --alphabet 10").err, "");
    assert_eq!(run("term 2 --words [ab]c|d[ab]").err, "");
}

#[test]
fn a_model_that_outgrows_the_budget_says_how_far_it_got() {
    run("term 100 --tiles domino --width 100 --max-memory 30M").refuses(3, " states");
}
