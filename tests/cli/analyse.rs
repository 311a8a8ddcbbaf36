//! `whilter analyse` and `whilter diagram`.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::{json_lines, whilter};

/// Black wins at once with 30-25.
const WIN_IN_ONE: &str = "B:WK29:BK22,K30";

fn analyse(args: &[&str], stdin: &str, status: i32) -> String {
    let run = whilter().arg("analyse").args(args).write_stdin(stdin).assert().code(status);
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

fn answers(args: &[&str], stdin: &str, status: i32) -> Vec<Value> {
    json_lines(analyse(&[args, &["--json"]].concat(), stdin, status).as_bytes())
}

#[test]
fn people_get_a_diagram_and_a_table() {
    let text = analyse(&[WIN_IN_ONE, "--depth=6"], "", 0);
    assert!(
        text.contains("Black to move") && text.contains("30-25      Black wins in 1"),
        "{text}"
    );
}

#[test]
fn several_fens_are_several_positions() {
    let answers = answers(&[WIN_IN_ONE, "B:W32:B4", "--depth=2"], "", 0);
    assert_eq!([&answers[0]["best"], &answers[1]["best"]], ["30-25", "4-8"]);
}

#[test]
fn a_position_may_be_typed_as_moves() {
    let answer = &answers(&["11-15", "22-18", "--depth=4"], "", 0)[0];
    assert_eq!(answer["best"], "15x22");
    let answer = &answers(&["--depth=4", "--multipv=3"], "", 0)[0];
    assert_eq!(answer["lines"].as_array().unwrap().len(), 3);
    assert_eq!(answer["lines"][0]["move"], answer["best"]);
    assert_eq!(answers(&["B:W5:B5"], "", 1)[0]["error"], "square 5 is used twice");
    whilter().args(["analyse", "--multipv=0"]).assert().code(2);
}

#[test]
fn a_bad_line_keeps_its_place_among_the_answers() {
    let file =
        format!("\u{FEFF}Endings\r\n\r\n# one\r\n{WIN_IN_ONE} easy\r\nB:W33:B1\r\nB:W32:B28\r\n");
    let answers = answers(&["-", "--depth=6"], &file, 1);
    let (skipped, answers) = answers.split_at(2);
    assert!(skipped.iter().all(|answer| answer["skipped"] == true && answer["error"].is_string()));
    assert_eq!((&answers[0]["best"], &answers[0]["note"]), (&json!("30-25"), &json!("easy")));
    assert_eq!(
        answers[1],
        json!({ "file": "stdin", "line": 5, "error": "square 33 is outside 1-32" })
    );
    assert_eq!((&answers[2]["best"], &answers[2]["score"]), (&Value::Null, &json!({ "mate": 0 })));
}

#[test]
fn a_comment_is_no_fault_and_in_a_file_gets_no_answer() {
    let list = format!("# one\n{WIN_IN_ONE}\n");
    assert_eq!(answers(&["-", "--depth=1"], &list, 0).len(), 2);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, list).unwrap();
    assert_eq!(answers(&[file.path().to_str().unwrap(), "--depth=1"], "", 0).len(), 1);
}

#[test]
fn answers_depend_neither_on_jobs_nor_on_what_came_before() {
    let moves = ["11-15", "23-19", "8-11", "22-17", "4-8", "17-13", "15-18", "24-20"];
    let mut lines: Vec<_> = (1..=moves.len()).map(|plies| moves[..plies].join(" ")).collect();
    let forwards = lines.join("\n");
    lines.reverse();
    for limit in ["--depth=9", "--nodes=5000"] {
        let mut backwards = answers(&["-", limit, "--jobs=3"], &lines.join("\n"), 0);
        backwards.reverse();
        assert_eq!(answers(&["-", limit, "--jobs=1"], &forwards, 0), backwards);
    }
}

#[test]
fn every_position_of_a_game_is_analysed() {
    let answers =
        answers(&["-", "--depth=2"], "[Event \"a\"]\n11-15 22-18\n[Event \"b\"]\n9-12", 1);
    let seen: Vec<_> =
        answers.iter().map(|a| json!([a["game"], a["ply"], a["played"], a["line"]])).collect();
    let wanted = json!([
        [1, 0, "11-15", null],
        [1, 1, "22-18", null],
        [1, 2, null, null],
        [2, null, null, 4]
    ]);
    assert_eq!(json!(seen), wanted);
}

fn spawn(args: &[&str]) -> std::process::Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whilter"));
    command.env("WHILTER_TABLEBASES", env!("CARGO_TARGET_TMPDIR")).args(args);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_co_process_answers_each_line_before_the_next_is_sent() {
    converse(&[(r#"{"id":7,"moves":["11-15"]}"#, r#""id":7"#), ("Cross", "bad request")]);
    converse(&[
        ("My Title", "passed over"),
        ("# a", "passed over"),
        ("nonsense", "not a FEN"),
        (WIN_IN_ONE, "30-25"),
        ("[Event \"x\"]", "tag of PDN"),
        ("11-15 22-18", "15x22"),
    ]);
}

fn converse(exchanges: &[(&str, &str)]) {
    let mut child = spawn(&["analyse", "-", "--json", "--depth=4", "--jobs=2"]);
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (send, replies) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(stdout).lines().try_for_each(|line| send.send(line.unwrap()))
    });
    for (line, reply) in exchanges {
        stdin.write_all(format!("{line}\n").as_bytes()).unwrap();
        assert!(replies.recv_timeout(Duration::from_secs(30)).unwrap().contains(reply));
    }
    drop(stdin);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn each_request_in_json_has_its_own_limits_and_id() {
    let requests = [
        json!({ "id": "a", "moves": ["11-15"], "depth": 5, "multipv": 3 }),
        json!({ "id": 2, "fen": "B:W33:B1" }),
        json!({ "id": [3], "fen": "startpos", "searchmoves": ["9-13"] }),
        json!({ "id": 4, "fen": "startpos", "movetime": "soon" }),
        json!({ "id": 5, "fen": "startpos", "multipv": 0 }),
        json!({ "id": 6, "fen": "startpos", "nodes": 3000, "movetime": "1h" }),
        json!("no request"),
    ];
    let lines = Vec::from_iter(requests.iter().map(Value::to_string)).join("\n");
    let found = answers(&["-", "--depth=2", "--jobs=3"], &lines, 1);
    let each = |key| json!(Vec::from_iter(found.iter().map(|answer| &answer[key])));
    assert_eq!(each("id"), json!(["a", 2, [3], 4, 5, 6, null]));
    let failed = found.iter().map(|answer| answer["error"].is_string());
    assert_eq!(Vec::from_iter(failed), [false, true, false, true, true, false, true]);
    assert_eq!((&found[0]["depth"], found[0]["lines"].as_array().unwrap().len()), (&json!(5), 3));
    assert_eq!((&found[2]["depth"], &found[2]["best"]), (&json!(2), &json!("9-13")));
    assert!(found[5]["depth"].as_u64() > Some(2));
}

#[test]
fn its_own_json_is_read_back_and_searched_as_the_flags_say() {
    let list = format!("{WIN_IN_ONE} easy\nB:W21-32:B1-12\n");
    let shallow = analyse(&["-", "--json", "--depth=1"], &list, 0);
    assert_eq!(answers(&["-", "--depth=4"], &shallow, 0), answers(&["-", "--depth=4"], &list, 0));
}

#[test]
fn csv_keeps_its_columns_and_runs_no_formula() {
    let csv =
        analyse(&["-", "--csv", "--depth=4"], &format!("{WIN_IN_ONE} =1+\"1\"\nB:W33:B1\n"), 1);
    let rows: Vec<_> = csv.lines().collect();
    assert!(rows[1].starts_with(&format!("\"{WIN_IN_ONE}\",1,30-25,,1,")), "{csv}");
    assert!(rows[1].contains(",\"'=1+\"\"1\"\"\","), "{csv}");
    let columns = |row: &&str| row.split('"').step_by(2).collect::<String>().split(',').count();
    assert_eq!(rows.iter().map(columns).collect::<Vec<_>>(), [21; 3]);
}

#[test]
fn strokes_are_found_by_default_and_sooner_with_solve() {
    let solved = |nodes, option| {
        let limits = [nodes, "--hash=4", "--option=TablebasePieces=0", option];
        let args = [&["-", "--suite"], &limits[..]].concat();
        let answers = answers(&args, include_str!("../data/strokes.txt"), 0);
        answers.last().unwrap()["solved"].as_u64().unwrap()
    };
    assert_eq!(solved("--nodes=20000", "--option=Solve=true"), 18);
    let by_default = solved("--nodes=100000", "--option=Solve=false");
    assert!(by_default >= 14, "{by_default}");
}

#[test]
fn a_suite_counts_the_problems_solved() {
    let solved =
        |answers: Vec<Value>| json!(answers.iter().map(|a| &a["solved"]).collect::<Vec<_>>());
    let notes = ["bm 30-25", "am 30-25", "win", "draw", "by nobody"];
    let file = notes.map(|note| format!("{WIN_IN_ONE} {note}\n")).concat();
    assert_eq!(
        solved(answers(&["-", "--suite", "--depth=6"], &file, 1)),
        json!([true, false, true, false, null, 2])
    );
    let pdn = ["1-0", "0-1", "30-25 *"]
        .map(|end| format!("[Event \"x\"]\n[FEN \"{WIN_IN_ONE}\"] {end}\n"))
        .concat();
    assert_eq!(
        solved(answers(&["-", "--suite", "--depth=6"], &pdn, 0)),
        json!([true, false, true, 2])
    );
    assert!(analyse(&["-", "--suite", "--depth=6"], &pdn, 0).contains("solved 2 of 3 in "));
}

#[test]
fn a_diagram_shows_the_position_after_the_moves() {
    let run = whilter()
        .args(["diagram", "B:W32:B1", "moves", "1-5", "--caption", "<x>"])
        .assert()
        .success();
    let svg = String::from_utf8_lossy(&run.get_output().stdout);
    assert!(svg.contains("<title>W:W32:B5</title>") && svg.contains("&lt;x&gt;"), "{svg}");
}

const FIRST_POSITION: &str = "W:WK19,K23:B12,K28";
const TABLE_DRAW: &str = "B:WK32:BK1";

#[test]
fn a_proven_result_looks_different_from_an_estimate() {
    let file = format!("{FIRST_POSITION}\n{TABLE_DRAW}\nB:W32:B28\nstartpos\n");
    let found = answers(&["-", "--depth=6"], &file, 0);
    let column = |key| json!(found.iter().map(|answer| &answer[key]).collect::<Vec<_>>());
    assert_eq!(column("proven"), json!(["win", "draw", "loss", null]));
    assert_eq!(column("outcome"), json!([null, null, "white", null]));
    assert_eq!(found[1]["wdl"], json!([0, 1000, 0]));
    assert_eq!(found[1]["legal"].as_array().unwrap().len(), 2);
    let chances = found[3]["wdl"].as_array().unwrap().iter().map(|it| it.as_u64().unwrap());
    assert_eq!(chances.sum::<u64>(), 1000);

    assert!(analyse(&[TABLE_DRAW], "", 0).contains(" drawn "));
    let without_tables = [TABLE_DRAW, "--depth=6", "--option=TablebasePieces=0"];
    assert_eq!(answers(&without_tables, "", 0)[0]["proven"], Value::Null);
    let csv = analyse(&[TABLE_DRAW, "--csv"], "", 0);
    assert!(csv.contains(",error,proven,wdl,legal,outcome,") && csv.contains(",draw,0 1000 0,"));
    assert!(csv.contains(",expectation\n") && csv.ends_with(",0.5\n"), "{csv}");
    assert!(analyse(&[FIRST_POSITION, "--csv"], "", 0).ends_with(",1.0\n"));
}

#[test]
fn a_win_that_the_search_finds_is_proven_too() {
    let answer = &answers(&[WIN_IN_ONE, "--depth=4", "--option=TablebasePieces=0"], "", 0)[0];
    assert_eq!(json!([answer["source"], answer["proven"]]), json!(["search", "win"]));
}

#[test]
fn every_line_obeys_the_draw_rules() {
    let twice = "W:WK5,K7:BK1 moves 7-3 1-6 3-7 6-1 7-3 1-6 3-7";
    let found = answers(&["-", "--depth=6"], &format!("{twice}\n{twice} 6-1\n"), 0);
    assert_eq!(json!([found[0]["score"], found[0]["proven"]]), json!([{ "cp": 0 }, "draw"]));
    assert_eq!(json!([found[1]["outcome"], found[1]["proven"]]), json!(["draw", null]));

    // After 26-22, White repeats a third time with 7-3.
    let repeated = "B:WK3:B12,K22 moves 22-26 3-7 26-22 7-3 22-26 3-7";
    for choice in ["--multipv=9", "--searchmoves=26-22"] {
        let found = &answers(&[repeated, choice], "", 0)[0];
        let line = found["lines"].as_array().unwrap().iter().find(|line| line["move"] == "26-22");
        assert_eq!(
            json!([line.unwrap()["score"], line.unwrap()["proven"]]),
            json!([{ "cp": 0 }, "draw"])
        );
    }
}

#[test]
fn searchmoves_limits_the_choice_and_must_be_legal() {
    let args = ["--depth=4", "--multipv=7", "--searchmoves", "9-13", "12-16"];
    assert_eq!(answers(&args, "", 0)[0]["lines"].as_array().unwrap().len(), 2);
    let refused = answers(&["--searchmoves", "9-12"], "", 1);
    assert!(refused[0]["error"].as_str().unwrap().starts_with("--searchmoves: 9-12"));
}

#[test]
fn a_suite_tells_a_flawed_problem_from_a_missed_one() {
    let file = format!(
        "{WIN_IN_ONE} bm 22-18\n{FIRST_POSITION} win\n{FIRST_POSITION} draw\n\
         B:WK32:BK1,K23 bm 23-27\n"
    );
    let found = answers(&["-", "--suite"], &file, 0);
    let seen: Vec<_> = found[..4].iter().map(|it| json!([it["solved"], it["flaw"]])).collect();
    let wanted =
        json!([[true, "second_key"], [true, null], [false, "refuted"], [false, "refuted"]]);
    assert_eq!(json!(seen), wanted);
    let text = analyse(&["-", "--suite"], &file, 0);
    assert!(text.contains("the key wins too") && text.contains("; 2 refuted; 1 with a second key"));
}

#[test]
fn a_suite_skips_whole_games() {
    let pdn = format!("[Event \"a\"] 11-15 23-19 1-0\n[FEN \"{WIN_IN_ONE}\"] 30-25 1-0\n");
    let found = answers(&["-", "--suite", "--depth=6"], &pdn, 0);
    assert_eq!(
        json!([found[0]["game"], found[1]["positions"], found[1]["skipped"]]),
        json!([2, 1, 1])
    );
}

#[test]
fn people_are_told_when_a_table_build_would_settle_a_position() {
    let hint = "`whilter tb build --pieces 7 --per-side 4 --wdl-only` would settle it";
    let text = |position, option| analyse(&[position, "--depth=2", option], "", 0);
    let seven = "B:W21,22,23,24:B1,2,3";
    assert!(text(seven, "--hash=1").contains(hint));
    assert!(!text(seven, "--option=TablebasePieces=5").contains("tb build"));
    for position in ["startpos", "Payne's Draw", "B:W14,15,22,23:BK10,1,2"] {
        assert!(!text(position, "--hash=1").contains("tb build"), "{position}");
    }
}

#[test]
fn kept_analysis_goes_on_from_its_file_and_serves_a_review() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.book");
    let file = path.to_str().unwrap();
    let keep =
        |nodes| answers(&["11-15", "--keep", file, "--hash=8", "--jobs=1", nodes], "", 0).remove(0);
    let first = keep("--nodes=10000");
    assert_eq!(json!([first["source"], first["proven"]]), json!(["book", null]));
    assert_eq!(first["lines"].as_array().unwrap().len(), 3);
    // The same command takes the next step, which is a search ten times as long.
    let saved = std::fs::read(&path).unwrap();
    assert!(keep("--nodes=10000")["nodes"].as_u64() > first["nodes"].as_u64());
    assert_ne!(std::fs::read(&path).unwrap(), saved);

    // A review takes only scores that a full search stands behind, which may take more steps.
    let option = format!("--option=BookFile={file}");
    let serves_review = || {
        let mut review = whilter();
        review.args(["annotate", "11-15 21-17", "--json", "--depth=2", &option]);
        let game = json_lines(&review.assert().success().get_output().stdout).remove(0);
        game["moves"][1]["source"] == "book"
    };
    let mut steps = std::iter::repeat_with(|| keep("--nodes=10000")).take(4);
    assert!(steps.any(|_| serves_review()));
}

#[test]
fn kept_analysis_ends_when_all_is_settled_and_keeps_the_place_of_a_bad_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("endings.book");
    let file = format!("{TABLE_DRAW}\nB:W33:B1\n{FIRST_POSITION}\nB:W32:B28\nB:W18:BK14\n");
    let found = answers(&["-", "--keep", path.to_str().unwrap()], &file, 1);
    let column = |key| json!(found.iter().map(|answer| &answer[key]).collect::<Vec<_>>());
    assert_eq!(column("proven"), json!(["draw", null, "win", "loss", "win"]));
    assert_eq!(json!([found[1]["line"], found[2]["best"]]), json!([2, "23-27"]));

    std::fs::write(&path, "1. 11-15 *").unwrap();
    analyse(&[TABLE_DRAW, "--keep", path.to_str().unwrap()], "", 1);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "1. 11-15 *");
}

#[test]
fn kept_analysis_of_a_drawn_game_agrees_with_plain_analysis() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("drawn.book");
    let won = "W:WK5,K7:BK1";
    let file = format!("{won}\n{won} moves 7-3 1-6 3-7 6-1 7-3 1-6 3-7 6-1\n");
    let verdicts = |flag: &str| {
        let found = answers(&["-", "--nodes=50000", "--hash=8", flag], &file, 0);
        Vec::from_iter(found.iter().map(|it| json!([it["outcome"], it["proven"], it["wdl"]])))
    };
    let kept = verdicts(&format!("--keep={}", path.display()));
    assert_eq!(kept, verdicts("--jobs=1"));
    assert!(kept[0][1] == "win" && kept[1][0] == "draw" && kept[1][1] != "win", "{kept:?}");
}

#[test]
fn each_csv_row_says_what_the_json_says_of_its_line() {
    let args = ["-", "--depth=4", "--multipv=2", "--suite"];
    let answer = &answers(&args, "B:W21-32:B1-12 bm 9-13\n", 0)[0];
    let sheet = analyse(&[&args[..], &["--csv"]].concat(), "B:W21-32:B1-12 bm 9-13\n", 0);
    let header = "fen,rank,move,cp,mate,depth,nodes,source,pv,played,note,file,game,ply,line,error,\
        expected,solved,solved_after,proven,wdl,legal,outcome,flaw,second_key";
    assert!(sheet.starts_with(header), "{sheet}");
    let rows = Vec::from_iter(csv::Reader::from_reader(sheet.as_bytes()).into_records().flatten());
    assert_eq!(rows.len(), 2);
    for (row, line) in rows.iter().zip(answer["lines"].as_array().unwrap()) {
        assert_eq!([&row[14], &row[16]], ["1", "bm 9-13"]);
        assert!(line["move"] == row[2] && line["score"]["cp"] == row[3].parse::<i32>().unwrap());
        assert_eq!(line["pv"], json!(Vec::from_iter(row[8].split(' '))));
    }
}

#[test]
fn traps_tell_level_moves_apart_and_agree_with_the_tables() {
    let fen = "B:WK22,K23:B13,K14,K15";
    let answer = answers(&[fen, "--traps", "--depth=6"], "", 0).remove(0);
    let lines = answer["lines"].as_array().unwrap();
    assert_eq!(lines.len(), answer["legal"].as_array().unwrap().len());
    let mut pressures = Vec::new();
    for line in lines.iter().filter(|line| line["proven"] == "draw") {
        let after = format!("{fen} moves {}", line["move"].as_str().unwrap());
        let replies = answers(&["-", "--multipv=20", "--depth=6"], &after, 0).remove(0);
        let (good, wrong): (Vec<_>, Vec<_>) =
            replies["lines"].as_array().unwrap().iter().partition(|it| it["proven"] == "draw");
        assert_eq!(line["holds"], json!(Vec::from_iter(good.iter().map(|it| &it["move"]))));
        let trap = wrong.iter().find(|it| it["move"] == line["trap"]["move"]);
        assert_eq!(trap.is_some(), !wrong.is_empty(), "{line}");
        assert!(
            trap.is_none()
                || line["trap"]["proven"] == "win" && line["trap"]["refutation"][0].is_string()
        );
        pressures.push(line["pressure"].as_f64().unwrap());
    }
    pressures.sort_by(f64::total_cmp);
    pressures.dedup();
    assert!(
        pressures.len() > 2 && pressures.iter().all(|it| (0.0..1.0).contains(it)),
        "{pressures:?}"
    );
    assert!(analyse(&[fen, "--traps", "--depth=6"], "", 0).contains(" replies hold: "));
    let csv = analyse(&[WIN_IN_ONE, "--traps", "--csv", "--depth=6"], "", 0);
    assert!(csv.lines().next().unwrap().ends_with(",pressure,holds"), "{csv}");
}
