//! What `formula` writes for a person.

use crate::runner::run;

#[test]
fn famous_sequences_look_as_in_a_book() {
    for (sequence, written) in [
        ("--gf x/(1-3x) --offset 1", "3^(n - 1)"),
        ("--signature 6 --init 3 --offset 1", "3*6^(n - 1)"),
        ("--signature 4 --init 2 --offset 1", "2^(2n - 1)"),
        ("--signature 2 --init 1 --offset 100", "2^(n - 100)"),
        ("--signature -2 --init -1", "(-1)^(n + 1)*2^n"),
        ("--signature 1,2 --init 0,1", "(2^n - (-1)^n)/3"),
        ("--signature 3,-3,1 --init 100,121,144 --offset 10", "n^2"),
        ("--signature 3,-3,1 --init 0,9,16", "n(10 - n)"),
        ("--rec a(n)=a(n-1)+n^2;a(0)=0", "n(n + 1)(2n + 1)/6"),
        ("--rec a(n)=a(n-1)+n*2^n;a(0)=0", "(n - 1)*2^(n + 1) + 2"),
        ("--rec a(n)=n^3+1", "n^3 + 1"),
        ("--gf 1/(1-x)^10", "binomial(n + 9, 9)"),
        ("--gf x^2/(1-x)^3/(1+x)", "floor(n^2/4)"),
        ("--gf x^3/(1-x)/(1-2x)/(1-3x)", "(3^(n - 1) - 2^n + 1)/2"),
        ("--signature 0,2 --init 1,2", "2^floor((n + 1)/2)"),
        (
            "--signature 2,1 --init 0,1",
            "((1 + sqrt(2))^n - (1 - sqrt(2))^n)/(2sqrt(2))",
        ),
        (
            "--signature 0,1,1 --init 3,0,2",
            "the sum of x^n over the roots x of x^3 - x - 1,",
        ),
        ("--signature 0,0,1 --init 1,2,3", "1, 2, 3"),
        ("--signature 1/2,1/4 --init 1,1", "F(n + 2)/2^n"),
        ("--signature 3/2,-1/2 --init 1,7/2", "6 - 5/2^n"),
    ] {
        run(&format!("formula {sequence}")).shows(&[&format!("terms: a(n) = {written} for n")]);
    }
}

#[test]
fn a_denominator_keeps_its_factors_unless_one_cancels() {
    for (given, written) in [
        ("1/((1-x^2)*(1+x))", "1/((1 - x^2)(1 + x))"),
        ("(1+x)/((1-x)*(1-x^2))", "1/(1 - x)^2"),
        ("(x-1)/(1-5x+6x^2)", "-(1 - x)/((1 - 2x)(1 - 3x))"),
        ("(1+x)^9/(1-x)^10", "(1 + x)^9/(1 - x)^10"),
        ("1/((1-x/2)*(1-x/3))", "6/((2 - x)(3 - x))"),
        ("1/(1-x-x^5)", "1/(1 - x - x^5)"),
    ] {
        run(&format!("formula --gf {given}")).shows(&[&format!("function: {written} Growth")]);
    }
}

#[test]
fn a_leading_term_needs_a_dominant_root() {
    let json = |sequence: &str| run(&format!("formula --json {sequence}"));
    for (sequence, [c, k, r]) in [
        (
            "--signature -1,1 --init 1,-1 --offset 1",
            ["-0.447213595499958", "0", "-1.6180339887498948482"],
        ),
        ("--gf x^2/(1-x)^3/(1+x)", ["1/4", "2", "1"]),
        ("--gf 1/(1-5x)^2/(1-6x+25x^2)", ["5/4", "1", "5"]),
        ("--signature -1/2 --init 3 --offset 3", ["-24", "0", "-1/2"]),
        (
            "--signature 2 --init 1 --offset 1e18",
            ["6.11309444145570e-301029995663981196", "0", "2"],
        ),
        (
            "--signature 1,1e50 --init 1,1",
            ["0.500000000000000", "0", "1.0000000000000000000e25"],
        ),
    ] {
        let keys = format!(
            r#""asymptotic_constant":"{c}","asymptotic_power":"{k}","asymptotic_base":"{r}""#
        );
        json(sequence).shows(&[&keys]);
    }
    for series in ["1+x", "1/(1-4x^2)", "1/(1-x+2x^2)", "1/(1-5x)/(1-6x+25x^2)"] {
        json(&format!("--gf {series}")).shows(&[r#""asymptotic_constant":null"#]);
        assert!(
            !run(&format!("formula --gf {series}"))
                .stdout()
                .contains('~')
        );
    }
}

#[test]
fn a_small_model_names_its_states() {
    let words = run("formula --alphabet 01 --avoid 11");
    words.shows(&[
        "Transfer matrix, 2 by 2: 1 1 from ε 1 0 from 1",
        "left = 1, 0 right = 1, 1",
        "F(n + 2)",
    ]);
    run("formula --alphabet 01 --avoid 1{20}").shows(&["Transfer matrix, 20 by 20. Shortest"]);
    run("formula --chance").shows(&["a(M) ~ 1/2"]);
}

#[test]
fn latex_breaks_long_lines_and_keeps_every_digit() {
    let long = "1234567".repeat(20);
    for sequence in [
        format!("--matrix {long},1;1,0"),
        format!(
            "--signature {} --init {long}{}",
            ["31"; 40].join(","),
            ",1".repeat(39)
        ),
    ] {
        let done = run(&format!("formula --latex {sequence}"));
        assert!(
            done.stdout().lines().all(|line| line.len() < 250),
            "{}",
            done.out
        );
        assert!(
            done.out
                .replace("\\backslash \\\\\n& \\quad ", "")
                .contains(&long)
        );
        assert!(!done.out.contains("..."), "{}", done.out);
        for line in done.out.lines() {
            for [open, close] in [["{", "}"], [r"\left", r"\right"]] {
                let is_balanced = line.matches(open).count() == line.matches(close).count();
                assert!(
                    is_balanced || line.contains("allowdisplay") || line.contains(r"\end"),
                    "{line}"
                );
            }
        }
    }
}
