//! Playing below full strength, with a person's kind of mistake.
//!
//! A weaker level never throws in a random move. It looks less far ahead, so that it misses shots,
//! and it misjudges positions, each one always by the same amount within a game.

use super::Limits;
use crate::search::{Blur, Settings};

pub(super) const FULL_SKILL: usize = 20;
/// Below this level it does not see threats or shots beyond its horizon.
const SEES_TACTICS: usize = 8;

/// The settings and limits for a search at `level`, which is below [`FULL_SKILL`].
pub(super) fn handicap(
    level: usize,
    seed: u64,
    settings: &Settings,
    limits: &Limits,
) -> (Settings, Limits) {
    let nodes = (8.0 * 1.57f64.powi(level as i32)) as u64;
    let amount = (130.0 * 0.87f64.powi(level as i32)) as i32;
    let tuning = if level < SEES_TACTICS {
        settings.tuning.without_horizon_tactics()
    } else {
        settings.tuning
    };
    (
        Settings { table_pieces: 0, blur: Blur { amount, seed }, tuning, ..settings.clone() },
        Limits {
            nodes: Some(limits.nodes.map_or(nodes, |asked| asked.min(nodes))),
            ..limits.clone()
        },
    )
}
