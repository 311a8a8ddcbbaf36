//! Depth-first proof-number search, which finds the proofs whose every line ends.
//!
//! A position's number is that of the prover's easiest move, or the sum over the opponent's moves.
//! The search stays below a position until its number passes a threshold, and the thresholds are
//! set so that it always works on the proof that looks smallest.
//!
//! A repetition only raises an estimate, and never settles anything. So whatever is settled holds
//! however the position was reached, and the table cannot mislead.

use super::{
    estimate::Estimator,
    goal::{Goal, ProofNumber},
    task::ProofTask,
};
use whilter_game::{
    rules::{Move, Position},
    score::Score,
};
use whilter_tables::Wdl;

/// What each of the prover's steps multiplies a number by, so that a long way counts as harder and
/// no cycle can be followed for ever.
const GROWTH: f32 = 1.27;
/// How far a child's number may pass its rival's before the search turns to that. Some slack saves
/// going to and fro.
const SLACK: f32 = 1.4;
/// The share of a threshold's room that one of the opponent's moves may use up.
const ROOM_SHARE: f32 = 0.9;
/// What its number may be multiplied by, however little room there is.
const LEAST_STRIDE: f32 = 1.23;
/// The handicap of the prover's other moves, when the engine has one that wins, or one that holds.
const AGAINST_A_WIN: f32 = 64.0;
const AGAINST_A_HOLD: f32 = 1.4;
/// The longest line that is followed, in plies.
const MAX_DEPTH: usize = 400;
/// The nodes between two looks at the limits.
const CHECK_INTERVAL: u64 = 1024;

#[derive(Clone, Copy)]
struct Child {
    mv: Move,
    position: Position,
    number: ProofNumber,
    /// How many times harder than its number it counts, if the engine prefers another move.
    handicap: f32,
}

/// One thread at work on one goal.
pub(super) struct ProofSearch<'a> {
    pub(super) task: &'a ProofTask<'a>,
    pub(super) goal: Goal,
    pub(super) estimator: &'a mut Estimator,
    /// Which thread this is, from 0. Each takes the opponent's moves in an order of its own.
    thread: u64,
    path: Vec<Position>,
    /// The children of every position on the path.
    children: Vec<Child>,
    pub(super) nodes: u64,
    /// The count of nodes at which the search returns.
    node_limit: u64,
    pub(super) is_stopped: bool,
    /// The move that settled the position last searched, if that went well for its side to move.
    pub(super) key_move: Option<Move>,
}

impl<'a> ProofSearch<'a> {
    pub(super) fn new(
        task: &'a ProofTask<'a>,
        goal: Goal,
        estimator: &'a mut Estimator,
        thread: u64,
    ) -> Self {
        Self {
            task,
            goal,
            estimator,
            thread,
            path: Vec::new(),
            children: Vec::new(),
            nodes: 0,
            node_limit: 0,
            is_stopped: false,
            key_move: None,
        }
    }

    /// Works on a position for about `nodes`, and gives its number.
    pub(super) fn run(&mut self, position: &Position, nodes: u64) -> ProofNumber {
        self.node_limit = self.nodes.saturating_add(nodes);
        self.search(position, ProofNumber::HOPELESS)
    }

    fn search(&mut self, position: &Position, threshold: ProofNumber) -> ProofNumber {
        let nodes_before = self.nodes;
        let first = self.children.len();
        self.add_children(position, threshold);
        self.path.push(*position);
        let number = loop {
            let (number, next) = if self.goal.prover_moves(position) {
                self.easiest_child(first, position, threshold)
            } else {
                self.hardest_child(first, threshold)
            };
            let is_open = !number.is_settled() && number < threshold && !self.is_spent();
            let Some((index, child_threshold)) = next.filter(|_| is_open) else {
                self.key_move = next.map(|(index, _)| self.children[index].mv);
                break number;
            };
            let child = self.children[index].position;
            self.children[index].number = if self.path.len() < MAX_DEPTH {
                self.search(&child, child_threshold)
            } else {
                child_threshold
            };
        };
        self.path.pop();
        if number == ProofNumber::PROVEN && !self.goal.prover_moves(position) {
            self.estimator.formations.note(position, self.goal);
        }
        self.children.truncate(first);
        self.task.table.store(position, self.goal, number, self.nodes - nodes_before);
        number
    }

    fn add_children(&mut self, position: &Position, threshold: ProofNumber) {
        let first = self.children.len();
        let hint =
            self.goal.prover_moves(position).then(|| self.task.hints.get(position)).flatten();
        position.for_each_move(|mv| {
            let handicap = match hint {
                Some((best, score)) if best != mv && score >= Score::DRAW => {
                    if score.is_decisive() { AGAINST_A_WIN } else { AGAINST_A_HOLD }
                }
                _ => 1.0,
            };
            let position = position.play(mv);
            self.task.table.prefetch(&position);
            self.children.push(Child { mv, position, number: ProofNumber::HOPELESS, handicap });
        });
        let decisive = self.goal.judge(position, Wdl::Win);
        for index in first..self.children.len() {
            let child = self.children[index];
            let mut number = self.look_up(&child.position);
            if !number.is_settled()
                && position.is_reversible(child.mv)
                && self.path.contains(&child.position)
            {
                number = number.max(threshold);
            }
            self.children[index].number = number;
            if number == decisive {
                return self.children.truncate(index + 1);
            }
        }
    }

    /// The number of a position where the prover moves, the child to work on, and its threshold.
    fn easiest_child(
        &self,
        first: usize,
        position: &Position,
        threshold: ProofNumber,
    ) -> (ProofNumber, Option<(usize, ProofNumber)>) {
        let mut easiest = None;
        let mut least = ProofNumber::REFUTED;
        let mut second = ProofNumber::REFUTED;
        for (index, child) in self.children.iter().enumerate().skip(first) {
            let number = child.number * child.handicap;
            second = second.min(least.max(number));
            if number < least {
                least = number;
                easiest = Some(index);
            }
        }
        let growth = if position.has_capture() { 1.0 } else { GROWTH };
        // The least bit more, so that rounding cannot leave the child at its threshold.
        let allowed = (threshold * (1.001 / growth)).min(second * SLACK);
        (
            least * growth,
            easiest.map(|index| (index, allowed * self.children[index].handicap.recip())),
        )
    }

    /// The same where the opponent moves. If the proof is to fail, its hardest move shows it soonest.
    fn hardest_child(
        &self,
        first: usize,
        threshold: ProofNumber,
    ) -> (ProofNumber, Option<(usize, ProofNumber)>) {
        let mut hardest = None;
        let mut most = ProofNumber::PROVEN;
        let mut sum = ProofNumber::PROVEN;
        for (index, child) in self.children.iter().enumerate().skip(first) {
            sum = sum + child.number;
            let urgency = child.number * self.bias(&child.position);
            if urgency > most {
                most = urgency;
                hardest = Some(index);
            }
        }
        let with_threshold = |index: usize| {
            let room = ProofNumber((threshold.0 - sum.0).max(0.0));
            let number = self.children[index].number;
            (index, (number + room * ROOM_SHARE).max(number * LEAST_STRIDE))
        };
        (sum, hardest.map(with_threshold))
    }

    /// A factor from 1 to 256 that sends helper threads into other parts of the proof.
    fn bias(&self, position: &Position) -> f32 {
        let spread = position.key().wrapping_mul(self.thread.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        (1 << ((spread >> 32) % 9)) as f32
    }

    /// What is known of a position, or else a guess. Captures are played out.
    pub(super) fn look_up(&mut self, position: &Position) -> ProofNumber {
        self.count_node();
        let jumpers = position.jumpers();
        if jumpers.is_empty() && !position.has_step() {
            return self.goal.judge(position, Wdl::Loss);
        }
        if let Some(value) = self.task.table_value(position) {
            return self.goal.judge(position, value);
        }
        if let Some(number) = self.task.table.get(position, self.goal) {
            return number;
        }
        let prover_moves = self.goal.prover_moves(position);
        if jumpers.is_empty() {
            // The network sees only the cost of a sacrifice. The engine may have seen its point.
            let is_behind = prover_moves && position.ours().count() < position.theirs().count();
            let hint = is_behind.then(|| self.task.hints.get(position)).flatten();
            return self.estimator.estimate(position, self.goal, hint.map(|(_, score)| score));
        }
        let mut number = self.goal.judge(position, Wdl::Loss);
        position.for_each_capture(jumpers, |mv| {
            let child = self.look_up(&position.play(mv));
            number = if prover_moves { number.min(child) } else { number + child };
        });
        number
    }

    /// Whether the prover, to move, reaches its goal in the tables by an offer or a capture.
    pub(super) fn can_exchange(&mut self, position: &Position) -> bool {
        if position.has_capture() {
            return self.is_exchanged(position);
        }
        let mut can = false;
        position.for_each_offer(|mv| can = can || self.is_exchanged(&position.play(mv)));
        can
    }

    /// Whether the captures that are due end in the tables, with the goal met.
    fn is_exchanged(&mut self, position: &Position) -> bool {
        let jumpers = position.jumpers();
        if jumpers.is_empty() {
            let value =
                if position.has_step() { self.task.table_value(position) } else { Some(Wdl::Loss) };
            let Some(value) = value else { return false };
            self.count_node();
            return self.goal.judge(position, value) == ProofNumber::PROVEN;
        }
        let prover_moves = self.goal.prover_moves(position);
        let mut is_decided = false;
        position.for_each_capture(jumpers, |mv| {
            is_decided = is_decided || self.is_exchanged(&position.play(mv)) == prover_moves;
        });
        is_decided == prover_moves
    }

    pub(super) fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes.is_multiple_of(CHECK_INTERVAL) {
            self.task.add_nodes(CHECK_INTERVAL);
            self.is_stopped = !self.task.wants(self.goal);
        }
    }

    fn is_spent(&self) -> bool {
        self.is_stopped || self.nodes >= self.node_limit
    }
}

impl Drop for ProofSearch<'_> {
    fn drop(&mut self) {
        self.task.add_nodes(self.nodes % CHECK_INTERVAL);
    }
}
