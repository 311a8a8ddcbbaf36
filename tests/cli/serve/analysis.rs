//! Positions, files and reviews.

use serde_json::{Value, json};

use super::{START, Server};

/// A game from the server, as the page would send it back.
fn study(game: &Value) -> Value {
    let tags = Vec::from_iter(game["tags"].as_object().unwrap());
    json!({ "tags": tags, "start": game["line"]["start"], "items": flat_items(&game["line"]) })
}

fn flat_items(line: &Value) -> Vec<Value> {
    let flatten = |item: &Value| match item.get("line") {
        Some(line) => {
            let open = json!({ "kind": "open", "start": line["start"] });
            [vec![open], flat_items(line), vec![json!({ "kind": "close" })]].concat()
        }
        None => vec![item.clone()],
    };
    line["items"].as_array().unwrap().iter().flat_map(flatten).collect()
}

#[test]
fn the_tables_give_a_verdict_on_each_move() {
    let server = Server::start();
    let first_position = json!({ "start": "W:WK19,K23:B12,K28", "lines": 2 });
    let about = server.ask("position", first_position.clone());
    let (best, tables) = (&about["tables"][0], about["tables"].as_array().unwrap());
    assert_eq!(
        [&best["move"], &best["value"], &best["moves"]],
        [&json!("23-27"), &json!("win"), &json!(31)]
    );
    assert_eq!(tables.len(), about["moves"].as_array().unwrap().len());
    let report = server.ask("analyse", first_position);
    assert_eq!([&report["evaluation"], &report["source"]], ["White wins in 31", "tablebase"]);
    assert_eq!(report["lines"].as_array().unwrap().len(), 2);
}

#[test]
fn the_book_scores_each_move_and_the_opening_is_named() {
    let server = Server::start();
    let book = &server.ask("position", json!({ "start": START }))["book"];
    assert_eq!(book.as_array().unwrap().len(), 7);
    assert_eq!([&book[0]["move"], &book[0]["evaluation"]], ["11-15", "Black +0.03"]);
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
    assert_eq!(drawn["outcome"], "The position has occurred three times");
    let blocked = json!({ "start": "B:W32:B28", "lines": 3 });
    assert_eq!(server.ask("position", blocked.clone())["outcome"], "Black has no move left");
    assert_eq!(server.ask("analyse", blocked)["evaluation"], "White has won");
}

#[test]
fn a_typed_move_is_completed_or_faulted() {
    let server = Server::start();
    let typed =
        |fen, text, laws| server.ask("move", json!({ "fen": fen, "text": text, "laws": laws }));
    assert_eq!(typed("B:W6,15,32:B1", "1-19", false)["move"], "1x10x19");
    assert_eq!(typed("B:W6,15,32:B1", "1x10", true)["move"], "1x10");
    assert!(typed("B:W6,15,32:B1", "1x10", false)["fault"].to_string().contains("unfinished"));
    assert!(typed("B:W6,7,14,15:B2", "2x18", true)["fault"].to_string().contains("ambiguous"));
}

#[test]
fn a_file_is_listed_with_its_faults() {
    let server = Server::start();
    let file = b"[Black \"M\xFCller\"] 1. 11-15 23-19 *\r\n[Event \"x\"] 1. 11-14 *\r\n";
    let games = &server.post("games", file).answer()["games"];
    assert_eq!([&games[0]["tags"]["Black"], &games[0]["plies"]], [&json!("Müller"), &json!(2)]);
    assert!(games[1]["fault"].as_str().unwrap().starts_with("game 2, line 2: 11-14 is illegal"));
    for (text, last) in [
        ("[FEN \"w:bk1:w32.\"]", "W:W32:BK1"),
        ("B:W32:B1 moves 1-5", "W:W32:B5"),
        ("11-15", "W:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,12,15"),
    ] {
        assert_eq!(server.post("games", text).answer()["games"][0]["last"], last);
    }
}

#[test]
fn a_game_comes_back_from_the_page_as_it_went() {
    let server = Server::start();
    let annotated = "[Event \"x\"]\n{First} 1. 11-15!? $14 {one} (1. 9-14 22-18 (1... 22-17 $7)) 1... 23-19 *\n";
    for pdn in [annotated, &include_str!("../../data/huffed.pdn").replace('\r', "")] {
        let game = server.post("open", pdn).answer();
        assert_eq!(server.ask("save", study(&game))["pdn"], pdn);
    }
}

#[test]
fn variations_are_saved_as_deep_as_they_are_read() {
    let server = Server::start();
    let pdn = |depth| format!("1. 11-15 {}{} *", "(11-15 ".repeat(depth), ")".repeat(depth));
    let nested = |depth| {
        let mv = json!({ "kind": "move", "move": "11-15", "mark": "" });
        let mut items = vec![mv.clone()];
        for _ in 0..depth {
            items.extend([json!({ "kind": "open", "start": START }), mv.clone()]);
        }
        items.extend(vec![json!({ "kind": "close" }); depth]);
        json!({ "tags": [], "start": START, "items": items })
    };
    let read = server.post("games", pdn(100)).answer();
    assert_eq!(server.ask("save", nested(100))["pdn"], read["games"][0]["pdn"]);
    let too_deep = "nested beyond the limit of 100";
    server.post("open", pdn(101)).assert_refused(400, too_deep);
    server.post("save", nested(101).to_string()).assert_refused(400, too_deep);
    server.post("review", nested(50_000).to_string()).assert_refused(400, too_deep);
}

#[test]
fn a_review_finds_the_losing_move() {
    let server = Server::start();
    let game = server.post("open", "[FEN \"B:W18:BK10\"] 1. 10-14 18x9").answer();
    let reviewed = &server.ask("review", study(&game))["game"];
    assert_eq!(reviewed["summary"]["losing_ply"], 1);
    assert_eq!(reviewed["line"]["items"][0]["judged"]["verdict"], "blunder");
}

#[test]
fn every_ballot_is_on_offer() {
    let server = Server::start();
    let ballots = server.ask("ballots", json!({ "deck": "three-move-all" }));
    assert_eq!(ballots.as_array().unwrap().len(), 174);
    let after = server.ask("position", json!({ "start": START, "moves": ballots[0]["moves"] }));
    assert!(after["moves"][0]["fen"].as_str().unwrap().starts_with("B:"));
}
