//! Where answers go: pipes, files and devices.

use std::fs;
use std::io::{Read, Write};

use crate::runner::*;

#[path = "../../src/bin/grab7/output/extent.rs"]
mod extent;

#[test]
fn progress_allows_for_lines_that_grow() {
    use extent::{Extent, Position};

    let halfway = |length: fn(u64) -> u64| {
        let after = |lines| Position {
            lines,
            bytes: (0..lines).map(length).sum(),
        };
        let (start, now, end) = (after(0), after(5_000), after(10_000));
        let lines = Extent::Lines {
            start,
            count: end.lines,
            seen: after(4_990),
        };
        [
            lines,
            Extent::Bytes {
                start,
                count: end.bytes,
            },
        ]
        .map(|mut extent| {
            assert!(extent.is_open(now) && !extent.is_open(end));
            (100.0 * extent.fraction(now).unwrap()).round()
        })
    };
    assert_eq!(halfway(|_| 20), [50.0; 2]);
    assert_eq!(halfway(|line| line), [25.0; 2]);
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
    run_in(folder, "10 6 -o answer").fails(2, "below the target");
    assert!(names_in(folder).is_empty());
    run_in(folder, "100 -o answer").prints("");
    run_in(folder, "12 -o answer").prints("");
    run_in(folder, "10 6 -o answer").fails(2, "below the target");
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

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    use super::*;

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

    #[test]
    fn a_closed_stdout_is_an_error_unless_it_is_not_needed() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        for line in ["100", "100 <&-", "1e18", "--help"] {
            shell(folder, &format!("grab7 {line} >&-")).fails(1, "cannot write stdout");
        }
        shell(folder, "grab7 12 -o answer >&- && cat answer").prints("4\n");
        shell(folder, "grab7 12 1<> /dev/null").prints("");
    }

    #[test]
    fn a_non_blocking_stdout_is_waited_for() {
        let (mut reader, writer) = std::io::pipe().unwrap();
        rustix::io::ioctl_fionbio(&writer, true).unwrap();
        // The answer is longer than the pipe holds, and is not read until the pipe is full.
        let mut command = grab7("term 3e6 --signature 10 --init 1");
        let mut child = command.stdout(writer.try_clone().unwrap()).spawn().unwrap();
        drop(command);
        let is_full = || {
            use rustix::event::{PollFd, PollFlags, Timespec, poll};
            let room = PollFd::new(&writer, PollFlags::OUT);
            poll(&mut [room], Some(&Timespec::default())) == Ok(0)
        };
        while !is_full() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        drop(writer);
        let length = reader.read_to_end(&mut Vec::new()).unwrap();
        finish(child).prints("");
        assert_eq!(length, 3_000_002);
    }
}
