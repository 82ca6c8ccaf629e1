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
//! Commands that should not be run, such as `cargo install`, belong in an `sh` block. A `rust`
//! block is a doctest, and the Python package's tests run each `pycon` block.

#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};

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

/// The path and the text of README.md and of each page in docs/.
fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap();
    (docs.map(|entry| entry.unwrap().path()))
        .filter(|path| path.extension() == Some("md".as_ref()))
        .chain([root.join("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

#[test]
fn no_example_is_in_a_block_that_nothing_runs() {
    let doctests = include_str!("../../src/lib.rs");
    for (path, page) in pages() {
        let name = path.file_name().unwrap().to_str().unwrap();
        for block in page.split("\n```").skip(1).step_by(2) {
            let (language, body) = block.split_once('\n').unwrap();
            let is_in_order = match language.trim() {
                "console" | "pycon" => true,
                "rust" => doctests.contains(&format!("/{name}\")")),
                // The tests in system.rs run these.
                "bash" | "zsh" | "fish" | "powershell" => name == "commands.md",
                "sh" | "text" | "toml" => !body.contains("grab7 "),
                _ => false,
            };
            assert!(is_in_order, "{name}: nothing runs ```{block}");
        }
    }
}

#[test]
fn every_link_leads_somewhere_and_the_readme_lists_every_page() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        (words.replace(' ', "-")).replace(|c: char| c != '-' && !c.is_alphanumeric(), "")
    };
    let readme = include_str!("../../README.md");
    for (path, page) in pages() {
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(
            name == "README.md" || readme.contains(&format!("(docs/{name})")),
            "{name}"
        );
        let links = page
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let target = path.with_file_name(if file.is_empty() { name } else { file });
            let has_place = |text: String| {
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                place.is_empty() || headings.any(|heading| anchor(heading) == place)
            };
            assert!(
                fs::read_to_string(target).is_ok_and(has_place),
                "{name}: {link}"
            );
        }
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
fn the_manual_shows_what_the_command_prints() {
    let (mut count, mut faults) = (0, String::new());
    for (path, page) in pages() {
        let folder = tempfile::tempdir().unwrap();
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

#[test]
fn help_is_compact_and_shows_only_what_applies() {
    let help = |words: &str| crate::runner::run(words).stdout().to_string();
    for name in [
        "count", "term", "power", "formula", "guess", "play", "games", "stones",
    ] {
        let text = help(&format!("{name} --help"));
        assert_eq!(text, help(&format!("help {name}")));
        assert!(text.lines().all(|line| line.len() <= 100), "{text}");
    }
    for (words, hidden) in [
        ("--help", "--steps"),
        ("stones --help", "--threads"),
        ("formula --help", "--degree"),
        ("term --help", "closed-form"),
    ] {
        assert!(!help(words).contains(hidden), "{words}");
    }
    assert_eq!(help("stones 2 1 --threads 1"), "true\n");
}
