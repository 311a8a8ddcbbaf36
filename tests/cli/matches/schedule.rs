//! Openings, tournaments and the sequential test.

use serde_json::json;

use super::{Venue, mock};

/// The opening of each pair. The mocks forfeit at once, which is all that this needs.
fn openings(venue: &Venue, flags: &str) -> Vec<String> {
    let played = venue.play(&[mock("illegal"), mock("illegal")], flags);
    let pairs =
        played.games.chunks(2).inspect(|pair| assert_eq!(pair[0]["opening"], pair[1]["opening"]));
    pairs.map(|pair| pair[0]["opening"].as_str().unwrap().into()).collect()
}

#[test]
fn openings_come_in_order_or_by_a_seed() {
    let venue = Venue::new();
    assert_eq!(
        openings(&venue, "--openings three-move --pairs 2"),
        ["9-13 21-17 5-9", "9-13 21-17 6-9"]
    );
    let shuffled =
        |seed| openings(&venue, &format!("--openings eleven-man --pairs 3 --seed {seed}"));
    assert_eq!(shuffled(5), shuffled(5));
    assert_ne!(shuffled(5), shuffled(6));
}

#[test]
fn openings_come_from_files_and_bad_ones_are_named() {
    let venue = Venue::new();
    venue.write("book.txt", "1. 11-15 23-19 *\r\n\r\n[FEN \"W:W21:B1\"]\r\n1... 21-17 *\r\n");
    assert_eq!(openings(&venue, "--openings book.txt"), ["11-15 23-19", "B:W17:B1"]);
    assert_eq!(openings(&venue, "--openings book.txt --plies 1")[0], "11-15");
    venue.write("lines.txt", "9-13 22-18\n10-14 24-20\n");
    assert_eq!(openings(&venue, "--openings lines.txt"), ["9-13 22-18", "10-14 24-20"]);

    let engines = [mock("fine"), mock("fine")];
    venue.write("mixed.fen", "B:WK32:BK1\nB:W33:B1\nB:W32:B28\n");
    let output = venue.run(&engines, "--openings mixed.fen --tc 60");
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.code() == Some(1) && stdout.contains("+0 =2 -0"), "{stdout}");
    assert!(
        stderr.contains("line 2: square 33") && stderr.contains("line 3: the game is already over")
    );
    venue.refuses(&engines, "--openings alive", 1, "holds no opening");
    venue.refuses(&engines, "--openings four-move", 1, "four-move is not three-move");
}

#[test]
fn more_engines_make_a_round_robin_or_a_gauntlet() {
    let (venue, engines) = (Venue::new(), [mock("illegal"), mock("fine"), mock("fine")]);
    let all = venue.play(&engines, "--tc 60 --pairs 2 --jobs 3");
    assert_eq!((all.games.len(), all.score()), (12, [0, 0, 8, 8]));
    let third = &all.summary["engines"][2];
    assert_eq!(json!([third["name"], third["pentanomial"]]), json!(["fine (2)", [0, 0, 2, 0, 2]]));

    let table = String::from_utf8(venue.run(&engines, "--tc 60 --gauntlet").stdout).unwrap();
    let cross: Vec<_> =
        table.lines().skip_while(|line| !line.starts_with("Points")).take(4).collect();
    let expected = [
        "Points    fine  fine (2)  illegal",
        "fine         -         -      2/2",
        "fine (2)     -         -      2/2",
        "illegal    0/2       0/2        -",
    ];
    assert_eq!(cross, expected);
}

#[test]
fn a_sequential_test_stops_itself_on_whole_pairs_and_stays_stopped() {
    for (opponent, verdict) in [("illegal", "H1"), ("fine", "H0")] {
        let (venue, engines) = (Venue::new(), [mock("fine"), mock(opponent)]);
        let flags = "--tc 60 --sprt -10,100 --jobs 3 --pdn games.pdn --resume";
        let played = venue.play(&engines, flags);
        assert_eq!(played.summary["sprt"]["verdict"], verdict);
        assert!(played.games.len() % 2 == 0 && played.games.len() < 100);
        let again = venue.play(&engines, flags);
        assert_eq!((again.games.len(), again.summary), (0, played.summary));
    }
}

#[test]
fn wrong_usage_gives_status_2() {
    let (venue, engines) = (Venue::new(), [mock("fine"), mock("fine"), mock("fine")]);
    venue.refuses(&engines[..1], "", 2, "at least two");
    venue.refuses(&engines, "--sprt 0,5", 2, "exactly two");
    for (flags, message) in [
        ("--sprt 5,0", "the smaller first"),
        ("--sprt 0,5 --shard 1/2", "needs --pairs"),
        ("--shard 0/2", "from 1 to N"),
        ("--tc fast", "'fast' is not a number"),
        ("--resume", "--pdn or --journal"),
    ] {
        venue.refuses(&engines[..2], flags, 2, message);
    }
}
