//! How often games reach each position of a book.
//!
//! Games flow from the roots, and part at each choice by the chances of its moves. Unlike the
//! costs of `dropout`, which follow one line, those of all the ways to a position add up.

use rustc_hash::FxHashMap;

use super::{
    graph::{Edge, Graph, NodeId},
    openings::games_from,
};
use whilter_engine::book::Variety;
use whilter_game::{rules::Position, score::Score};

/// A move that gives up this much is eight times less likely than the best. Beyond that the chance
/// falls slowly, since people do play poor moves.
const SLIP: f64 = 10.0;
/// Games that go round a cycle are followed for so many choices.
const LONGEST_GAME: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Player {
    /// Any move that the book plays by default, each as often as another.
    Book,
    /// Mostly the better moves.
    Person,
}

/// A node's own score may be out of date, if the built-in book has changed behind it.
fn best_score(graph: &Graph, id: NodeId) -> Score {
    graph.best_edge(id).map_or(Score::DRAW, |edge| graph.score(edge))
}

/// The moves that the book plays by default, by their places among a node's edges.
pub(super) fn played_edges(graph: &Graph, id: NodeId) -> Vec<usize> {
    let (edges, best) = (&graph.nodes[id].edges, best_score(graph, id));
    let is_played = |edge: &Edge| {
        graph.entry(edge.child).trusted && Variety::Equal.allows(graph.score(edge), best)
    };
    (0..edges.len()).filter(|&index| is_played(&edges[index])).collect()
}

/// For each node, the games against a person in which the book is to move there.
pub(super) fn by_the_book(graph: &Graph, roots: &[Position]) -> Vec<f64> {
    flow(graph, roots, [Player::Book, Player::Person]).iter().map(|games| games[0]).collect()
}

/// What knowing each node's moves is worth: the games that reach it, of which half are between two
/// people, as far as they are not decided by then.
pub(super) fn worth(graph: &Graph, roots: &[Position]) -> Vec<f64> {
    let [ours, theirs] =
        [Player::Book, Player::Person].map(|first| flow(graph, roots, [first, Player::Person]));
    let worth = |id: NodeId| {
        let games: f64 = ours[id].iter().chain(&theirs[id]).sum();
        games * f64::from(graph.entry(id).score.chances().draw)
    };
    (0..graph.nodes.len()).map(worth).collect()
}

/// The `count` leaves that are worth most.
pub(super) fn leaves_to_expand(graph: &Graph, roots: &[Position], count: usize) -> Vec<NodeId> {
    let worth = worth(graph, roots);
    let mut leaves = Vec::from_iter((0..graph.focus_end).filter(|&id| graph.is_open(id)));
    leaves.sort_by(|&a, &b| worth[b].total_cmp(&worth[a]));
    leaves.truncate(count);
    leaves
}

/// For each node, the games in which each of `players` is to move there.
fn flow(graph: &Graph, roots: &[Position], players: [Player; 2]) -> Vec<[f64; 2]> {
    let mut totals = vec![[0.0; 2]; graph.nodes.len()];
    let starts = |root| [0, 1].map(|turn| ((graph.id(root), turn), games_from(root)));
    let mut arrivals: FxHashMap<(NodeId, usize), f64> = roots.iter().flat_map(starts).collect();
    for _ in 0..LONGEST_GAME {
        for ((id, turn), games) in std::mem::take(&mut arrivals) {
            if !graph.is_inner(id) {
                continue;
            }
            totals[id][turn] += games;
            let odds = odds(graph, id, players[turn]);
            let all: f64 = odds.iter().sum();
            for (edge, share) in graph.nodes[id].edges.iter().zip(odds) {
                let turn = turn ^ usize::from(edge.plies.pass_the_turn());
                if !graph.entry(edge.child).expanded {
                    totals[edge.child][turn] += games * share / all;
                } else if share > 0.0 {
                    *arrivals.entry((edge.child, turn)).or_default() += games * share / all;
                }
            }
        }
    }
    totals
}

/// How likely each move of a node is, beside the others.
fn odds(graph: &Graph, id: NodeId, player: Player) -> Vec<f64> {
    let (edges, best) = (&graph.nodes[id].edges, best_score(graph, id));
    let played = if player == Player::Book { played_edges(graph, id) } else { Vec::new() };
    // Where the book has no move, the engine thinks as a person does.
    if played.is_empty() {
        let loss = |edge| f64::from(best.0 - graph.score(edge).0);
        return edges.iter().map(|edge| (1.0 + loss(edge) / SLIP).powi(-3)).collect();
    }
    (0..edges.len()).map(|index| f64::from(played.contains(&index))).collect()
}
