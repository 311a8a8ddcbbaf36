//! `whilter match rate` on a million games among 200 players: its time, and its memory on the way.

mod games;

use std::{
    env,
    io::{BufWriter, Write},
    iter,
    process::{Command, Stdio},
    time::Instant,
};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::Value;
use sysinfo::{Pid, ProcessesToUpdate, System};
use whilter::notation::pdn::Reader;

const GAMES: u32 = 1_000_000;
const PLAYERS: u32 = 200;
/// Each player is this much stronger than the one before.
const STEP: f64 = 3.0;

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|argument| argument == "--bench") {
        return;
    }
    let mut random = Pcg64::seed_from_u64(1);
    // A game that is not over may be given any result.
    let records = iter::repeat_with(|| games::random_record(&mut random));
    let unfinished = records.filter(|record| record.game().outcome().is_none());
    let moves = Vec::from_iter(unfinished.take(1000).map(|mut record| {
        record.set_tags([]);
        record.to_string()
    }));
    let file = moves.concat();
    let began = Instant::now();
    (0..100).for_each(|_| assert_eq!(Reader::new(file.as_bytes()).flatten().count(), 1000));
    let reading = began.elapsed() * (GAMES / 100_000);

    let began = Instant::now();
    let mut rater = Command::new(env!("CARGO_BIN_EXE_whilter"))
        .args(["match", "rate", "-", "--json", "--anchor", "0=0"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut games = BufWriter::new(rater.stdin.take().unwrap());
    let (mut system, pid) = (System::new(), Pid::from_u32(rater.id()));
    for pair in 1..=GAMES / 2 {
        let first = random.random_range(0..PLAYERS);
        let second = (first + random.random_range(1..PLAYERS)) % PLAYERS;
        for (black, white) in [(first, second), (second, first)] {
            let odds = 10f64.powf(STEP * (f64::from(white) - f64::from(black)) / 400.0);
            let wins = (0..2).filter(|_| random.random_bool(1.0 / (1.0 + odds))).count();
            let (result, moves) =
                (["0-1", "1/2-1/2", "1-0"][wins], &moves[random.random_range(..moves.len())]);
            let players = format!("[Black \"{black}\"]\n[White \"{white}\"]");
            writeln!(games, "{players}\n[Result \"{result}\"]\n[Opening \"{pair}\"]\n{moves}")
                .unwrap();
        }
        if [GAMES / 4, GAMES / 2, GAMES].contains(&(2 * pair)) {
            system.refresh_processes(ProcessesToUpdate::Some(&[pid]), true);
            println!(
                "{} KiB resident after {} games",
                system.process(pid).unwrap().memory() / 1024,
                2 * pair
            );
        }
    }
    drop(games);
    let output = rater.wait_with_output().unwrap();
    let elapsed = began.elapsed();

    let rows = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten();
    let errors = Vec::from_iter(rows.map(|row| {
        let truth = STEP * row["name"].as_str().unwrap().parse::<f64>().unwrap();
        (row["elo"].as_f64().unwrap() - truth).abs()
    }));
    assert!(errors.len() == PLAYERS as usize && errors.iter().all(|&error| error < 30.0));
    let ratio = elapsed.div_duration_f64(reading);
    println!("{elapsed:.1?} in all, which is {ratio:.2} times as long as reading the moves alone");
}
