//! Checking a sample of a book's moves with much longer searches than made it.

use std::hash::BuildHasher;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rustc_hash::FxBuildHasher;

use super::{
    Draft,
    graph::{Edge, Graph},
    reach,
};
use whilter_engine::{
    Engine, Limits, Report,
    book::{Book, Link, SOUND_FLOOR},
};
use whilter_game::{
    rules::{Game, Move, Position},
    score::Score,
};
use whilter_sys::job::Shard;

/// A move loses if it takes the score from above the first of these to below the second.
const TENABLE: Score = Score(-50);
const LOST: Score = Score(-100);
/// A move that gives up this much, and ends below [`SOUND_FLOOR`], may lose too: even a long search
/// scores some lost positions at only half a man.
const SLIP: i32 = 25;

/// A move and the best play after it, with the score for the side that makes it.
pub struct Trial {
    /// From the move on.
    pub line: Vec<Move>,
    /// By a long search.
    pub score: Score,
}

/// A book move that loses or endangers a position which another move holds.
pub struct Mistake {
    /// Before the move.
    pub position: Position,
    /// The score of the best other move.
    pub before: Score,
    /// The book's move.
    pub played: Trial,
    /// The other moves that the book scores above `before`. One of them takes the place of a
    /// refuted move, and may be no better.
    pub rivals: Vec<Trial>,
}

impl Mistake {
    /// Whether it loses, and does not only endanger the game.
    pub fn loses(&self) -> bool {
        self.played.score < LOST
    }
}

/// What makes a move likelier to be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// How often games reach it.
    Games,
    /// That, how near it is to lost, and how soon the book ends after it.
    Risk,
}

/// A sample of the moves that a book plays by default, and the search that each gets.
#[derive(Clone, Copy, Debug)]
pub struct Audit {
    /// The most moves that are drawn. None is drawn twice.
    pub moves: usize,
    /// How they are drawn.
    pub weight: Weight,
    /// Fixes the sample.
    pub seed: u64,
    /// The share of the sample that is checked.
    pub shard: Shard,
    /// The nodes of each search.
    pub nodes: u64,
}

impl Audit {
    /// The moves that it checks, in games from `roots`.
    pub fn sample(&self, book: &Book, roots: &[Position]) -> Vec<(Position, Move)> {
        let roots = Vec::from_iter(roots.iter().map(|&root| Link::from(root).position));
        self.sample_in(&Graph::new(&Draft::from(book), &roots), &roots)
    }

    /// Those of the sample whose searches the book has yet to take in.
    pub(super) fn unchecked_in(&self, graph: &Graph, roots: &[Position]) -> Vec<(Position, Move)> {
        let mut sample = self.sample_in(graph, roots);
        sample.retain(|(position, mv)| {
            !graph.entry(graph.id(&Link::after(position, *mv).position)).has_had(self.nodes)
        });
        sample
    }

    /// Each move waits for a random time that its weight shortens, and the first are drawn
    /// (Efraimidis and Spirakis). Its luck depends on it alone, so that a mended book draws much the
    /// same moves, and each falls to the same shard.
    fn sample_in(&self, graph: &Graph, roots: &[Position]) -> Vec<(Position, Move)> {
        let mut lots = Vec::new();
        let reached = reach::by_the_book(graph, roots).into_iter().enumerate();
        for (id, games) in reached.filter(|&(_, games)| games > 0.0) {
            let (node, played) = (&graph.nodes[id], reach::played_edges(graph, id));
            for &index in &played {
                let edge = &node.edges[index];
                let name = (self.seed, node.key, graph.nodes[edge.child].key);
                let mut luck = Pcg64::seed_from_u64(FxBuildHasher.hash_one(name));
                let risk = if self.weight == Weight::Risk { risk(graph, edge) } else { 1.0 };
                let wait = -luck.random::<f64>().ln() * played.len() as f64 / (games * risk);
                lots.push((wait, self.shard.owns(luck.random()), id, index));
            }
        }
        lots.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ours = lots.into_iter().take(self.moves).filter(|&(_, is_ours, ..)| is_ours);
        ours.map(|(.., id, index)| {
            let position = graph.nodes[id].position;
            (position, position.legal_moves()[index])
        })
        .collect()
    }

    /// What the long searches find wrong with a move of the book, if anything.
    pub fn check(
        &self,
        engine: &mut Engine,
        book: &Book,
        (position, mv): (Position, Move),
    ) -> Option<Mistake> {
        Judge { engine, nodes: self.nodes }.mistake(book, position, mv)
    }
}

/// How much a longer search of a move may matter. That is most where the position is only just
/// tenable, and where the book ends at once, since each ply of its line sees further than a leaf.
fn risk(graph: &Graph, edge: &Edge) -> f64 {
    let score = graph.score(edge);
    let loss = if score > TENABLE { score.chances().loss } else { 0 };
    f64::from(1 + loss) / graph.trunk(edge.child).count() as f64
}

struct Judge<'a> {
    engine: &'a mut Engine,
    nodes: u64,
}

impl Judge<'_> {
    fn mistake(&mut self, book: &Book, position: Position, mv: Move) -> Option<Mistake> {
        // Nearly every move passes here, and so costs one search.
        let played = self.trial(position, mv);
        if played.score >= SOUND_FLOOR {
            return None;
        }
        let is_better = |score| score > TENABLE && played.score <= score - SLIP;
        let mut best = self.search(position, Vec::new());
        // The trial saw a ply further, which alone does not show that another move is better.
        if best.best_move() == Some(mv) && is_better(best.score()) {
            let others = position.legal_moves().into_iter().filter(|&other| other != mv);
            best = self.search(position, others.collect());
        }
        let before = Some(best.score()).filter(|&score| is_better(score))?;
        let rivals =
            book.moves(&position).into_iter().filter(|it| it.mv != mv && it.score > before);
        let rivals = rivals.map(|rival| self.trial(position, rival.mv)).collect();
        Some(Mistake { position, before, played, rivals })
    }

    fn trial(&mut self, position: Position, mv: Move) -> Trial {
        let reply = self.search(position.play(mv), Vec::new());
        let score = -reply.score();
        let rest = reply.lines.into_iter().take(1).flat_map(|line| line.pv);
        Trial { line: std::iter::once(mv).chain(rest).collect(), score }
    }

    /// Among `search_moves`, or among all moves if it is empty.
    fn search(&mut self, position: Position, search_moves: Vec<Move>) -> Report {
        self.engine.new_game();
        let limits = Limits { search_moves, ..Limits::nodes(self.nodes) };
        self.engine.search(&Game::new(position), &limits)
    }
}
