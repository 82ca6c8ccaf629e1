//! The commands `play`, `games` and `stones`, and `count --explain`.

use std::process::Command;

/// The exit code, stdout and stderr of the command with the words of `line`.
fn run(line: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grab7"));
    let done = command.args(line.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        done.status.code().unwrap(),
        text(done.stdout),
        text(done.stderr),
    )
}

#[track_caller]
fn stdout(line: &str) -> String {
    let (code, out, err) = run(line);
    assert_eq!(code, 0, "{line}: {err}");
    out
}

/// Asserts that the output holds each of `parts`, whatever the white space.
#[track_caller]
fn shows(line: &str, parts: &[&str]) {
    let out = stdout(line);
    let words = out.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in parts {
        assert!(words.contains(part), "{line}: no `{part}` in\n{out}");
    }
}

#[test]
fn play_prints_winners_moves_and_periods() {
    assert_eq!(stdout("play -1..2 --target -1"), "-1 A\n0 B\n1 B\n2 A\n");
    shows(
        "play 10 --steps 1,3,4",
        &["B wins by saying 9 or 7", "period 7"],
    );
    let misere = r#"{"index":"10","winner":"B","moves":["8"],"preperiod":"0","period":"3"}"#;
    assert_eq!(stdout("play 10 --misere --json").trim_end(), misere);
    shows(
        "play 100 --steps 1,1e30 --json",
        &[r#""grundy":"1","preperiod":null,"period":null"#],
    );
}

#[test]
fn games_stops_at_its_limit_and_counts_the_rest() {
    let (_, out, err) = run("games 100");
    assert_eq!(out.lines().count(), 100);
    assert!(err.contains("9870137109934111483 games are left"), "{err}");
    assert_eq!(run("games 12 --limit 4").2, "");
    assert_eq!(stdout("games 1e18 --steps 2,4"), "");
    let all = stdout("games 20 --limit 0");
    assert_eq!(all.lines().count(), 189);
    let drawn = stdout("games 20 --random");
    assert!(all.lines().any(|line| line == drawn.trim_end()));
    shows(
        "games 10 --nth 1 --json",
        &[r#"{"game":["10","9","8","7"],"winner":"B"}"#],
    );
}

#[test]
fn the_drawing_has_the_counts_and_marks_dead_ends() {
    let parts = [
        r#""7" [label="\N\nA: 0\nB: 3", peripheries=2];"#,
        r#""8" [label="\N\nA: 1\nB: 1", style="rounded,dashed"];"#,
        r#""10" -> "7" [label="-3"];"#,
        "Games that B wins: 3",
    ];
    shows("games 14 --steps 2,3 --dot", &parts);
}

#[test]
fn stones_tallies_values_and_runs() {
    shows(
        "stones 4..8 1e30 1e30..1e30+3 --explain",
        &["c0 = 2 c1 = 5 c2 = 3"],
    );
    shows(
        "stones 2 1 --explain",
        &["true", "c0 is even", "1 A 1 1 2 B 2 0"],
    );
    shows(
        "stones --counts 1e18+1,5,1e17 --explain",
        &["6 B 2 1 ...", "1000000000000000014 B 2 0"],
    );
}

#[test]
fn an_explanation_follows_the_answer() {
    let parts = [
        "5 7 4 4",
        "B(n+1) 1 0 1 0",
        "T^5 = (T^2)^2 * T = 4 4 3 2",
        "F(n+1) = 8",
    ];
    shows("count 12 --explain", &parts);
    shows(
        "count 1e18 --mod 1e9+7 --explain",
        &["7 643362875 643362874", "59 squarings"],
    );
    shows("count 7 --winner any --explain", &["needs no squaring"]);
    shows(
        "count 100 --steps 1,1e11 --explain",
        &["200000000000 rows, too many to show"],
    );
    shows("count 9 --steps 1 --explain", &["a(M) = "]);
    let (_, out, err) = run("count 12 --explain --json");
    assert_eq!(out, stdout("count 12 --json"));
    assert!(err.contains("The transfer matrix"));
}

#[test]
fn refusals_name_their_cause() {
    for (line, expected, cause) in [
        ("games 10 --nth 2", 1, "past the last"),
        ("games 7 --random", 1, "B wins no line"),
        ("games 6", 2, "below the target"),
        ("games 10 --nth 0", 2, "from 1"),
        ("games 10 --winner C --dot", 2, "no player C"),
        ("games 10 --seed 1 --nth 1", 2, "--seed"),
        ("play 10 --steps 0,1", 2, "1 or more"),
        ("stones 1 -2", 2, "entry 2 is -2"),
        ("stones []", 2, "no stones"),
        ("stones --counts 1,2", 2, "three numbers"),
        ("games 1e18", 3, "a line of play"),
        ("games 1e18 --dot", 3, "a graph"),
        ("play 1e18 --steps 1,1e11", 3, "no period"),
        (
            "stones --counts 1e9,1e9,1e9 --method search",
            3,
            "--method rule",
        ),
    ] {
        let (code, out, err) = run(line);
        assert!(
            code == expected && out.is_empty() && err.contains(cause),
            "{line}: {code} {err}"
        );
    }
}
