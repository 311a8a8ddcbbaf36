//! Engines that speak Hub or UGI.

use serde_json::{Value, json};

use super::{Venue, mock, self_play::whilter};

#[test]
fn every_protocol_plays_the_same_games_and_claims_the_same_scores() {
    let venue = Venue::new();
    // A whole game, a circle of jumps, two routes between the same squares, and a short win.
    let openings = "11-15 22-18\nB:W14,15,22,23,32:B1,K10\nB:W6,7,14,15,K29:B2,3\nW:WK5,K6:BK32\n";
    venue.write("openings.txt", openings);
    let games = |settings: &str| -> Vec<Value> {
        let engines = ["depth=5", "nodes=300"].map(|limit| whilter(&format!("{settings} {limit}")));
        let played = venue.play(&engines, "--openings openings.txt --jobs 1");
        assert_eq!((played.score()[3], played.stderr.as_str()), (0, ""), "{settings}");
        assert!(played.games[0]["black"].as_str().unwrap().starts_with("Whilter 0."));
        let moves = played.games.iter().flat_map(|game| game["moves"].as_array().unwrap());
        // Hub keeps scores beyond 90 men for wins of a known length.
        let cp = |mv: &Value| mv["score"]["cp"].as_i64().map(|cp| cp.clamp(-8999, 8999));
        moves.map(|mv| json!([mv["move"], mv["score"]["mate"], cp(mv), mv["depth"]])).collect()
    };
    let uci = games("proto=uci");
    assert!(uci.iter().any(|mv| mv[0].as_str().unwrap().matches('x').count() == 4));
    assert!(uci.iter().any(|mv| mv[1].is_i64()));
    for settings in ["proto=ugi", "proto=hub", "proto=hub arg=hub option.turned-board=false"] {
        assert_eq!(games(settings), uci, "{settings}");
    }
}

#[test]
fn each_protocol_has_its_own_words_for_the_limits() {
    for (settings, command) in [
        ("proto=ugi tc=7+0.5", "go_p1time_7000_p2time_7000_p1inc_500"),
        ("proto=hub tc=7+0.5", "level_time=6.500_inc=0.500"),
        ("proto=hub st=9.5", "level_move-time=9.500"),
    ] {
        let engines = [format!("{} {settings}", mock("tell")), mock("fine")];
        Venue::new().play(&engines, "--depth 3").assert_every_game_ends("illegal_move", command);
    }
}

#[test]
fn a_hub_engine_is_refereed_like_any_other() {
    for (behaviour, limit, ending, reason) in [
        ("chatty", "tc=60", "repetition", "third repetition"),
        ("crash", "tc=60", "crash", ": 3"),
        ("illegal", "tc=60", "illegal_move", "1-32 is illegal"),
        ("flood", "st=0.05", "time", "lost on time"),
    ] {
        let engines = [mock("fine"), format!("{} proto=hub {limit}", mock(behaviour))];
        Venue::new().play(&engines, "--tc 60").assert_every_game_ends(ending, reason);
    }
}

#[test]
fn a_refused_parameter_or_another_protocol_stops_the_match() {
    let venue = Venue::new();
    let refused = [whilter("proto=hub option.Threads=many"), mock("fine")];
    venue.refuses(&refused, "", 1, "could not be started: Threads");
    let silent = [mock("mute") + " proto=hub", mock("fine")];
    venue.refuses(&silent, "--timeout 0.2", 1, "gave no wait");

    let engines = |protocol| [format!("{} proto={protocol}", mock("fine")), mock("fine")];
    venue.play(&engines("hub"), "--tc 60 --pdn games.pdn");
    let resume = "--tc 60 --pdn games.pdn --resume --pairs 2";
    venue.refuses(&engines("ugi"), resume, 1, "another protocol");
    assert_eq!(venue.play(&engines("hub"), resume).numbers(), [3, 4]);
}
