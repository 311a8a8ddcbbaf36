//! `whilter puzzles`.

use std::fs;

use serde_json::json;

use crate::{json_lines, whilter};

/// Black can give one man for two, and misses it.
const MISSED_SHOT: &str =
    "[Black \"<b>Ann\"] [White \"Bo\"] [FEN \"B:W17,21,22,23,28:B1,6,10,14,15\"] 1. 6-9 *\n";
const PAYNES_DRAW: &str = "[FEN \"W:WK22,K27:B13,K14,K15\"] 1... 27-24 *\n";

fn puzzles(args: &[&str], games: &str, status: i32) -> Vec<u8> {
    let mut command = whilter();
    command.args(["puzzles", "-"]).args(args).write_stdin(games);
    command.assert().code(status).get_output().stdout.clone()
}

#[test]
fn each_position_is_set_once_and_a_bad_game_fails_alone() {
    let games = [PAYNES_DRAW, "[Event \"x\"] 9-12 *\n", PAYNES_DRAW, MISSED_SHOT].concat();
    let found = json_lines(&puzzles(&["--json"], &games, 1));
    let keys =
        |index: usize| json!(["game", "ply", "goal", "played"].map(|key| &found[index][key]));
    assert_eq!([keys(0), keys(2)], [json!([1, 0, "draw", "27-24"]), json!([4, 0, "win", "6-9"])]);
    assert_eq!(json!([found[0]["solution"][0], found[0]["proven"]]), json!(["27-23", true]));
    assert!(found[1]["error"].is_string() && found.len() == 3);
    // It goes on to the capture that is its point.
    assert_eq!(found[2]["solution"], json!(["15-18", "22x15", "10x19x26", "17x10", "6x15"]));
}

#[test]
fn the_audit_finds_the_pdn_sound_and_the_sheet_keeps_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sheet.html");
    let games = [PAYNES_DRAW, MISSED_SHOT].concat();
    let pdn = puzzles(&["--html", path.to_str().unwrap()], &games, 0);
    let mut audit = whilter();
    audit.args(["prove", "--audit", "-", "--json", "--nodes=20000"]).write_stdin(pdn);
    let audits = json_lines(&audit.assert().success().get_output().stdout);
    assert_eq!(json!([audits[0]["stated"], audits[0]["verdict"]]), json!(["draw", "sound"]));
    assert_eq!(audits[1]["stated"], "win");

    let sheet = fs::read_to_string(path).unwrap();
    let (diagrams, answers) = sheet.split_once("<h2>Answers").unwrap();
    assert_eq!([diagrams.matches("<svg").count(), answers.matches("<li>").count()], [2, 2]);
    assert!(!diagrams.contains("27-23") && answers.contains("&lt;b&gt;Ann v Bo"));
}
