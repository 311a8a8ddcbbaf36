//! Engines that behave, and engines that do not.

use serde_json::json;
use whilter::{
    notation::join_moves,
    rules::{Game, QUIET_PLY_LIMIT},
};

use super::{Venue, mock, self_play::whilter};

#[test]
fn a_game_is_played_to_its_end_and_reported() {
    let played = Venue::new().play(&[mock("fine"), mock("slow")], "--depth 1");
    assert_eq!(played.score(), [0, 2, 0, 0]);
    assert_eq!(played.summary["pentanomial"], json!([0, 0, 1, 0, 0]));
    played.assert_every_game_ends("repetition", "third repetition");
    assert_eq!([&played.games[0]["black"], &played.games[1]["black"]], ["fine", "slow"]);
    let first = &played.games[0]["moves"][0];
    assert_eq!(
        json!([first["move"], first["score"], first["depth"]]),
        json!(["1-5", {"cp": 12}, 7])
    );
    let slow = &played.summary["engines"][1];
    assert!(slow["moves"] == 8 && slow["seconds"].as_f64().unwrap() >= 8.0 * 0.02, "{slow}");
}

#[test]
fn the_40_move_rule_counts_the_moves_of_the_opening() {
    let mut game = Game::new("B:WK31,K32:BK1,K2".parse().unwrap());
    while game.moves().len() < QUIET_PLY_LIMIT - 1 {
        let is_new_and_safe = |&mv: &_| {
            let next = game.position().play(mv);
            let has_capture = next.legal_moves().into_iter().any(|reply| reply.is_capture());
            !has_capture && !game.positions().contains(&next)
        };
        game.push(game.position().legal_moves().into_iter().find(is_new_and_safe).unwrap());
    }
    let venue = Venue::new();
    venue.write("late.txt", format!("{} moves {}", game.start(), join_moves(game.moves(), " ")));
    let played = venue.play(&[whilter(""), whilter("")], "--openings late.txt --depth 1");
    played.assert_every_game_ends("no_progress", "40-move rule");
    assert_eq!(played.games[0]["moves"].as_array().unwrap().len(), 1);
}

/// The second engine must lose both games, the second of them after a restart.
fn assert_forfeits(behaviour: &str, limit: &str, ending: &str, reason: &str) {
    let engines = [mock("fine") + " tc=60", mock(behaviour)];
    let played = Venue::new().play(&engines, limit);
    assert_eq!(played.score(), [2, 0, 0, 2]);
    assert_eq!(played.summary["engines"][1]["forfeited"], 2);
    played.assert_every_game_ends(ending, reason);
    assert!(played.stderr.contains(&format!("game 2: {behaviour} ")), "{}", played.stderr);
}

#[test]
fn a_crash_forfeits() {
    assert_forfeits("crash", "--tc 60", "crash", ": 3");
}

#[test]
fn an_illegal_move_forfeits() {
    assert_forfeits("illegal", "--tc 60", "illegal_move", "1-32 is illegal");
}

#[test]
fn a_hang_loses_on_time_or_by_silence() {
    assert_forfeits("hang", "--tc 0.05", "time", "no move within 0.150 s");
    assert_forfeits("hang", "--nodes 1 --timeout 1.5", "silence", "no move within 1.500 s");
}

#[test]
fn a_clock_runs_down_over_several_moves() {
    assert_forfeits("slow", "--tc 0.05 --time-margin 0", "time", "lost on time");
}

#[test]
fn a_flood_does_not_stop_the_clock() {
    assert_forfeits("flood", "--st 0.05", "time", "lost on time");
    assert_forfeits("endless-line", "--st 0.05", "time", "lost on time");
}

#[test]
fn noise_before_a_move_is_harmless() {
    assert_eq!(Venue::new().play(&[mock("fine"), mock("chatty")], "--tc 60").score(), [0, 2, 0, 0]);
}

#[test]
fn each_engine_gets_its_own_limits() {
    for (limit, command) in [
        ("", "'go_nodes_5_depth_3'"),
        ("st=9.5", "'go_movetime_9500'"),
        ("tc=laws", "'go_btime_360000_wtime_360000_binc_0"),
        ("tc=7+0.5", "'go_btime_7000_wtime_7000_binc_500"),
    ] {
        let engines = [format!("{} {limit}", mock("tell")), mock("fine")];
        Venue::new()
            .play(&engines, "--nodes 5 --depth 3")
            .assert_every_game_ends("illegal_move", command);
    }
}

#[test]
fn an_engine_that_ignores_quit_is_ended_with_its_children() {
    // `play` checks that no mock is left.
    assert_eq!(
        Venue::new().play(&[mock("fine"), mock("stubborn")], "--tc 60").score(),
        [0, 2, 0, 0]
    );
}

#[test]
fn no_engine_outlives_a_killed_runner() {
    let venue = Venue::new();
    let mut runner = venue.begin(&[mock("slow"), mock("stubborn")], "--tc 60 --pairs 500 --jobs 2");
    assert!(std::fs::File::open(venue.path("alive")).unwrap().try_lock().is_err());
    runner.kill().unwrap();
    runner.wait().unwrap();
    venue.assert_no_mock_is_left();
}

#[test]
fn scores_end_a_game_only_when_asked() {
    let engines = [mock("fine"), mock("fine")];
    let played = Venue::new().play(&engines, "--depth 1 --adjudicate-draw 12,2");
    played.assert_every_game_ends("scores", "adjudicated");
    assert_eq!(played.games[0]["moves"].as_array().unwrap().len(), 4);
    // Both claim to be ahead, which is no agreement.
    let played = Venue::new().play(&engines, "--depth 1 --adjudicate-win 10,1");
    played.assert_every_game_ends("repetition", "third");
}

#[test]
fn the_tables_end_a_game_when_asked() {
    let (venue, engines) = (Venue::new(), [mock("fine"), mock("fine")]);
    venue.write("endings.fen", "W:WK19,K23:B12,K28\nW:WK32:BK1,K5\nB:WK32:BK1\n");
    let played = venue.play(&engines, "--openings endings.fen --adjudicate-tables");
    played.assert_every_game_ends("tables", "endgame tables");
    assert_eq!([0, 2, 4].map(|game| &played.games[game]["result"]), ["white", "black", "draw"]);
    venue.refuses(&engines, "--adjudicate-tables nowhere", 1, "nowhere");
}

#[test]
fn an_engine_that_cannot_start_stops_the_match_before_it_begins() {
    let venue = Venue::new();
    for (engine, timeout, message) in [
        ("cmd=./nowhere".into(), 30.0, "./nowhere could not be started"),
        (mock("mute"), 0.2, "mute gave no uciok within 0.200 s"),
        (mock("fine") + " option.Bad=1", 30.0, "bad option"),
    ] {
        venue.refuses(
            &[engine, mock("fine")],
            &format!("--timeout {timeout} --pdn games.pdn"),
            1,
            message,
        );
    }
    assert!(!venue.path("games.pdn").exists());
    let played = venue.play(&[mock("fine") + " option.Hsah=1", mock("slow")], "--hash 1 --depth 1");
    assert_eq!(played.stderr, "warning: fine has no option Hsah\n");
}

#[test]
fn a_bound_is_no_score_and_a_score_keeps_its_own_depth() {
    let engines = [mock("bounded") + " scores=black", mock("bounded") + " scores=black"];
    let played = Venue::new().play(&engines, "--depth 1 --adjudicate-win 500,1");
    played.assert_every_game_ends("repetition", "third");
    let first = &played.games[0]["moves"][0];
    assert_eq!(json!([first["score"], first["depth"]]), json!([{"cp": 12}, 7]));
}

#[test]
fn forfeits_alone_give_no_elo_and_no_verdict() {
    let engines = [mock("fine"), mock("illegal")];
    let played = Venue::new().play(&engines, "--depth 1 --openings two-move --sprt 0,50");
    let summary = &played.summary;
    assert_eq!(
        json!([summary["elo"], summary["margin"], summary["sprt"]["verdict"]]),
        json!([null, null, null])
    );
    assert!(played.stderr.contains("error: every game was forfeited"));
}
