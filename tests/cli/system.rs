//! Tests that need root, or programs that Rust does not bring: `.ci/system` runs them.

#![cfg(target_os = "linux")]

use std::io::Read;
use std::path::Path;

use crate::runner::{Done, names_in, sh, shell};

/// Runs `script` in a new folder that has the file `answer`, and then prints that file. Asserts
/// that no temporary file is left.
fn with_old_answer(script: &str) -> Done {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("set -e; echo 'an old answer' > answer\n{script}\ncat answer");
    let done = shell(folder.path(), &script);
    let names = names_in(folder.path());
    assert!(!names.iter().any(|name| name.starts_with('.')), "{names:?}");
    done
}

/// A command line in which each `call` of the system fails with `errno`.
fn with_fault(call: &str, errno: &str, command: &str) -> String {
    format!("strace -o /dev/null -e inject={call}:error={errno} {command}")
}

#[test]
#[ignore = "needs setfacl"]
fn an_acl_is_neither_dropped_nor_gained() {
    for setup in ["-m u:1:rw,g::- answer", "-d -m u:1:rw ."] {
        let script = format!(
            "setfacl {setup}; getfacl answer > before; ln answer old
             grab7 12 -o answer; getfacl answer | diff before -; cat old"
        );
        with_old_answer(&script).prints("an old answer\n4\n");
    }
}

#[test]
#[ignore = "needs root"]
fn another_users_file_is_overwritten_if_it_cannot_be_replaced() {
    // The first keeps the user from renaming, and the second from giving a file the old group.
    for (folder_mode, group) in [("1777", 2), ("777", 3)] {
        let script = format!(
            "chmod {folder_mode} .; chown 1:{group} answer; chmod 666 answer
             install $(command -v grab7) .
             setpriv --reuid 2 --regid 2 --clear-groups ./grab7 12 -o answer
             stat -c %u:%g answer"
        );
        with_old_answer(&script).prints(&format!("1:{group}\n4\n"));
    }
}

#[test]
#[ignore = "needs root"]
fn a_bind_mounted_file_is_overwritten() {
    let script = "mount --bind answer mounted && grab7 100 -o mounted";
    with_old_answer(&format!("touch mounted; unshare -m sh -c '{script}'"))
        .prints("9870137109934111583\n");
}

#[test]
#[ignore = "needs root"]
fn a_disk_too_full_to_overwrite_spares_the_old_file() {
    let script = "mount -t tmpfs -o size=8k none small && cp answer small &&
                  mount --bind small/answer answer && ! grab7 1e5 -o answer && cat answer";
    let done = with_old_answer(&format!("mkdir small; unshare -m sh -c '{script}'"));
    done.prints("an old answer\nan old answer\n");
    assert!(done.err.contains("No space left"), "{done:?}");
}

#[test]
#[ignore = "needs strace"]
fn a_refused_chmod_link_or_rename_loses_no_answer() {
    for call in ["fchmod", "linkat", "/rename"] {
        with_old_answer(&with_fault(call, "EPERM", "grab7 12 -o answer")).prints("4\n");
    }
    let folder = tempfile::tempdir().unwrap();
    let script = with_fault("/rename", "EINVAL", "grab7 12 -o new");
    let done = shell(folder.path(), &script);
    done.refuses(1, "the answer is in ");
    let (_, kept) = done.err.trim_end().rsplit_once(" is in ").unwrap();
    assert_eq!(std::fs::read_to_string(kept).unwrap(), "4\n");
}

#[test]
#[ignore = "needs strace"]
fn a_failed_sync_or_close_is_an_error() {
    let done = with_old_answer(&with_fault("fsync", "EIO", "grab7 12 -o answer || echo $?"));
    done.prints("1\nan old answer\n");
    assert!(done.err.contains("cannot write answer"), "{done:?}");
    with_old_answer(&with_fault("close", "EIO", "-P answer grab7 12 > answer"))
        .fails(1, "cannot write stdout: Input/output error");
}

#[test]
#[ignore = "needs script"]
fn long_work_shows_a_bar_on_a_terminal() {
    let on_terminal = |line| format!("exec env TERM=xterm script -qfc '{line}' /dev/null");
    shell(Path::new("."), &on_terminal("grab7 12")).prints("4\r\n");

    // The work is endless, and ends when its terminal is closed.
    let endless = on_terminal("timeout --foreground 60 grab7 7..1e18 --mod 7 -o /dev/null");
    let mut child = sh(&endless).spawn().unwrap();
    let (mut screen, mut shown) = (child.stdout.take().unwrap(), Vec::new());
    while !shown.ends_with(b" left") {
        let mut byte = [0];
        screen.read_exact(&mut byte).unwrap();
        shown.extend(byte);
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(String::from_utf8_lossy(&shown).contains("---]   0%"));
}

/// Runs `script` beside a file `rc` that is not empty, and then has the manual's line for `language`.
fn with_completions(language: &str, first_line: &str, script: &str) -> Done {
    let manual = include_str!("../../docs/commands.md");
    let fence = format!("```{language}");
    let line = manual.lines().skip_while(|line| *line != fence).nth(1);
    let folder = tempfile::tempdir().unwrap();
    let rc = format!("{first_line}\n{}\n", line.unwrap());
    std::fs::write(folder.path().join("rc"), rc).unwrap();
    shell(folder.path(), script)
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_as_the_manual_says() {
    let script = "bash -c '. ./rc; COMP_WORDS=(grab7 100 --expl); COMP_CWORD=2
                  _grab7 grab7 --expl 100; echo $COMPREPLY'";
    with_completions("bash", "true", script).prints("--explain\n");
}

#[test]
#[ignore = "needs zsh and script"]
fn zsh_completes_commands_and_flags_after_an_index() {
    let script = r#"{
        echo '. ./rc; grab7() { echo $* >> typed }'
        printf '%b\t\n' 'grab7 form' 'grab7 100 --expl' 'grab7 term 1 2 --signa'
        echo exit
    } | TERM=xterm script -qc 'zsh -f' /dev/null > /dev/null; cat typed"#;
    with_completions("zsh", "autoload -U compinit; compinit -uD", script)
        .prints("formula\n100 --explain\nterm 1 2 --signature\n");
}

#[test]
#[ignore = "needs fish"]
fn fish_completes_as_the_manual_says() {
    let script = r#"fish -c 'source rc; complete -C "grab7 term 1 --signa"'"#;
    with_completions("fish", "true", script).shows(&["--signature"]);
}

#[test]
#[ignore = "needs pwsh"]
fn powershell_completes_from_a_profile_that_is_not_empty() {
    let script = r#"mv rc rc.ps1; echo 12 > m; POWERSHELL_TELEMETRY_OPTOUT=1 pwsh -c "
        . ./rc.ps1; grab7 '@m'
        (TabExpansion2 'grab7 term 1 --signa' 20).CompletionMatches.CompletionText""#;
    with_completions("powershell", "$first = 1", script).prints("4\n--signature\n");
}
