//! The engine plays won endings out against itself, which with distances is the best defence.

use std::{
    env,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng};
use whilter::{
    engine::{Clock, Engine, Limits, Options, TablebasePath},
    rules::{Bitboard, Color, Game, Outcome, Position},
    tablebase::{Tablebases, Wdl},
};

use super::{five_pieces, six_pieces, tb};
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

fn engine(folder: Option<&Path>) -> Engine {
    let folders = |folder: &Path| TablebasePath::Folders(vec![folder.to_owned()]);
    let options = Options {
        tablebase_path: folder.map_or(TablebasePath::BuiltIn, folders),
        hash: 16,
        ..Options::default()
    };
    Engine::with_options(&options).unwrap()
}

fn longest_wins(dir: &Path) -> Vec<Position> {
    let endings = json_lines(&tb("stats", dir, &["--json"]).stdout);
    endings.iter().filter_map(|ending| ending["longest_fen"].as_str()?.parse().ok()).collect()
}

/// Random wins in which neither side is more than `lead` pieces ahead.
fn random_wins(
    dir: &Path,
    pieces: RangeInclusive<u32>,
    lead: u32,
) -> impl Iterator<Item = Position> {
    let tables = Tablebases::open(dir).unwrap();
    let close = move |it: &Position| it.ours().count().abs_diff(it.theirs().count()) <= lead;
    random_positions(pieces).filter(close).filter(move |it| tables.wdl(it) == Some(Wdl::Win))
}

/// Plays a won position out. A clock among the limits runs down for the winner, as in a match.
fn play_out([winner, loser]: &mut [Engine; 2], start: Position, mut limits: Limits) -> Game {
    let mut game = Game::new(start);
    let defence = Limits::nodes(20_000);
    winner.new_game();
    while game.outcome().is_none() {
        let asked = Instant::now();
        let is_winner = game.position().turn() == start.turn();
        let report =
            if is_winner { winner.search(&game, &limits) } else { loser.search(&game, &defence) };
        if let Some(clock) = limits.clock.as_mut().filter(|_| is_winner) {
            let left = clock.remaining.checked_sub(asked.elapsed());
            clock.remaining = left.expect("the winner has run out of time") + clock.increment;
        }
        game.play(report.best_move().unwrap()).unwrap();
    }
    game
}

fn is_won(game: &Game) -> bool {
    game.outcome() == Some(Outcome::Win(game.start().turn()))
}

#[test]
fn with_distances_it_wins_in_exactly_the_distance() {
    let dir = five_pieces();
    let tables = Tablebases::open(dir).unwrap();
    let mut engines = [engine(Some(dir)), engine(Some(dir))];
    for start in longest_wins(dir).into_iter().chain(random_wins(dir, 4..=5, 3).take(60)) {
        let game = play_out(&mut engines, start, Limits::move_time(Duration::from_secs(10)));
        assert!(is_won(&game), "{start}");
        assert_eq!(tables.probe(&start).unwrap().plies, Some(game.moves().len() as u32), "{start}");
    }
}

#[test]
fn with_no_set_up_it_wins_five_pieces_against_the_best_defence() {
    let dir = five_pieces();
    let mut engines = [engine(None), engine(Some(dir))];
    let hard = ["B:WK3,14:B22,27,28".parse().unwrap()];
    for start in
        longest_wins(dir).into_iter().chain(hard).chain(random_wins(dir, 5..=5, 1).take(25))
    {
        assert!(is_won(&play_out(&mut engines, start, Limits::nodes(500))), "{start}");
    }
}

#[test]
fn with_values_alone_it_wins_six_pieces() {
    let mut engines = [engine(Some(six_pieces())), engine(Some(six_pieces()))];
    let hard = ["B:W7,16,K30:B5,8,12".parse().unwrap()];
    for start in random_wins(six_pieces(), 6..=6, 0).take(5).chain(hard) {
        assert!(is_won(&play_out(&mut engines, start, Limits::nodes(500))), "{start}");
    }
}

/// The folder that an environment variable names.
fn named(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_else(|| panic!("{variable} must name a folder")).into()
}

/// Plays the positions out, prints those that are not won, and counts them.
fn count_misses(mut engines: [Engine; 2], starts: Vec<Position>, limits: &Limits) -> usize {
    let games = starts.iter().map(|&start| play_out(&mut engines, start, limits.clone()));
    let mut misses = 0;
    for game in games.filter(|game| !is_won(game) || Some(game.start()) == starts.last()) {
        println!("{}: {:?} in {} plies", game.start(), game.outcome(), game.moves().len());
        misses += usize::from(!is_won(&game));
    }
    println!("{} of {} won", starts.len() - misses, starts.len());
    misses
}

fn blitz() -> Limits {
    let [remaining, increment] = [1000, 20].map(Duration::from_millis);
    Limits::clock(Clock { remaining, increment, moves_to_go: None })
}

#[test]
#[ignore = "timed: needs an idle machine and --release"]
fn timed_five_pieces_with_no_set_up() {
    let dir = five_pieces();
    let starts = longest_wins(dir).into_iter().chain(random_wins(dir, 5..=5, 3).take(500));
    let limits = Limits::move_time(Duration::from_millis(10));
    assert_eq!(count_misses([engine(None), engine(Some(dir))], starts.collect(), &limits), 0);
}

#[test]
#[ignore = "timed: needs six pieces in VALUES, and with their distances in DISTANCES"]
fn timed_six_pieces_with_values_alone() {
    let dir = named("DISTANCES");
    let starts = longest_wins(&dir).into_iter().chain(random_wins(&dir, 5..=6, 4).take(500));
    let engines = [engine(Some(&named("VALUES"))), engine(Some(&dir))];
    assert_eq!(count_misses(engines, starts.collect(), &blitz()), 0);
}

#[test]
#[ignore = "timed: needs four against four in VALUES"]
fn timed_eight_pieces_with_values_alone() {
    let dir = named("VALUES");
    let engines = [engine(Some(&dir)), engine(Some(&dir))];
    let longest = "W:WK17,K20,K30,K31:B1,2,K13,K23".parse().unwrap();
    let starts = random_wins(&dir, 7..=8, 1).take(500).chain([longest]);
    assert_eq!(count_misses(engines, starts.collect(), &blitz()), 0);
}

#[test]
fn a_win_that_needs_82_quiet_plies_is_scored_as_a_draw_now_or_after_a_conversion() {
    let mut engine = engine(Some(six_pieces()));
    for (fen, value) in [("B:WK1,K4,29:BK2,K20,K22", "win"), ("W:WK4,5,29:BK2,K20,K22", "loss")] {
        assert_eq!(super::probe(six_pieces(), fen)["value"], value);
        let report = engine.search(&Game::new(fen.parse().unwrap()), &Limits::depth(1));
        assert_eq!(report.score().centimen(), Some(0), "{fen}");
    }
}

#[test]
fn seven_kings_are_won_by_their_depths_and_proven_from_afar_on_the_clock() {
    let dir = super::copy_of(six_pieces(), |name| name.matches("k0m").count() == 2);
    let kings = ["--pieces", "7", "--per-side", "4", "--men", "0", "--wdl-only"];
    assert!(tb("build", dir.path(), &kings).status.success());
    let mut engines = [engine(Some(dir.path())), engine(Some(dir.path()))];
    let in_the_corners = "B:WK1,K28,K32:BK12,K13,K21,K29".parse().unwrap();
    assert!(is_won(&play_out(&mut engines, in_the_corners, Limits::nodes(1))));

    let breeches = Game::new("W:WK15,K22,K28,K32:BK1,K4,K5,K18".parse().unwrap());
    let [remaining, increment] = [600, 0].map(Duration::from_secs);
    let clock = Limits::clock(Clock { remaining, increment, moves_to_go: None });
    let report = engines[0].search(&breeches, &Limits { depth: Some(16), ..clock });
    assert_eq!(report.proven, Some(Wdl::Loss));

    // What the larger tables said goes with them.
    let [used, fresh] = &mut engines;
    let lacking = super::copy_of(dir.path(), |name| !name.starts_with("7-3k0m"));
    *fresh = engine(Some(lacking.path()));
    used.set_tablebases(Tablebases::open(lacking.path()).unwrap().into());
    used.new_game();
    let [used, fresh] = engines.map(|mut it| it.search(&breeches, &Limits::depth(14)).nodes);
    assert_eq!(used, fresh);
}

#[test]
#[ignore = "needs large tables in VALUES"]
fn a_million_large_values_follow_from_their_successors() {
    let tables = Tablebases::open(named("VALUES")).unwrap();
    let value = |position: &Position| tables.probe(position).map(|probe| probe.value);
    // The endings with few men are built first, and a folder may have no others.
    let with_one_man = |it: Position| {
        let man = it.men().first().map_or(Bitboard::EMPTY, |square| square.bit());
        Position::from_roles(it.ours(), it.theirs(), it.occupied() ^ man, it.turn())
    };
    let largest = tables.max_pieces() - 1..=tables.max_pieces();
    let positions = random_positions(largest).flat_map(|it| [it, with_one_man(it)]);
    for position in positions.filter(|it| tables.wdl(it).is_some()).take(1_000_000) {
        let moves = position.legal_moves().into_iter();
        let best = moves.map(|mv| -value(&position.play(mv)).unwrap()).max();
        assert_eq!(value(&position), best.or(Some(Wdl::Loss)), "{position}");
    }
}
