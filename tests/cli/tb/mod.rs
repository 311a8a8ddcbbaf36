//! `whilter tb`, and the engine with its tables.

mod build;
mod damage;
mod foreign;
mod play;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Output,
    sync::LazyLock,
};

use serde_json::{Value, json};
use tempfile::TempDir;
use whilter::{notation::parse_move, rules::Position};

use crate::{json_lines, whilter};

/// Three kings against two, whose value is built in.
const KINGS: &str = "B:WK28,K32:BK1,K2,K3";
/// Three against three, which only the file `KINGS_FILE` holds.
const SIX_KINGS: &str = "B:WK30,K31,K32:BK1,K2,K3";
const KINGS_FILE: &str = "6-3k0m-3k0m-00.wdl";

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

const SIX_PIECES: [&str; 5] = ["--pieces", "6", "--per-side", "3", "--wdl-only"];

/// The values of up to three against three, built once for all the tests. Read only.
fn six_pieces() -> &'static Path {
    static DIR: LazyLock<PathBuf> = LazyLock::new(|| {
        let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("six-pieces");
        let _ = fs::remove_dir_all(&dir);
        assert!(tb("build", &dir, &SIX_PIECES).status.success());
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

/// A folder with those files of another whose names pass `keep`.
fn copy_of(tables: &Path, keep: impl Fn(&str) -> bool) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for name in table_files(tables).iter().filter(|name| keep(name)) {
        fs::copy(tables.join(name), dir.path().join(name)).unwrap();
    }
    dir
}

fn probe(dir: &Path, fen: &str) -> Value {
    json_lines(&tb("probe", dir, &[fen, "--json"]).stdout).remove(0)
}

/// Where some moves from [`KINGS`] lead.
fn end_of(line: &[Value]) -> Position {
    line.iter().fold(KINGS.parse().unwrap(), |position: Position, mv| {
        position.play(parse_move(&position, mv.as_str().unwrap()).unwrap())
    })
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
    assert_eq!(answer["plies"], line.len());
    assert!(!end_of(line).has_move() && line.len() % 2 == 1);
}

#[test]
fn a_bad_or_large_position_fails_alone() {
    let input = format!("B:W33:B1\n{SIX_KINGS}\nB:WK32:BK1,K5\n");
    let run = whilter().args(["tb", "probe", "-", "--json"]).write_stdin(input).assert().code(1);
    let answers = json_lines(&run.get_output().stdout);
    assert_eq!(
        (&answers[0]["line"], &answers[0]["error"]),
        (&json!(1), &json!("square 33 is outside 1-32"))
    );
    assert!(
        answers[1]["error"].as_str().unwrap().ends_with("it has 6 pieces, and the tables reach 5; `whilter tb build --pieces 6 --wdl-only` settles it")
    );
    assert_eq!(answers[2]["plies"], 31);
}

#[test]
fn five_pieces_have_their_values_with_no_set_up() {
    let empty = TempDir::new().unwrap();
    let paynes_draw = "W:WK22,K27:B13,K14,K15";
    assert_eq!(probe(empty.path(), paynes_draw)["value"], "draw");
    let run = whilter().args(["analyse", paynes_draw, "--depth", "9", "--json"]).output().unwrap();
    assert_eq!(json_lines(&run.stdout)[0]["score"], json!({ "cp": 0 }));
}

#[test]
fn without_distances_the_best_moves_still_end_the_game() {
    let empty = TempDir::new().unwrap();
    let answer =
        json_lines(&tb("probe", empty.path(), &[KINGS, "--pv", "--json"]).stdout).remove(0);
    assert_eq!((&answer["value"], &answer["plies"]), (&json!("win"), &Value::Null));
    assert_eq!(probe(empty.path(), KINGS)["best"], answer["pv"][0]);
    let line = answer["pv"].as_array().unwrap();
    assert!(!end_of(line).has_move() && line.len() % 2 == 1);
}

#[test]
fn a_distance_and_a_move_agree_or_there_is_no_distance() {
    let fen = "W:W5,17:BK1,21,27";
    let truth = probe(five_pieces(), fen);
    let lacks = |name: &str| name.starts_with("5-1k2m-0k2m-11") && name.ends_with(".dtw");
    let answer = probe(copy_of(five_pieces(), |name| !lacks(name)).path(), fen);
    assert_eq!((&truth["plies"], &answer["plies"]), (&json!(28), &Value::Null));
    assert_eq!((&answer["value"], &answer["best"]), (&json!("loss"), &Value::Null));
}

#[test]
fn the_best_play_shows_its_only_moves_and_why_the_others_fail() {
    for (fen, kept) in [("W:WK19,K23:B12,K28", "win"), ("W:WK22,K27:B13,K14,K15", "draw")] {
        let answer =
            json_lines(&tb("probe", five_pieces(), &[fen, "--pv", "--json"]).stdout).remove(0);
        let tries = answer["tries"].as_array().unwrap();
        assert!(!tries.is_empty(), "{answer}");
        for attempt in tries.iter().take(4) {
            assert!(answer["only"].as_array().unwrap().contains(&attempt["ply"]));
            let before =
                &answer["pv"].as_array().unwrap()[..attempt["ply"].as_u64().unwrap() as usize - 1];
            let moves = before.iter().chain([&attempt["move"], &attempt["refutation"]]);
            let moves: Vec<_> = moves.map(|mv| mv.as_str().unwrap()).collect();
            let left = probe(five_pieces(), &format!("{fen} moves {}", moves.join(" ")));
            assert!(left["value"] == attempt["value"] && left["value"] != kept, "{attempt}");
        }
        assert!(
            String::from_utf8_lossy(&tb("probe", five_pieces(), &[fen, "--pv"]).stdout)
                .contains("*: ")
        );
    }
}

#[test]
fn an_ending_beyond_the_pieces_a_side_is_neither_built_nor_missed() {
    assert!(!table_files(six_pieces()).iter().any(|name| name.contains("4k")));
    let stats = tb("stats", six_pieces(), &["--json"]);
    let last = json_lines(&stats.stdout).pop().unwrap();
    assert!(stats.status.success() && last["black"] == 3 && last["complete"] == true);
    let error = probe(six_pieces(), "B:WK31,K32:BK1,K2,K3,K4")["error"].to_string();
    assert!(error.contains("the tables lack 4 against 2"), "{error}");
}

#[test]
fn tables_beside_the_program_are_found() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let built = Path::new(env!("CARGO_BIN_EXE_whilter"));
    let program = folder.path().join(built.file_name().unwrap());
    fs::hard_link(built, &program).unwrap();
    fs::create_dir(folder.path().join("tablebases")).unwrap();
    fs::copy(six_pieces().join(KINGS_FILE), folder.path().join("tablebases").join(KINGS_FILE))
        .unwrap();
    let mut command = std::process::Command::new(program);
    command.env("WHILTER_TABLEBASES", folder.path()).args(["tb", "probe", SIX_KINGS, "--json"]);
    assert_eq!(json_lines(&command.output().unwrap().stdout)[0]["value"], "draw");
}

#[test]
fn a_file_of_format_version_2_still_reads() {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/tablebases-v2");
    let endings = json_lines(&tb("stats", &dir, &["--json"]).stdout);
    let ending = endings.iter().find(|it| it["black"] == 4 && it["white"] == 3).unwrap();
    let counted: u64 =
        ["wins", "draws", "losses"].iter().map(|&key| ending[key].as_u64().unwrap()).sum();
    // Four kings on 32 squares, and three on the other 28.
    assert_eq!(counted, 35_960 * 3_276);
}

#[test]
fn files_of_format_version_3_and_of_depths_still_read() {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/tablebases-v3");
    let tables = whilter::tablebase::Tablebases::open(&dir).unwrap();
    for line in include_str!("../../data/tablebases-v3/values.txt").lines() {
        let (fen, value) = line.split_once(' ').unwrap();
        assert_eq!(format!("{:?}", tables.wdl(&fen.parse().unwrap()).unwrap()), value, "{fen}");
    }
    let endings = json_lines(&tb("stats", &dir, &["--json"]).stdout);
    assert_eq!(endings.iter().map(|it| it["depth_bytes"].as_u64().unwrap()).sum::<u64>(), 9_502);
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
    let run = analyse.write_stdin(format!("{SIX_KINGS}\n").repeat(6)).output().unwrap();
    assert_eq!(json_lines(&run.stdout).len(), 6);
    let told = stderr(&run);
    assert_eq!(
        told.lines().filter(|line| line.contains(KINGS_FILE) && line.contains("not a")).count(),
        1,
        "{told}"
    );
}
