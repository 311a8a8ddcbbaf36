//! What to do in each round of a build: cover the roots, make the searches that are due, and
//! audit or grow.

use std::collections::{BTreeMap, HashSet};

use super::{
    Draft, Goal,
    budget::{Choice, Standard},
    dropout,
    graph::{Edge, Graph, NodeId},
    openings, reach,
    selfplay::SelfPlayGame,
    task::{RUN, Task},
};
use whilter_engine::book::{Key, Link};
use whilter_game::rules::Position;

/// A round extends more leaves as the book grows, within these bounds. Small rounds choose better,
/// since each knows the scores of the last, but large ones keep more cores busy.
const FEWEST_LEAVES: usize = 4;
const MOST_LEAVES: usize = 1024;
/// About how many new positions one expansion brings.
const POSITIONS_PER_EXPANSION: usize = 6;
/// A game of self-play is due each time that the book has gained so many positions. The book's
/// size thus tells a resumed build which game is next.
const POSITIONS_PER_GAME: usize = 250;

pub(super) struct Plan<'a> {
    goal: &'a Goal,
    /// The roots that must be expanded.
    roots: Vec<Position>,
    /// The roots that are grown from.
    pub(super) focus: Vec<Position>,
    /// The roots that other shards grow from.
    foreign_roots: HashSet<Key>,
    /// The roots that self-play starts from.
    openings: Vec<Position>,
    next_game: usize,
}

impl<'a> Plan<'a> {
    pub(super) fn new(draft: &Draft, goal: &'a Goal) -> Self {
        let share = |all: &[Position]| -> Vec<Position> {
            goal.shard.parts(all.len() as u64).map(|index| all[index as usize]).collect()
        };
        let chosen: Vec<_> = goal.focus.iter().map(|&root| Link::from(root).position).collect();
        let grown = if chosen.is_empty() { draft.roots() } else { &chosen };
        let focus = share(grown);
        let ours: HashSet<Key> = focus.iter().map(Key::of).collect();
        let is_opening = |root: &Position| !goal.is_analysis && !openings::is_eleven_man(root);
        Self {
            goal,
            roots: [share(draft.roots()), focus.clone()].concat(),
            foreign_roots: grown.iter().map(Key::of).filter(|key| !ours.contains(key)).collect(),
            openings: focus.iter().copied().filter(is_opening).collect(),
            focus,
            next_game: draft.size() / POSITIONS_PER_GAME,
        }
    }

    /// Backs the scores up, and gives the tasks of the next round; none if the build is done.
    pub(super) fn next_round(&mut self, draft: &mut Draft) -> Vec<Task> {
        let mut unscored = HashSet::new();
        let mut tasks = Vec::new();
        for root in &self.roots {
            let key = Key::of(root);
            if draft.get(key).is_none() {
                tasks.extend(unscored.insert(key).then_some(Task::Score(*root)));
            } else if root.has_move() {
                draft.expand(key);
            }
        }
        let graph = draft.back_up(&self.focus);
        if !tasks.is_empty() {
            return tasks;
        }
        let due = self.due(&graph);
        let batch = (graph.focus_end.isqrt() / 2).clamp(FEWEST_LEAVES, MOST_LEAVES);
        let trunks = self.short_trunks(&graph, &due, batch);
        if !trunks.is_empty() {
            return trunks;
        }
        if let Some(audit) = self.goal.audit.filter(|_| due.is_empty() && !self.goal.is_late()) {
            let unchecked = audit.unchecked_in(&graph, &self.focus).into_iter().take(batch);
            let check = |(position, mv)| Task::Check { position, mv, nodes: audit.nodes };
            return unchecked.map(check).collect();
        }
        let room = self.goal.positions.saturating_sub(draft.size());
        // A few reviews go along with the next batch, to keep every core busy.
        let is_ready = due.len() <= batch && due.iter().all(|&(id, _)| graph.is_inner(id));
        let mut leaves = Vec::new();
        let grows = is_ready && room > 0 && !self.goal.is_late();
        if grows && self.goal.is_broad {
            let count = batch.min(room.div_ceil(POSITIONS_PER_EXPANSION));
            leaves = reach::leaves_to_expand(&graph, &self.focus, count);
            let extend = |&id: &NodeId| Task::Extend(graph.nodes[id].position, 0);
            tasks.extend(leaves.iter().map(extend));
        } else if grows {
            let count = batch.min(room.div_ceil(POSITIONS_PER_EXPANSION * (1 + RUN)));
            leaves = dropout::leaves_to_expand(&graph, &self.focus, &self.foreign_roots, count);
            tasks.extend(self.games(draft.size()).map(Task::Play));
            tasks.extend(leaves.iter().map(|&id| Task::Extend(graph.nodes[id].position, RUN)));
        }
        // A leaf that is extended needs no search of its own.
        let reviews = due.iter().filter(|(_, leaf)| !leaves.contains(leaf));
        tasks.extend(reviews.map(|&(id, _)| Task::Review(graph.nodes[id].position)));
        tasks
    }

    /// At most `count` tasks for the roots that are owed more plies of best play than they have.
    fn short_trunks(&self, graph: &Graph, due: &[(NodeId, NodeId)], count: usize) -> Vec<Task> {
        let due: HashSet<NodeId> = due.iter().map(|&(id, _)| id).collect();
        let mut owed = BTreeMap::new();
        for root in &self.roots {
            let (mut id, mut plies) = (graph.id(root), openings::plies_owed(root));
            while plies > 0 && !graph.entry(id).is_settled() {
                let Some(best) = graph.best_edge(id).filter(|_| !due.contains(&id)) else {
                    let most = owed.entry(id).or_default();
                    *most = plies.max(*most);
                    break;
                };
                (id, plies) = (best.child, plies.saturating_sub(best.plies.count()));
            }
        }
        // Neighbours transpose, and so save searches if they come in different rounds.
        let spread = owed.iter().step_by(owed.len() / count + 1);
        spread.map(|(&id, &plies)| Task::Cover(graph.nodes[id].position, plies)).collect()
    }

    /// Each node with a move that is due a search, and the leaf that the move leads to. Out of
    /// focus, only a node with no move to play counts.
    fn due(&self, graph: &Graph) -> Vec<(NodeId, NodeId)> {
        let standard = Standard::new(self.goal.nodes);
        let due_leaf = |id: NodeId| {
            let edges = &graph.nodes[id].edges;
            let choice = |edge: &Edge| Choice {
                score: graph.score(edge),
                key: graph.nodes[edge.child].key,
                entry: graph.entry(edge.child),
            };
            let choices: Vec<Choice> = edges.iter().map(choice).collect();
            let (index, _) = standard.next_search(graph.entry(id), &choices)?;
            Some((id, edges[index].child))
        };
        let is_playable = |id| graph.is_inner(id) && graph.entry(id).trusted;
        let watched = (0..graph.nodes.len()).filter(|&id| id < graph.focus_end || !is_playable(id));
        watched.filter_map(due_leaf).collect()
    }

    /// The games that have fallen due at this size of the book.
    fn games(&mut self, positions: usize) -> impl Iterator<Item = SelfPlayGame> {
        let end = positions / POSITIONS_PER_GAME;
        let numbers = std::mem::replace(&mut self.next_game, end)..end;
        numbers.filter_map(|number| SelfPlayGame::numbered(number, &self.openings))
    }
}
