//! Positions, files and reviews.

use serde_json::{Value, json};

use super::{START, Server};

impl Server {
    pub(super) fn read(&self, text: &str) -> Value {
        self.ask("read", json!({ "text": text }))
    }
}

#[test]
fn the_tables_prove_a_verdict_on_each_move() {
    let server = Server::start();
    let first_position = json!({ "start": "W:WK19,K23:B12,K28", "lines": 2 });
    let about = server.ask("position", first_position.clone());
    let tables = about["tables"].as_array().unwrap();
    assert_eq!(tables[0]["move"], "23-27");
    assert_eq!(tables.len(), about["moves"].as_array().unwrap().len());
    let report = server.ask("analyse", first_position);
    assert_eq!(report["evaluation"], tables[0]["evaluation"]);
    assert_eq!(report["evaluation"]["words"], "White wins in 31");
    assert_eq!(report["lines"].as_array().unwrap().len(), 2);
    let drawn = server.ask("analyse", json!({ "start": "B:WK32:BK1", "lines": 1 }));
    assert_eq!(drawn["evaluation"]["words"], "drawn");
    assert_eq!(drawn["evaluation"]["proven"], true);
}

#[test]
fn only_the_chosen_moves_are_searched_or_weighed() {
    let server = Server::start();
    let start = "B:W18:BK10";
    let report = server.ask("analyse", json!({ "start": start, "lines": 9, "only": ["10-14"] }));
    assert_eq!(report["lines"].as_array().unwrap().len(), 1);
    assert_eq!(report["lines"][0]["pv"][0]["move"], "10-14");
    let weighed = server.ask("weigh", json!({ "start": start, "move": "10-14" }));
    assert_eq!([&weighed["best"]["value"], &weighed["tried"]["value"]], ["draw", "loss"]);
}

#[test]
fn the_book_scores_each_move_and_the_opening_is_named() {
    let server = Server::start();
    let book = &server.ask("position", json!({ "start": START }))["book"];
    assert_eq!(book.as_array().unwrap().len(), 7);
    assert_eq!([&book[0]["move"], &book[0]["evaluation"]["words"]], ["11-15", "Black +0.03"]);
    let sound = book.as_array().unwrap().iter().map(|entry| entry["sound"] == true);
    assert!(book[0]["sound"] == true && sound.rev().is_sorted(), "{book}");
    let exchange = json!({ "start": START, "moves": ["11-15", "22-18", "15x22"] });
    assert_eq!(server.ask("position", exchange)["opening"], "Single Corner, ballot 120");
    let ending = server.ask("position", json!({ "start": "B:WK32:BK1" }));
    assert_eq!([&ending["book"], &ending["opening"]], [&json!([]), &json!("")]);
}

#[test]
fn a_game_that_is_over_says_why() {
    let server = Server::start();
    let shuffle = ["1-5", "32-28", "5-1", "28-32"].repeat(2);
    let drawn = server.ask("position", json!({ "start": "B:WK32:BK1", "moves": shuffle }));
    assert_eq!(drawn["outcome"], "Drawn by repetition: the position has occurred three times");
    let blocked = json!({ "start": "B:W32:B28", "lines": 3 });
    assert_eq!(server.ask("position", blocked.clone())["outcome"], "Black has no move left");
    assert_eq!(server.ask("analyse", blocked)["evaluation"]["words"], "White has won");
}

#[test]
fn a_typed_move_is_completed_or_faulted() {
    let server = Server::start();
    let typed = |fen, text, laws| {
        server.post("move", json!({ "fen": fen, "text": text, "laws": laws }).to_string())
    };
    assert_eq!(typed("B:W6,15,32:B1", "1-19", false).answer(), "1x10x19");
    assert_eq!(typed("B:W6,15,32:B1", "1x10", true).answer(), "1x10");
    typed("B:W6,15,32:B1", "1x10", false).assert_refused(400, "unfinished");
    typed("B:W6,7,14,15:B2", "2x18", true).assert_refused(400, "ambiguous");
}

#[test]
fn a_position_is_read_in_any_form_and_the_usual_start_too() {
    let server = Server::start();
    let usual = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12";
    for (text, start, plies) in [
        (usual, usual, 0),
        ("startpos", usual, 0),
        ("[FEN \"w:bk1:w32.\"]", "W:W32:BK1", 0),
        ("B:W32:B1 moves 1-5", "B:W32:B1", 1),
        ("11-15 23-19 8-11\n22-17 4-8", usual, 5),
        ("Single Corner", usual, 2),
        ("ballot 120", usual, 3),
        ("\"11-15 22-18\"", usual, 2),
        ("first position", "W:WK19,K23:B12,K28", 0),
        ("name,fen\r\nMine,\"W:W31,32:BK1\"\r\n", "W:W31,32:BK1", 0),
        ("\u{feff}Mine\tW:W31,32:BK1\n", "W:W31,32:BK1", 0),
    ] {
        let game = server.read(text);
        assert_eq!(game["start"], start, "{text}");
        assert_eq!(game["items"].as_array().unwrap().len(), plies, "{text}");
    }
}

#[test]
fn a_position_is_shown_after_its_moves_and_a_game_before_them() {
    let server = Server::start();
    for (text, ply) in
        [("Single Corner", 2), ("ballot 120", 3), ("[Event \"A\"] 1. 11-15 22-18 *", 0)]
    {
        assert_eq!(server.post("collect", text).answer()["ply"], ply, "{text}");
    }
}

#[test]
fn an_unnumbered_list_keeps_its_comments_marks_and_result() {
    let server = Server::start();
    let saved = server.ask("save", server.read("11-15! {good} 23-19 1-0"));
    assert_eq!(saved["pdn"], "[Result \"1-0\"]\n1. 11-15! {good} 1... 23-19 *\n");
}

#[test]
fn a_game_comes_back_from_the_page_as_it_went() {
    let server = Server::start();
    for pdn in [
        "{First} 1. 11-15!? $14 {one} (1. 9-14 22-18 (1... 22-17 $7)) 1... 23-19! $2 *\n",
        "1. 11-15 23-19 {If instead} (1... 22-18) {but after} (1... 24-20) {he loses} *\n",
        "[White \"b\"]\n[FEN \"B:W32:B1\"]\n[Black \"a\"]\n1. 1-5 *\n",
        &include_str!("../../data/huffed.pdn").replace('\r', ""),
    ] {
        assert_eq!(server.ask("save", server.read(pdn))["pdn"], pdn);
    }
}

#[test]
fn variations_are_saved_as_deep_as_they_are_read() {
    let server = Server::start();
    let pdn = format!("1. 11-15 {}{} *", "(11-15 ".repeat(100), ")".repeat(100));
    let nested = |depth| {
        let mv = json!({ "kind": "move", "move": "11-15", "fen": "", "mark": "" });
        let mut items = vec![mv.clone()];
        for _ in 0..depth {
            items.extend([json!({ "kind": "open", "start": START }), mv.clone()]);
        }
        items.extend(vec![json!({ "kind": "close" }); depth]);
        json!({ "tags": [], "start": START, "items": items })
    };
    assert_eq!(server.ask("save", nested(100)), server.ask("save", server.read(&pdn)));
    let too_deep = "nested beyond the limit of 100";
    server.post("save", nested(101).to_string()).assert_refused(400, too_deep);
    server.post("review", nested(50_000).to_string()).assert_refused(400, too_deep);
}

#[test]
fn a_review_finds_the_losing_move_and_is_saved_with_its_scores() {
    let server = Server::start();
    let game = server.read("[FEN \"B:W18:BK10\"] 1. 10-14 18x9");
    let reviewed = server.ask("review", game)["game"].take();
    let judged = reviewed["items"][0]["judged"].clone();
    assert_eq!([&judged["verdict"], &judged["blame"]], ["blunder", "The losing move"]);
    let reopened = server.read(server.ask("save", reviewed.clone())["pdn"].as_str().unwrap());
    assert_eq!(reopened["items"][0]["judged"], judged);
    assert_eq!(reopened["tags"], reviewed["tags"]);
}

#[test]
fn every_ballot_is_on_offer() {
    let server = Server::start();
    let ballots = server.ask("ballots", json!({ "deck": "three-move-all" }));
    assert_eq!(ballots.as_array().unwrap().len(), 174);
    let after = server.ask("position", ballots[0]["path"].clone());
    assert!(after["moves"][0]["fen"].as_str().unwrap().starts_with("B:"));
    let eleven_man = server.ask("ballots", json!({ "deck": "eleven-man" }));
    assert!(eleven_man[0]["name"].as_str().unwrap().starts_with("without 5 and 21: "));
}

#[test]
fn the_board_proves_and_finds_traps_as_the_commands_do() {
    let (server, fen) = (Server::start(), "W:WK22,K27:B13,K14,K15");
    let told = |fen: &str, args: &[&str]| -> serde_json::Value {
        let run = crate::whilter().args(args).args([fen, "--json", "--hash=4"]).assert().success();
        serde_json::from_slice(&run.get_output().stdout).unwrap()
    };
    let proof = server.ask("prove", json!({ "start": fen }));
    let (best, by_command) = (&proof["lines"][0], told(fen, &["prove", "--pv"]));
    let moves = Vec::from_iter(best["pv"].as_array().unwrap().iter().map(|it| &it["move"]));
    assert_eq!(proof["heading"], "Proven: a draw");
    assert_eq!((&json!(moves), &best["only"]), (&by_command["pv"], &by_command["only"]));

    let fen = "B:WK22,K23:B13,K14,K15";
    let first = server.ask("traps", json!({ "start": fen }))["lines"][0]["pv"].take();
    let lines = told(fen, &["analyse", "--traps", "--depth=8"])["lines"].take();
    let same = lines.as_array().unwrap().iter().find(|line| line["move"] == first[0]["move"]);
    assert_eq!(same.unwrap()["trap"]["move"], first[1]["move"]);
}
