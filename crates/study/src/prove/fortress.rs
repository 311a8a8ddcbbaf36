//! Proving that a side holds, where play can go on for ever.
//!
//! A fortress is a set of positions with the attacker to move, in which the defender can answer
//! every move by staying in the set or by reaching a position that is proven safe. The attacker
//! can then never win, however long the cycles are.
//!
//! Every position is taken to be safe until one of its moves has no answer. Then it falls, and
//! those that relied on it look for other answers. When none is left to look at, all that stand
//! are proven together. Nothing is stored before that, so an assumption never leaks.

use std::collections::{BinaryHeap, HashMap};

use super::{goal::ProofNumber, search::ProofSearch};
use whilter_game::{
    rules::{Bitboard, Position},
    score::Score,
};

/// About what a node takes with its share of the index, the queue and the links, when every one
/// of those has just doubled.
pub(super) const BYTES_PER_NODE: usize = 400;

/// The nodes spent on finding a way into the tables, before the fortress is made larger.
const LOOKAHEAD: u64 = 40;
/// How far below the root's score a first attempt lets the defender go.
const MARGIN: i32 = 40;

type NodeId = u32;

/// A position of the fortress.
struct FortressNode {
    position: Position,
    state: NodeState,
    /// The nodes that have an answer which leads here.
    dependents: Vec<NodeId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum NodeState {
    Queued,
    Standing,
    /// All that relied on it fell before its turn came.
    Idle,
    Fallen,
}

/// How an attempt ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FortressOutcome {
    Holds,
    /// The root has no defence among the moves that looked safe, or the memory ran out.
    Fails,
    /// The nodes ran out. It can go on later.
    Unfinished,
}

enum Reply {
    Proven,
    Node(NodeId),
}

/// The attempts to build one side a fortress.
#[derive(Default)]
pub(super) struct FortressSearch {
    fortress: Option<Fortress>,
    failures: u32,
}

impl FortressSearch {
    /// Goes on for about `nodes`. If a fortress holds, the table then has its positions as proven.
    pub(super) fn resume(&mut self, search: &mut ProofSearch<'_>, nodes: u64) {
        let root = search.task.root;
        let fortress = self.fortress.get_or_insert_with(|| {
            // A wider margin lets in fortresses that the evaluation misjudges, and more blunders.
            let margin = MARGIN << (self.failures % 5);
            Fortress::new(root, search.estimator.lead(&root, search.goal).min(Score::DRAW) - margin)
        });
        let outcome = fortress.build(search, nodes);
        if outcome != FortressOutcome::Unfinished {
            self.fortress = None;
            self.failures += 1;
        }
    }
}

struct Fortress {
    /// The first is the root, which may have either side to move.
    nodes: Vec<FortressNode>,
    index: HashMap<Position, NodeId>,
    /// The most dangerous first, since a fall undoes the work beyond it.
    queue: BinaryHeap<(u32, NodeId)>,
    /// How many nodes have each arrangement of the defender's pieces.
    formations: HashMap<Bitboard, u32>,
    /// The worst evaluation that the defender will enter.
    floor: Score,
}

impl Fortress {
    fn new(root: Position, floor: Score) -> Self {
        let mut fortress = Self {
            nodes: Vec::new(),
            index: HashMap::new(),
            queue: BinaryHeap::new(),
            formations: HashMap::new(),
            floor,
        };
        fortress.add(root, ProofNumber::HOPELESS);
        fortress
    }

    fn build(&mut self, search: &mut ProofSearch<'_>, effort: u64) -> FortressOutcome {
        let node_limit = search.nodes + effort;
        let most = search.task.fortress_limit;
        while self.nodes[0].state != NodeState::Fallen && self.nodes.len() <= most {
            if search.is_stopped || search.nodes >= node_limit {
                return FortressOutcome::Unfinished;
            }
            let Some((_, id)) = self.queue.pop() else {
                self.record(search);
                return FortressOutcome::Holds;
            };
            self.visit(search, id);
        }
        FortressOutcome::Fails
    }

    fn visit(&mut self, search: &mut ProofSearch<'_>, id: NodeId) {
        let node = &self.nodes[id as usize];
        debug_assert!(node.state == NodeState::Queued);
        let is_wanted = |&other: &NodeId| {
            matches!(self.nodes[other as usize].state, NodeState::Queued | NodeState::Standing)
        };
        if id != 0 && !node.dependents.iter().any(is_wanted) {
            self.nodes[id as usize].state = NodeState::Idle;
            return;
        }
        let position = node.position;
        let stands = if search.goal.prover_moves(&position) {
            self.defend(search, id, &position)
        } else {
            position.legal_moves().iter().all(|&mv| self.defend(search, id, &position.play(mv)))
        };
        self.nodes[id as usize].state =
            if stands { NodeState::Standing } else { NodeState::Fallen };
        if !stands {
            for dependent in std::mem::take(&mut self.nodes[id as usize].dependents) {
                self.requeue(dependent, NodeState::Standing);
            }
        }
    }

    /// Finds an answer in a position that the node `id` leads to, and says whether there is one.
    fn defend(&mut self, search: &mut ProofSearch<'_>, id: NodeId, position: &Position) -> bool {
        let answer = self.answer(search, position);
        if let Some(Reply::Node(next)) = answer {
            self.requeue(next, NodeState::Idle);
            let dependents = &mut self.nodes[next as usize].dependents;
            if !dependents.contains(&id) {
                dependents.push(id);
            }
        }
        answer.is_some()
    }

    fn answer(&mut self, search: &mut ProofSearch<'_>, position: &Position) -> Option<Reply> {
        let moves = position.legal_moves();
        let replies = || moves.iter().map(|&mv| position.play(mv));
        let members = replies().filter_map(|reply| self.index.get(&reply).copied());
        let mut standing = members.filter(|&id| self.nodes[id as usize].state != NodeState::Fallen);
        if let Some(id) = standing.next() {
            return Some(Reply::Node(id));
        }
        let mut number = search.look_up(position);
        if !number.is_settled() {
            number = search.run(position, LOOKAHEAD);
        }
        if number.is_settled() {
            return (number == ProofNumber::PROVEN).then_some(Reply::Proven);
        }
        self.new_answer(search, position)
    }

    /// A reply that is not in the fortress yet. One that keeps to a formation in use is best, since
    /// the fortress then closes sooner.
    fn new_answer(&mut self, search: &mut ProofSearch<'_>, position: &Position) -> Option<Reply> {
        let hint = search.task.hints.get(position).map(|(mv, _)| mv);
        let mut best: Option<(f32, ProofNumber, Position)> = None;
        for mv in position.legal_moves() {
            let reply = position.play(mv);
            let danger = search.look_up(&reply);
            if danger == ProofNumber::PROVEN {
                return Some(Reply::Proven);
            } else if danger == ProofNumber::REFUTED || self.index.contains_key(&reply) {
                continue;
            }
            let uses = self.formations.get(&reply.theirs()).copied().unwrap_or(0);
            let cost = danger.0 / ((1 + uses) << u32::from(hint == Some(mv))) as f32;
            if best.is_none_or(|(least, ..)| cost < least)
                && search.estimator.lead(&reply, search.goal) >= self.floor
            {
                best = Some((cost, danger, reply));
            }
        }
        best.map(|(_, danger, reply)| Reply::Node(self.add(reply, danger)))
    }

    fn add(&mut self, position: Position, danger: ProofNumber) -> NodeId {
        debug_assert!(!self.index.contains_key(&position), "a position has one node");
        let id = self.nodes.len() as NodeId;
        self.nodes.push(FortressNode {
            position,
            state: NodeState::Queued,
            dependents: Vec::new(),
        });
        self.index.insert(position, id);
        // Positive floats are ordered as their bits are.
        self.queue.push((danger.0.to_bits(), id));
        *self.formations.entry(position.theirs()).or_default() += 1;
        id
    }

    /// Has a node looked at again, and soon, if it is in the state `from`.
    fn requeue(&mut self, id: NodeId, from: NodeState) {
        let node = &mut self.nodes[id as usize];
        if node.state == from {
            node.state = NodeState::Queued;
            self.queue.push((u32::MAX, id));
        }
    }

    /// Stores the standing nodes, those near the root last so that they are sure to be kept.
    fn record(&self, search: &ProofSearch<'_>) {
        debug_assert!(self.nodes.iter().all(|node| node.state != NodeState::Queued));
        for node in self.nodes.iter().rev().filter(|node| node.state == NodeState::Standing) {
            let work = self.nodes.len() as u64;
            search.task.table.store(&node.position, search.goal, ProofNumber::PROVEN, work);
        }
    }
}
