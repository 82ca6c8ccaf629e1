//! The command says which sequence it answers about, and where that was not stated.

use crate::runner::{feed, grab7, run};

#[test]
fn formula_keeps_the_name_of_the_sequence() {
    let system = "formula --rec b(n)=2b(n-1)+a(n);a(n)=a(n-1)+1;a(0)=b(0)=1";
    let done = run(system);
    done.shows(&["b(n) = 4b(n-1)", "b(0) = 1", "terms: b(n) ="]);
    assert!(!done.out.contains("a("), "{}", done.out);
    run(&format!("{system} --of a")).shows(&["a(n) = n + 1"]);
    run("formula --rec F(n)=F(n-1)+F(n-2);F(0)=F(1)=1").shows(&["F(n) = Fib(n + 1)"]);
    run("formula --rec num_ways(n)=2^n --latex").shows(&[r"\mathrm{num\_ways}(0) = 1"]);
}

#[test]
fn the_default_subject_is_named() {
    for command in ["formula", "formula --json", "period --mod 7"] {
        feed(&mut grab7(command), "a(n)=2a(n-1); a(0)=1").fails(0, "Grab 7");
        assert_eq!(run(&format!("{command} --gf 1/(1-2x)")).err, "");
    }
}

#[test]
fn an_index_below_the_equations_is_noted_once() {
    let done = run("term 6 4 3 --rec a(n)=n^2,n>=5");
    done.prints("36\n16\n9\n");
    assert_eq!(done.err.matches("start at index 5").count(), 1);
    assert_eq!(run("term 5..6 --rec a(n)=n^2,n>=5").err, "");
}

#[test]
fn too_many_rows_bring_no_hint_about_numbers() {
    let done = feed(&mut grab7("power 2 --matrix @-"), &"1\n".repeat(2100));
    done.refuses(3, "2100 rows");
    assert!(!done.err.contains("smaller"), "{}", done.err);
}

#[test]
fn a_dp_that_starts_from_a_jump_says_so() {
    let at = |n| run(&format!("term {n} --gf 1/(1-x)^2 --offset {n} --method dp"));
    at(1025).prints("1026\n");
    assert!(at(1025).err.contains("started from a jump"));
    assert!(!at(1024).err.contains("jump"));
}
