//! What scripts rely on: arguments, stdin, the forms of an answer, exit codes and `-o FILE`.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use crate::runner::*;

fn names_in(folder: &Path) -> Vec<String> {
    let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().flatten().map(name).collect();
    names.sort();
    names
}

#[test]
fn count_needs_no_command_word() {
    run("100").prints("9870137109934111583\n");
    run("count 10 11 12").prints("1\n3\n4\n");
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
    run("power -1 --matrix 1,1;1,1").fails(1, "error");
    run("power 1e15 --matrix 1,1;1,0").fails(3, "--mod");
}

#[test]
fn all_methods_agree_and_verify_names_each_check_once() {
    for method in ["auto", "matrix", "closed-form", "dp"] {
        let done = run(&format!("20 12 --method {method} --verify"));
        done.prints("189\n4\n");
        assert_eq!(done.err.matches("verified").count(), 1, "{done:?}");
    }
    for form in ["--mod 7", "--sum", "--first 1"] {
        assert!(
            run(&format!("10..12 {form} --verify"))
                .err
                .contains("verified"),
            "{form}"
        );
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
    run("cuont 10").fails(2, "grab7 count");
    run("10 --modd 7").fails(2, "'--mod'");
    run("10 —mod 7").fails(2, "`--mod`");
    run("10 --signature 1,1").fails(2, "term");
    run(&format!("term 1 {FIBONACCI} -offset 1")).fails(2, "--offset");
    for number in ["abc", "1O"] {
        let done = run(number);
        done.fails(2, number);
        assert!(!done.err.contains("did you mean `grab7"), "{done:?}");
    }
}

#[test]
fn flags_that_conflict_or_lack_their_partner_are_bad_input() {
    for line in [
        "10 --mod 7 --digits",
        "10 --first 1 --last 1",
        "10 --mod 7 --mod 11",
        "10 --mod",
        "10 --winner AB",
        "10 --threads -1",
        "10 --max-memory lots",
        "10 --max-time soon",
        "term 1",
        "term 1 --signature 1",
        "term 1 --signature 1 --init 1 --gf x",
        "term 1 --signature 1 --init 1 --of a",
        "term 1 --signature 1 --init 1 --steps 1",
        "term 1 --gf x --init 1",
        "term 1 --gf x --left 1",
        "term 1 --matrix 1 --offset 1",
        "term 1 --matrix 1 --entry 1,1 --right 1",
        "formula --steps 1 --gf x",
        "formula --offset 1",
        "period --mod 5 --winner A --signature 1 --init 1",
        "completions dos",
    ] {
        let done = run(line);
        assert_eq!((done.code, &*done.out), (Some(2), ""), "{line}");
    }
}

#[test]
fn a_refusal_names_the_way_out() {
    for flag in ["--mod", "--digits", "--first", "--last"] {
        run("1e18").fails(3, flag);
    }
    run("1e9 --max-memory 50M").fails(3, "--max-memory");
    run("1e18 --mod 7 --method dp").fails(3, "--max-time");
    run("term -1 --signature 2 --init 1").fails(1, "error");
}

#[test]
fn notes_go_to_stderr_unless_quiet() {
    let with_header = |flags| feed(&mut grab7(flags), "M\n10\n");
    with_header("").prints("1\n");
    assert!(with_header("").err.contains("line 1"));
    assert_eq!(with_header("--quiet").err, "");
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
fn a_closed_pipe_ends_the_run_quietly() {
    let mut endless = grab7("7..1e18 --mod 10").spawn().unwrap();
    endless
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 100])
        .unwrap();
    let done = finish(endless);
    assert_eq!((done.code, &*done.err), (Some(0), ""));

    let closed = || std::io::pipe().unwrap().1;
    for line in ["", "10", "--help", "completions bash", "man"] {
        let done = feed(grab7(line).stdout(closed()), "10\n");
        assert_eq!((done.code, &*done.err), (Some(0), ""), "{line}");
    }
    feed(grab7("10 --time").stderr(closed()), "").prints("1\n");
    for line in ["6", "--modd"] {
        assert_eq!(feed(grab7(line).stderr(closed()), "").code, Some(2));
    }
}

#[test]
fn long_output_is_whole_and_in_order() {
    let expected: String = (-40_000..=40_000)
        .map(|n| format!("{n} {}\n", 3 * n))
        .collect();
    run("term -40000..40000 --signature 2,-1 --init 0,3").prints(&expected);
    let power = format!("1{}", "0".repeat(300_000));
    run("term 1 300000 2 --signature 10 --init 1").prints(&format!("10\n{power}\n100\n"));
}

#[test]
fn a_file_is_replaced_only_by_a_whole_answer() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, file) = (folder.path(), folder.path().join("answer"));
    run_in(folder, "10 6 -o answer").fails(2, "error");
    assert!(names_in(folder).is_empty());
    run_in(folder, "100 -o answer").prints("");
    run_in(folder, "12 -o answer").prints("");
    run_in(folder, "10 6 -o answer").fails(2, "error");
    assert_eq!(fs::read_to_string(&file).unwrap(), "4\n");

    // This fills the pipe many times over, so the command is at work when the write returns.
    let mut child = grab7("--mod 10 -o answer")
        .current_dir(folder)
        .spawn()
        .unwrap();
    let questions = format!("10{}\n", " ".repeat(1000)).repeat(1000);
    child
        .stdin
        .as_mut()
        .unwrap()
        .write_all(questions.as_bytes())
        .unwrap();
    child.kill().unwrap();
    assert_ne!(finish(child).code, Some(0));
    assert_eq!(fs::read_to_string(&file).unwrap(), "4\n");
    assert_eq!(names_in(folder), ["answer"]);
}

#[test]
fn a_path_that_cannot_be_written_fails_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    for path in ["absent/answer", "absent/", "."] {
        run_in(folder.path(), &format!("1e18 -o {path}")).fails(1, path);
    }
    run_in(folder.path(), "10 -o absent/\x1b[31m").fails(1, r"absent/\u{1b}[31m");
}

#[test]
fn heavy_coefficients_count_towards_memory() {
    // The first takes a fourth prime, and the second twice the operands. They peak above 100 MiB.
    for recurrence in [
        "3e7 --signature 3,1,4,1,5 --init 1,2,3,4,5",
        "1.5e8 --signature 1,1 --init 1e9,7",
    ] {
        run(&format!("term {recurrence} --max-memory 90M")).fails(3, "--max-memory");
    }
}

#[test]
fn a_lack_of_memory_is_not_made_up_for_by_minutes_of_steps() {
    run("term 1e6 --signature 1e30 --init 1 --max-memory 60M").fails(3, "--max-memory");
}

#[test]
fn zsh_takes_the_first_word_for_the_command() {
    assert!(run("completions zsh").out.contains("case $line[1] in"));
    assert!(!run("completions zsh").out.contains("case $line[2] in"));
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
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_huge_fraction_in_a_series_is_named_by_its_place() {
        feed(&mut grab7("term 5 --gf 1+x*0.060645444445541**4100"), "")
            .fails(2, "first that of x^1;");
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
        let codes: Vec<_> = (2..24)
            .map(|half_mib| format!("ulimit -d {}; grab7 10^999999 --mod 7", half_mib << 9))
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
        for line in ["", "10 --mod", "10 --method", "10 --max-time"] {
            feed(grab7(line).arg(OsStr::from_bytes(b"1\xff")), "").fails(2, "error");
        }
    }

    #[test]
    fn links_stay_links_and_permissions_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, file) = (folder.path(), folder.path().join("file"));
        fs::create_dir(folder.join("links")).unwrap();
        symlink("../file", folder.join("links/link")).unwrap();
        let mode = || fs::metadata(&file).unwrap().permissions().mode() & 0o777;
        shell(folder, "umask 027; grab7 11 -o links/link").prints("");
        assert_eq!(mode(), 0o640);
        fs::set_permissions(&file, fs::Permissions::from_mode(0o604)).unwrap();
        run_in(folder, "12 -o links/link").prints("");
        assert_eq!(
            (mode(), &*fs::read_to_string(&file).unwrap()),
            (0o604, "4\n")
        );
        assert!(folder.join("links/link").is_symlink());
    }

    #[test]
    fn devices_and_fifos_are_written_in_place() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        run("12 -o /dev/null").prints("");
        run("12 -o -").prints("4\n");
        shell(folder, "mkfifo fifo; grab7 12 -o fifo & cat fifo").prints("4\n");
        assert!(
            fs::metadata(folder.join("fifo"))
                .unwrap()
                .file_type()
                .is_fifo()
        );
        let script = "{ echo 3; grab7 12 -o /dev/stdout; echo 5; } > log
                      grab7 13 -o /dev/stderr 2>> log; cat log";
        shell(folder, script).prints("3\n4\n5\n6\n");
    }

    #[test]
    fn a_failed_write_names_its_cause_and_spares_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("answer"), "old").unwrap();
        shell(folder, "ulimit -f 1; grab7 10000 -o answer").fails(1, "too large");
        assert_eq!(fs::read_to_string(folder.join("answer")).unwrap(), "old");
        assert_eq!(names_in(folder), ["answer"]);
        shell(folder, "ulimit -f 1; grab7 10000 > answer").fails(1, "too large");
    }
}
