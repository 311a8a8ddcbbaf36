//! `whilter train`, on rounds small enough to take a second.

use std::{fs, path::Path};

use crate::{json_lines, whilter};

const SMALL: &str = "--from <simple> --positions 60000 --nodes 10 --epochs 4 --rate 0.005 --pairs 4 --gate-nodes 50 --json";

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
    let loss = |epoch: usize| lines[epoch]["held_out_loss"].as_f64().expect("a finite loss");
    assert!(loss(3) < loss(0));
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

/// A step on a few positions, in the folder `t` within `folder`.
fn tiny(folder: &Path, arguments: &str) -> assert_cmd::Command {
    let mut command = whilter();
    command.current_dir(folder).arg("train").args(arguments.split(' '));
    command.args("--dir t --positions 200 --nodes 10 --epochs 1 --gate-nodes 20".split(' '));
    command
}

fn stderr(mut command: assert_cmd::Command, status: i32) -> String {
    String::from_utf8_lossy(&command.assert().code(status).get_output().stderr).into_owned()
}

#[test]
fn no_network_is_replaced_unasked_and_the_one_to_improve_on_never() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments, status| stderr(tiny(folder.path(), arguments), status);
    let round = tiny(folder.path(), "--pairs 1 --json").assert().success();
    let gate = json_lines(&round.get_output().stdout).pop().unwrap();
    assert!(gate["accepted"] == false && gate["decided"] == false, "{gate}");
    let [candidate, accepted] =
        ["t/candidate.net", "t/accepted.net"].map(|it| folder.path().join(it));
    let fitted = fs::read(&candidate).unwrap();

    assert!(run("--from t/candidate.net --overwrite", 2).contains("both read and written"));
    assert!(run("fit --seed 2", 1).contains("candidate.net exists"));
    // A whole round is refused before it plays, so the first one can still be resumed.
    assert!(run("--seed 2", 1).contains("candidate.net exists"));
    run("--pairs 1", 0);
    fs::copy("tests/data/version-1.net", &accepted).unwrap();
    assert!(run("gate --pairs 1", 1).contains("accepted.net exists"));
    assert!(fs::read(&candidate).unwrap() == fitted);
    run("--seed 2 --pairs 1 --overwrite", 0);
    assert!(fs::read(&candidate).unwrap() != fitted);
}

#[test]
#[cfg(target_os = "linux")]
fn samples_that_would_not_fit_in_memory_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("t/samples")).unwrap();
    // A sparse file, which takes no room on the disk.
    let file = fs::File::create(folder.path().join("t/samples/huge.samples")).unwrap();
    file.set_len(1 << 42).unwrap();
    assert!(stderr(tiny(folder.path(), "fit"), 1).contains("TB of memory"));
}

#[test]
fn each_position_counts_once() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| stderr(tiny(folder.path(), arguments), 0);
    run("generate");
    let samples = folder.path().join("t/samples");
    let file = fs::read_dir(&samples).unwrap().next().unwrap().unwrap();
    // The same games, as a run with other tables names them.
    let name = file.file_name().into_string().unwrap();
    let (network, rest) = name.split_once('-').unwrap();
    let renamed = samples.join(format!("{network}-9-{}", rest.split_once('-').unwrap().1));
    fs::rename(file.path(), &renamed).unwrap();
    run("generate");
    assert_eq!(fs::read_dir(&samples).unwrap().count(), 1);

    fs::copy(&renamed, file.path()).unwrap();
    fs::copy(&renamed, samples.join("copy.samples")).unwrap();
    assert!(run("fit --samples t/samples").contains("fitting to 198 positions"));
}

#[test]
fn a_closed_stdout_does_not_pass_for_a_finished_round() {
    let folder = tempfile::tempdir().unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = crate::process("train --positions 200 --nodes 10 --epochs 2");
    let output = command.current_dir(&folder).stdout(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("the round was not finished"));
}

#[test]
fn a_network_that_another_program_writes_meanwhile_survives_even_overwrite() {
    use whilter_engine::nnue::{Evaluation, Network};
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let outputs = whilter_sys::storage::Outputs::new(true, None::<&Path>);
    let mut round =
        whilter_train::Round::open(folder.path(), Evaluation::Simple, outputs, [true; 2]).unwrap();
    fs::write(path("candidate.net"), "theirs").unwrap();
    let network = Network::load(Path::new("tests/data/version-1.net")).unwrap();
    assert!(round.propose(&network).unwrap_err().to_string().ends_with("candidate.1.net"));
    assert_eq!(fs::read(path("candidate.net")).unwrap(), b"theirs");
    assert!(Network::load(&path("candidate.1.net")).unwrap().to_bytes() == network.to_bytes());
}
