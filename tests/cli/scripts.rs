//! What scripts rely on: arguments, stdin, the forms of an answer, messages and exit codes.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use crate::runner::*;

#[test]
fn count_needs_no_command_word() {
    run("100").prints("9870137109934111583\n");
    run("count 10 11 12").prints("1\n3\n4\n");
    run("start = 12").prints("4\n");
    run("M = 10 11 M= 12").prints("1\n3\n4\n");
    run("--mod 10 100").prints("3\n");
    run("--mod 10 count 100").prints("3\n");
    feed(&mut grab7(""), "10\n\n11 12").prints("1\n3\n4\n");
}

#[test]
fn a_range_prints_a_b_file_or_one_sum() {
    run("9..12 12..12").prints("9 1\n10 1\n11 3\n12 4\n12 4\n");
    run("9..12 --mod 3").prints("9 1\n10 1\n11 0\n12 1\n");
    run("9..12 --sum").prints("9\n");
    run("9..12 --sum --mod 5").prints("4\n");
    run("12 --sum").fails(2, "range");
}

#[test]
fn json_has_one_object_for_each_answer() {
    run("11..12 --json")
        .prints("{\"index\":\"11\",\"value\":\"3\"}\n{\"index\":\"12\",\"value\":\"4\"}\n");
    run("1e1 --json --digits").prints("{\"index\":\"10\",\"value\":\"1\"}\n");
    run("9..12 --sum --json").prints("{\"index\":\"9..12\",\"value\":\"9\"}\n");
}

#[test]
fn parts_of_a_value_combine_with_ranges_and_sums() {
    run("100 --digits").prints("19\n");
    run("100 --first 4").prints("9870\n");
    run("100 --last 10").prints("9934111583\n");
    run("12 --first 1e30").prints("4\n");
    run("13..15 --last 1").prints("13 6\n14 1\n15 7\n");
    run("13..15 --sum --first 1").prints("3\n");
    run(&format!("term -10 {FIBONACCI} --first 1")).prints("-5\n");
    run("100 --first 0").fails(2, "--first");
}

#[test]
fn a_leading_minus_is_a_sign_and_later_flags_still_count() {
    run("term -2..1 --signature -1,1 --init 1,1 --offset -2").prints("-2 1\n-1 1\n0 0\n1 1\n");
    run(&format!("term -(3) -4 {FIBONACCI} --mod 7")).prints("2\n4\n");
    run("term 3 --gf -x/(1-2x)").prints("-4\n");
    run("--mod --json 10").refuses(2, "a value is required");
    run("-qo - 12").prints("4\n");
    run("--target -3 -- -2").prints("1\n");
}

#[test]
fn a_matrix_takes_an_entry_or_vectors() {
    let term = |flags| run(&format!("term 2 --matrix 1,2;3,4 {flags}"));
    term("").prints("54\n");
    term("--entry 1,2").prints("10\n");
    term("--left 0,1").prints("37\n");
    term("--left 1,0 --right 2,-1").prints("4\n");
    for entry in ["--entry 0,1", "--entry 1,3", "--entry 1", "--entry 1,1,1"] {
        term(entry).fails(2, "from 1 to 2");
    }
}

#[test]
fn power_prints_rows() {
    run("power 2 --matrix 1,-2;3,4").prints("-5 -10\n15 10\n");
    run("power -5 --matrix 1,1;1,0 --mod 10").prints("7 5\n5 2\n");
    run("power 0 --matrix 0,0;0,0 --json").prints("{\"rows\":[[\"1\",\"0\"],[\"0\",\"1\"]]}\n");
    run("power -1 --matrix 1,1;1,1").fails(1, "determinant");
    run("power 1e15 --matrix 1,1;1,0").fails(3, "--mod");
}

#[test]
fn all_methods_agree_and_verify_names_each_check_once() {
    for method in ["auto", "matrix", "closed-form", "dp"] {
        let done = run(&format!("20 12 --method {method} --verify"));
        done.prints("189\n4\n");
        let check = done.err.strip_prefix("note: verified against ").unwrap();
        assert_eq!(check.lines().count(), 1, "{done:?}");
        // No route is checked against itself.
        assert_eq!(check.contains("linear DP"), method != "dp", "{done:?}");
    }
    for form in ["--mod 7", "--sum", "--first 1"] {
        let done = run(&format!("10..12 {form} --verify"));
        done.prints(run(&format!("10..12 {form}")).stdout());
        assert!(done.err.contains("against the linear DP"), "{done:?}");
    }
    run("10 --steps 1,3 --method closed-form").fails(2, "closed-form");
}

#[test]
fn values_come_from_files_and_from_stdin_once() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("c"), "1 1\n").unwrap();
    fs::write(folder.path().join("n"), "10\n11\n").unwrap();
    let mut mixed = grab7("term 9 @n --signature @c --init @-");
    feed(mixed.current_dir(&folder), "0, 1").prints("34\n55\n89\n");
    feed(&mut grab7("term --signature @- --init 0,1"), "1,1").fails(2, "stdin");
    run_in(folder.path(), "term 1 --matrix @absent.csv").fails(1, "absent.csv");
}

#[test]
fn a_bad_line_is_named_and_earlier_answers_stand() {
    for bad in ["1O", "6"] {
        let done = feed(&mut grab7(""), &format!("10\n11\n{bad}\n12\n"));
        done.fails(2, "line 3");
        assert_eq!(done.out, "1\n3\n");
    }
    run("").fails(2, "no INDEX");
}

#[test]
fn mistakes_get_a_suggestion() {
    run("cuont 10").fails(2, "`grab7 count`");
    run("Terms 10").fails(2, "`grab7 term`");
    run("comp").fails(2, "`grab7 completions`");
    run("solve --rec a(n)=n").refuses(2, "the commands are count, term, power");
    run("formula a(n)=n").refuses(2, "--rec");
    run("period --mod 7 x/(1-x)").refuses(2, "--gf");
    run("formula --latx").refuses(2, "'--latex'");
    run("10 --modd 7").fails(2, "'--mod'");
    run("10 —mod 7").fails(2, "`--mod`");
    run("10 --signature 1,1").fails(2, "term");
    run(&format!("term 1 {FIBONACCI} -offset 1")).fails(2, "--offset");
    for number in ["abc", "1O", "x"] {
        let done = run(number);
        done.fails(2, number);
        assert!(!done.err.contains("command"), "{done:?}");
    }
}

#[test]
fn flags_that_conflict_or_lack_their_partner_are_bad_input() {
    const CONFLICT: &str = "cannot be used with";
    for (line, cause) in [
        ("10 --mod 7 --digits", CONFLICT),
        ("10 --first 1 --last 1", CONFLICT),
        ("10 --mod 7 --mod 11", "multiple times"),
        ("10 --mod", "a value is required"),
        ("10 --winner AB", "a player's letter"),
        ("10 --threads -1", "--threads must be 0 or more"),
        ("term 1", "needs a sequence"),
        ("term 1 --signature 1", "--signature needs --init"),
        ("term 1 --signature 1 --init 1 --gf x", CONFLICT),
        ("term 1 --signature 1 --init 1 --of a", CONFLICT),
        ("term 1 --signature 1 --init 1 --steps 1", "flag of: count"),
        ("term 1 --gf x --init 1", CONFLICT),
        ("term 1 --gf x --left 1", CONFLICT),
        ("term 1 --matrix 1 --offset 1", CONFLICT),
        ("term 1 --matrix 1 --entry 1,1 --right 1", CONFLICT),
        ("formula --steps 1 --gf x", CONFLICT),
        ("formula --offset 1", "--offset needs --signature"),
        ("period --mod 5 --winner A --signature 1 --init 1", CONFLICT),
        ("completions dos", "possible values"),
    ] {
        run(line).refuses(2, cause);
    }
}

#[test]
fn sizes_and_durations_take_units() {
    let with = |flags: &str, value| feed(grab7(flags).arg(value), "");
    let memory = |size| with("1e18 --max-memory", size);
    for size in [
        "1.5G",
        "1536m",
        "1.5 GiB",
        "1536MB",
        "3*2^29",
        "1610612736B",
    ] {
        memory(size).refuses(3, "limit is 1.5 GiB");
    }
    for size in ["", "G", "0", "-1G", "2X", "2iB", "inf", "nan G"] {
        memory(size).refuses(2, "not a size");
    }
    let time = |duration| with("1e18 --mod 7 --method dp --max-time", duration);
    for duration in [
        "5400", "5400s", "90m", "90 min", "1.5h", "0.0625d", "5.4e6ms",
    ] {
        time(duration).refuses(3, "limit is 1.5 hours");
    }
    run("12 --max-time 1e400").prints("4\n");
    for duration in ["", "h", "-1s", "soon", "1h30m"] {
        time(duration).refuses(2, "not a duration");
    }
}

#[test]
fn a_refusal_names_a_flag_that_avoids_it() {
    for flag in ["--mod", "--digits", "--first", "--last"] {
        run("1e18").fails(3, flag);
    }
    run("1e9 --max-memory 50M").fails(3, "--max-memory");
    run("1e18 --mod 7 --method dp").fails(3, "--max-time");
    run("term -1 --signature 2 --init 1").fails(1, "no term below index 0");
}

#[test]
fn notes_go_to_stderr_unless_quiet() {
    let with_header = |flags| feed(&mut grab7(flags), "M\n10\n");
    with_header("").prints("1\n");
    assert!(with_header("").err.contains("line 1"));
    assert_eq!(with_header("--quiet").err, "");
    assert!(run("10 --steps 1,1").err.contains("repeated step"));
    assert_eq!(run("10 --steps 2,1").err, "");
    assert!(run("10 --time").err.starts_with("time: "));
}

#[test]
fn each_answer_arrives_before_the_next_question_is_read() {
    let mut child = grab7("--mod 1000").spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (question, answer) in [
        ("100\n", "583"),
        ("10\n", "1"),
        ("11\n1", "3"),
        ("2\r\n", "4"),
    ] {
        questions.write_all(question.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    drop(questions);
    finish(child).prints("");
}

#[test]
fn large_coefficients_count_towards_memory() {
    // The first needs a fourth NTT prime, and the second twice as many transforms. Both peak
    // above 100 MiB.
    for recurrence in [
        "3e7 --signature 3,1,4,1,5 --init 1,2,3,4,5",
        "1.5e8 --signature 1,1 --init 1e9,7",
    ] {
        run(&format!("term {recurrence} --max-memory 90M")).fails(3, "--max-memory");
    }
}

#[test]
fn low_memory_is_refused_and_not_traded_for_a_slow_route() {
    run("term 1e6 --signature 1e30 --init 1 --max-memory 60M").fails(3, "--max-memory");
}

#[test]
fn completions_and_the_man_page_know_the_flags() {
    for line in [
        "completions bash",
        "completions zsh",
        "completions fish",
        "completions PowerShell",
        "man",
    ] {
        let done = run(line);
        assert!(
            done.code == Some(0) && done.out.contains("signature"),
            "{line}"
        );
    }
}

#[cfg(unix)]
mod unix {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    #[cfg(target_os = "linux")]
    use std::path::Path;

    use super::*;

    #[test]
    fn a_huge_fraction_in_a_series_is_named_by_its_power_of_x() {
        let huge = grab7::num_bigint::BigInt::from(10).pow(60_000);
        let series = grab7::Recurrence::from_gf([huge.clone(), 1.into()], [huge]);
        assert!(
            series
                .unwrap_err()
                .to_string()
                .contains("first that of x^1;")
        );
        run("term 5 --gf 1+x*0.060645444445541**4100").prints("0\n");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_tight_address_space_refuses_or_answers_on_any_threads() {
        let within = |kib: u32| {
            shell(
                Path::new("."),
                &format!("ulimit -v {kib}; grab7 1e8 --threads 64 -o /dev/null"),
            )
        };
        within(60_000).fails(3, "the ulimit leaves");
        within(130_000).prints("");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn memory_that_runs_out_is_an_error() {
        let codes: Vec<_> = (4..24)
            .map(|quarter_mib| quarter_mib << 8)
            .map(|kib| format!("ulimit -d {kib}; grab7 10^999999-10^999999+12"))
            .map(|line| shell(Path::new("."), &line).code)
            .skip_while(|&code| code != Some(3))
            .collect();
        assert!(codes.contains(&Some(3)), "{codes:?}");
        assert!(
            codes.iter().all(|code| matches!(code, Some(0 | 3))),
            "{codes:?}"
        );
    }

    #[test]
    fn arguments_need_not_be_utf8() {
        let twelve_in_gbk = OsStr::from_bytes(b"\xa3\xb1\xa3\xb2");
        feed(grab7("").arg(twelve_in_gbk), "").prints("4\n");
        for (line, cause) in [
            ("", "INDEX: "),
            ("10 --mod", "--mod: "),
            ("10 --method", "possible values"),
            ("10 --max-time", "invalid UTF-8"),
        ] {
            feed(grab7(line).arg(OsStr::from_bytes(b"1\xff")), "").refuses(2, cause);
        }
    }
}
