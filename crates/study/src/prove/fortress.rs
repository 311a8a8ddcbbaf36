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

use super::{goal::ProofNumber, search::Search};
use whilter_game::{
    rules::{Bitboard, Position},
    score::Score,
};

/// About what a post takes with its share of the index, the queue and the links, when every one
/// of those has just doubled.
pub(super) const BYTES_PER_POST: usize = 400;

/// The nodes spent on finding a way into the tables, before the fortress is made larger.
const LOOKAHEAD: u64 = 40;
/// How far below the root's score a first attempt lets the defender go.
const MARGIN: i32 = 40;

type PostId = u32;

/// A position of the fortress.
struct Post {
    position: Position,
    state: State,
    /// The posts that have an answer which leads here.
    dependents: Vec<PostId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Queued,
    Standing,
    /// All that relied on it fell before its turn came.
    Idle,
    Fallen,
}

/// How an attempt ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Siege {
    Holds,
    /// The root has no defence among the moves that looked safe.
    Falls,
    /// The nodes ran out. It can go on later.
    Unfinished,
    OutOfMemory,
}

enum Answer {
    Proven,
    Post(PostId),
}

/// The attempts to build one side a fortress.
#[derive(Default)]
pub(super) struct Defence {
    fortress: Option<Fortress>,
    failures: u32,
}

impl Defence {
    /// Goes on for about `nodes`. If a fortress holds, the table then has its positions as proven.
    pub(super) fn go_on(&mut self, search: &mut Search<'_>, nodes: u64) {
        let root = search.task.root;
        let fortress = self.fortress.get_or_insert_with(|| {
            // A wider margin lets in defences that the evaluation misjudges, and more blunders.
            let margin = MARGIN << (self.failures % 5);
            Fortress::new(root, search.estimator.lead(&root, search.goal).min(Score::DRAW) - margin)
        });
        let siege = fortress.build(search, nodes, search.task.most_posts);
        if siege != Siege::Unfinished {
            self.fortress = None;
            self.failures += 1;
        }
    }
}

struct Fortress {
    /// The first is the root, which may have either side to move.
    posts: Vec<Post>,
    index: HashMap<Position, PostId>,
    /// The most dangerous first, since a fall undoes the work beyond it.
    queue: BinaryHeap<(u32, PostId)>,
    /// How many posts have each arrangement of the defender's pieces.
    formations: HashMap<Bitboard, u32>,
    /// The worst evaluation that the defender will enter.
    floor: Score,
}

impl Fortress {
    fn new(root: Position, floor: Score) -> Self {
        let mut fortress = Self {
            posts: Vec::new(),
            index: HashMap::new(),
            queue: BinaryHeap::new(),
            formations: HashMap::new(),
            floor,
        };
        fortress.add(root, ProofNumber::HOPELESS);
        fortress
    }

    fn build(&mut self, search: &mut Search<'_>, nodes: u64, most_posts: usize) -> Siege {
        let node_limit = search.nodes + nodes;
        while self.posts[0].state != State::Fallen {
            if search.is_stopped || search.nodes >= node_limit {
                return Siege::Unfinished;
            } else if self.posts.len() > most_posts {
                return Siege::OutOfMemory;
            }
            let Some((_, id)) = self.queue.pop() else {
                self.record(search);
                return Siege::Holds;
            };
            self.visit(search, id);
        }
        Siege::Falls
    }

    fn visit(&mut self, search: &mut Search<'_>, id: PostId) {
        let post = &self.posts[id as usize];
        debug_assert!(post.state == State::Queued);
        let is_wanted = |&other: &PostId| {
            matches!(self.posts[other as usize].state, State::Queued | State::Standing)
        };
        if id != 0 && !post.dependents.iter().any(is_wanted) {
            self.posts[id as usize].state = State::Idle;
            return;
        }
        let position = post.position;
        let stands = if search.goal.prover_moves(&position) {
            self.defend(search, id, &position)
        } else {
            position.legal_moves().iter().all(|&mv| self.defend(search, id, &position.play(mv)))
        };
        self.posts[id as usize].state = if stands { State::Standing } else { State::Fallen };
        if !stands {
            for dependent in std::mem::take(&mut self.posts[id as usize].dependents) {
                self.requeue(dependent, State::Standing);
            }
        }
    }

    /// Finds an answer in a position that the post `id` leads to, and says whether there is one.
    fn defend(&mut self, search: &mut Search<'_>, id: PostId, position: &Position) -> bool {
        let answer = self.answer(search, position);
        if let Some(Answer::Post(next)) = answer {
            self.requeue(next, State::Idle);
            let dependents = &mut self.posts[next as usize].dependents;
            if !dependents.contains(&id) {
                dependents.push(id);
            }
        }
        answer.is_some()
    }

    fn answer(&mut self, search: &mut Search<'_>, position: &Position) -> Option<Answer> {
        let moves = position.legal_moves();
        let replies = || moves.iter().map(|&mv| position.play(mv));
        let posted = replies().filter_map(|reply| self.index.get(&reply).copied());
        let mut standing = posted.filter(|&id| self.posts[id as usize].state != State::Fallen);
        if let Some(id) = standing.next() {
            return Some(Answer::Post(id));
        }
        let mut number = search.look_up(position);
        if !number.is_settled() {
            number = search.run(position, LOOKAHEAD);
        }
        if number.is_settled() {
            return (number == ProofNumber::PROVEN).then_some(Answer::Proven);
        }
        self.new_answer(search, position)
    }

    /// A reply that is not in the fortress yet. One that keeps to a formation in use is best, since
    /// the fortress then closes sooner.
    fn new_answer(&mut self, search: &mut Search<'_>, position: &Position) -> Option<Answer> {
        let hint = search.task.hints.get(position).map(|(mv, _)| mv);
        let mut best: Option<(f32, ProofNumber, Position)> = None;
        for mv in position.legal_moves() {
            let reply = position.play(mv);
            let danger = search.look_up(&reply);
            if danger == ProofNumber::PROVEN {
                return Some(Answer::Proven);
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
        best.map(|(_, danger, reply)| Answer::Post(self.add(reply, danger)))
    }

    fn add(&mut self, position: Position, danger: ProofNumber) -> PostId {
        let id = self.posts.len() as PostId;
        self.posts.push(Post { position, state: State::Queued, dependents: Vec::new() });
        self.index.insert(position, id);
        // Positive floats are ordered as their bits are.
        self.queue.push((danger.0.to_bits(), id));
        *self.formations.entry(position.theirs()).or_default() += 1;
        id
    }

    /// Has a post looked at again, and soon, if it is in the state `from`.
    fn requeue(&mut self, id: PostId, from: State) {
        let post = &mut self.posts[id as usize];
        if post.state == from {
            post.state = State::Queued;
            self.queue.push((u32::MAX, id));
        }
    }

    /// Stores the standing posts, those near the root last so that they are sure to be kept.
    fn record(&self, search: &Search<'_>) {
        for post in self.posts.iter().rev().filter(|post| post.state == State::Standing) {
            let work = self.posts.len() as u64;
            search.task.table.store(&post.position, search.goal, ProofNumber::PROVEN, work);
        }
    }
}
