//! Walks in graphs, and the forms of `power`.

use crate::runner::run;

#[test]
fn a_matrix_and_its_edge_list_have_the_same_walks() {
    for (ends, count, least) in [
        ("--from 1 --to 2", "54", "4"),
        ("--to 1", "118", "3"),
        ("--trace", "155", "3"),
    ] {
        for source in [
            "--matrix 1,2;3,4",
            "--graph 1,1,1;1,2,2;2,1,3;2,2,4 --no-header",
        ] {
            let answer = |flag| run(&format!("term 3 {source} {ends} {flag}")).out;
            assert_eq!([answer("").trim(), answer("--min").trim()], [count, least]);
        }
    }
}

#[test]
fn a_power_prints_rows_a_vector_or_a_value() {
    for (flags, expected) in [
        ("2", r#"{"rows":[["7","10"],["15","22"]]}"#),
        ("2 --left 1,1/2", r#"{"vector":["29/2","21"]}"#),
        ("2 --right 1,0 --mod 4", r#"{"vector":["3","3"]}"#),
        ("2 --left 1,0 --right 0,1", r#"{"value":"10"}"#),
        ("0..2 --sum --left 0,1", r#"{"vector":["18","27"]}"#),
        (
            "-1 --places 1",
            r#"{"rows":[["-2.0","1.0"],["1.5","-0.5"]]}"#,
        ),
        ("0 --max", r#"{"rows":[["0","-inf"],["-inf","0"]]}"#),
    ] {
        let done = run(&format!("power {flags} --matrix 1,2;3,4 --json"));
        assert_eq!(done.stdout().trim_end(), expected);
    }
}

#[test]
fn a_power_that_does_not_exist_or_is_misasked_names_the_cause() {
    for (flags, code, cause) in [
        ("-1 --matrix 1,2;3,4", 1, "--fractions"),
        ("-2..0 --sum --matrix 1,2;3,4 --left 1,0", 1, "--fractions"),
        ("-1 --matrix 1,1;1,1 --fractions", 1, "determinant is 0"),
        ("2 --matrix 1/2 --mod 6", 1, "shares a factor"),
        ("1e18 --matrix 1/2", 3, "--places"),
        ("1..2 --matrix 1", 2, "--sum"),
        ("2 --matrix 1 --left 1,2", 2, "length 2"),
        ("2 --matrix 1 --min --mod 5", 2, "--mod"),
    ] {
        run(&format!("power {flags}")).refuses(code, cause);
    }
}
