//! `reach`, and the flags that must go together.

use crate::runner::{FIBONACCI, run};

#[test]
fn reach_gives_the_first_index_or_says_never() {
    run("reach 2^63").prints("100\n");
    run(&format!("reach 55 {FIBONACCI} --json")).prints("{\"index\":\"10\"}\n");
    run(&format!("reach 55.1 {FIBONACCI} --offset 5")).prints("16\n");
    run(&format!("reach -1 {FIBONACCI}")).prints("0\n");
    run("reach 100 --signature -2 --init 1").prints("7\n");
    run("reach 0.6 --chance --target 0 --winner A").prints("0\n");
    run("reach 3 --signature 1,-1 --init 2,1").refuses(1, "no term from index 0 on");
    run("reach 1 --gf 1/(1-x)-1/(1-x/2)").refuses(1, "no term from index 0 on");
    run("reach 9 --rec a(n)=(2a(n-1))%7;a(0)=1").refuses(2, "cannot be used with reach");
}

#[test]
fn a_flag_of_another_kind_of_sequence_is_named() {
    let cases = [
        ("term 5 --signature 1", "--signature needs --init"),
        ("term 5 --init 1", "--init needs --signature or --rec"),
        (
            "term 5 --gf x --matrix 1",
            "--matrix cannot be used with --gf",
        ),
        ("term 5 --gf x --width 2", "it goes with --tiles"),
        ("term 5 --avoid a --tiles 1x1", "give one sequence"),
        ("formula --steps 1,3 --gf x", "give a game or a sequence"),
        ("term 5 --gf x --min", "--min needs --graph"),
        ("period --gf x", "period needs --mod"),
    ];
    for (line, cause) in cases {
        run(line).refuses(2, cause);
    }
}

#[test]
fn a_modulus_in_the_equations_is_the_modulus() {
    let rec = "--rec a(n)=(2a(n-1))%7;a(0)=1";
    run(&format!("term 5 {rec}")).prints("4\n");
    run(&format!("term 5 {rec} --mod 7")).prints("4\n");
    run(&format!("period {rec}")).prints("preperiod: 0\nperiod: 3\n");
    run(&format!("term 5 {rec} --mod 5")).refuses(2, "another modulus");
    run(&format!("term 1..5 {rec} --sum")).refuses(2, "cannot be used with --sum");
}
