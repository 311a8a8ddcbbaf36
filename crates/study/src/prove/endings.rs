//! The endgame tables, as far as a proof may rest on them.

use std::sync::Arc;

use whilter_game::rules::{Move, Position};
use whilter_tables::{Probe, Tablebases, Wdl};

pub(super) struct Endings {
    pub(super) tablebases: Arc<Tablebases>,
    /// The `TablebasePieces` option.
    pub(super) most_pieces: u32,
}

impl Endings {
    fn covers(&self, position: &Position) -> bool {
        position.piece_count() <= self.most_pieces
    }

    /// The value of a position with no capture, quickly.
    pub(super) fn value(&self, position: &Position) -> Option<Wdl> {
        self.covers(position).then(|| self.tablebases.wdl(position))?
    }

    pub(super) fn probe(&self, position: &Position) -> Option<Probe> {
        self.covers(position).then(|| self.tablebases.probe(position))?
    }

    /// A position's value, and the move that wins soonest, draws, or loses latest.
    pub(super) fn solve(&self, position: &Position) -> Option<(Wdl, Option<Move>)> {
        let value = self.probe(position)?.value;
        let mut keepers = Vec::new();
        for mv in position.legal_moves() {
            let reply = self.probe(&position.play(mv))?;
            if reply.value == -value {
                let plies = i64::from(reply.plies.unwrap_or(u32::MAX));
                keepers.push((if value == Wdl::Win { plies } else { -plies }, mv));
            }
        }
        Some((value, keepers.into_iter().min_by_key(|&(rank, _)| rank).map(|(_, mv)| mv)))
    }
}
