//! The speed through `getmove` beside that of `whilter bench`, on the same searches, in turns.
//! Set `WHILTER_ARCHIVE` to an unpacked release: see `docs/releases.md`.

#[path = "../tests/interface/computer.rs"]
mod computer;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/interface/gui.rs"]
mod gui;

use std::time::Instant;

use computer::{Computer, last};
use gui::{Gui, NEW_GAME, position};

const POSITIONS: &str = include_str!("../../../src/cli/bench.txt");
const DEPTH: &str = "22";
const ROUNDS: usize = 9;

/// The nodes, and the seconds by the caller's clock.
fn through_the_library(gui: &Gui) -> (u64, f64) {
    let start = Instant::now();
    let search = |fen| {
        gui.ask("clearhash").unwrap();
        gui.play(&position(fen), NEW_GAME);
        last("nodes ", &gui.status()).parse::<u64>().unwrap()
    };
    (POSITIONS.lines().map(search).sum(), start.elapsed().as_secs_f64())
}

/// The nodes, and the nodes a second.
fn in_the_program(computer: &Computer) -> (u64, f64) {
    let said = computer.run_program(&["bench", "--depth", DEPTH], "");
    let nodes = said.split(' ').next().unwrap();
    (nodes.parse().unwrap(), last(" nodes ", &said).parse().unwrap())
}

fn main() {
    let computer = Computer::new();
    let gui = computer.load();
    gui.set(&["enable_wld 0", &format!("depth {DEPTH}")]);
    through_the_library(&gui);
    let mut shares = [(); ROUNDS].map(|()| {
        let ((nodes, seconds), (same_nodes, speed)) =
            (through_the_library(&gui), in_the_program(&computer));
        assert_eq!(nodes, same_nodes);
        100.0 * nodes as f64 / seconds / speed
    });
    shares.sort_by(f64::total_cmp);
    let [least, median, most] = [0, ROUNDS / 2, ROUNDS - 1].map(|index| shares[index]);
    println!("the library has {median:.1}% of the program's speed, from {least:.1} to {most:.1}");
}
