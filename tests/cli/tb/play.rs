//! The engine plays won endings out against itself, which with distances is the best defence.

use std::{
    io::{BufRead, BufReader, Write},
    ops::RangeInclusive,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use rand::{RngExt, SeedableRng};
use whilter::{
    notation::parse_move,
    rules::{Bitboard, Color, Game, Outcome, Position},
    tablebase::{Tablebases, Wdl},
};

use super::{five_pieces, tb};
use crate::json_lines;

/// An endless supply of positions, the same on every run, with any split of the pieces.
pub(super) fn random_positions(pieces: RangeInclusive<u32>) -> impl Iterator<Item = Position> {
    let mut random = rand_pcg::Pcg64::seed_from_u64(21);
    let attempt = move || {
        let total = random.random_range(pieces.clone());
        let blacks = random.random_range(1..total);
        let mut side = |size| (0..size).fold(0, |set, _| set | 1 << random.random_range(0..32));
        let (black, white) = (Bitboard(side(blacks)), Bitboard(side(total - blacks)));
        let kings = Bitboard(random.random()) & (black | white);
        let position = Position::new(black, white, kings, Color::ALL[random.random_range(0..2)]);
        position.ok().filter(|position| position.piece_count() == total)
    };
    std::iter::repeat_with(attempt).flatten()
}

/// Plays each ending's longest win and `random` other wins at 10 ms a move, and asserts that the
/// winner takes exactly the tables' distance.
fn wins_them_all(dir: &Path, random: usize) {
    let tables = Tablebases::open(dir).unwrap();
    let endings = json_lines(&tb("stats", dir, &["--json"]).stdout);
    let longest =
        endings.iter().map(|ending| ending["longest_fen"].as_str().unwrap().parse().unwrap());
    let is_won = |position: &Position| tables.probe(position).unwrap().value == Wdl::Win;
    let starts =
        longest.chain(random_positions(4..=tables.max_pieces()).filter(is_won).take(random));

    let mut engine = Command::new(env!("CARGO_BIN_EXE_whilter"));
    engine.env("WHILTER_TABLEBASES", dir).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut engine = engine.spawn().unwrap();
    let mut input = engine.stdin.take().unwrap();
    let mut output = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
    let (mut games, mut times) = (0, Vec::new());
    for start in starts {
        let (mut game, mut moves) = (Game::new(start), String::new());
        while game.outcome().is_none() {
            let asked = Instant::now();
            input
                .write_all(
                    format!("position fen {start} moves{moves}\ngo movetime 10\n").as_bytes(),
                )
                .unwrap();
            let reply = output.find(|line| line.starts_with("bestmove")).unwrap();
            times.push(asked.elapsed());
            let mv = parse_move(game.position(), reply.split(' ').nth(1).unwrap()).unwrap();
            game.play(mv).unwrap();
            moves += &format!(" {mv}");
        }
        assert_eq!(game.outcome(), Some(Outcome::Win(start.turn())), "{start}{moves}");
        assert_eq!(tables.probe(&start).unwrap().plies, Some(game.moves().len() as u32), "{start}");
        games += 1;
    }
    drop(input);
    assert!(engine.wait().unwrap().success());
    times.sort();
    println!(
        "{games} games won; median move {:?}, slowest {:?}",
        times[times.len() / 2],
        times.last()
    );
}

#[test]
fn it_wins_won_endings_of_up_to_five_pieces() {
    wins_them_all(five_pieces(), 100);
}

#[test]
#[ignore = "needs `whilter tb build --pieces 6`"]
fn it_wins_a_thousand_won_endings_from_the_users_tables() {
    wins_them_all(&Tablebases::default_dir().unwrap(), 1_000);
}

#[test]
#[ignore = "needs `whilter tb build --pieces 6`"]
fn a_win_that_needs_82_quiet_plies_is_scored_as_a_draw() {
    let (dir, fen) = (Tablebases::default_dir().unwrap(), "B:WK1,K4,29:BK2,K20,K22");
    assert_eq!(super::probe(&dir, fen)["plies"], 141);
    let analysis = crate::whilter()
        .env("WHILTER_TABLEBASES", dir)
        .args(["analyse", fen, "--depth", "1", "--json"])
        .output();
    assert_eq!(json_lines(&analysis.unwrap().stdout)[0]["score"]["cp"], 0);
}
