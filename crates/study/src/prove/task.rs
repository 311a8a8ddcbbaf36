//! One proof in progress: what its threads share.

use std::sync::{
    Mutex, MutexGuard, PoisonError,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{Proof, goal::Goal, table::ProofTable};
use whilter_engine::{Control, Hints, Limits};
use whilter_game::rules::{Move, Position};
use whilter_sys::host::Instant;
use whilter_tables::{Tablebases, Wdl};

pub(super) struct ProofTask<'a> {
    pub(super) root: Position,
    pub(super) table: &'a ProofTable,
    pub(super) tablebases: &'a Tablebases,
    /// The `TablebasePieces` option.
    pub(super) tablebase_pieces: u32,
    pub(super) hints: Hints,
    pub(super) limits: &'a Limits,
    pub(super) control: &'a Control,
    /// The most memory for the fortresses of both sides.
    pub(super) fortress_bytes: usize,
    pub(super) start: Instant,
    pub(super) nodes: AtomicU64,
    pub(super) found: Mutex<Proof>,
}

impl ProofTask<'_> {
    /// What is proven so far.
    pub(super) fn proof(&self) -> Proof {
        Proof { nodes: self.nodes.load(Relaxed), time: self.start.elapsed(), ..*self.found() }
    }

    fn found(&self) -> MutexGuard<'_, Proof> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The tables' value of a position with no capture.
    pub(super) fn table_value(&self, position: &Position) -> Option<Wdl> {
        (position.piece_count() <= self.tablebase_pieces).then(|| self.tablebases.wdl(position))?
    }

    pub(super) fn add_nodes(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    pub(super) fn is_over(&self) -> bool {
        let proof = self.proof();
        proof.value().is_some()
            || self.control.is_stopped()
            || self.limits.nodes.is_some_and(|limit| proof.nodes >= limit)
            || self.limits.move_time.is_some_and(|limit| proof.time >= limit)
    }

    /// Whether work on `goal` could still narrow the bounds.
    pub(super) fn wants(&self, goal: Goal) -> bool {
        let at_stake = if goal.prover_moves(&self.root) { goal } else { goal.opposite() }.least();
        let Proof { at_least, at_most, .. } = *self.found();
        at_least < at_stake && at_stake <= at_most && !self.is_over()
    }

    /// Narrows the bounds by a goal that is proven.
    pub(super) fn establish(&self, goal: Goal, key_move: Option<Move>) {
        let mut found = self.found();
        if !goal.prover_moves(&self.root) {
            found.at_most = found.at_most.min(-goal.least());
        } else if goal.least() > found.at_least {
            found.at_least = goal.least();
            found.best = key_move;
        }
        debug_assert!(found.at_least <= found.at_most, "two proofs disagree on {}", self.root);
    }

    /// A search of `nodes`, or of what is left of the limits.
    pub(super) fn limits_within(&self, nodes: u64) -> Limits {
        let spent = self.proof();
        let left = self.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(spent.nodes));
        let move_time = self.limits.move_time.map(|limit| limit.saturating_sub(spent.time));
        Limits { move_time, lines: Some(1), ..Limits::nodes(nodes.min(left)) }
    }
}
