//! `whilter tb`, and the engine with its tables.

mod build;
mod damage;
mod play;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Output,
    sync::LazyLock,
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{json_lines, whilter};

/// Three kings against two, which only the file `KINGS_FILE` and its twin for distances hold.
const KINGS: &str = "B:WK28,K32:BK1,K2,K3";
const KINGS_FILE: &str = "5-3k0m-2k0m-00.wdl";

fn tb(command: &str, dir: &Path, args: &[&str]) -> Output {
    whilter().args(["tb", command, "--dir"]).arg(dir).args(args).output().unwrap()
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// The tables of up to five pieces with distances, built once for all the tests. Read only.
fn five_pieces() -> &'static Path {
    static DIR: LazyLock<PathBuf> = LazyLock::new(|| {
        let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("five-pieces");
        let _ = fs::remove_dir_all(&dir);
        assert!(tb("build", &dir, &["--pieces", "5"]).status.success());
        dir
    });
    &DIR
}

/// The names of the table files in a folder, in order.
fn table_files(dir: &Path) -> Vec<String> {
    let names = fs::read_dir(dir).into_iter().flatten().map(|file| file.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names
}

/// A folder with the files of [`five_pieces`] whose names pass `keep`.
fn copy_of_five_pieces(keep: impl Fn(&str) -> bool) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for name in table_files(five_pieces()).iter().filter(|name| keep(name)) {
        fs::copy(five_pieces().join(name), dir.path().join(name)).unwrap();
    }
    dir
}

fn probe(dir: &Path, fen: &str) -> Value {
    json_lines(&tb("probe", dir, &[fen, "--json"]).stdout).remove(0)
}

#[test]
fn stats_give_the_published_counts_and_longest_wins() {
    let endings = json_lines(&tb("stats", five_pieces(), &["--json"]).stdout);
    let numbers = |ending: &Value| {
        ["black", "white", "wins", "draws", "losses"].map(|key| ending[key].as_u64().unwrap())
    };
    let published = [
        [1, 1, 716, 2_370, 402],
        [2, 1, 97_740, 261, 15],
        [1, 2, 2_510, 8_216, 87_290],
        [3, 1, 1_773_169, 14, 9],
        [2, 2, 793_856, 1_694_908, 174_168],
        [1, 3, 7_279, 23_000, 1_742_913],
    ];
    assert_eq!(endings[..6].iter().map(numbers).collect::<Vec<_>>(), published);
    assert_eq!(
        endings[6..].iter().flat_map(|e| numbers(e).into_iter().skip(2)).sum::<u64>(),
        139_450_808
    );
    assert_eq!([0, 1, 4].map(|nth| endings[nth]["longest_plies"].clone()), [13, 61, 109]);
    for ending in &endings {
        let longest = probe(five_pieces(), ending["longest_fen"].as_str().unwrap());
        assert_eq!(
            (&longest["value"], &longest["plies"]),
            (&json!("win"), &ending["longest_plies"])
        );
    }
}

#[test]
fn probe_needs_no_files_for_four_pieces() {
    let input = "W:WK19,K23:B12,K28\nB:WK32:BK1\nB:W32:B28\nB:W:B1\nB:W26,27:B22\n";
    let run = whilter().args(["tb", "probe", "-", "--json"]).write_stdin(input).assert().success();
    let answers = json_lines(&run.get_output().stdout);
    let expected =
        json!({ "fen": "W:WK19,K23:B12,K28", "value": "win", "plies": 61, "best": "23-27" });
    assert_eq!(answers[0], expected);
    assert_eq!((&answers[1]["value"], &answers[1]["plies"]), (&json!("draw"), &Value::Null));
    assert_eq!(
        answers[2],
        json!({ "fen": "B:W32:B28", "value": "loss", "plies": 0, "best": null })
    );
    assert_eq!((&answers[3]["value"], &answers[3]["plies"]), (&json!("win"), &json!(1)));
    assert_eq!(answers[4]["best"], "22x31");
}

#[test]
fn the_winning_line_is_legal_and_ends_the_game() {
    let answer =
        json_lines(&tb("probe", five_pieces(), &[KINGS, "--pv", "--json"]).stdout).remove(0);
    let line = answer["pv"].as_array().unwrap();
    let end = line.iter().fold(KINGS.parse().unwrap(), |position, mv| {
        let mv = whilter::notation::parse_move(&position, mv.as_str().unwrap()).unwrap();
        whilter::rules::Position::play(&position, mv)
    });
    assert_eq!(answer["plies"], line.len());
    assert!(!end.has_move() && line.len() % 2 == 1);
}

#[test]
fn a_bad_or_large_position_fails_alone() {
    let input = format!("B:W33:B1\n{KINGS}\nB:WK32:BK1,K5\n");
    let run = whilter().args(["tb", "probe", "-", "--json"]).write_stdin(input).assert().code(1);
    let answers = json_lines(&run.get_output().stdout);
    assert_eq!(
        (&answers[0]["line"], &answers[0]["error"]),
        (&json!(1), &json!("square 33 is outside 1-32"))
    );
    assert!(
        answers[1]["error"].as_str().unwrap().ends_with("it has 5 pieces, and the tables reach 4")
    );
    assert_eq!(answers[2]["plies"], 31);
}

#[test]
fn without_distances_it_gives_the_value_and_a_move_that_keeps_it() {
    let dir = copy_of_five_pieces(|name| name.ends_with(".wdl"));
    let answer = probe(dir.path(), KINGS);
    assert_eq!((&answer["value"], &answer["plies"]), (&json!("win"), &Value::Null));
    let position = KINGS.parse().unwrap();
    let best = whilter::notation::parse_move(&position, answer["best"].as_str().unwrap()).unwrap();
    assert_eq!(probe(five_pieces(), &position.play(best).to_string())["value"], "loss");
}

#[test]
fn files_of_format_version_1_still_read() {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/tablebases-v1");
    let verified = tb("verify", &dir, &["--json"]);
    assert_eq!(
        json_lines(&verified.stdout),
        [json!({ "pieces": 2, "embedded": false, "sound": 8, "errors": [] })]
    );
}

#[test]
fn a_folder_that_is_not_there_is_named() {
    for (command, args) in [("stats", &[][..]), ("verify", &[]), ("probe", &[KINGS])] {
        let output = tb(command, Path::new("no-such-folder"), args);
        assert_eq!(output.status.code(), Some(1));
        assert!(stderr(&output).starts_with("error: no-such-folder: "), "{}", stderr(&output));
    }
}

#[test]
fn probe_plays_the_moves_after_a_position() {
    let line = "B:WK32:BK1,K5 moves 5-9";
    for input in ["-", line] {
        let run =
            whilter().args(["tb", "probe", input, "--json"]).write_stdin(line).output().unwrap();
        assert_eq!(json_lines(&run.stdout)[0]["fen"], "W:WK32:BK1,K9");
    }
}

#[test]
fn analyse_names_a_damaged_file_once_and_goes_on() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(KINGS_FILE), "rubbish").unwrap();
    let mut analyse = whilter();
    analyse
        .args(["analyse", "-", "--depth", "3", "--jobs", "2", "--json"])
        .env("WHILTER_TABLEBASES", folder.path());
    let run = analyse.write_stdin(format!("{KINGS}\n").repeat(6)).output().unwrap();
    assert_eq!(json_lines(&run.stdout).len(), 6);
    let told = stderr(&run);
    assert_eq!(
        told.lines().filter(|line| line.contains(KINGS_FILE) && line.contains("not a")).count(),
        1,
        "{told}"
    );
}
