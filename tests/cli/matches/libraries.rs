//! CheckerBoard libraries as players.

use serde_json::json;

use super::{LIBRARY, Played, Venue, mock};

fn library(behaviour: &str) -> String {
    format!("lib={} option.behaviour={behaviour} scores=mover", LIBRARY.display())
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
    assert_eq!([0, 1].map(|at| played.summary["engines"][at]["overruns"].clone()), [8, 0]);
    let printed =
        Venue::new().run(&[library("slow"), mock("fine") + " tc=60"], "--st 0.01 --time-margin 0");
    let printed = String::from_utf8(printed.stdout).unwrap();
    assert!(printed.contains("Mock library overran its clock in 8 of 8 moves"), "{printed}");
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

/// The book level with which each engine played, as its scores betray it.
fn book_levels(played: &Played) -> [i64; 2] {
    [0, 1].map(|ply| -6 - played.games[0]["moves"][ply]["score"]["cp"].as_i64().unwrap())
}

#[test]
fn own_book_is_off_however_that_is_written() {
    for (value, level) in [("0", 0), ("off", 0), ("False", 0), ("no", 0), ("1", 3), ("true", 3)] {
        let engines = [format!("{} option.OwnBook={value}", library("fine")), library("fine")];
        assert_eq!(book_levels(&Venue::new().play(&engines, "--tc 60"))[0], level, "{value}");
    }
    let engines = [library("fine") + " option.OwnBook=maybe", mock("fine")];
    Venue::new().refuses(&engines, "", 1, "OwnBook must be true or false");
}

#[test]
fn saved_settings_are_recorded_kept_apart_and_restored() {
    let venue = Venue::new();
    venue.write("book.txt", "1");
    let engines = [library("fine") + " option.book=3", library("fine")];
    let flags = "--tc 60 --pdn games.pdn --resume";
    let played = venue.play(&engines, flags);
    assert_eq!((book_levels(&played), venue.read("book.txt")), ([3, 1], "1".into()));
    assert_eq!(played.summary["engines"][1]["options"]["book"], "1");

    venue.write("book.txt", "0");
    venue.refuses(&engines, flags, 1, "another setting of book");
    assert_eq!(venue.read("book.txt"), "0");
}

#[test]
fn an_installed_library_runs_in_checkerboards_folder() {
    let venue = Venue::new();
    let file = format!("CheckerBoard/Engines/mock{}", std::env::consts::DLL_SUFFIX);
    venue.install(&LIBRARY, &file);
    venue.write("CheckerBoard/book.txt", "1");
    let engines = ["", "dir=."].map(|dir| format!("lib={file} scores=mover {dir}"));
    assert_eq!(book_levels(&venue.play(&engines, "--tc 60")), [1, 2]);
}

#[test]
fn scores_from_blacks_side_are_turned_for_white() {
    for (engine, score) in [(library("fine"), -8), (mock("fine"), 12)] {
        let engines = [0, 1].map(|_| format!("{engine} scores=black"));
        let played = Venue::new().play(&engines, "--tc 60 --adjudicate-win 8,1");
        played.assert_every_game_ends("scores", "adjudicated");
        let game = &played.games[0];
        assert_eq!([0, 1].map(|ply| game["moves"][ply]["score"]["cp"].clone()), [score, -score]);
        assert_eq!(game["result"], if score > 0 { "black" } else { "white" });
    }
}

#[test]
fn scores_of_an_unknown_side_are_not_recorded() {
    let engines = [format!("lib={}", LIBRARY.display()), mock("fine")];
    let played = Venue::new().play(&engines, "--tc 60");
    let first = &played.games[0]["moves"][0];
    assert!(first["score"].is_null() && first["depth"].is_number(), "{first}");
    assert!(played.stderr.contains("no scores of Mock library are recorded"));
}

#[test]
fn resuming_restores_the_settings_that_a_kill_left_changed() {
    let venue = Venue::new();
    venue.write("book.txt", "1");
    let engines = [library("fine") + " option.book=3", mock("slow")];
    let mut runner = venue.begin(&engines, "--tc 60 --pairs 500");
    runner.kill().unwrap();
    runner.wait().unwrap();
    assert_eq!(venue.read("book.txt"), "3");
    assert!(venue.read("games.pdn.jsonl.settings").contains(r#"{"book":"1"}"#));

    for own_choice in ["1", "3"] {
        venue.play(&engines, "--tc 60 --pairs 1 --pdn games.pdn --resume");
        assert_eq!(venue.read("book.txt"), own_choice);
        venue.write("book.txt", "3");
    }
    assert!(!venue.path("games.pdn.jsonl.settings").exists());
}

#[test]
fn settings_that_were_kept_in_version_1_are_restored() {
    let venue = Venue::new();
    venue.install(&LIBRARY, "mock.dll");
    venue.write("book.txt", "3");
    venue.write("games.jsonl.settings", include_str!("../../data/match-settings-v1.jsonl"));
    venue.play(&["lib=mock.dll".into(), mock("fine")], "--tc 60 --journal games.jsonl --resume");
    assert_eq!(venue.read("book.txt"), "1");
}
