//! Engines that think on their opponent's time.

use super::{Venue, self_play::whilter};

#[test]
fn hits_and_misses_leave_the_games_legal_and_each_search_answered() {
    for (protocol, ponder, hit, answer) in [
        ("uci", "> go ponder", "> ponderhit", "< bestmove"),
        ("hub", "> go ponder", "> ponder-hit", "< done"),
    ] {
        let venue = Venue::new();
        let engines = [
            whilter(&format!("name=A proto={protocol} ponder=true depth=6")),
            whilter("name=B depth=4"),
        ];
        let played = venue.play(&engines, "--openings two-move --pairs 2 --log log");
        assert_eq!((played.score()[3], played.stderr.as_str()), (0, ""));

        let log = venue.read("log");
        let count = |name, text| {
            log.lines().filter(|line| line.contains(name) && line.contains(text)).count()
        };
        let [hits, misses] = [hit, "> stop"].map(|text| count(" A #", text));
        assert!(hits > 0 && misses > 0 && count(" A #", ponder) == hits + misses, "{protocol}");
        assert_eq!(count(" A #", "> go"), count(" A #", answer));
        assert_eq!(count(" B #", ponder), 0);
    }
}
