//! Openings, tournaments and the sequential test.

use serde_json::json;

use super::{DRAWN_GAME, ENGINE, Venue, mock, self_play::whilter};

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
        openings(&venue, "--openings three-move --pairs 2 --in-order"),
        ["9-13 21-17 5-9", "9-13 21-17 6-9"]
    );
    let shuffled =
        |seed| openings(&venue, &format!("--openings eleven-man --pairs 3 --seed {seed}"));
    assert_eq!(shuffled(5), shuffled(5));
    assert_ne!(shuffled(5), shuffled(6));
}

#[test]
fn a_part_of_a_deck_is_a_fair_sample_of_it() {
    let venue = Venue::new();
    let usual = openings(&venue, "--openings eleven-man --pairs 6 --pdn games.pdn");
    assert_eq!(usual, openings(&venue, "--openings eleven-man --pairs 6 --seed 1"));
    let black_men = |fen: &String| fen.parse::<whilter::rules::Position>().unwrap().ours().0;
    let squares = usual.iter().map(black_men).fold(0, |all, men| all | men);
    assert_eq!(squares & 0xFFF, 0xFFF, "one man is missing from all of {usual:?}");
    assert_eq!(venue.play(&[], "merge games.pdn").summary["openings"]["seed"], 1);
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
    for (limit, verdict) in [("depth=6", "H1"), ("depth=1", "H0")] {
        let venue = Venue::new();
        let engines = [whilter(limit), whilter("depth=1")];
        let flags = "--openings three-move --sprt -10,100 --jobs 3 --pdn games.pdn --resume";
        let played = venue.play(&engines, flags);
        assert_eq!(played.summary["sprt"]["verdict"], verdict);
        assert!(played.games.len().is_multiple_of(2) && played.games.len() < 100);
        let again = venue.play(&engines, flags);
        assert_eq!((again.games.len(), again.summary), (0, played.summary));
    }
}

#[test]
fn shards_merge_into_a_verdict() {
    let venue = Venue::new();
    let engines = [whilter("depth=6"), whilter("depth=1")];
    for shard in 1..=2 {
        let flags = format!(
            "--openings two-move --pairs 12 --sprt 0,200 --shard {shard}/2 --pdn {shard}.pdn"
        );
        assert!(venue.play(&engines, &flags).summary["sprt"]["verdict"].is_null());
    }
    assert_eq!(venue.play(&[], "merge 1.pdn 2.pdn").summary["sprt"]["verdict"], "H1");
}

#[test]
fn a_pair_that_repeats_another_counts_once() {
    let venue = Venue::new();
    // With so few pieces the tables answer at once, and the games are short.
    let engines = ["depth=4", "depth=1"]
        .map(|limit| whilter(&format!("{limit} option.Seed=1 option.OwnBook=false")));
    // The last is the first by another order of moves.
    let deck = ["9-13 24-20 10-14", "9-14 24-19", "10-15 23-18", "10-14 24-20 9-13"];
    let deck = deck.map(|moves| format!("B:W23,24:B9,10 moves {moves}\n")).concat();
    let deck = deck.as_str();
    venue.write("once.txt", deck);
    venue.write("often.txt", deck.repeat(5));
    let [once, often] = ["once", "often"]
        .map(|file| venue.play(&engines, &format!("--openings {file}.txt")).summary);
    assert_eq!([&once["games"], &often["games"]], [8, 40]);
    assert!(["elo", "margin", "distinct"].iter().all(|key| once[key] == often[key]));
    assert_eq!(
        once["distinct"].as_array().unwrap().iter().flat_map(|it| it.as_u64()).sum::<u64>(),
        3
    );

    let test = venue.play(&engines, "--openings once.txt --sprt 0,10");
    assert!(test.summary["sprt"]["verdict"].is_null() && test.stderr.contains("cannot be decided"));
}

#[test]
fn an_engine_may_be_given_without_quotes() {
    let venue = Venue::new();
    let mut command = venue.command(&[], "--openings kings.fen --depth 1");
    for name in ["name=My engine", "name=B"] {
        command.args([
            "--engine",
            &format!("cmd={}", ENGINE.display()),
            name,
            &format!("args=fine {DRAWN_GAME}"),
        ]);
    }
    let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(printed.contains("My engine against B: +0 =2 -0"), "{printed}");
    venue.refuses(&[], "--engine cmd=a nmae=b --engine cmd=b", 2, "'nmae' is not a key");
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
