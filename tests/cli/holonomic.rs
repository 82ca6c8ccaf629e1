//! Coefficients that depend on n.

use crate::runner::run;

const FACTORIAL: &str = r#"--rec "a(n) = n*a(n-1); a(0) = 1""#;
const HARMONIC: &str = r#"--rec "H(n) = H(n-1) + 1/n; H(0) = 0""#;

#[test]
fn each_form_of_an_answer_is_printed() {
    run(&format!("term 3..5 {FACTORIAL}")).prints("3 6\n4 24\n5 120\n");
    run(&format!("term 3..5 --sum {FACTORIAL} --method dp")).prints("150\n");
    run(&format!("term 25 {FACTORIAL} --last 8")).prints("84000000\n");
    run(&format!("term 2..3 {HARMONIC} --places 2")).prints("2 1.50\n3 1.83\n");
    run(&format!("term 1e5 {HARMONIC} --places 12")).prints("12.090146129863\n");
    run(&format!("term 4 {HARMONIC} --digits")).refuses(1, "not an integer");
}

#[test]
fn verification_names_its_route() {
    run(&format!("term 100 {HARMONIC} --verify")).fails(0, "the linear DP, exactly");
    run(&format!("term 2e5 {FACTORIAL} --verify")).fails(0, "two more primes");
}

#[test]
fn a_range_prints_the_terms_before_a_gap() {
    let done = run(r#"term 0..9 --rec "(n-2)a(n) = n*a(n-1); a(0) = 1""#);
    done.fails(1, "a(2)");
    assert_eq!(done.out, "0 1\n1 -1\n");
}

#[test]
fn a_sum_that_converges_never_reaches_a_larger_bound() {
    let squares = r#"--rec "s(n) = s(n-1) + 1/n^2; s(0) = 0""#;
    run(&format!("reach 1.64 {squares}")).prints("203\n");
    run(&format!("reach 1.65 {squares}")).refuses(1, "no term");
}

#[test]
fn what_needs_constant_coefficients_or_too_much_memory_is_refused() {
    run(&format!("term 5 {FACTORIAL} --method matrix")).refuses(2, "constant coefficients");
    run(&format!("term -1 {FACTORIAL}")).refuses(2, "only runs forwards");
    run(&format!("term 1e15 {FACTORIAL}")).refuses(3, "1.5e16 digits");
}
