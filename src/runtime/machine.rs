//! How much memory the machine, the cgroup and the ulimit leave to this process.
//!
//! Linux tells all of it in text files. Elsewhere the files are missing, and only a bound that
//! no machine reaches is left.

use std::fs::read_to_string;
use std::path::Path;

/// The size of a 47-bit address space.
const ADDRESS_SPACE: u64 = 1 << 47;

/// The bytes that can still be allocated, and what bounds them.
pub(super) fn free_memory() -> (u64, &'static str) {
    let status = read_to_string("/proc/self/status").unwrap_or_default();
    let limits = read_to_string("/proc/self/limits").unwrap_or_default();
    let under_ulimit = |limit, used| {
        let used = field(&status, used).unwrap_or(0) * 1024;
        let limit = field(&limits, limit)?;
        // Stacks, and the padding that aligns buffers, take addresses and hardly any memory.
        Some(limit.saturating_sub(used + limit / 32 + (8 << 20)))
    };
    // Past these the process is killed, and an estimate may be a little low.
    let with_margin = |bytes: u64| bytes - bytes / 10;
    [
        (physical().map(with_margin), "the machine"),
        (cgroup().map(with_margin), "the cgroup"),
        (under_ulimit("Max address space", "VmSize:"), "the ulimit"),
        (under_ulimit("Max data size", "VmData:"), "the ulimit"),
    ]
    .into_iter()
    .filter_map(|(bytes, name)| Some((bytes?, name)))
    .min()
    .unwrap_or((ADDRESS_SPACE, "the address space"))
}

/// What `ulimit -v` allows in all, if it is set.
pub(super) fn address_limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(target_os = "linux"))]
    None
}

/// The bytes that this process holds in RAM, not counting its code.
pub(super) fn resident_memory() -> u64 {
    let status = read_to_string("/proc/self/status").unwrap_or_default();
    field(&status, "RssAnon:").unwrap_or(0) * 1024
}

fn physical() -> Option<u64> {
    let text = read_to_string("/proc/meminfo").ok()?;
    Some(field(&text, "MemAvailable:")? * 1024)
}

fn cgroup() -> Option<u64> {
    let groups = read_to_string("/proc/self/cgroup").ok()?;
    left_in_cgroups(&groups, Path::new("/sys/fs/cgroup"))
}

/// The tightest limit among the listed groups and their ancestors, in either cgroup version.
fn left_in_cgroups(groups: &str, mount: &Path) -> Option<u64> {
    let left_in = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let (root, limit, usage, cache) = match controllers {
            "" => ("", "memory.max", "memory.current", "inactive_file"),
            "memory" => (
                "memory",
                "memory.limit_in_bytes",
                "memory.usage_in_bytes",
                "total_inactive_file",
            ),
            _ => return None,
        };
        let left_at = |group: &Path| {
            let read = |file| read_to_string(mount.join(root).join(group).join(file)).ok();
            let limit = field(&read(limit)?, "")?;
            let used = read(usage).and_then(|text| field(&text, "")).unwrap_or(0);
            // The kernel drops idle file pages before it kills anything.
            let cache = read("memory.stat").and_then(|text| field(&text, cache));
            Some(limit.saturating_sub(used.saturating_sub(cache.unwrap_or(0))))
        };
        let group = Path::new(path.trim_start_matches('/'));
        group.ancestors().filter_map(left_at).min()
    };
    groups.lines().filter_map(left_in).min()
}

/// The number that follows `name` at the start of a line.
fn field(text: &str, name: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
    rest.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_tightest_ancestor_bounds_a_cgroup() {
        let mount = std::env::temp_dir().join(format!("grab7-cgroup-{}", std::process::id()));
        fs::create_dir_all(mount.join("outer/inner")).unwrap();
        fs::write(mount.join("outer/inner/memory.max"), "max\n").unwrap();
        fs::write(mount.join("outer/memory.max"), "1000\n").unwrap();
        fs::write(mount.join("outer/memory.current"), "400\n").unwrap();
        fs::write(mount.join("outer/memory.stat"), "inactive_file 100\n").unwrap();
        assert_eq!(left_in_cgroups("0::/outer/inner\n", &mount), Some(700));
        assert_eq!(left_in_cgroups("0::/\n3:cpu:/outer\n", &mount), None);
        fs::remove_dir_all(mount).unwrap();
    }
}
