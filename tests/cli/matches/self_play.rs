//! Matches and openings that need the real engine.

use super::Venue;
use crate::json_lines;

pub(super) fn whilter(settings: &str) -> String {
    format!("cmd={} option.Hash=4 {settings}", env!("CARGO_BIN_EXE_whilter"))
}

#[test]
fn a_deeper_search_wins_and_any_number_of_jobs_plays_the_same_games() {
    let (venue, engines) = (Venue::new(), [whilter("nodes=5000"), whilter("depth=1")]);
    let [one, three] = [1, 3].map(|jobs| {
        let mut played =
            venue.play(&engines, &format!("--openings two-move --pairs 4 --jobs {jobs}"));
        played.games.sort_by_key(|game| game["game"].as_u64());
        let moves = played.games.iter().flat_map(|game| game["moves"].as_array().unwrap());
        (played.score(), moves.map(|played| played["move"].clone()).collect::<Vec<_>>())
    });
    let [wins, _, losses, forfeits] = one.0;
    assert!(wins > losses && forfeits == 0, "{:?}", one.0);
    assert_eq!(one, three);
}

#[test]
fn unbalanced_openings_have_the_lead_asked_for_and_can_be_played() {
    let venue = Venue::new();
    let make = |flags| {
        venue.run(&[], &format!("openings --count 6 --lead 30,70 --nodes 2000 {flags}")).stdout
    };
    let openings = json_lines(&make("--json --jobs 1"));
    assert_eq!(openings.len(), 6);
    for opening in &openings {
        assert!((30..=70).contains(&opening["score"]["cp"].as_i64().unwrap().abs()), "{opening}");
    }

    venue.write("made.fen", make("--jobs 3"));
    let played = venue.play(&[whilter(""), whilter("")], "--openings made.fen --depth 1");
    let starts = played.games.iter().step_by(2).map(|game| &game["start"]);
    assert!(starts.eq(openings.iter().map(|opening| &opening["fen"])));
    venue.refuses(&[], "openings --from kings.fen --lead 900,901 --nodes 1", 1, "found only 0");
}
