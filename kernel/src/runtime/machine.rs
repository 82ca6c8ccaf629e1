//! How much memory the machine, the cgroup and the ulimits leave to this process.
//!
//! Linux tells all of it in text files. Elsewhere only the size of the physical memory is known.

use std::fs::read_to_string;
use std::path::Path;

/// The size of a 47-bit address space.
const ADDRESS_SPACE: u64 = 1 << 47;
/// The lines of `/proc/self/limits` for `ulimit -v` and `ulimit -d`.
const MAX_ADDRESSES: &str = "Max address space";
const MAX_DATA: &str = "Max data size";
/// One part in this many of a ulimit is set aside for the helper threads.
const HELPERS_SHARE: u64 = 32;
/// glibc reserves so many addresses for the heap of each thread. Only `ulimit -v` counts them.
const ARENA_BYTES: u64 = if cfg!(target_env = "gnu") {
    64 << 20
} else {
    0
};
/// The padding that aligns buffers to huge pages, which takes addresses and no memory.
const PADDING_BYTES: u64 = 8 << 20;

/// The bytes that can still be allocated, and what bounds them.
pub(super) fn free_memory() -> (u64, &'static str) {
    let (status, limits) = (read("/proc/self/status"), read("/proc/self/limits"));
    let under_ulimit = |limit, used| {
        let used = field(&status, used).unwrap_or(0) * 1024;
        let limit = field(&limits, limit)?;
        Some(limit.saturating_sub(used + limit / HELPERS_SHARE + PADDING_BYTES))
    };
    let cgroup = left_in_cgroups(&read("/proc/self/cgroup"), Path::new("/sys/fs/cgroup"));
    // Past these the process is killed, and an estimate may be a little low.
    let with_margin = |bytes: u64| bytes - bytes / 10;
    [
        (physical().map(with_margin), "the machine"),
        (cgroup.map(with_margin), "the cgroup"),
        (under_ulimit(MAX_ADDRESSES, "VmSize:"), "the ulimit"),
        (under_ulimit(MAX_DATA, "VmData:"), "the ulimit"),
    ]
    .into_iter()
    .filter_map(|(bytes, name)| Some((bytes?, name)))
    .min()
    .unwrap_or((ADDRESS_SPACE, "the address space"))
}

/// The number of helper threads, each with a `stack` of so many bytes, that the ulimits allow.
pub(super) fn max_helpers(stack: usize) -> usize {
    helpers_within(&read("/proc/self/limits"), stack as u64)
}

fn helpers_within(limits: &str, stack: u64) -> usize {
    [(MAX_ADDRESSES, stack + ARENA_BYTES), (MAX_DATA, stack)]
        .into_iter()
        .filter_map(|(name, each)| {
            (field(limits, name)? / HELPERS_SHARE / each)
                .try_into()
                .ok()
        })
        .fold(usize::MAX, usize::min)
}

/// The bytes that this process holds in RAM, not counting its code.
pub(super) fn resident_memory() -> u64 {
    field(&read("/proc/self/status"), "RssAnon:").unwrap_or(0) * 1024
}

#[cfg(target_os = "linux")]
fn physical() -> Option<u64> {
    Some(field(&read("/proc/meminfo"), "MemAvailable:")? * 1024)
}

/// All of the memory, since these systems compress or swap out what other programs hold.
#[cfg(not(target_os = "linux"))]
fn physical() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}

/// Where one version of cgroups keeps a group's figures.
struct CgroupFiles {
    folder: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The lines of `memory.stat` for the page cache. The usage includes it, but Linux frees it,
    /// active or not, before it kills a process.
    cache: [&'static str; 2],
}

const CGROUP_V1: CgroupFiles = CgroupFiles {
    folder: "memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    cache: ["total_active_file ", "total_inactive_file "],
};

/// Past `memory.high` a process is not killed, but slowed almost to a halt.
const CGROUP_V2: CgroupFiles = CgroupFiles {
    folder: "",
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    cache: ["active_file ", "inactive_file "],
};

/// The least that is left in any of the `groups` and their ancestors, under the folder `mount`.
/// Each line of `groups` is `id:controllers:path`.
fn left_in_cgroups(groups: &str, mount: &Path) -> Option<u64> {
    let left_in = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let files = match controllers {
            "" => CGROUP_V2,
            _ if controllers.split(',').any(|name| name == "memory") => CGROUP_V1,
            _ => return None,
        };
        let left_at = |group: &Path| {
            let folder = mount.join(files.folder).join(group);
            let number = |file: &&str| field(&read(folder.join(file)), "");
            let limit = files.limits.iter().filter_map(number).min()?;
            let stat = read(folder.join("memory.stat"));
            let cache = files.cache.iter().filter_map(|name| field(&stat, name));
            let used = number(&files.usage).unwrap_or(0);
            Some(limit.saturating_sub(used.saturating_sub(cache.sum())))
        };
        let group = Path::new(path.trim_start_matches('/'));
        group.ancestors().filter_map(left_at).min()
    };
    groups.lines().filter_map(left_in).min()
}

/// The text of a file, which is empty if it cannot be read.
fn read(path: impl AsRef<Path>) -> String {
    read_to_string(path).unwrap_or_default()
}

/// The number that follows `name` at the start of a line. "max" and "unlimited" give none.
fn field(text: &str, name: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
    rest.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// What is left to `groups` in a new cgroup tree of these files.
    fn left(test: &str, groups: &str, files: &[(&str, &str)]) -> Option<u64> {
        let mount = std::env::temp_dir().join(format!("grab7-{test}-{}", std::process::id()));
        for (name, text) in files {
            fs::create_dir_all(mount.join(name).parent().unwrap()).unwrap();
            fs::write(mount.join(name), format!("{text}\n")).unwrap();
        }
        let left = left_in_cgroups(groups, &mount);
        fs::remove_dir_all(mount).unwrap();
        left
    }

    #[test]
    fn the_tightest_ancestor_bounds_a_cgroup() {
        let files = [
            ("a/b/c/memory.max", "max"),
            ("a/b/memory.max", "900"),
            ("a/memory.max", "1000"),
            ("a/memory.current", "400"),
        ];
        assert_eq!(left("ancestor", "0::/a/b/c\n", &files), Some(600));
        assert_eq!(left("ancestor", "0::/\n3:cpu:/a\n", &files), None);
    }

    #[test]
    fn page_cache_is_free_and_shared_memory_is_not() {
        let stat = "file 890\nshmem 90\ninactive_file 100\nactive_file 700";
        let v2 = [
            ("memory.max", "1000"),
            ("memory.current", "990"),
            ("memory.stat", stat),
        ];
        assert_eq!(left("cache", "0::/\n", &v2), Some(810));
        let stat = "active_file 1\ntotal_inactive_file 100\ntotal_active_file 700";
        let v1 = [
            ("memory/memory.limit_in_bytes", "1000"),
            ("memory/memory.usage_in_bytes", "990"),
            ("memory/memory.stat", stat),
        ];
        assert_eq!(left("cache", "4:cpu,memory:/unmounted\n", &v1), Some(810));
    }

    #[test]
    fn the_lower_of_memory_high_and_memory_max_holds() {
        for (max, high) in [("max", "500"), ("900", "500"), ("500", "max")] {
            let files = [("memory.max", max), ("memory.high", high)];
            assert_eq!(left("high", "0::/\n", &files), Some(500));
        }
    }

    #[test]
    fn either_ulimit_caps_the_helpers() {
        let helpers = |data: &str, addresses: &str| {
            let limits = format!(
                "Max data size  {data}  unlimited  bytes\n\
                 Max address space  {addresses}  unlimited  bytes\n"
            );
            helpers_within(&limits, 1 << 20)
        };
        assert_eq!(helpers("unlimited", "unlimited"), usize::MAX);
        assert_eq!(helpers("100000000", "unlimited"), 2);
        assert_eq!(helpers("100000000", "20000000"), 0);
        assert_eq!(helpers("100000000", "20000000000"), 2);
    }
}
