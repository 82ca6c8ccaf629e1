//! Runs the command, and checks what it did.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_grab7");

pub const FIBONACCI: &str = "--signature 1,1 --init 0,1";

/// A process that has ended. `code` is `None` if a signal ended it.
#[derive(Debug)]
pub struct Done {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// Runs the command with the words of `line`, and an empty stdin.
pub fn run(line: &str) -> Done {
    feed(&mut grab7(line), "")
}

pub fn run_in(folder: &Path, line: &str) -> Done {
    feed(grab7(line).current_dir(folder), "")
}

/// Runs a script of `sh` in `folder`, which is also its home.
#[cfg(unix)]
pub fn shell(folder: &Path, script: &str) -> Done {
    feed(sh(script).current_dir(folder).env("HOME", folder), "")
}

/// A script of `sh`, not yet started, that has `grab7` on its path.
#[cfg(unix)]
pub fn sh(script: &str) -> Command {
    let built = Path::new(BINARY).parent().unwrap();
    let path = format!("{}:{}", built.display(), std::env::var("PATH").unwrap());
    let mut shell = piped("sh");
    shell.args(["-c", script]).env("PATH", path);
    shell
}

/// The command, not yet started, with the words of `line`. A word may stand in double quotes.
pub fn grab7(line: &str) -> Command {
    let mut command = piped(BINARY);
    let mut is_quoted = false;
    let words = line.split(|c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    });
    command.args(
        words
            .filter(|word| !word.is_empty())
            .map(|word| word.trim_matches('"')),
    );
    command
}

fn piped(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env("NO_COLOR", "1").stdin(Stdio::piped());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn feed(command: &mut Command, stdin: &str) -> Done {
    let mut child = command.spawn().unwrap();
    // A refusal may come before stdin is read.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    finish(child)
}

pub fn finish(child: Child) -> Done {
    let done = child.wait_with_output().unwrap();
    Done {
        code: done.status.code(),
        out: String::from_utf8(done.stdout).unwrap(),
        err: String::from_utf8(done.stderr).unwrap(),
    }
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().flatten().map(name).collect();
    names.sort();
    names
}

impl Done {
    /// Asserts success, and returns stdout.
    #[track_caller]
    pub fn stdout(&self) -> &str {
        assert_eq!(self.code, Some(0), "{self:?}");
        &self.out
    }

    /// Asserts success with exactly this stdout.
    #[track_caller]
    pub fn prints(&self, expected: &str) {
        assert_eq!(self.stdout(), expected, "{}", self.err);
    }

    /// Asserts success, and that stdout holds each of `parts`, whatever the white space.
    #[track_caller]
    pub fn shows(&self, parts: &[&str]) {
        let words = Vec::from_iter(self.stdout().split_whitespace()).join(" ");
        for part in parts {
            assert!(words.contains(part), "no `{part}` in\n{}", self.out);
        }
    }

    /// Asserts this exit code, and that stderr names `cause`.
    #[track_caller]
    pub fn fails(&self, code: i32, cause: &str) {
        let is_so = self.code == Some(code) && self.err.contains(cause);
        assert!(is_so, "expected {code} and `{cause}`: {self:?}");
    }

    /// As [`Done::fails`], with nothing on stdout.
    #[track_caller]
    pub fn refuses(&self, code: i32, cause: &str) {
        self.fails(code, cause);
        assert_eq!(self.out, "");
    }
}
