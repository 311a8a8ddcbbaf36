//! How much memory can really be had. Many systems grant more, and kill the process that fills it.

/// The free bytes, within any limit on this process's group; `None` if the system does not say.
pub(crate) fn free_bytes() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let allowed = system
        .cgroup_limits()
        .map_or(u64::MAX, |group| group.total_memory.saturating_sub(group.rss));
    (system.total_memory() > 0).then(|| system.available_memory().min(allowed))
}
