//! The estimates of memory, against real peaks.

#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Stdio;

use crate::runner::{finish, grab7};

/// The exit code of `line`, and the highest peak in KiB that the process was seen to have.
fn peak(folder: &Path, line: &str) -> (Option<i32>, u64) {
    let mut command = grab7(line);
    let mut child = command
        .current_dir(folder)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let (status, mut peak) = (format!("/proc/{}/status", child.id()), 0);
    while child.try_wait().unwrap().is_none() {
        let text = std::fs::read_to_string(&status).unwrap_or_default();
        let size = |key| {
            let mut words = text.split_whitespace().skip_while(|&word| word != key);
            words.nth(1).map_or(0, |size| size.parse::<u64>().unwrap())
        };
        // The limit leaves out the pages of the program's file.
        peak = peak.max(size("VmHWM:").saturating_sub(size("RssFile:")));
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    (finish(child).code, peak)
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow in a debug build")]
fn a_limit_well_below_the_peak_is_refused_or_kept() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    for size in [50, 300] {
        let row = |_| Vec::from_iter((0..size).map(|_| rng.u8(..10).to_string())).join(" ");
        let rows = Vec::from_iter((0..size).map(row)).join("\n");
        std::fs::write(folder.path().join(format!("m{size}")), rows).unwrap();
    }
    let terms = Vec::from_iter((0..50_000).map(|_| rng.u32(..).to_string()));
    std::fs::write(folder.path().join("terms"), terms.join("\n")).unwrap();
    for job in [
        "count 5e7",
        "count 2e7 --method matrix",
        "term 1e6 --signature 3,1,4,1,5,9,2,6,5 --init 1,2,3,4,5,6,7,8,9",
        "count 1e7 --steps 1,200000 --mod 1e9+7",
        "count 1e18 --first 100000",
        "power 1000 --matrix @m50",
        "power 11 --matrix @m300",
        "power 1e18 --matrix @m300 --mod 1e9+7",
        "play 1e7 --steps 1,1000,100001",
        "games 1e5 --random",
        "period --gf 1/(1-x^100000) --mod 7",
        "guess @terms --mod 998244353 --force",
        "formula --steps 1,100000 --winner any",
        "stones --counts 400,400,400 --method search",
    ] {
        let run = |limit: u64| {
            peak(
                folder.path(),
                &format!("{job} --threads 2 --max-memory {limit}K"),
            )
        };
        let (code, whole) = run(1 << 20);
        assert_eq!(code, Some(0), "{job}");
        let limit = whole * 2 / 3;
        let (code, used) = run(limit);
        assert!(
            code == Some(3) || used <= limit * 9 / 8,
            "{job}: {used} KiB of {limit}"
        );
    }
}
