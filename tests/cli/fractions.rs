//! Fractions through the command: how they print, and the exit codes of what has no answer.

use crate::runner::run;

const HALVES: &str = "--signature 1/2 --init 40";

#[test]
fn a_value_prints_in_lowest_terms_or_to_decimal_places() {
    run(&format!("term 3..5 {HALVES}")).prints("3 5\n4 5/2\n5 5/4\n");
    run(&format!("term 3..5 {HALVES} --sum")).prints("35/4\n");
    run(&format!("term 3..5 {HALVES} --places 1")).prints("3 5.0\n4 2.5\n5 1.3\n");
    run(&format!("term 0..1e18 {HALVES} --sum --places 2")).prints("80.00\n");
    run("term 10 --signature 1,1 --init 0,1 --places 1").prints("55.0\n");
}

#[test]
fn a_fraction_has_no_digits_and_may_have_no_residue() {
    run(&format!("term 3 {HALVES} --digits")).prints("1\n");
    run(&format!("term 1e18 {HALVES} --digits")).refuses(1, "not an integer");
    run(&format!("term 3 {HALVES} --mod 4")).prints("1\n");
    run(&format!("term 1e18 {HALVES} --mod 4")).refuses(1, "shares a factor");
    run(&format!("period {HALVES} --mod 4")).refuses(1, "share a factor");
}

#[test]
fn a_refusal_names_the_flag_that_helps() {
    run(&format!("term 1e18 {HALVES}")).refuses(3, "--places");
    run("term -3 --signature 2 --init 1").refuses(1, "--fractions");
    run("term -3 --signature 2 --init 1 --fractions").prints("1/8\n");
}

#[test]
fn a_stuck_player_leaves_no_winner() {
    // From 4, the move 3 leaves 1, where no step is allowed.
    run("count 4 --target 0 --steps 2,3 --chance --winner any").prints("1/2\n");
    run("count 6 --chance").refuses(2, "below the target");
}
