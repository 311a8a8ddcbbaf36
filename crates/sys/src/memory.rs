//! How much memory can really be had. Many systems grant more, and kill the process that fills it.

use std::{fs, path::Path};

/// The free bytes, within any limit on this process's group; `None` if the system does not say.
pub fn free_bytes() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let allowed = room_in_groups(Path::new("/sys/fs/cgroup"), &groups).unwrap_or(u64::MAX);
    (system.total_memory() > 0).then(|| system.available_memory().min(allowed))
}

/// Gives the free parts of the heap back to the system. Only glibc keeps gigabytes of them.
pub fn shrink_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only memory that has been freed.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// The least room in any of a process's control groups or those above them, where Slurm, systemd
/// and containers set their limits. `groups` has a line `ID:CONTROLLERS:PATH` for each hierarchy.
fn room_in_groups(mount: &Path, groups: &str) -> Option<u64> {
    let room_in_hierarchy = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (limit_file, used_key) = match controllers {
            "" => ("memory.max", "anon "),
            "memory" => ("memory.limit_in_bytes", "total_rss "),
            _ => return None,
        };
        let room = |group: &Path| {
            let read = |name| fs::read_to_string(mount.join(controllers).join(group).join(name));
            let limit: u64 = read(limit_file).ok()?.trim().parse().ok()?;
            // Cached files do not count, since the system drops them before it kills.
            let statistics = read("memory.stat").unwrap_or_default();
            let used =
                statistics.lines().find_map(|line| line.strip_prefix(used_key)?.parse().ok());
            Some(limit.saturating_sub(used.unwrap_or(0)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
    };
    groups.lines().filter_map(room_in_hierarchy).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_on_any_group_above_the_process_counts() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("slurm/job/memory.max", "1000\n"),
            ("slurm/job/memory.stat", "anon 300\nfile 600\n"),
            ("slurm/job/step/memory.max", "max\n"),
            ("memory/job/memory.limit_in_bytes", "500\n"),
            ("memory/job/memory.stat", "rss 1\ntotal_rss 100\n"),
        ] {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let room = |groups| room_in_groups(mount.path(), groups);
        assert_eq!(room("0::/slurm/job/step\n"), Some(700));
        assert_eq!(room("5:cpu:/job\n4:memory:/job/step\n0::/\n"), Some(400));
        assert_eq!(room("0::/other\n"), None);
    }
}
