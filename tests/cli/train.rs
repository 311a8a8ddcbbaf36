//! `whilter train`, on rounds small enough to take a second.

use std::{fs, path::Path};

use crate::{json_lines, whilter};

const SMALL: &str = "--from <simple> --positions 60000 --nodes 10 --epochs 4 --rate 0.02 --pairs 4 --gate-nodes 50 --json";

fn train(dir: &Path, extra: &str) -> assert_cmd::assert::Assert {
    whilter()
        .arg("train")
        .args(extra.split_whitespace())
        .args(SMALL.split(' '))
        .arg("--dir")
        .arg(dir)
        .assert()
}

#[test]
fn a_round_learns_and_gives_one_network_however_it_is_split() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, parts) = (folder.path().join("whole"), folder.path().join("parts"));
    let lines = json_lines(&train(&whole, "--threads 2").success().get_output().stdout);
    assert!(lines[3]["held_out_loss"].as_f64() < lines[0]["held_out_loss"].as_f64());
    assert_eq!(lines[4]["accepted"], whole.join("accepted.net").exists());

    train(&parts, "generate --shard 2/2").success();
    assert_eq!(fs::read_dir(parts.join("samples")).unwrap().count(), 1);
    train(&parts, "generate").success();
    train(&parts, "fit --threads 1").success();
    let network = |dir: &Path| fs::read(dir.join("candidate.net")).unwrap();
    assert!(network(&whole) == network(&parts));

    // A finished fit resumes from its checkpoint, and only exports.
    fs::remove_file(parts.join("candidate.net")).unwrap();
    train(&parts, "fit").success().stdout("");
    assert!(network(&whole) == network(&parts));
}

#[test]
fn a_larger_batch_replaces_the_short_file_of_a_smaller_one() {
    let folder = tempfile::tempdir().unwrap();
    for positions in ["100", "300", "200"] {
        whilter()
            .args(["train", "generate", "--nodes", "10", "--positions", positions, "--dir"])
            .arg(folder.path())
            .assert()
            .success();
    }
    let files = fs::read_dir(folder.path().join("samples")).unwrap();
    let sizes: Vec<u64> = files.map(|file| file.unwrap().metadata().unwrap().len()).collect();
    assert_eq!(sizes, [16 + 300 * 16]);
}

#[test]
fn damaged_or_missing_files_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let failure = |step| {
        String::from_utf8_lossy(&train(folder.path(), step).code(1).get_output().stderr)
            .into_owned()
    };
    assert!(failure("fit").contains("no samples"));
    assert!(failure("gate").contains("candidate.net"));
    let samples = fs::read("tests/data/version-1.samples").unwrap();
    fs::write(folder.path().join("samples/cut.samples"), &samples[..samples.len() - 16]).unwrap();
    assert!(failure("fit").contains("cut.samples: the file is damaged"));
}

#[test]
fn the_first_formats_still_open() {
    let folder = tempfile::tempdir().unwrap();
    let mut fit = whilter();
    fit.args([
        "train",
        "fit",
        "--from",
        "tests/data/version-1.net",
        "--samples",
        "tests/data",
        "--epochs",
        "1",
    ]);
    let run = fit.arg("--dir").arg(folder.path()).assert().success();
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("fitting to 198 positions"));
}
