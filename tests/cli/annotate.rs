//! `whilter annotate`.

use std::fs;

use serde_json::json;

use crate::{json_lines, whilter};

/// Black's last man walks into a capture, with another move to spare.
const THROWN_AWAY: &str =
    "[Black \"</script><b>\"]\n[FEN \"B:W18:BK10\"]\n1. 10-14 {mine <!--} 18x9 0-1";

fn annotate(args: &[&str], games: &str, status: i32) -> Vec<u8> {
    let mut command = whilter();
    command.args(["annotate", "-", "--depth=8"]).args(args).write_stdin(games);
    command.assert().code(status).get_output().stdout.clone()
}

#[test]
fn json_judges_each_move_and_names_the_losing_one() {
    let games = json_lines(&annotate(&["--json"], &format!("9-12 *\n{THROWN_AWAY}"), 1));
    assert_eq!(games[0]["line"], 1);
    let (game, first) = (&games[1], &games[1]["moves"][0]);
    assert_eq!((&game["game"], &game["losing_ply"]), (&json!(2), &json!(1)));
    assert_eq!((&first["verdict"], &first["score"]), (&json!("blunder"), &json!({ "mate": -1 })));
    assert_ne!(first["best"], first["move"]);
    assert_eq!(game["moves"][1]["verdict"], "forced");
    assert_eq!(game["white"]["accuracy"], json!(null));
}

#[test]
fn annotated_pdn_keeps_the_authors_notes_and_reads_back() {
    let pdn = String::from_utf8(annotate(&[], THROWN_AWAY, 0)).unwrap();
    for part in ["1. 10-14?? {The losing move: White wins in 1}", "(1. ", "{mine <!--}"] {
        assert!(pdn.contains(part), "{pdn}");
    }
    whilter().args(["pdn", "-"]).write_stdin(pdn.clone()).assert().success().stdout(pdn);
}

#[test]
fn annotating_again_replaces_our_notes_and_keeps_the_authors() {
    let text = |games: &str| String::from_utf8(annotate(&[], games, 0)).unwrap();
    let forced = "[Annotator \"Ann\"] [FEN \"B:W18:BK14\"] 14x23 {Black wins}";
    let once = text(&format!("{THROWN_AWAY}\n{forced}\n[Event \"c\"] 11-15 24-20 15-19 {{why}}"));
    assert_eq!(text(&once), once);

    let edited = once.replace("White wins in 1}", "White wins in 1, alas}");
    let again = text(&edited).replace('\n', " ");
    assert!(again.contains("White wins in 1, alas}"));
    assert_eq!(again.matches("The losing move").count(), 1, "{again}");
    assert!(once.contains("[Evaluations "), "the board draws its graph from this tag");
}

#[test]
fn the_opening_is_named_and_jobs_change_nothing() {
    let game = "1. 11-15 23-19 2. 8-11 22-17 3. 4-8 17-13 *\n".repeat(3);
    let one = annotate(&["--json", "--jobs=1"], &game, 0);
    assert_eq!(json_lines(&one)[0]["opening"], "Three-move ballot 11-15 23-19 8-11");
    assert_eq!(annotate(&["--json", "--jobs=3"], &game, 0), one);
}

#[test]
fn the_traditional_name_stands_beside_the_authors_opening_tag() {
    let game = "[Opening \"mine\"] 11-15 23-19 8-11 22-17 4-8 /FEN \"B:W32:B1\"/ 1-5";
    let pdn = String::from_utf8(annotate(&[], game, 0)).unwrap();
    assert!(pdn.contains("[Opening \"mine\"]\n[OpeningName \"Old Fourteenth\"]"), "{pdn}");

    let games = json_lines(&annotate(&["--json"], &format!("9-13 21-17 5-9 *\n{THROWN_AWAY}"), 0));
    let naming = |game: usize| json!([games[game]["opening_name"], games[game]["ballot"]]);
    assert_eq!([naming(0), naming(1)], [json!(["Edinburgh", 1]), json!([null, null])]);
}

#[test]
fn text_json_and_page_tell_where_the_game_left_the_book() {
    let book =
        concat!("--option=BookFile=", env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1.book");
    let game = "11-15 23-19 10-14 19x10";
    let text = |games: &str| String::from_utf8(annotate(&[book], games, 0)).unwrap();
    let (pdn, note) = (text(game), "Leaves Whilter's book");
    assert!(pdn.replace('\n', " ").contains(&format!("{{{note}, which has 8-11}}")), "{pdn}");
    assert_eq!(text(&pdn), pdn);

    let games = json_lines(&annotate(&[book, "--json"], &format!("{game} *\n{THROWN_AWAY}"), 0));
    assert_eq!(json!([games[0]["left_book_ply"], games[1]["left_book_ply"]]), json!([3, null]));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.html");
    annotate(&[book, "--html", path.to_str().unwrap()], game, 0);
    let page = fs::read_to_string(path).unwrap();
    assert!(page.contains(note));
}

#[test]
fn a_game_may_be_typed_as_moves() {
    let run = whilter().args("annotate 1. 11-15 22-18 --json --depth=2".split(' ')).assert();
    assert_eq!(json_lines(&run.success().get_output().stdout)[0]["moves"][1]["move"], "22-18");
}

#[test]
fn the_page_stands_alone_and_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.html");
    annotate(&["--html", path.to_str().unwrap()], THROWN_AWAY, 0);
    let page = fs::read_to_string(path).unwrap();
    assert!(page.contains(r"\u003c/script>\u003cb>") && page.contains(r"mine \u003c!--"));
    assert_eq!(page.matches("</script>").count(), page.matches("<script").count());
    let page = page.replace(r#"<link rel="icon" href="data:,">"#, "");
    for reference in ["src=", "<link", "\nimport ", "url("] {
        assert!(!page.contains(reference), "{reference}");
    }
}

#[test]
fn the_tables_judge_where_they_reach() {
    // A win that is far beyond one ply, and a move that gives a king away.
    let mut command = whilter();
    command
        .args(["annotate", "-", "--json", "--depth=1"])
        .write_stdin("[FEN \"B:WK32:BK1,K23\"] 23-27");
    let games = json_lines(&command.assert().success().get_output().stdout);
    let judged = &games[0]["moves"][0];
    assert_eq!((&judged["source"], &judged["verdict"]), (&json!("tablebase"), &json!("blunder")));
    assert!(judged["best_score"]["mate"].as_i64().unwrap() > 1, "{judged}");
}

fn reviewed(args: &[&str], game: &str) -> (String, serde_json::Value) {
    let pdn = String::from_utf8(annotate(args, game, 0)).unwrap().replace('\n', " ");
    (pdn, json_lines(&annotate(&[args, &["--json"]].concat(), game, 0)).remove(0))
}

#[test]
fn the_tables_prove_the_losing_move_and_quiet_moves_get_no_note() {
    let (pdn, game) = reviewed(&[], THROWN_AWAY);
    assert_eq!(game["losing_certainty"], "proven");
    assert_eq!(game["moves"][0]["proven"], "loss");
    assert!(pdn.contains("18x9 *"), "{pdn}");
}

#[test]
fn a_move_that_allows_a_repetition_is_called_that() {
    let game = "[FEN \"W:WK5,K7:BK1\"] 7-3 1-6 3-7 6-1 7-3 1-6 3-7";
    let (pdn, game) = reviewed(&[], game);
    assert!(pdn.contains("3-7?? {Allows a draw by repetition}"), "{pdn}");
    assert_eq!(game["moves"][6]["allows_draw"], "repetition");
}

#[test]
fn a_missed_capture_is_marked_and_can_be_the_losing_move() {
    let huffed = "[FEN \"B:W18,K32:B1,15\"]
        /FEN \"W:W18,K32:B5,15\"/ {Black's 1-5 misses a capture}
        /FEN \"W:W18,K32:B5\"/ {White huffs 15} 32-27 0-1";
    let (pdn, game) = reviewed(&[], huffed);
    assert!(pdn.contains("{The losing move, as 1-5 misses the capture 15x22: White wins"), "{pdn}");
    assert_eq!(game["missed_captures"][0]["verdict"], "blunder");
    assert_eq!(game["black"]["blunders"], 1);
    assert_eq!(reviewed(&[], &pdn).0, pdn);
}

#[test]
fn variations_are_checked_if_asked() {
    let game = "[FEN \"B:W18:BK10\"] 10-6 (10-14 {mine} 18x9)";
    assert!(reviewed(&[], game).0.contains("(1. 10-14 {mine}"));
    let (checked, _) = reviewed(&["--variations"], game);
    assert!(
        checked.contains("(1. 10-14?? {A blunder, which gives up the draw: White wins in 1} (1. "),
        "{checked}"
    );
    // A line that is not judged again keeps its notes, and they are still known as ours.
    let (kept, _) = reviewed(&[], &checked);
    assert!(kept.contains("(1. 10-14?? {A blunder"), "{kept}");
    assert_eq!(reviewed(&["--variations"], &kept).0, checked);
}

#[test]
fn a_thrown_win_is_called_that_and_the_review_says_how_deep_it_went() {
    let game = "[FEN \"B:W12,13,K32:B3,4,K6\"] 1. 3-7 32-27 2. 7-10 27-23 *";
    let run = whilter().args(["annotate", "-", "--json"]).write_stdin(game).assert().success();
    let review = json_lines(&run.get_output().stdout).remove(0);
    let first = &review["moves"][0];
    assert_eq!(json!([first["misses"], first["best"]]), json!(["win", "4-8"]));
    assert_eq!(review["black"]["missed_wins"], 1);
    assert!(review["nodes"].as_u64().unwrap() >= 1_500_000, "{review}");
    assert!(first["depth"].as_u64() >= review["least_depth"].as_u64().max(Some(20)));
    assert!(reviewed(&[], "11-15 23-19").0.contains("[ReviewDepth \"8\"]"));
}
