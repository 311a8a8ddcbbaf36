//! Loading and unloading.

use whilter::rules::Position;

use crate::{computer::Computer, gui::BRIEF};

#[test]
fn it_is_loaded_and_unloaded_a_hundred_times() {
    let computer = Computer::new();
    computer.load().set(&["hashsize 8", "searchthreads 2"]);
    #[cfg(target_os = "linux")]
    let before = linux::resident_mebibytes();
    for _ in 0..100 {
        let gui = computer.load();
        // The depth is not saved, so only a library that has stayed in memory knows it.
        assert_eq!(gui.ask("get depth").unwrap(), "0");
        gui.set(&["depth 3"]);
        gui.play(&Position::START, BRIEF);
    }
    // Stranded hash tables would take 800.
    #[cfg(target_os = "linux")]
    assert!(linux::resident_mebibytes() < before + 200);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;

    use super::*;
    use crate::gui::wait_until;

    pub fn resident_mebibytes() -> u64 {
        let status = fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1024
    }

    fn search_threads() -> usize {
        let tasks = fs::read_dir("/proc/self/task").unwrap();
        let names =
            tasks.filter_map(|task| fs::read_to_string(task.ok()?.path().join("comm")).ok());
        names.filter(|name| ["engine", "search helper"].contains(&name.trim())).count()
    }

    #[test]
    fn no_thread_outlives_its_search() {
        let computer = Computer::new();
        let gui = computer.load();
        gui.set(&["searchthreads 3"]);
        for _ in 0..2 {
            gui.interrupt(&Position::START, || wait_until(|| search_threads() == 3));
            // Linux lists a thread for a moment after it has been joined.
            wait_until(|| search_threads() == 0);
        }
    }
}
