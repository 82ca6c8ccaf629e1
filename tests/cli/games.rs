//! The commands `play`, `games` and `stones`, and `count --explain`.

use crate::runner::{Done, run};

#[test]
fn play_prints_winners_moves_and_periods() {
    run("play -1..2 --target -1").prints("-1 A\n0 B\n1 B\n2 A\n");
    run("play 10 --steps 1,3,4").shows(&["B wins by saying 9 or 7", "period 7"]);
    let misere = r#"{"index":"10","winner":"B","moves":["8"],"preperiod":"0","period":"3"}"#;
    assert_eq!(run("play 10 --misere --json").stdout().trim_end(), misere);
    run("play 100 --steps 1,1e30 --json")
        .shows(&[r#""grundy":"1","preperiod":null,"period":null"#]);
}

#[test]
fn games_stops_at_its_limit_and_counts_the_rest() {
    let Done { out, err, .. } = run("games 100");
    assert_eq!(out.lines().count(), 100);
    assert!(err.contains("9870137109934111483 games are left"), "{err}");
    assert_eq!(run("games 12 --limit 4").err, "");
    run("games 1e18 --steps 2,4").prints("");
    let all = run("games 20 --limit 0").out;
    assert_eq!(all.lines().count(), 189);
    let drawn = run("games 20 --random").out;
    assert!(all.lines().any(|line| line == drawn.trim_end()));
    run("games 10 --nth 1 --json").shows(&[r#"{"game":["10","9","8","7"],"winner":"B"}"#]);
}

#[test]
fn the_drawing_has_the_counts_and_marks_dead_ends() {
    let parts = [
        r#""7" [label="\N\nA: 0\nB: 3", peripheries=2];"#,
        r#""8" [label="\N\nA: 1\nB: 1", style="rounded,dashed"];"#,
        r#""10" -> "7" [label="-3"];"#,
        "Games that B wins: 3",
    ];
    run("games 14 --steps 2,3 --dot").shows(&parts);
}

#[test]
fn stones_tallies_values_and_runs() {
    run("stones 4..8 1e30 1e30..1e30+3 --explain").shows(&["c0 = 2 c1 = 5 c2 = 3"]);
    run("stones 2 1 --explain").shows(&["true", "c0 is even", "1 A 1 1 2 B 2 0"]);
    run("stones --counts 1e18+1,5,1e17 --explain")
        .shows(&["6 B 2 1 ...", "1000000000000000014 B 2 0"]);
}

#[test]
fn an_explanation_follows_the_answer() {
    let parts = [
        "5 7 4 4",
        "B(n+1) 1 0 1 0",
        "T^5 = (T^2)^2 * T = 4 4 3 2",
        "F(n+1) = 8",
    ];
    run("count 12 --explain").shows(&parts);
    run("count 1e18 --mod 1e9+7 --explain").shows(&["7 643362875 643362874", "59 squarings"]);
    run("count 7 --winner any --explain").shows(&["needs no squaring"]);
    run("count 100 --steps 1,1e11 --explain").shows(&["200000000000 rows, too many to show"]);
    run("count 9 --steps 1 --explain").shows(&["a(M) = "]);
    let Done { out, err, .. } = run("count 12 --explain --json");
    assert_eq!(out, run("count 12 --json").stdout());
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
        run(line).refuses(expected, cause);
    }
}
