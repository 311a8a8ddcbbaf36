//! Drop-out expansion: the leaves to expand next are those that games are likeliest to reach.
//!
//! A line's cost is how unlikely it is, as the negative logarithm of a chance. Each move that is
//! worse than the best adds to it, so that an opponent who wants to leave the book early must give
//! something up. The book's own side keeps to the moves that it plays, so a line forks at about
//! every second ply only. An only move adds next to nothing, so the book goes deepest where the
//! defence is narrow. Each root's best play, its trunk, is what people study, and so costs little
//! however many moves are as good.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use super::{
    graph::{Edge, Graph, NodeId},
    openings::is_eleven_man,
};
use whilter_engine::book::{Key, Variety};
use whilter_game::{rules::Position, score::Score};

/// The loss of score that makes a move `e` times less likely.
const TOLERANCE: f64 = 5.0;
/// What more a move of the book's side costs, if the book would not play it by default.
const UNPLAYED_COST: f64 = 6.0;
/// What even an only move costs.
const PLY_COST: f64 = 0.3;
/// What each choice along a trunk costs.
const TRUNK_COST: f64 = 0.4;
/// An eleven-man ballot is met far more seldom than a three-move one.
const ELEVEN_MAN_COST: f64 = 4.0;
/// Beyond this lead, the game is more likely decided than not.
const DECIDED_ABOVE: f64 = 60.0;

/// A cost in thousandths, which can be ordered.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost(u32);

impl Cost {
    fn plus(self, cost: f64) -> Self {
        Self(self.0.saturating_add((cost * 1000.0) as u32))
    }
}

/// The `count` leaves that lie cheapest from `roots`, by lines that do not cross the roots of
/// other shards.
pub(super) fn leaves_to_expand(
    graph: &Graph,
    roots: &[Position],
    foreign_roots: &HashSet<Key>,
    count: usize,
) -> Vec<NodeId> {
    let mut leaves: Vec<(Cost, NodeId)> = cheapest_lines(graph, roots, foreign_roots)
        .chain(roots.iter().filter_map(|root| end_of_trunk(graph, root, foreign_roots)))
        .filter(|&(_, id)| graph.is_open(id))
        .map(|(cost, id)| (cost.plus(lack_of_interest(graph.entry(id).score)), id))
        .collect();
    leaves.sort_unstable();
    let mut seen = HashSet::new();
    leaves.iter().map(|&(_, id)| id).filter(|&id| seen.insert(id)).take(count).collect()
}

fn cost_of_root(root: &Position) -> Cost {
    Cost::default().plus(if is_eleven_man(root) { ELEVEN_MAN_COST } else { 0.0 })
}

/// Where the best play from `root` ends, unless it crosses `foreign_roots`.
fn end_of_trunk(
    graph: &Graph,
    root: &Position,
    foreign_roots: &HashSet<Key>,
) -> Option<(Cost, NodeId)> {
    let trunk = Vec::from_iter(graph.trunk(graph.id(root)));
    let (&end, choices) = trunk.split_last()?;
    let is_ours = trunk.iter().all(|&id| !foreign_roots.contains(&graph.nodes[id].key));
    is_ours.then(|| (cost_of_root(root).plus(TRUNK_COST * choices.len() as f64), end))
}

/// The cost of the cheapest line to each node, with the book on either side (Dijkstra's method).
fn cheapest_lines(
    graph: &Graph,
    roots: &[Position],
    foreign_roots: &HashSet<Key>,
) -> impl Iterator<Item = (Cost, NodeId)> {
    let mut costs = vec![[None; 2]; graph.focus_end];
    let mut queue = BinaryHeap::new();
    for root in roots {
        let cost = cost_of_root(root);
        queue.extend([true, false].map(|is_ours| Reverse((cost, graph.id(root), is_ours))));
    }
    while let Some(Reverse((cost, id, is_ours))) = queue.pop() {
        let known = &mut costs[id][usize::from(is_ours)];
        if known.is_some() || foreign_roots.contains(&graph.nodes[id].key) {
            continue;
        }
        *known = Some(cost);
        if !graph.is_inner(id) || graph.entry(id).is_settled() {
            continue;
        }
        let best = graph.entry(id).score;
        let edges = &graph.nodes[id].edges;
        debug_assert!(edges.iter().all(|edge| graph.score(edge) <= best), "no cost is negative");
        let loss = |edge: &Edge| {
            let is_unplayed = is_ours && !is_played(graph, id, edge);
            f64::from(best.0 - graph.score(edge).0) / TOLERANCE
                + if is_unplayed { UNPLAYED_COST } else { 0.0 }
        };
        let choice = edges.iter().map(|edge| (-loss(edge)).exp()).sum::<f64>().ln();
        queue.extend(edges.iter().map(|edge| {
            let cost = cost.plus(PLY_COST + choice + loss(edge));
            Reverse((cost, edge.child, is_ours != edge.plies.pass_the_turn()))
        }));
    }
    let cheaper =
        |(id, costs): (_, [Option<Cost>; 2])| Some((costs.into_iter().flatten().min()?, id));
    costs.into_iter().enumerate().filter_map(cheaper)
}

/// Whether the book plays a move by default, or may once the searches that are due are made.
fn is_played(graph: &Graph, id: NodeId, edge: &Edge) -> bool {
    let entry = graph.entry(id);
    Variety::Equal.allows(graph.score(edge), entry.score)
        && (graph.entry(edge.child).trusted || !entry.trusted)
}

/// The extra cost of a leaf where a search in play would do as well: it is decided.
fn lack_of_interest(score: Score) -> f64 {
    (f64::from(score.0.abs()) - DECIDED_ABOVE).max(0.0) / 40.0
}
