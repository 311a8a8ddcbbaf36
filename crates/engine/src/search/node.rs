//! The principal-variation search of one position.

use arrayvec::ArrayVec;

use super::{
    history::MoveTag,
    ordering::{MoveKey, MovePicker},
    transposition::{Bound, TtEntry},
    worker::Worker,
};
use crate::nnue::Kernel;
use whilter_game::{
    rules::{Move, Position, QUIET_PLY_LIMIT},
    score::{MAX_PLY, Score},
};

/// What is expected of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeType {
    /// It may lie on the principal variation, and needs an exact score.
    Pv,
    /// One move will reach beta.
    Cut,
    /// No move will beat alpha.
    All,
}

/// What a node is asked: where its score lies against this window, at this depth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) alpha: Score,
    pub(super) beta: Score,
    pub(super) depth: i32,
    pub(super) ply: usize,
    pub(super) kind: NodeType,
}

impl Node {
    /// The same question, put to the opponent after a move.
    #[inline(always)]
    pub(super) fn child(self, depth: i32) -> Self {
        let kind = match self.kind {
            NodeType::Pv => NodeType::Pv,
            NodeType::Cut => NodeType::All,
            NodeType::All => NodeType::Cut,
        };
        Self { alpha: -self.beta, beta: -self.alpha, depth, ply: self.ply + 1, kind }
    }

    /// The cheaper question of whether the score reaches `beta`.
    #[inline(always)]
    pub(super) fn testing(self, beta: Score, kind: NodeType) -> Self {
        Self { alpha: beta - 1, beta, kind, ..self }
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// The score of a position: exact inside the node's window, and a bound outside it.
    #[inline(always)]
    pub(super) fn search(&mut self, position: &Position, node: Node) -> Score {
        if node.kind == NodeType::Pv {
            self.path.clear_line(node.ply);
            self.deepest_ply = self.deepest_ply.max(node.ply);
        }
        let node = self.follow_sacrifice(position, node);
        if self.path.is_draw(position, node.ply) {
            Score::DRAW
        } else if node.depth <= 0 || node.ply >= MAX_PLY - 1 {
            self.search_horizon(position, node)
        } else {
            // The entry is on its way from memory while the position is looked at.
            self.tt.prefetch(self.path.key(node.ply));
            self.kernel.enter(
                #[inline(always)]
                move || self.search_node(position, node),
            )
        }
    }

    #[inline(always)]
    fn search_node(&mut self, position: &Position, mut node: Node) -> Score {
        let ply = node.ply;
        debug_assert!(node.alpha < node.beta && node.depth > 0);
        debug_assert!(node.kind == NodeType::Pv || node.beta == node.alpha + 1);
        if self.should_stop() {
            return Score::DRAW;
        }

        // No line from here can beat a win already found nearer the root.
        node.alpha = node.alpha.max(Score::loss_in(ply) - 1);
        node.beta = node.beta.min(Score::win_in(ply));
        if node.alpha >= node.beta {
            return node.alpha;
        }

        // A single reply costs no depth, and is not worth a probe.
        let jumpers = position.jumpers();
        if let Some(mv) = position.only_move(jumpers) {
            let child = self.play(position, mv, ply);
            let score = -self.search(&child, node.child(node.depth));
            self.note_best(mv, node);
            return score;
        }
        if jumpers.is_empty() && !position.has_step() {
            return Score::loss_in(ply);
        }
        let window = (node.alpha, node.beta);
        if let Some(score) = self.tablebase_score(position, window, ply, node.depth) {
            return score;
        }

        // With a capture pending there is nothing to evaluate, and nothing is pruned.
        let eval = match jumpers.any() {
            true => None,
            false => Some(self.evaluate_lazily(position, window, ply, node.depth)),
        };
        if let Some(score) = self.reverse_futility(position, node, eval) {
            return score;
        }
        let entry = self.tt.probe(self.path.key(ply), ply);
        if let Some(entry) = entry
            && self.can_trust(&entry, node)
        {
            return entry.score;
        }
        if let Some(score) = self.razor(position, node, eval) {
            return score;
        }
        if let Some(score) = self.probcut(position, node, eval, entry) {
            return score;
        }

        let tt_move = entry.map_or(MoveKey::NONE, |entry| entry.best);
        let mut picker = MovePicker::new(tt_move);
        if jumpers.any() {
            picker.use_captures(position, jumpers);
        }
        let context = self.path.context(ply);
        let original_alpha = node.alpha;
        let mut best_score = -Score::INFINITE;
        let mut best_move = tt_move;
        let mut tried = ArrayVec::<MoveTag, 16>::new();
        let mut agenda = self.agenda(node);
        let is_shared = agenda.is_shared();
        if is_shared {
            self.overtaking.open(node);
        }
        while let Some((rank, mv)) = agenda.next(
            position,
            #[inline(always)]
            || picker.next(position, self.history, context),
        ) {
            let score = if rank == 0 {
                let depth = node.depth - 1 + self.extension(position, mv, node, entry);
                let child = self.play(position, mv, ply);
                -self.search(&child, node.child(depth))
            } else if let Some(ceiling) = self.futility(position, mv, node, eval) {
                best_score = best_score.max(ceiling);
                continue;
            } else if !best_score.is_decisive() && self.is_idle_pitch(position, mv, node) {
                continue;
            } else {
                let child = self.play(position, mv, ply);
                let reduction = self.reduction(&child, mv, node, eval, rank);
                self.search_late_move(&child, node, reduction)
            };
            let score = self.with_stroke(position, mv, node, score);
            if self.stopped {
                break;
            }

            best_score = best_score.max(score);
            let tag = MoveTag::new(position.turn(), mv);
            if score > node.alpha {
                (node.alpha, best_move) = (score, MoveKey::of(mv));
                self.note_best(mv, node);
                if score >= node.beta {
                    if !mv.is_capture() {
                        self.learn_from_cutoff(tag, &tried, node);
                    }
                    break;
                }
            }
            // Moves beyond the sixteenth teach nothing.
            let _ = tried.try_push(tag);
        }

        if is_shared && let Some(score) = self.overtaking.close() {
            self.stopped = false;
            return score;
        } else if self.stopped {
            return Score::DRAW;
        }
        debug_assert!(best_score > -Score::INFINITE, "no move was searched");
        let bound = Bound::of(best_score, original_alpha, node.beta);
        let entry = TtEntry { best: best_move, score: best_score, depth: node.depth, bound };
        self.tt.store(self.path.key(ply), ply, entry);
        best_score
    }

    /// The score of a move after the first. It is expected to fail, so it gets a shallow test,
    /// then a full one, and only then an exact search.
    #[inline(always)]
    pub(super) fn search_late_move(
        &mut self,
        child: &Position,
        node: Node,
        reduction: i32,
    ) -> Score {
        let test = node.testing(node.alpha + 1, NodeType::All);
        let depth = node.depth - 1;
        let mut score = -self.search(child, test.child(depth - reduction));
        if score > node.alpha && reduction > 0 {
            let kind = if node.kind == NodeType::Cut { NodeType::Cut } else { NodeType::All };
            score = -self.search(child, Node { kind, ..test }.child(depth));
        }
        if score > node.alpha && node.kind == NodeType::Pv {
            score = -self.search(child, node.child(depth));
        }
        score
    }

    /// Whether a stored result answers this node. It knows nothing of the 40-move rule, so it is
    /// not believed when that is near.
    #[inline(always)]
    pub(super) fn can_trust(&self, entry: &TtEntry, node: Node) -> bool {
        node.kind != NodeType::Pv
            && entry.depth >= node.depth
            && entry.settles(node.alpha, node.beta)
            && self.path.quiet_plies(node.ply) < QUIET_PLY_LIMIT - 16
    }

    #[inline(always)]
    pub(super) fn note_best(&mut self, mv: Move, node: Node) {
        if node.kind == NodeType::Pv {
            self.path.extend_line(mv, node.ply);
        }
    }

    #[inline(always)]
    fn learn_from_cutoff(&mut self, winner: MoveTag, losers: &[MoveTag], node: Node) {
        let bonus = (self.tuning.history_per_ply * node.depth).min(self.tuning.history_limit);
        let context = self.path.context(node.ply);
        self.history.reward(context, winner, bonus);
        for &loser in losers {
            self.history.reward(context, loser, -bonus);
        }
    }
}
