//! How closely `movetime` is kept in endings near the draw rules, where the engine has most to
//! work out before it searches. It uses the tables in `WHILTER_TABLEBASES` or the user's folder.

use std::{
    env, iter,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng, seq::IteratorRandom};
use rand_pcg::Pcg64;
use whilter::{
    engine::{Engine, Limits, Options},
    rules::{Bitboard, Color, Game, Position},
    tablebase::{Tablebases, Wdl},
};

const ENDINGS: usize = 300;
const MOVE_TIME: Duration = Duration::from_millis(10);

/// Nearly even material, three quarters of it kings.
fn random_ending(random: &mut Pcg64, pieces: u32) -> Option<Position> {
    let mut side =
        |size| Bitboard((0..size).fold(0, |set, _| set | 1 << random.random_range(0..32)));
    let black = side(pieces / 2);
    let white = side(pieces - pieces / 2);
    let kings = Bitboard(random.random::<u32>() | random.random::<u32>()) & (black | white);
    let position =
        Position::new(black, white, kings, Color::ALL[random.random_range(0..2)]).ok()?;
    (position.piece_count() == pieces).then_some(position)
}

/// Plays kings' steps that offer no capture.
fn wander(random: &mut Pcg64, game: &mut Game, plies: usize) -> Option<()> {
    for _ in 0..plies {
        let position = *game.position();
        let steps = position.legal_moves().into_iter().filter(|&mv| position.is_reversible(mv));
        game.play(steps.filter(|&mv| !position.play(mv).has_capture()).choose(random)?).ok()?;
    }
    game.outcome().is_none().then_some(())
}

/// A game that is close to the 40-move rule, or in which a position has occurred twice.
fn near_a_draw(random: &mut Pcg64, pieces: u32) -> Option<Game> {
    let mut game = Game::new(random_ending(random, pieces)?);
    let is_long = random.random();
    let plies = if is_long { random.random_range(60..80) } else { random.random_range(4..30) };
    wander(random, &mut game, plies)?;
    let seen = game.positions();
    let has_repeated = (0..seen.len()).any(|nth| seen[..nth].contains(&seen[nth]));
    (is_long || has_repeated).then_some(game)
}

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|argument| argument == "--bench") {
        return;
    }
    let tables = Tablebases::open_default().unwrap();
    // With an overhead, the engine would stop early and hide a late answer.
    let options = Options { move_overhead: Duration::ZERO, ..Options::default() };
    let mut engine = Engine::with_options(&options).unwrap();
    let mut random = Pcg64::seed_from_u64(21);
    for pieces in 4..=tables.max_pieces() {
        let games = iter::repeat_with(|| near_a_draw(&mut random, pieces)).flatten();
        let decided =
            games.filter(|game| tables.wdl(game.position()).is_some_and(|it| it != Wdl::Draw));
        let mut times: Vec<_> = decided
            .take(ENDINGS)
            .map(|game| {
                engine.new_game();
                let asked = Instant::now();
                engine.search(&game, &Limits::move_time(MOVE_TIME));
                asked.elapsed()
            })
            .collect();
        times.sort();
        let [median, high, worst] =
            [ENDINGS / 2, ENDINGS * 99 / 100, ENDINGS - 1].map(|nth| times[nth]);
        println!(
            "{pieces} pieces, movetime {MOVE_TIME:?}: median {median:.1?}, 99% {high:.1?}, worst {worst:.1?}"
        );
    }
}
