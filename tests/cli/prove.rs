//! Proofs, and audits of problems.

use rand::{RngExt, SeedableRng, seq::index};
use rand_pcg::Pcg64;
use serde_json::{Value, json};
use whilter::{
    notation::join_moves,
    rules::{Bitboard, Color, Game, Position},
};

use crate::{json_lines, whilter};

const SMALL: [&str; 6] = ["--hash", "4", "--threads", "2", "--option", "TablebasePieces=4"];

#[test]
fn each_position_gets_its_value_or_its_bounds_and_a_bad_line_its_error() {
    let lines = "W:W31,27,19:B17,12,5\nB:W33:B1\nFirst Position\nstartpos\n";
    let mut command = whilter();
    command.args(["prove", "-", "--json", "--nodes", "300000"]).args(SMALL);
    let answers = json_lines(&command.write_stdin(lines).assert().code(1).get_output().stdout);
    let summary = |index: usize| {
        json!(["value", "at_least", "at_most", "best"].map(|key| &answers[index][key]))
    };
    assert_eq!(answers[0]["value"], "win");
    assert_eq!(answers[1]["line"], 2);
    assert_eq!(summary(2), json!(["win", "win", "win", "23-27"]));
    assert_eq!(summary(3), json!(["unknown", "loss", "win", null]));
}

#[test]
fn an_audit_gives_each_problem_its_verdict_and_counts_them() {
    let problems = r#"
        [FEN "B:WK29:BK18"] [Result "1-0"] 1. 18-22 1-0

        [FEN "B:W21,K5:BK17,K14"] [Result "1-0"] 1-0

        [FEN "B:WK32:BK1"] [Result "0-1"] 0-1

        [FEN "B:W21-32:B1-12"] [Result "1/2-1/2"] 1/2-1/2
    "#;
    let audit = |flags: &[&str]| {
        let mut command = whilter();
        command.args(["prove", "--audit", "-", "--nodes", "5000"]).args(SMALL).args(flags);
        command.write_stdin(problems).assert().success().get_output().stdout.clone()
    };
    let rows = json_lines(&audit(&["--json"]));
    let verdicts = Vec::from_iter(rows.iter().map(|row| &row["verdict"]));
    assert_eq!([verdicts[0], verdicts[2], verdicts[3]], ["sound", "refuted", "unproven"]);
    assert_eq!(rows[1]["keys"], json!(["17-22", "17-13"]));
    assert_eq!(
        json!(["game", "stated", "value"].map(|key| &rows[2][key])),
        json!([3, "loss", "draw"])
    );
    let text = String::from_utf8(audit(&[])).unwrap();
    assert!(
        text.contains("a draw; stated: White wins") && text.ends_with("1 refuted, 1 unproven\n"),
        "{text}"
    );
}

fn answers(arguments: &str, input: &str) -> Vec<Value> {
    let mut command = whilter();
    command.args(arguments.split(' ')).args(["-", "--json"]).write_stdin(input);
    json_lines(&command.assert().success().get_output().stdout)
}

#[test]
fn the_audit_and_the_suite_give_one_verdict_on_what_a_line_claims() {
    let rows = [
        ("B:WK19,K27:B12,K28 Black to play, White to win", "sound", json!(null)),
        ("W:WK19,K23:B12,K28 bm 19-24; win", "refuted", json!("refuted")),
        ("W:WK19,K23:B12,K28 bm 23-27 19-24", "refuted", json!("refuted")),
        ("B:WK19,K23:B12,K28 Black wins", "refuted", json!("refuted")),
        ("W:WK19,K23:B12,K28 win", "sound", json!(null)),
        ("W:WK19,K23:B12,K28 Draw study; bm 23-27", "sound", json!(null)),
        ("B:WK29:BK22,K30 bm 30-25", "cooked", json!("second_key")),
    ];
    let file = rows.each_ref().map(|row| row.0).join("\n");
    let [audits, attempts] = ["prove --audit", "analyse --suite"].map(|it| answers(it, &file));
    for (index, (line, verdict, flaw)) in rows.iter().enumerate() {
        assert_eq!(audits[index]["verdict"], *verdict, "{line}");
        assert_eq!(attempts[index]["flaw"], *flaw, "{line}");
    }
    let named = answers("prove --audit", "W:WK19,K23:B12,K28 Draw study").remove(0);
    assert_eq!(json!([named["verdict"], named["stated"]]), json!(["sound", null]));
}

#[test]
fn prove_and_the_tables_agree_whatever_was_played_before() {
    let mut random = Pcg64::seed_from_u64(30);
    let games = Vec::from_iter((0..60).map(|round| {
        let squares = index::sample(&mut random, 24, 3 + round % 3).into_vec();
        let side =
            |first| Bitboard(squares.iter().skip(first).step_by(2).map(|bit| 16 << bit).sum());
        let kings = (side(0) | side(1)) & Bitboard(random.random::<u32>() | random.random::<u32>());
        let mut game =
            Game::new(Position::new(side(0), side(1), kings, Color::ALL[round % 2]).unwrap());
        // Repetitions, and in half of the games nearly all the quiet plies that the rule allows.
        for _ in 0..[7, 78][round / 2 % 2] {
            let moves = game.position().legal_moves();
            let quiet = moves.iter().filter(|&&mv| !game.position().play(mv).has_capture());
            let Some(&mv) = quiet.max_by_key(|&&mv| game.repeats(mv)) else { break };
            game.push(mv);
        }
        game
    }));
    let played =
        |game: &Game| format!("{} moves {}\n", game.start(), join_moves(game.moves(), " "));
    let games = Vec::from_iter(games.iter().filter(|game| !game.moves().is_empty()));
    assert!(games.iter().filter(|game| game.quiet_plies() == 78).count() >= 5);
    let with_history: String = games.iter().map(|game| played(game)).collect();
    let without: String = games.iter().map(|game| format!("{}\n", game.position())).collect();
    let verdicts = |command, input| {
        let keys = |it: &Value| json!(["fen", "value", "plies", "best"].map(|key| &it[key]));
        Vec::from_iter(answers(command, input).iter().map(keys))
    };
    let probed = verdicts("tb probe", &without);
    assert_eq!(probed.len(), games.len());
    assert_eq!(verdicts("tb probe", &with_history), probed);
    assert_eq!(verdicts("prove", &with_history), probed);
}

#[test]
fn within_the_tables_the_play_is_that_of_a_probe() {
    let file = "First Position\nPayne's Draw\nB:WK32,K28:BK1,K5,K6\n";
    let play = |it: &Value| json!(["pv", "only", "tries"].map(|key| &it[key]));
    let [proven, probed] = ["prove --pv", "tb probe --pv"].map(|command| answers(command, file));
    assert!(proven.iter().map(play).eq(probed.iter().map(play)));
    assert_eq!(proven[0]["pv"].as_array().unwrap().len(), 61);
}

#[test]
fn without_a_proof_the_search_gives_its_move_and_its_play_as_an_estimate() {
    let (flags, fen) =
        ("prove --pv --threads=1 --nodes=6000000", "B:WK6,12,16,20,21:B3,5,8,14,K19");
    let answer = answers(flags, fen).remove(0);
    assert_eq!(json!([answer["value"], answer["estimated"]]), json!(["unknown", true]));
    assert_eq!([&answer["estimate"]["move"], &answer["pv"][0]], ["14-18"; 2], "{answer}");
    assert!(answer["estimate"]["score"]["cp"].as_i64().unwrap() > 65, "{answer}");
    let run = whilter().args(["prove", "--pv", "--nodes=5000", fen]).assert().success();
    let text = String::from_utf8_lossy(&run.get_output().stdout);
    assert!(text.contains("; estimate: ") && text.contains("\n  estimate: "), "{text}");
    whilter().args(["prove", "--threads=0"]).assert().code(2);
}
