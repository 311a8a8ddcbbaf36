//! The root: iterative deepening, aspiration windows and several best lines.

use std::{cmp::Reverse, sync::atomic::Ordering::Relaxed};

use arrayvec::ArrayVec;

use super::{
    Line, Report, Source,
    contempt::Bonus,
    node::{Node, NodeType},
    time::Trend,
    worker::Worker,
};
use crate::nnue::Kernel;
use whilter_game::{
    rules::{MAX_MOVES, Move},
    score::Score,
};

/// The first iteration whose score is steady enough to aim a window at.
const FIRST_ASPIRATION: i32 = 4;

/// The moves' pressure is first weighed after so many nodes, when its cost no longer counts.
const FIRST_WEIGHING: u64 = 16_000;
/// It is weighed anew each time that the search has grown by this factor.
const WEIGHING_GROWTH: u64 = 6;

/// A thread's part in a search.
pub(super) enum Role<'a> {
    /// It decides when to stop, and tells this listener of each iteration.
    Main(&'a mut dyn FnMut(&Report)),
    Helper,
}

/// A move at the root, with the last line that made it the best.
struct RootMove {
    line: Line,
    nodes: u64,
    bonus: Bonus,
}

impl RootMove {
    fn mv(&self) -> Move {
        self.line.pv[0]
    }
}

fn place_of(mv: Move, moves: &[RootMove]) -> usize {
    moves.iter().position(|it| it.mv() == mv).expect("it is one of them")
}

/// Brings the move of `line` to the front.
fn promote(moves: &mut [RootMove], line: &Line) {
    let index = place_of(line.pv[0], moves);
    moves[index].line.clone_from(line);
    moves[..=index].rotate_right(1);
}

impl<K: Kernel> Worker<'_, K> {
    /// Searches ever deeper. The main thread goes on until it has a move and a limit is reached,
    /// and a helper until the main thread is done. The first to finish an iteration finishes it for all.
    pub(super) fn deepen(&mut self, mut role: Role<'_>) -> Report {
        self.may_stop = matches!(role, Role::Helper);
        let last_depth = self.job.limits.last_depth();
        let unsearched = |&mv| RootMove {
            line: Line::new(Score::DRAW, vec![mv]),
            nodes: 0,
            bonus: Bonus::default(),
        };
        let mut moves: Vec<RootMove> = self.job.candidates.iter().map(unsearched).collect();
        let wanted = self.job.limits.line_count().min(moves.len());
        let mut report = Report::default();
        let mut trend = Trend::default();
        let mut next_weighing = FIRST_WEIGHING;
        while (report.depth as i32) < last_depth {
            let depth = report.depth as i32 + 1;
            self.iteration = depth;
            if self.nodes >= next_weighing && depth > 1 {
                let before = self.nodes;
                let order = Vec::from_iter(moves.iter().map(RootMove::mv));
                let bonuses = self.bonuses(&order, report.score());
                if !self.stopped {
                    next_weighing = before * WEIGHING_GROWTH;
                    moves.iter_mut().zip(bonuses).for_each(|(it, bonus)| it.bonus = bonus);
                }
            }
            self.tuning = self.tuning.eased(self.job.game.position(), report.nodes);
            for rank in 0..wanted {
                self.aspirate(&mut moves[rank..], depth);
            }
            let own = (!self.stopped).then(|| {
                moves[..wanted].sort_by_key(|root_move| Reverse(root_move.line.score));
                Vec::from_iter(moves[..wanted].iter().map(|root_move| root_move.line.clone()))
            });
            let Some((finished, lines)) = self.job.deepest.finish(depth, own) else {
                // A move that overtook the best before the stop is still the better one.
                if wanted == 1 && report.best_move() != Some(moves[0].mv()) {
                    report.lines = vec![moves[0].line.clone()];
                }
                break;
            };
            lines.iter().rev().for_each(|line| promote(&mut moves, line));
            let deeper = Report {
                lines,
                depth: finished as u32,
                source: Source::Search,
                ..self.statistics()
            };
            trend.note(&report, &deeper);
            report = deeper;
            moves.iter_mut().for_each(|it| it.bonus = it.bonus.unless_behind(report.score()));
            if let Role::Main(on_iteration) = &mut role {
                on_iteration(&report);
                self.may_stop = true;
                self.satisfied = self.is_satisfied(&moves, report.depth, trend);
            }
            // Only the iteration may have been cut short, so what ends the search is found again.
            self.stopped = self.is_over();
            if self.stopped {
                break;
            }
        }
        Report { lines: report.lines, depth: report.depth, ..self.statistics() }
    }

    fn statistics(&mut self) -> Report {
        Report {
            selective_depth: self.deepest_ply as u32,
            nodes: self.share_counts(),
            time: self.job.budget.elapsed(),
            table_hits: self.job.totals.tablebase_hits.load(Relaxed),
            ..Report::default()
        }
    }

    /// Whether another iteration would be wasted.
    fn is_satisfied(&self, moves: &[RootMove], depth: u32, trend: Trend) -> bool {
        let job = self.job;
        let score = moves[0].line.score;
        if let (Some(wanted), Some(found @ 1..)) = (job.limits.mate, score.mate())
            && found as u32 <= wanted
        {
            return true;
        }
        if job.limits.soft_nodes.is_some_and(|nodes| self.nodes >= nodes) {
            return true;
        }
        let proven = score.plies_to_end().is_some_and(|plies| depth > 2 * plies + 4);
        let effort = if moves.len() == 1 || proven {
            0.0
        } else {
            trend.effort(moves[0].nodes as f64 / self.nodes as f64)
        };
        job.budget.has_thought_enough(effort)
    }

    /// Brings the best of `moves` to the front, starting with a window around its last score.
    fn aspirate(&mut self, moves: &mut [RootMove], depth: i32) {
        let expected = moves[0].bonus.added_to(moves[0].line.score);
        let steady = depth >= FIRST_ASPIRATION && !expected.is_decisive();
        let mut reach = if steady {
            self.tuning.aspiration + expected.0.abs() / 16
        } else {
            2 * Score::INFINITE.0
        };
        let mut alpha = expected - reach;
        let mut beta = expected + reach;
        while !self.stopped {
            (alpha, beta) = (alpha.max(-Score::INFINITE), beta.min(Score::INFINITE));
            let score =
                self.search_root(moves, Node { alpha, beta, depth, ply: 0, kind: NodeType::Pv });
            reach = if score.is_decisive() {
                2 * Score::INFINITE.0
            } else {
                2 * reach.min(Score::INFINITE.0)
            };
            if score <= alpha {
                alpha = score - reach;
            } else if score >= beta {
                beta = score + reach;
            } else {
                break;
            }
        }
    }

    fn search_root(&mut self, moves: &mut [RootMove], mut node: Node) -> Score {
        let position = *self.job.game.position();
        let mut best = -Score::INFINITE;
        let mut order =
            ArrayVec::<_, MAX_MOVES>::from_iter(moves.iter().map(RootMove::mv)).into_iter();
        let mut agenda = self.agenda(node);
        while let Some((rank, mv)) = agenda.next(&position, || order.next()) {
            let index = place_of(mv, moves);
            let (bonus, nodes_before) = (moves[index].bonus, self.nodes);
            let (child, plain) = (self.play(&position, mv, 0), bonus.taken_from(node));
            let score = if rank == 0 {
                -self.search(&child, plain.child(node.depth - 1))
            } else {
                let reduction = self.reduction(&child, mv, node, None, rank);
                self.search_late_move(&child, plain, reduction)
            };
            let score = self.with_stroke(&position, mv, plain, score);
            moves[index].nodes += self.nodes - nodes_before;
            if self.stopped {
                break;
            }
            let merit = bonus.added_to(score);
            best = best.max(merit);
            if merit > node.alpha {
                node.alpha = merit;
                self.note_best(mv, node);
                let line = &mut moves[index].line;
                line.score = score;
                self.path.line(0).clone_into(&mut line.pv);
                moves[..=index].rotate_right(1);
                if merit >= node.beta {
                    break;
                }
            }
        }
        best
    }
}
