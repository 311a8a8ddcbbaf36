//! Playing below full strength, with a person's kind of mistake.
//!
//! From level 0 up there is never a random move. A level looks less far ahead, so that it misses
//! shots, and it misjudges positions, each one always by the same amount within a game. The levels
//! below 0 lead down to a random mover, from which the ratings count.

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;

use super::{Limits, Line, Report};
use crate::search::{Noise, Settings};
use whilter_game::{
    rules::{Game, Move, Position},
    score::Score,
};

pub(super) const RANDOM_MOVER: i32 = -4;
pub(super) const FULL_SKILL: i32 = 20;
/// From this level up it looks for threats and shots beyond its horizon at every move. Below, it
/// does so at a share of its moves that falls to none.
const ALWAYS_ALERT: i32 = 12;

/// Each level's rating and its margin, from the lowest level up, as `tools/levels.sh` gives them.
#[rustfmt::skip]
const RATINGS: [(i32, i32); (FULL_SKILL - RANDOM_MOVER + 1) as usize] = [
    (0, 0), (118, 67), (304, 93), (472, 95), (700, 105),
    (849, 106), (991, 108), (1077, 109), (1208, 111), (1345, 112),
    (1452, 114), (1626, 118), (1725, 119), (1839, 122), (1942, 124),
    (2020, 127), (2078, 129), (2148, 129), (2216, 132), (2236, 136),
    (2259, 138), (2323, 141), (2379, 145), (2353, 147), (2389, 150),
];

/// A value of the option `Skill`, and how strong it is.
///
/// The scale is among programs: no level has been rated against people.
///
/// ```
/// use whilter_engine::Level;
///
/// let random_mover = Level::all().next().unwrap();
/// assert_eq!(random_mover.elo, 0);
/// assert!(Level::of(10).unwrap().elo > Level::of(5).unwrap().elo);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    /// The option's value.
    pub skill: i32,
    /// Its lead over a random mover, at no more than 100,000 nodes a move.
    pub elo: i32,
    /// Elo ± margin is the 95% interval.
    pub margin: i32,
}

impl Level {
    /// Every level, from a random mover to full strength.
    pub fn all() -> impl Iterator<Item = Self> {
        (RANDOM_MOVER..).zip(RATINGS).map(|(skill, (elo, margin))| Self { skill, elo, margin })
    }

    /// The level with this value of `Skill`, if there is one.
    pub fn of(skill: i32) -> Option<Self> {
        Self::all().find(|level| level.skill == skill)
    }
}

/// The move that `level` makes without a thought, if this is one of the times that it does.
pub(super) fn random_move(level: i32, seed: u64, game: &Game, moves: &[Move]) -> Option<Move> {
    // The ply counts, or a king would tread the same path for ever.
    let lot = !seed ^ game.position().key().wrapping_add(game.moves().len() as u64);
    let mut random = Pcg64::seed_from_u64(lot);
    let is_careless = level <= random.random_range(RANDOM_MOVER..0);
    moves.choose(&mut random).copied().filter(|_| is_careless)
}

/// The report of a random move. It claims nothing: a blunder's value would pass for the position's.
pub(super) fn unsearched(mv: Move) -> Report {
    Report {
        lines: vec![Line { score: Score::DRAW, proven: None, pv: vec![mv] }],
        ..Report::default()
    }
}

/// The settings for a search at `level`, which is below [`FULL_SKILL`]. It lowers `limits` too.
pub(super) fn handicap(
    level: i32,
    seed: u64,
    position: &Position,
    settings: &Settings,
    limits: &mut Limits,
) -> Settings {
    let level = level.max(0);
    let nodes = (12.0 * 1.535f64.powi(level)) as u64;
    // Errors of over half a man hide what a deeper look would find, so they shrink fast at first.
    let amount = 260 / (2 + level);
    let is_alert =
        Pcg64::seed_from_u64(seed ^ position.key()).random_range(0..ALWAYS_ALERT) < level;
    // A lazy evaluation would pass one position's error on to others.
    let tuning = settings.tuning.without_lazy_evaluation();
    let tuning = if is_alert { tuning } else { tuning.without_horizon_tactics() };
    limits.nodes = Some(limits.nodes.map_or(nodes, |asked| asked.min(nodes)));
    let noise = Noise { amount, seed };
    Settings { tablebase_pieces: 0, noise, contempt: 0, tuning, ..settings.clone() }
}
