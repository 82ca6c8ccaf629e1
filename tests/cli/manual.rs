//! Runs the examples of the manual and of `--help`.
//!
//! In README.md and docs/*.md, each `$ ` line of a `console` block is a command for `sh`, and the
//! lines below it are what a terminal then shows, stderr included.
//!
//! - `...` stands for any text in its line, and on a line of its own for any number of lines.
//! - A command that ends in `\` goes on in the next line.
//! - A command must succeed, unless it is shown to print `error:`, and then it must fail.
//! - The commands of one page share a folder, so one may read a file that another wrote.
//!
//! Commands that should not be run, such as `cargo install`, belong in an `sh` block.

#![cfg(unix)]

use std::fs;
use std::path::Path;

use crate::runner::shell;

const ELISION: &str = "...";

struct Example<'a> {
    line: usize,
    command: String,
    shown: Vec<&'a str>,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples: Vec<Example> = Vec::new();
    let mut in_console = false;
    for (line, text) in (1..).zip(page.lines()) {
        if let Some(language) = text.strip_prefix("```") {
            in_console = language == "console";
        } else if !in_console {
            continue;
        } else if let Some(command) = text.strip_prefix("$ ") {
            examples.push(Example {
                line,
                command: command.into(),
                shown: Vec::new(),
            });
        } else {
            let example = examples
                .last_mut()
                .expect("a console block starts with `$ `");
            if example.command.ends_with('\\') {
                example.command += &format!("\n{text}");
            } else {
                example.shown.push(text);
            }
        }
    }
    examples
}

/// Whether `command` succeeds, and what it prints.
fn run(command: &str, folder: &Path) -> (bool, String) {
    let done = shell(folder, &format!("exec 2>&1\n{command}"));
    (done.code == Some(0), done.out)
}

fn line_matches(shown: &str, printed: &str) -> bool {
    let Some((head, rest)) = shown.split_once(ELISION) else {
        return shown.trim_end() == printed.trim_end();
    };
    printed.strip_prefix(head).is_some_and(|tail| {
        (0..=tail.len())
            .filter_map(|skip| tail.get(skip..))
            .any(|tail| line_matches(rest, tail))
    })
}

fn lines_match(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        ([ELISION, rest @ ..], _) => {
            (0..=printed.len()).any(|skip| lines_match(rest, &printed[skip..]))
        }
        ([first, rest @ ..], [line, others @ ..]) => {
            line_matches(first, line) && lines_match(rest, others)
        }
        _ => shown.iter().chain(printed).all(|line| line.is_empty()),
    }
}

#[test]
fn an_elision_hides_only_its_own_place() {
    assert!(lines_match(
        &["1...9", "...", "z"],
        &["12φ9", "x", "y", "z"]
    ));
    assert!(!lines_match(&["1...9"], &["128"]));
    assert!(!lines_match(&["1...", "z"], &["1", "y", "z"]));
    assert!(!lines_match(&["1"], &["1", "2"]));
    assert!(!lines_match(&["1", "2"], &["1"]));
}

#[test]
fn the_manual_shows_what_the_command_prints() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [root.into(), root.join("docs")].map(|folder| fs::read_dir(folder).unwrap());
    let paths = files
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    let (mut count, mut faults) = (0, String::new());
    for path in paths.filter(|path| path.extension() == Some("md".as_ref())) {
        let (page, folder) = (
            fs::read_to_string(&path).unwrap(),
            tempfile::tempdir().unwrap(),
        );
        for Example {
            line,
            command,
            shown,
        } in examples(&page)
        {
            let (succeeded, printed) = run(&command, folder.path());
            let is_refusal = shown.iter().any(|text| text.starts_with("error:"));
            if succeeded == is_refusal || !lines_match(&shown, &Vec::from_iter(printed.lines())) {
                faults += &format!("{}:{line}: $ {command}\n{printed:.2000}\n", path.display());
            }
            count += 1;
        }
    }
    assert!(count > 0, "the manual has no examples");
    assert!(faults.is_empty(), "these differ from the manual:\n{faults}");
}

#[test]
fn an_install_from_git_names_its_package() {
    // Otherwise cargo finds the binaries of fuzz/ too, and refuses to choose.
    let readme = include_str!("../../README.md");
    let (_, arguments) = readme.split_once("cargo install --git URL").unwrap();
    assert!(arguments.starts_with(concat!(" ", env!("CARGO_PKG_NAME"))));
}

#[test]
fn the_least_version_of_clap_is_the_one_that_is_tested() {
    // Clap adds to its API in patch releases.
    let version_after = |text: &'static str, key| text.split_once(key).unwrap().1.split('"').nth(1);
    assert_eq!(
        version_after(include_str!("../../Cargo.toml"), "\nclap = "),
        version_after(include_str!("../../Cargo.lock"), "name = \"clap\"")
    );
}

#[test]
fn the_examples_of_every_help_succeed() {
    let folder = tempfile::tempdir().unwrap();
    let section = |command: &str, title: &str| -> Vec<String> {
        let (_, help) = run(command, folder.path());
        let lines = help.lines().skip_while(|line| *line != title).skip(1);
        let lines: Vec<_> = lines
            .map_while(|line| line.strip_prefix("  "))
            .map(String::from)
            .collect();
        assert!(!lines.is_empty(), "`{command}` shows no {title}");
        lines
    };
    let commands = section("grab7 --help", "Commands:");
    let names = commands.iter().filter_map(|line| line.split(' ').next());
    for name in names.filter(|name| *name != "help").chain([""]) {
        for example in section(&format!("grab7 {name} --help"), "Examples:") {
            let (succeeded, printed) = run(&example, folder.path());
            assert!(succeeded, "$ {example}\n{printed}");
        }
    }
}
