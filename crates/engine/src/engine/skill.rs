//! Playing below full strength, with a person's kind of mistake.
//!
//! A weaker level never throws in a random move. It looks less far ahead, so that it misses shots,
//! and it misjudges positions, each one always by the same amount within a game.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::Limits;
use crate::search::{Noise, Settings};
use whilter_game::rules::Position;

pub(super) const FULL_SKILL: usize = 20;
/// From this level up it looks for threats and shots beyond its horizon at every move. Below, it
/// does so at a share of its moves that falls to none.
const ALWAYS_ALERT: usize = 12;

/// The settings for a search at `level`, which is below [`FULL_SKILL`]. It lowers `limits` too.
pub(super) fn handicap(
    level: usize,
    seed: u64,
    position: &Position,
    settings: &Settings,
    limits: &mut Limits,
) -> Settings {
    let nodes = (12.0 * 1.535f64.powi(level as i32)) as u64;
    // Errors of over half a man hide what a deeper look would find, so they shrink fast at first.
    let amount = 260 / (2 + level as i32);
    let is_alert =
        Pcg64::seed_from_u64(seed ^ position.key()).random_range(0..ALWAYS_ALERT) < level;
    let tuning = if is_alert { settings.tuning } else { settings.tuning.without_horizon_tactics() };
    limits.nodes = Some(limits.nodes.map_or(nodes, |asked| asked.min(nodes)));
    Settings { tablebase_pieces: 0, noise: Noise { amount, seed }, tuning, ..settings.clone() }
}
