//! `whilter pdn`, and the care for output files that `analyse` and `annotate` share with it.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::{json_lines, whilter};

const COLLECTION: &str = "\
[Event \"Club\"]\r\n[Red \"Zoë\"]\r\n1. 11 - 15 {usual} 22-18 (23-19) 2. 15-22 2-0\r\n\r\n\
[Event \"Slip\"]\r\n1. 11-15 22-18\r\n2. 9-13 0-1\r\n\r\n\
[FEN \"B:W32:B1.\"]\r\n1-5 /FEN \"W:W31:B9\"/ 31-27\r\n";

/// A folder that holds the collection as `games.pdn`.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.pdn"), COLLECTION).unwrap();
    folder
}

#[test]
fn json_has_each_game_or_its_fault() {
    let utf16 = format!("\u{FEFF}{COLLECTION}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    let run = whilter().args(["pdn", "--json", "-"]).write_stdin(utf16).assert().code(1);
    let games = json_lines(&run.get_output().stdout);
    assert_eq!(games[0]["tags"], json!({ "Event": "Club", "Black": "Zoë", "Result": "1-0" }));
    assert_eq!(games[0]["moves"], json!(["11-15", "22-18", "15x22"]));
    assert_eq!(games[0]["result"], "black");
    let error = "9-13 is illegal: the capture 15x22 is compulsory";
    assert_eq!(games[1], json!({ "file": "stdin", "game": 2, "line": 7, "error": error }));
    let set_up = json!({
        "game": 3, "tags": { "FEN": "B:W32:B1" }, "start": "B:W32:B1", "moves": ["1-5", "31-27"],
        "setups": [{ "ply": 1, "fen": "W:W31:B9" }], "final": "B:W27:B9", "result": "unknown",
    });
    assert_eq!(games[2], set_up);
}

#[test]
fn a_cleaned_collection_is_already_clean() {
    let folder = folder();
    let first = whilter().current_dir(&folder).args(["pdn", "."]).assert().code(1);
    let clean = &first.get_output().stdout;
    let errors = &first.get_output().stderr;
    let errors = String::from_utf8_lossy(errors);
    assert!(
        errors.contains("games.pdn, game 2, line 7: 9-13")
            && errors.ends_with("2 games, 1 error\n")
    );
    let text = String::from_utf8(clean.clone()).unwrap();
    assert!(text.contains("1. 11-15 {usual} 1... 22-18 (1... 23-19) 2. 15x22 *\n"), "{text}");
    whilter().args(["pdn", "-"]).write_stdin(text.clone()).assert().success().stdout(text);
}

#[test]
fn prints_only_the_positions_or_the_main_line() {
    let game = "[FEN \"B:W32:B1\"] 1-5! {a} (1-6) 32-28";
    let pdn = |flag| whilter().args(["pdn", "-", flag]).write_stdin(game).assert().success();
    pdn("--fens").stdout("B:W32:B1\nW:W32:B5\nB:W28:B5\n");
    pdn("--main-line").stdout("[FEN \"B:W32:B1\"]\n1. 1-5! 32-28 *\n\n");
    pdn("--check").stdout("");
}

#[test]
fn a_missing_or_empty_file_fails_and_the_others_are_read() {
    let folder = folder();
    let mut command = whilter();
    command.current_dir(&folder).args(["pdn", "--json", "missing.pdn", "-", "games.pdn"]);
    let lines = json_lines(&command.write_stdin("").assert().code(1).get_output().stdout);
    assert_eq!(lines[0]["file"], "missing.pdn");
    assert_eq!(lines[1]["error"], "no game found");
    assert_eq!((&lines[2]["file"], &lines[2]["game"]), (&json!("games.pdn"), &json!(1)));
}

#[test]
fn an_input_is_never_overwritten_under_any_name() {
    let folder = folder();
    fs::hard_link(folder.path().join("games.pdn"), folder.path().join("link")).unwrap();
    for output in ["games.pdn", "./games.pdn", "link"] {
        for [command, flag] in
            [["pdn", "-o"], ["analyse", "-o"], ["annotate", "-o"], ["annotate", "--html"]]
        {
            whilter()
                .current_dir(&folder)
                .args([command, "games.pdn", flag, output])
                .assert()
                .code(2);
        }
    }
    let both = ["annotate", "games.pdn", "-o", "new", "--html", "./new"];
    whilter().current_dir(&folder).args(both).assert().code(2);
    assert_eq!(fs::read_to_string(folder.path().join("games.pdn")).unwrap(), COLLECTION);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn an_output_is_replaced_only_by_results() {
    let folder = folder();
    let output = folder.path().join("out");
    fs::write(&output, "old").unwrap();
    for command in ["pdn", "analyse", "annotate"] {
        whilter()
            .current_dir(&folder)
            .args([command, "missing.pdn", "-o", "out", "--overwrite"])
            .assert()
            .code(1);
        assert_eq!(fs::read_to_string(&output).unwrap(), "old");
    }
    whilter()
        .current_dir(&folder)
        .args(["pdn", "games.pdn", "-o", "out", "--overwrite"])
        .assert()
        .code(1)
        .stdout("");
    assert!(fs::read_to_string(&output).unwrap().starts_with("[Event \"Club\"]\n"));
}

#[test]
fn a_misleading_output_name_is_pointed_out() {
    let folder = folder();
    for (arguments, message) in [
        ("pdn games.pdn -o out.json", "out.json will not hold JSON; that needs --json"),
        ("analyse games.pdn --depth 1 -o out.csv", "that needs --csv"),
        ("annotate games.pdn --depth 1 -o out.html", "that needs --html FILE"),
        ("pdn games.pdn -o new/", "new/ names a folder"),
    ] {
        let run = whilter().current_dir(&folder).args(arguments.split(' ')).assert();
        let stderr = String::from_utf8_lossy(&run.get_output().stderr);
        assert!(stderr.lines().next().unwrap().contains(message), "{stderr}");
    }
}
