//! The match runner's own cost: its time for a move, and its memory over 100,000 games.
//!
//! The engines are mocks that answer at once, and every kind of output is turned on.

#[path = "../tests/mocks/mod.rs"]
mod mocks;

use std::{
    env::{self, consts::EXE_SUFFIX},
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::Instant,
};

use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;
use sysinfo::{Pid, ProcessesToUpdate, System};
use tempfile::TempDir;
use whilter::rules::{Game, Move};

/// Mocks that both recite one game.
struct Exhibition {
    folder: TempDir,
    mock: PathBuf,
    game: Game,
}

impl Exhibition {
    /// The first random game from `start` that lasts `plies`.
    fn new(start: Game, plies: usize) -> Self {
        let mut random = Pcg64::seed_from_u64(1);
        let mut random_games = std::iter::repeat_with(|| {
            let mut game = start.clone();
            while game.outcome().is_none() {
                game.play(*game.position().legal_moves().choose(&mut random).unwrap()).unwrap();
            }
            game
        });
        let game = random_games.find(|game| game.moves().len() == plies).unwrap();
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("start.fen"), game.start().to_string()).unwrap();
        Self {
            folder,
            mock: mocks::compile("engine.rs", "bin", &format!("mock-engine{EXE_SUFFIX}")),
            game,
        }
    }

    /// Plays `pairs`, and calls `after_game` with the number of games that have ended.
    fn play(&self, pairs: u64, mut after_game: impl FnMut(u64, &Child)) {
        let moves: Vec<_> = self.game.moves().iter().map(Move::to_string).collect();
        let engine = format!("cmd={} arg=fine arg={}", self.mock.display(), moves.join(" "));
        let mut runner = Command::new(env!("CARGO_BIN_EXE_whilter"))
            .current_dir(self.folder.path())
            .args([
                "match",
                "--engine",
                &engine,
                "--engine",
                &engine,
                "--pairs",
                &pairs.to_string(),
            ])
            .args(
                "--openings start.fen --tc 60 --json --pdn g.pdn --html g.html --overwrite"
                    .split(' '),
            )
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut last = String::new();
        for (games, line) in (1..).zip(BufReader::new(runner.stdout.take().unwrap()).lines()) {
            last = line.unwrap();
            after_game(games, &runner);
        }
        let summary: serde_json::Value = serde_json::from_str(&last).unwrap();
        assert!(runner.wait().unwrap().success());
        assert!(summary["games"] == 2 * pairs && summary["forfeits"] == 0, "{summary}");
    }
}

/// Wall time, so it includes the pipes, the mocks' own work and starting them.
fn time_for_a_move() {
    const PLIES: u32 = 120;
    const PAIRS: u32 = 50;
    let exhibition = Exhibition::new(Game::default(), PLIES as usize);
    let mut times = [(); 5].map(|()| {
        let began = Instant::now();
        exhibition.play(PAIRS.into(), |_, _| {});
        began.elapsed() / (2 * PAIRS * PLIES)
    });
    times.sort();
    let [least, _, median, _, most] = times;
    println!("{median:.1?} a move (five matches, from {least:.1?} to {most:.1?})");
}

fn memory_over_many_games() {
    const GAMES: u64 = 100_000;
    let exhibition = Exhibition::new(Game::new("B:WK32:BK1".parse().unwrap()), 8);
    let mut system = System::new();
    // A few more games keep the runner alive for the last reading.
    exhibition.play(GAMES / 2 + 500, |games, runner| {
        if [1000, 10_000, 50_000, GAMES].contains(&games) {
            let pid = Pid::from_u32(runner.id());
            system.refresh_processes(ProcessesToUpdate::Some(&[pid]), true);
            let kibibytes = system.process(pid).unwrap().memory() / 1024;
            println!("{kibibytes} KiB resident after {games} games");
        }
    });
}

/// Takes `time` or `memory` to measure only that. Each is one long run of another process, so
/// criterion's sampling has nothing to add.
fn main() {
    let given = |word: &str| env::args().any(|argument| argument == word);
    // `cargo test --all-targets` runs this too, without the flag.
    if given("--bench") && !given("memory") {
        time_for_a_move();
    }
    if given("--bench") && !given("time") {
        memory_over_many_games();
    }
}
