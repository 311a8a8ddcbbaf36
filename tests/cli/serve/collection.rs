//! Collections: listed, searched, explored, edited and saved.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};

use super::{START, Server};
use crate::whilter;

const FAULTY: &str = "[Event \"Mistyped\"]\n1. 11-14 {worth keeping} *\n";

fn file() -> String {
    format!(
        "[Black \"Tinsley, Marion\"]\n[White \"Chinook\"]\n[Date \"1994.??.??\"]\n\
         1. 11-15 23-19 2. 9-14 1-0\n\n{FAULTY}\n\
         [Black \"Long\"]\n[Date \"1950.01.02\"]\n1. 9-14 23-19 2. 11-15 22-17 1/2-1/2\n\n\
         [Event \"A problem\"]\n[FEN \"B:W32:B12\"]\n1. 12-16 *\n"
    )
}

fn collect(server: &Server, file: &str) -> Value {
    json!({ "id": server.post("collect", file).answer()["id"], "edits": [] })
}

fn numbers(server: &Server, collection: &Value, wishes: Value) -> Value {
    let mut selection = json!({
        "words": "", "eitherColour": false, "unique": false, "problems": false,
        "order": "number", "skip": 0, "count": 9,
    });
    selection.as_object_mut().unwrap().extend(wishes.as_object().unwrap().clone());
    let listing = server.ask("games", json!({ "collection": collection, "selection": selection }));
    listing["rows"].as_array().unwrap().iter().map(|row| row["number"].clone()).collect()
}

#[test]
fn games_are_filtered_and_sorted_under_the_numbers_of_their_file() {
    let server = Server::start();
    let collection = collect(&server, &file());
    let transposed = &server.read("11-15 23-19 9-14")["items"][2]["fen"];
    for (wishes, expected) in [
        (json!({}), json!([2, 1, 3, 4])),
        (json!({ "words": "Tinsley, Chinook" }), json!([1])),
        (json!({ "words": "12" }), json!([])),
        (json!({ "words": "3" }), json!([3])),
        (json!({ "result": "1/2-1/2" }), json!([3])),
        (json!({ "reaching": transposed, "order": "oldest" }), json!([3, 1])),
        (json!({ "unique": true, "order": "newest", "skip": 1 }), json!([3, 4])),
        (json!({ "problems": true }), json!([4])),
    ] {
        assert_eq!(numbers(&server, &collection, wishes.clone()), expected, "{wishes}");
    }
}

#[test]
fn edits_are_explored_and_saved_with_every_other_game() {
    let server = Server::start();
    let unedited = collect(&server, &file());
    let edit = |number, text| json!({ "number": number, "game": server.read(text) });
    let edits = [edit(3, "11-15 {mine} 22-18 0-1"), edit(6, "12-16 {new}")];
    let edited = json!({ "id": unedited["id"], "edits": edits });
    let most_played = |collection| {
        let explored = server.ask("explore", json!({ "collection": collection, "fen": START }));
        explored["moves"][0]["tally"].clone()
    };
    assert_eq!(most_played(&edited), json!({ "games": 2, "black": 1, "draw": 0, "white": 1 }));
    let saved = server.ask("export", edited.clone());
    let saved = BASE64_STANDARD.decode(saved["base64"].as_str().unwrap()).unwrap();
    let saved = str::from_utf8(&saved).unwrap();
    let places = ["Tinsley", FAULTY, "{mine}", "A problem", "{new}"].map(|part| saved.find(part));
    assert!(places[0].is_some() && places.is_sorted(), "{saved}");
    assert_eq!(server.post("collect", saved).answer()["games"], 5);
    let in_file = server.ask("game", json!({ "collection": edited, "number": 3 }));
    assert_eq!(in_file["tags"][0], json!(["Black", "Long"]));
    let taken_back = json!({ "id": unedited["id"], "edits": [edits[1]] });
    assert_eq!(most_played(&taken_back)["games"], 1);
    assert_eq!(most_played(&unedited)["games"], 1);
}

#[test]
fn games_are_sorted_by_a_year_wherever_their_tags_have_it() {
    let server = Server::start();
    let tags = [
        "Event \"Ohio 1946, game 2\"",
        "Event \"Club\"",
        "Date \"1950.11.02\"",
        "Date \"15/08/1938\"",
        "Date \"1950.2.9\"",
    ];
    let collection = collect(&server, &tags.map(|tag| format!("[{tag}] 11-15 *\n")).concat());
    assert_eq!(numbers(&server, &collection, json!({ "order": "oldest" })), json!([4, 1, 5, 3, 2]));
    assert_eq!(numbers(&server, &collection, json!({ "order": "newest" })), json!([3, 5, 1, 4, 2]));
}

#[test]
fn a_problem_is_posed_by_its_claim() {
    let server = Server::start();
    let posed = |file: &str| json!({ "collection": collect(&server, file), "number": 1 });
    let row = server.ask("problem", posed("B:WK19,K27:B12,K28 Black to play, White to win\n"));
    assert_eq!(
        (&row["start"], &row["claim"]["value"]),
        (&json!("B:WK19,K27:B12,K28"), &json!("loss"))
    );
    let game = server.ask("problem", posed("[FEN \"W:WK19,K23:B12,K28\"] 1... 23-27 28-32 0-1"));
    let claim =
        json!({ "value": "win", "best": ["23-27"], "avoid": [], "solution": ["23-27", "28-32"] });
    assert_eq!(game["claim"], claim);
    let unsound = posed("B:WK19,K27:B12,K28 White to play and win\n");
    server.post("problem", unsound.to_string()).assert_refused(400, "White is to play");
}

#[test]
fn a_file_that_the_server_lacks_is_asked_for() {
    let unknown = json!({ "id": "1-0", "edits": [] });
    Server::start().post("export", unknown.to_string()).assert_refused(410, "send the file again");
}

#[test]
fn the_command_line_names_a_collection() {
    let path = "tools/examples/games.pdn";
    let server = Server::with(&[path], env!("CARGO_TARGET_TMPDIR").as_ref());
    let named = server.ask("about", Value::Null)["named"].take();
    assert_eq!(named["name"], "games.pdn");
    assert_eq!(server.get("/named").text(), std::fs::read_to_string(path).unwrap());
    let collection = json!({ "id": named["id"], "edits": [] });
    assert_eq!(numbers(&server, &collection, json!({ "count": 1 })), json!([1]));
    let missing = whilter().args(["serve", "--port=0", "missing.pdn"]).assert().code(1).stdout("");
    assert!(String::from_utf8_lossy(&missing.get_output().stderr).contains("missing.pdn"));
}
