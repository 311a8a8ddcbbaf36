//! CheckerBoard libraries as players.

use serde_json::json;

use super::{LIBRARY, Venue, mock};

fn library(behaviour: &str) -> String {
    format!("lib={} option.behaviour={behaviour}", LIBRARY.display())
}

#[test]
fn a_library_plays_both_colours_and_is_sent_the_history() {
    let played = Venue::new().play(&[library("fine"), library("fine")], "--tc 1");
    played.assert_every_game_ends("repetition", "third");
    assert_eq!(
        [&played.games[0]["black"], &played.games[0]["white"]],
        ["Mock library", "Mock library (2)"]
    );
    let last = &played.games[0]["moves"][7];
    assert_eq!(
        json!([last["move"], last["score"], last["depth"]]),
        json!(["28-32", {"cp": -8}, 7])
    );
}

#[test]
fn an_overrun_is_charged_but_does_not_forfeit() {
    let played =
        Venue::new().play(&[library("slow"), mock("fine") + " tc=60"], "--tc 0.02 --time-margin 0");
    assert_eq!(played.score(), [0, 2, 0, 0]);
    assert!(played.summary["engines"][0]["seconds"].as_f64().unwrap() >= 8.0 * 0.05);
}

#[test]
fn a_faulty_library_forfeits_and_the_match_goes_on() {
    for (behaviour, ending) in
        [("crash", "crash"), ("illegal", "illegal_move"), ("hang", "silence")]
    {
        let played =
            Venue::new().play(&[library(behaviour), mock("fine")], "--tc 60 --timeout 1.5");
        assert_eq!(played.score(), [0, 0, 2, 2]);
        played.assert_every_game_ends(ending, "Mock library");
    }
}

#[test]
fn what_a_library_cannot_do_is_refused() {
    let venue = Venue::new();
    venue.refuses(&[library("fine"), mock("fine")], "--depth 3", 2, "a library obeys only time");
    venue.refuses(&["lib=kings.fen".into(), mock("fine")], "", 1, "kings.fen could not be started");
}
