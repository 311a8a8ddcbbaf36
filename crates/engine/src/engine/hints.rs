//! What an engine lends to a search of another kind, such as a proof.

use std::sync::Arc;

use super::Engine;
use crate::{nnue::Evaluation, search::TranspositionTable};
use whilter_game::{
    rules::{Move, Position},
    score::Score,
};

/// The moves that an engine's searches have found good. Any of them may be wrong.
pub struct Hints(Arc<TranspositionTable>);

impl Hints {
    /// A move, and a score that it was found to reach.
    pub fn get(&self, position: &Position) -> Option<(Move, Score)> {
        self.0.good_move(position)
    }
}

impl Engine {
    /// A view of its transposition table.
    pub fn hints(&self) -> Hints {
        Hints(Arc::clone(&self.settings.tt))
    }

    /// What it evaluates positions with.
    pub fn evaluation(&self) -> Evaluation {
        self.settings.evaluation.clone()
    }
}
