//! Proving that a side holds, where play can go on for ever.
//!
//! A fortress is a set of positions with the attacker to move, in which the defender can answer
//! every move by staying in the set or by reaching a position that is proven safe. The attacker
//! can then never win, however long the cycles are.
//!
//! Every position is taken to be safe until one of its moves has no answer. Then it falls, and
//! those that relied on it look for other answers. When none is left to look at, all that stand
//! are proven together. Nothing is stored before that, so an assumption never leaks.
//!
//! It grows breadth first, since the later an answer is chosen, the likelier it is to be there
//! already. All threads choose the answers for a batch of nodes, and then one writes them down.

use std::{collections::VecDeque, iter};

use rustc_hash::FxHashMap;
use whilter_game::rules::Position;

use super::{
    defence::{Answer, Defender, Standard},
    formation::Formations,
    goal::{Goal, ProofNumber},
    task::ProofTask,
    team::Team,
};

/// The nodes of one batch do not see each other's answers, so it takes one in so many that wait.
const BATCH_SHARE: usize = 16;
const LARGEST_BATCH: usize = 2048;

type NodeId = u32;
type LinkId = u32;

const ROOT: NodeId = 0;
const NO_LINK: LinkId = LinkId::MAX;

/// A position of the fortress.
struct FortressNode {
    position: Position,
    state: NodeState,
    /// The first of the nodes that have an answer which leads here.
    dependents: LinkId,
}

/// An item of a list of dependents. All the lists share one vector.
struct Link {
    node: NodeId,
    next: LinkId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum NodeState {
    Queued,
    Standing,
    /// All that relied on it fell before its turn came.
    Idle,
    Fallen,
}

/// A node whose attacks want answers: all of them, or those that a fallen node answered.
struct Demand {
    node: NodeId,
    fallen: Option<NodeId>,
}

/// The attempts to build one side a fortress, each to a lower [`Standard`] than the last.
#[derive(Default)]
pub(super) struct FortressSearch {
    fortress: Option<Fortress>,
    failures: u32,
}

impl FortressSearch {
    /// Goes on for about `nodes`, within `bytes` of memory. If a fortress holds, the table then has
    /// its positions as proven.
    pub(super) fn resume(&mut self, team: &mut Team<'_>, goal: Goal, nodes: u64, bytes: usize) {
        let task = team.task;
        let node_limit = task.proof().nodes + nodes;
        let fortress = self.fortress.get_or_insert_with(|| {
            let lead = team.alone(goal, |search| search.estimator.lead(&task.root, goal));
            Fortress::new(task.root, goal, Standard::new(lead, self.failures))
        });
        while fortress.state(ROOT) != NodeState::Fallen && fortress.bytes() <= bytes {
            if fortress.is_closed() {
                fortress.record(task);
                break;
            } else if !task.wants(goal) || task.proof().nodes >= node_limit {
                return;
            }
            fortress.grow(team);
        }
        self.fortress = None;
        self.failures += 1;
    }

    pub(super) fn bytes(&self) -> usize {
        self.fortress.as_ref().map_or(0, Fortress::bytes)
    }
}

struct Fortress {
    goal: Goal,
    standard: Standard,
    /// The first is the root, which may have either side to move.
    nodes: Vec<FortressNode>,
    links: Vec<Link>,
    index: FxHashMap<Position, NodeId>,
    formations: Formations,
    /// The second has the nodes in which the defender has won a piece. They seldom fall, so they
    /// wait until it is clear which of them are needed.
    queues: [VecDeque<NodeId>; 2],
    /// The nodes that have fallen, and whose dependents have yet to find other answers.
    breaches: Vec<NodeId>,
}

impl Fortress {
    fn new(root: Position, goal: Goal, standard: Standard) -> Self {
        let mut fortress = Self {
            goal,
            standard,
            nodes: Vec::new(),
            links: Vec::new(),
            index: FxHashMap::default(),
            formations: Formations::default(),
            queues: Default::default(),
            breaches: Vec::new(),
        };
        fortress.add(root);
        fortress
    }

    /// The index counts twice, for the moment at which it grows.
    fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
            + size_of_val(&self.links[..])
            + self.queues.iter().map(VecDeque::capacity).sum::<usize>() * size_of::<NodeId>()
            + self.index.capacity() * size_of::<(Position, NodeId)>() * 2
    }

    fn is_closed(&self) -> bool {
        self.breaches.is_empty() && self.queues.iter().all(VecDeque::is_empty)
    }

    fn state(&self, id: NodeId) -> NodeState {
        self.nodes[id as usize].state
    }

    fn position(&self, id: NodeId) -> Position {
        self.nodes[id as usize].position
    }

    /// The node of a position, unless it has fallen.
    fn member(&self, position: &Position) -> Option<NodeId> {
        self.index.get(position).copied().filter(|&id| self.state(id) != NodeState::Fallen)
    }

    /// The standing nodes that rely on one.
    fn dependents(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let link = |id: LinkId| self.links.get(id as usize);
        iter::successors(link(self.nodes[id as usize].dependents), move |it| link(it.next))
            .map(|it| it.node)
            .filter(|&id| self.state(id) == NodeState::Standing)
    }

    /// Answers one batch of demands.
    fn grow(&mut self, team: &mut Team<'_>) {
        let demands = if self.breaches.is_empty() { self.visits() } else { self.repairs() };
        let answers = team.map(self.goal, &demands, |search, demand| {
            // A batch can be long. A node that falls for want of time proves nothing wrongly.
            search.task.wants(self.goal).then_some(())?;
            let stands =
                |it: &Position| self.index.get(it).map(|&id| self.state(id) != NodeState::Fallen);
            let mut defender =
                Defender { search, standard: self.standard, formations: &self.formations, stands };
            let attacks = self.attacks(demand);
            attacks.map(|it| Some((it, defender.answer(&it)?))).collect::<Option<Vec<_>>>()
        });
        debug_assert_eq!(answers.len(), demands.len());
        for (Demand { node, .. }, answers) in demands.into_iter().zip(answers) {
            match answers {
                _ if self.state(node) == NodeState::Fallen => {}
                Some(answers) => {
                    answers.iter().for_each(|(it, answer)| self.rely(node, it, answer))
                }
                None => {
                    self.nodes[node as usize].state = NodeState::Fallen;
                    self.breaches.push(node);
                }
            }
        }
    }

    fn visits(&mut self) -> Vec<Demand> {
        let queue = usize::from(self.queues[0].is_empty());
        let batch = self.queues[queue].len().div_ceil(BATCH_SHARE).min(LARGEST_BATCH);
        let mut demands = Vec::new();
        for node in Vec::from_iter(self.queues[queue].drain(..batch)) {
            debug_assert!(self.state(node) == NodeState::Queued);
            if node == ROOT || self.dependents(node).next().is_some() {
                self.nodes[node as usize].state = NodeState::Standing;
                self.formations.note(&self.position(node), self.goal);
                demands.push(Demand { node, fallen: None });
            } else {
                self.nodes[node as usize].state = NodeState::Idle;
            }
        }
        demands
    }

    fn repairs(&mut self) -> Vec<Demand> {
        let mut demands = Vec::new();
        while demands.len() < LARGEST_BATCH
            && let Some(id) = self.breaches.pop()
        {
            demands.extend(self.dependents(id).map(|node| Demand { node, fallen: Some(id) }));
        }
        demands
    }

    /// The positions of a demand, which have the defender to move.
    fn attacks(&self, demand: &Demand) -> impl Iterator<Item = Position> {
        let position = self.position(demand.node);
        let is_attack = self.goal.prover_moves(&position);
        let attacks = (!is_attack).then(|| successors(position)).into_iter().flatten();
        let fallen = demand.fallen.map(|id| self.position(id));
        (is_attack.then_some(position).into_iter().chain(attacks))
            .filter(move |&it| fallen.is_none_or(|fallen| successors(it).any(|it| it == fallen)))
    }

    /// Writes down an answer to one of the attacks on `dependent`.
    fn rely(&mut self, dependent: NodeId, attack: &Position, answer: &Answer) {
        let id = match answer {
            Answer::Proven => return,
            // If it has fallen in this batch, its repair is still to come.
            Answer::Member(reply) => self.index[reply],
            // The batch may have added it, or another that serves.
            Answer::New(reply) => (successors(*attack).find_map(|it| self.member(&it)))
                .unwrap_or_else(|| self.add(*reply)),
        };
        let node = &mut self.nodes[id as usize];
        self.links.push(Link { node: dependent, next: node.dependents });
        node.dependents = self.links.len() as LinkId - 1;
        if node.state == NodeState::Idle {
            self.enqueue(id);
        }
    }

    fn add(&mut self, position: Position) -> NodeId {
        let id = self.nodes.len() as NodeId;
        self.nodes.push(FortressNode { position, state: NodeState::Idle, dependents: NO_LINK });
        let old = self.index.insert(position, id);
        debug_assert!(old.is_none(), "a position has one node");
        self.enqueue(id);
        id
    }

    fn enqueue(&mut self, id: NodeId) {
        let node = &mut self.nodes[id as usize];
        node.state = NodeState::Queued;
        let is_ahead = node.position.theirs().count() > node.position.ours().count();
        self.queues[usize::from(is_ahead)].push_back(id);
    }

    /// Stores the standing nodes, those near the root last so that they are sure to be kept.
    fn record(&self, task: &ProofTask<'_>) {
        let work = self.nodes.len() as u64;
        for id in (0..self.nodes.len() as NodeId).rev() {
            match self.state(id) {
                NodeState::Standing => {
                    task.table.store(&self.position(id), self.goal, ProofNumber::PROVEN, work);
                }
                NodeState::Idle => debug_assert!(self.dependents(id).next().is_none()),
                state => debug_assert!(state == NodeState::Fallen),
            }
        }
    }
}

fn successors(position: Position) -> impl Iterator<Item = Position> {
    position.legal_moves().into_iter().map(move |mv| position.play(mv))
}
