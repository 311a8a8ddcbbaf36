//! Builds that are killed, shared or refused.

use std::{
    fs,
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use super::{copy_of, five_pieces, stderr, table_files, tb};
use crate::{json_lines, whilter};

fn start_build(dir: &Path, args: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whilter"));
    command.args(["tb", "build", "--dir"]).arg(dir).args(args);
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

/// Asserts that `dir` holds `count` files, each the same as in an undisturbed build.
fn assert_like_a_plain_build(dir: &Path, count: usize) {
    assert_eq!(table_files(dir).len(), count);
    for name in table_files(dir) {
        let bytes = |dir: &Path| fs::read(dir.join(&name)).unwrap();
        assert!(bytes(dir) == bytes(five_pieces()), "{name}");
    }
}

#[test]
fn a_killed_build_goes_on_where_it_stopped() {
    // Most of the work is done beforehand, to keep the test short.
    let dir = copy_of(five_pieces(), |name| name.ends_with(".wdl") && !name.contains("3m"));
    let (args, at_start) = (["--pieces", "5", "--wdl-only"], table_files(dir.path()).len());
    let mut build = start_build(dir.path(), &args);
    while table_files(dir.path()).len() < at_start + 12 && build.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(5));
    }
    build.kill().unwrap();
    build.wait().unwrap();
    let (first, leftover) =
        (dir.path().join(&table_files(dir.path())[0]), dir.path().join(".partial-x"));
    let modified = || fs::metadata(&first).unwrap().modified().unwrap();
    let before = modified();
    let last_week = std::time::SystemTime::now() - Duration::from_secs(7 * 24 * 3600);
    fs::File::create(&leftover).unwrap().set_modified(last_week).unwrap();
    assert!(stderr(&tb("stats", dir.path(), &[])).contains("the file is missing"));

    assert!(tb("build", dir.path(), &args).status.success());
    assert!(modified() == before && !leftover.exists());
    assert_like_a_plain_build(dir.path(), 165);
}

#[test]
fn shards_and_rivals_can_build_in_one_folder_at_once() {
    let dir = tempfile::tempdir().unwrap();
    let builds = ["1/2", "2/2", "1/1"]
        .map(|shard| start_build(dir.path(), &["--pieces", "4", "--shard", shard]));
    assert!(builds.map(|mut build| build.wait().unwrap().success()) == [true; 3]);
    assert_like_a_plain_build(dir.path(), 82);
}

#[test]
fn a_shard_does_not_wait_for_one_that_never_starts() {
    let dir = tempfile::tempdir().unwrap();
    assert!(tb("build", dir.path(), &["--pieces", "3", "--shard", "2/3"]).status.success());
    assert_like_a_plain_build(dir.path(), 32);
}

#[test]
fn the_estimate_comes_first_and_covers_the_files() {
    let parent = tempfile::tempdir().unwrap();
    let dir = parent.path().join("tables");
    let plan =
        json_lines(&tb("build", &dir, &["--pieces", "5", "--dry-run", "--json"]).stdout).remove(0);
    let size = |name: &String| fs::metadata(five_pieces().join(name)).unwrap().len();
    let written: u64 = table_files(five_pieces()).iter().map(size).sum();
    assert!((written..2 * written).contains(&plan["disk_estimate"].as_u64().unwrap()));
    assert!(plan["complete"] == false && !dir.exists());
}

#[test]
fn a_build_stops_when_its_time_is_up_and_refuses_too_little_memory() {
    let dir = tempfile::tempdir().unwrap();
    let stopped = tb("build", dir.path(), &["--pieces", "4", "--for", "0", "--json"]);
    assert!(stopped.status.success() && json_lines(&stopped.stdout)[0]["complete"] == false);
    let refused = tb("build", dir.path(), &["--pieces", "4", "--memory", "1MB"]);
    assert!(stderr(&refused).contains("needs at least") && table_files(dir.path()).is_empty());
}

#[test]
fn endings_with_more_men_than_asked_for_are_neither_built_nor_missed() {
    let dir = tempfile::tempdir().unwrap();
    assert!(tb("build", dir.path(), &["--pieces", "3", "--men", "1"]).status.success());
    assert_like_a_plain_build(dir.path(), 18);
    assert!(tb("verify", dir.path(), &[]).status.success());
}

#[test]
fn ten_pieces_are_planned_within_the_memory_that_is_given() {
    let dir = tempfile::tempdir().unwrap();
    let args = ["--pieces", "10", "--per-side", "5", "--memory", "8GB", "--dry-run", "--json"];
    let plan = json_lines(&tb("build", dir.path(), &args).stdout).remove(0);
    let gigabytes = |key: &str| plan[key].as_u64().unwrap() / 1_000_000_000;
    assert_eq!(gigabytes("memory_estimate"), 8);
    assert!((100..400).contains(&gigabytes("disk_estimate")) && gigabytes("scratch_estimate") > 8);
}

#[test]
fn the_default_folder_comes_from_the_environment() {
    let dir = tempfile::tempdir().unwrap();
    let build = whilter()
        .env("WHILTER_TABLEBASES", dir.path())
        .args(["tb", "build", "--pieces", "2"])
        .assert()
        .success();
    assert!(stderr(build.get_output()).contains("of disk and"));
    assert_like_a_plain_build(dir.path(), 8);
}

#[test]
fn wrong_flags_are_refused() {
    let dir = tempfile::tempdir().unwrap();
    for args in [
        &["--pieces", "11"][..],
        &["--pieces", "3", "--memory", "much"],
        &["--pieces", "1"],
        &["--pieces", "3", "--shard", "3/2"],
        &[],
    ] {
        assert_eq!(tb("build", dir.path(), args).status.code(), Some(2));
    }
    assert!(table_files(dir.path()).is_empty());
}
