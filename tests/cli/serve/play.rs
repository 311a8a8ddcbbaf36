//! Games against the engine.

use serde_json::{Value, json};

use super::{START, Server};

fn sheet(start: &str, laws: bool, deeds: Value) -> Value {
    let opening = json!({ "start": start });
    json!({ "opening": opening, "laws": laws, "color": "Black", "lot": 1, "round": 0, "deeds": deeds })
}

fn by_black(route: &[u8]) -> Value {
    json!({ "by": "Black", "kind": "move", "route": route })
}

#[test]
fn the_engine_takes_each_choice_where_it_alone_is_best() {
    let server = Server::start();
    for (start, lapse, choice) in [
        // The huff wins a man for nothing.
        ("B:W18,29,30,31:B1,2,11,15", [1, 5], "huff"),
        // The capture gives up a man for three, and the move that was played would spoil that.
        ("B:W18,23,26,31,32:B1,7,9,11,14,15", [7, 10], "compel"),
        // The piece that should have taken is needed as the first of three to be jumped.
        ("B:W25,32:B1,7,15,22", [1, 5], "stand"),
    ] {
        let sheet = sheet(start, true, json!([by_black(&lapse)]));
        let deed = server.ask("act", json!({ "sheet": sheet, "skill": 20 }));
        assert_eq!(deed["kind"], choice, "{start}");
    }
}

#[test]
fn only_the_laws_allow_a_missed_capture_and_they_draw_lots() {
    let server = Server::start();
    let missed = |laws| sheet("B:W18,32:B1,15", laws, json!([by_black(&[1, 5])]));
    server.post("play", missed(false).to_string()).assert_refused(400, "illegal");
    let view = server.ask("play", missed(true));
    assert_eq!(
        view["choices"],
        json!([{ "kind": "huff", "square": 15 }, { "kind": "compel" }, { "kind": "stand" }])
    );
    assert_eq!(view["player"], "White");
}

#[test]
fn nothing_follows_the_end_of_a_game() {
    let server = Server::start();
    let resign = json!({ "by": "Black", "kind": "resign" });
    let resigned = sheet(START, false, json!([resign]));
    let view = server.ask("play", resigned.clone());
    assert_eq!(view["ending"], json!({ "result": "0-1", "cause": "Black resigned" }));
    let more = sheet(START, false, json!([resign, by_black(&[11, 15])]));
    server.post("play", more.to_string()).assert_refused(409, "the game is over");
    let question = json!({ "sheet": resigned, "skill": 3 });
    server.post("act", question.to_string()).assert_refused(409, "the game is over");
}

#[test]
fn a_draw_is_taken_when_behind_or_level_with_little_left() {
    let server = Server::start();
    for (start, refusal) in [
        (START, json!("there is too much play left")),
        ("B:WK31,K32:BK1", json!("it likes its position")),
        ("B:WK32:BK1", Value::Null),
        ("B:W25-32:B1-12", Value::Null),
    ] {
        assert_eq!(
            server.ask("draw", sheet(start, false, json!([])))["refusal"],
            refusal,
            "{start}"
        );
    }
}

#[test]
fn the_page_is_told_each_level_and_its_rating() {
    let levels = whilter::engine::Level::all()
        .map(|it| json!({ "skill": it.skill, "elo": it.elo, "margin": it.margin }));
    assert_eq!(Server::start().ask("about", json!(null))["levels"], json!(Vec::from_iter(levels)));
}
