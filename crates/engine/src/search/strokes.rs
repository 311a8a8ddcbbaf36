//! Strokes, in which one piece after another is given up to set up a last capture.
//!
//! Each sacrifice looks worse than the one before, so the pruning cuts a stroke off long before its
//! point. But every move of it is forcing, and a search of forcing moves alone is tiny and needs no
//! evaluation. So the deep nodes give each sacrifice that second chance.

use super::{
    node::{Node, NodeType},
    worker::Worker,
};
use crate::nnue::Kernel;
use whilter_game::{
    rules::{Move, MoveList, Position},
    score::{MAX_PLY, Score},
};

/// The plies of two sacrifices and a recapture. The ordinary search sees anything shorter.
const LEAST_PLIES: usize = 5;

/// Where a stroke began.
#[derive(Clone, Copy)]
struct Stroke {
    first_ply: usize,
    /// Nothing is given up from this ply on.
    last_ply: usize,
    /// The lead in pieces that its player must get back.
    lead: i32,
}

fn lead(position: &Position) -> i32 {
    position.ours().count() as i32 - position.theirs().count() as i32
}

impl<K: Kernel> Worker<'_, K> {
    /// The `score` that a search gave `mv`, unless it begins a stroke that is clearly better.
    #[inline(always)]
    pub(super) fn with_stroke(
        &mut self,
        position: &Position,
        mv: Move,
        node: Node,
        score: Score,
    ) -> Score {
        let tuning = &self.tuning;
        let least_depth =
            if node.kind == NodeType::Pv { tuning.stroke_pv_depth } else { tuning.stroke_depth };
        if node.depth < least_depth || score >= node.beta || mv.is_capture() {
            return score;
        }
        let node = Node { alpha: score.max(node.alpha), ..node };
        self.try_stroke(position, mv, node).unwrap_or(score)
    }

    #[cold]
    fn try_stroke(&mut self, position: &Position, mv: Move, node: Node) -> Option<Score> {
        let bar = node.alpha + self.tuning.stroke_margin;
        if !position.play(mv).has_capture() || bar >= Score::win_in(MAX_PLY) {
            return None;
        }
        // Captures may follow the last sacrifice, but no more than there are pieces.
        let room = MAX_PLY - 1 - position.piece_count() as usize;
        let last_ply = room.min(node.ply + node.depth as usize * 3 / 2);
        let stroke = Stroke { first_ply: node.ply, last_ply, lead: lead(position) };
        if node.ply >= last_ply {
            return None;
        }
        let (child, depth) = (self.play_forcing(position, mv, node.ply), node.depth / 2);
        let score = -self.force(&child, node.testing(bar, NodeType::Cut).child(depth), stroke);
        (score >= bar).then(|| match node.kind {
            NodeType::Pv => -self.force(&child, node.child(depth), stroke),
            _ => score,
        })
    }

    /// The score if the stroke's player must keep forcing until its pieces are won back, and the
    /// ordinary search takes over from there. A line that runs dry is as good as refuted.
    fn force(&mut self, position: &Position, node: Node, stroke: Stroke) -> Score {
        self.kernel.enter(
            #[inline(always)]
            move || self.force_node(position, node, stroke),
        )
    }

    #[inline(always)]
    fn force_node(&mut self, position: &Position, mut node: Node, stroke: Stroke) -> Score {
        let plies = node.ply - stroke.first_ply;
        let is_attacker = plies.is_multiple_of(2);
        let regained = if is_attacker { lead(position) } else { -lead(position) } >= stroke.lead;
        let jumpers = position.jumpers();
        if node.kind == NodeType::Pv {
            self.path.clear_line(node.ply);
        }
        let mut moves = MoveList::new();
        if self.path.is_draw(position, node.ply) {
            return Score::DRAW;
        } else if jumpers.any() {
            position.for_each_capture(jumpers, |mv| moves.push(mv));
        } else if regained && plies >= LEAST_PLIES || !position.has_step() {
            return self.search(position, node);
        } else if !is_attacker {
            return node.beta;
        } else if node.ply < stroke.last_ply && !self.should_stop() {
            position.for_each_step(
                #[inline(always)]
                |mv| {
                    if position.play(mv).has_capture() {
                        moves.push(mv);
                    }
                },
            );
        }
        for &mv in &moves {
            let child = self.play_forcing(position, mv, node.ply);
            let score = -self.force(&child, node.child(node.depth), stroke);
            if score > node.alpha {
                node.alpha = score;
                self.note_best(mv, node);
                if score >= node.beta {
                    break;
                }
            }
        }
        node.alpha
    }
}
