//! Where the search spends less, and where it spends more.
//!
//! Zugzwang is everywhere in checkers, so passing the move proves nothing and there is no null
//! move. ProbCut and reductions do its work.

use once_cell::sync::Lazy;

use super::{
    history::MoveTag,
    node::{Node, NodeType},
    ordering::MoveKey,
    transposition::{Bound, TtEntry},
    worker::Worker,
};
use crate::nnue::Kernel;
use whilter_game::{
    rules::{Move, Position},
    score::Score,
};

/// Natural logarithms of depths and move numbers, in 16ths.
pub(super) struct Reductions([u8; 64]);

impl Reductions {
    pub(super) fn new() -> Self {
        static LOGARITHMS: Lazy<[u8; 64]> =
            Lazy::new(|| std::array::from_fn(|n| ((n as f64).ln() * 16.0).round() as u8));
        Self(*LOGARITHMS)
    }

    /// ln(depth) ln(move number), in 256ths.
    #[inline(always)]
    fn lateness(&self, depth: i32, rank: usize) -> i32 {
        i32::from(self.0[(depth as usize).min(63)]) * i32::from(self.0[(rank + 1).min(63)])
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// Whether a node may be cut short on an estimate. A search for a mate must miss none.
    #[inline(always)]
    fn may_guess(&self, node: Node) -> bool {
        node.kind != NodeType::Pv && !node.beta.is_decisive() && self.job.limits.mate.is_none()
    }

    /// A score of at least beta if, near the horizon, the lead is too large to vanish.
    #[inline(always)]
    pub(super) fn reverse_futility(
        &self,
        position: &Position,
        node: Node,
        eval: Option<Score>,
    ) -> Option<Score> {
        let tuning = &self.tuning;
        let mut floor =
            eval? - (tuning.reverse_futility_base + tuning.reverse_futility_per_ply * node.depth);
        if floor < node.beta || node.depth > tuning.reverse_futility_depth || !self.may_guess(node)
        {
            return None;
        }
        floor = floor - i32::from(position.passed().has_capture()) * tuning.reverse_futility_threat;
        (floor >= node.beta).then_some(floor)
    }

    /// Razoring: a score of at most alpha if the side is far behind and has no shot. A sacrifice
    /// looks just so, and `Solve` must see it.
    #[inline(always)]
    pub(super) fn razor(
        &mut self,
        position: &Position,
        node: Node,
        eval: Option<Score>,
    ) -> Option<Score> {
        let ceiling = eval? + self.tuning.razor_per_ply * node.depth;
        if node.depth > self.tuning.razor_depth
            || ceiling > node.alpha
            || self.solve
            || !self.may_guess(node)
        {
            return None;
        }
        let score = self.search_horizon(position, node);
        (score <= node.alpha).then_some(score)
    }

    /// A score of at least beta if a shallow search beats it by a margin, which predicts that the
    /// deep one would.
    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        position: &Position,
        node: Node,
        eval: Option<Score>,
        entry: Option<TtEntry>,
    ) -> Option<Score> {
        let tuning = &self.tuning;
        if node.depth < tuning.probcut_depth || eval? < node.beta || !self.may_guess(node) {
            return None;
        }
        // Small endings turn on long manoeuvres and exchanges that look bad until they end.
        if position.piece_count() as i32 <= tuning.probcut_pieces {
            return None;
        }
        let margin = tuning.probcut_base + tuning.probcut_per_ply * node.depth;
        let raised = node.beta + margin;
        let depth = node.depth * tuning.probcut_share / 64;
        let refuted = |entry: TtEntry| {
            entry.depth >= depth && entry.score < raised && entry.bound != Bound::Lower
        };
        if entry.is_some_and(refuted) || raised.is_decisive() {
            return None;
        }
        let score = self.search(position, Node { depth, ..node.testing(raised, node.kind) });
        (score >= raised).then(|| if score.is_decisive() { score } else { score - margin })
    }

    /// The most that `mv` could score, if that is too little to search it: near the horizon, only
    /// a step that forces or threatens a capture can make up much ground.
    #[inline(always)]
    pub(super) fn futility(
        &self,
        position: &Position,
        mv: Move,
        node: Node,
        eval: Option<Score>,
    ) -> Option<Score> {
        let ceiling =
            eval? + (self.tuning.futility_base + self.tuning.futility_per_ply * node.depth);
        if node.depth > self.tuning.futility_depth || ceiling > node.alpha || !self.may_guess(node)
        {
            return None;
        }
        let child = position.play(mv);
        (!child.has_capture() && !child.passed().has_capture()).then_some(ceiling)
    }

    /// Whether `mv` gives up a piece too near the horizon for the point of it to show.
    #[inline(always)]
    pub(super) fn is_idle_pitch(&self, position: &Position, mv: Move, node: Node) -> bool {
        if node.depth > self.tuning.pitch_depth
            || mv.is_capture()
            || self.solve
            || !self.may_guess(node)
        {
            return false;
        }
        let offered = position.play(mv);
        let mut is_free = false;
        offered.for_each_capture(
            offered.jumpers(),
            #[inline(always)]
            |capture| is_free |= !offered.play(capture).has_capture(),
        );
        is_free
    }

    /// The plies to take off a late move, which has just been played to give `child`.
    #[inline(always)]
    pub(super) fn reduction(
        &self,
        child: &Position,
        mv: Move,
        node: Node,
        eval: Option<Score>,
        rank: usize,
    ) -> i32 {
        if node.depth < 2 || mv.is_capture() || self.is_sacrifice(child, node.ply + 1) {
            return 0;
        }
        debug_assert!(rank > 0, "the first move is never reduced");
        let tuning = &self.tuning;
        let offers_capture = child.has_capture();
        let history =
            self.history.score(self.path.context(node.ply), MoveTag::new(!child.turn(), mv));
        let by_kind = match node.kind {
            NodeType::Pv => -tuning.reduction_pv,
            NodeType::Cut => tuning.reduction_cut,
            NodeType::All => 0,
        };
        let deficit = eval.map_or(0, |eval| (node.alpha.0 - eval.0).clamp(0, 64));
        let threatens = !offers_capture & child.passed().has_capture();
        let sixty_fourths = tuning.reduction_base
            + tuning.reduction_growth * self.reductions.lateness(node.depth, rank) / 256
            + by_kind
            + tuning.reduction_deficit * deficit / 16
            - tuning.reduction_threat * i32::from(threatens)
            - tuning.reduction_history * history / 8192
            - tuning.reduction_offer * i32::from(offers_capture);
        (sixty_fourths / 64).clamp(0, node.depth - 1)
    }

    /// One more ply for the TT move if it is singular: a shallow search finds every other
    /// move clearly worse. One less if it has a rival where a cutoff is expected.
    #[inline(always)]
    pub(super) fn extension(
        &mut self,
        position: &Position,
        mv: Move,
        node: Node,
        entry: Option<TtEntry>,
    ) -> i32 {
        let Some(entry) = entry.filter(|entry| {
            node.depth >= self.tuning.singular_depth
                && entry.depth >= node.depth - 3
                && entry.bound != Bound::Upper
                && entry.best == MoveKey::of(mv)
                && !entry.score.is_decisive()
                && node.ply < 2 * self.iteration as usize
        }) else {
            return 0;
        };
        let test = node.testing(entry.score - self.tuning.singular_margin, NodeType::All);
        let mut others = position.legal_moves().into_iter().filter(|&other| other != mv);
        let mut agenda = self.agenda(node);
        let mut rival = false;
        while !rival && let Some((_, other)) = agenda.next(position, || others.next()) {
            let child = self.play(position, other, node.ply);
            rival = -self.search(&child, test.child(node.depth / 2 - 2)) >= test.beta;
        }
        match node.kind {
            _ if !rival => 1,
            _ if self.is_sacrifice(&position.play(mv), node.ply + 1) => 0,
            NodeType::Pv => 0,
            NodeType::Cut => -1,
            NodeType::All => -i32::from(entry.score >= node.beta),
        }
    }
}
