//! Checking a sample of a book's moves with much longer searches than made it.

use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;

use super::stats::Survey;
use whilter_engine::{
    Engine, Limits, Report,
    book::{Book, Link, SOUND_FLOOR},
};
use whilter_game::{
    rules::{Game, Move, Position},
    score::Score,
};
use whilter_sys::job::Pool;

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

/// Up to `count` of the moves that the book may play from `roots` on, each as likely as any other.
pub fn sample(book: &Book, roots: &[Position], count: usize, seed: u64) -> Vec<(Position, Move)> {
    let choices = Vec::from_iter(roots.iter().map(|&root| Link::from(root).position));
    let moves = Survey::new(book).playable_moves(&choices);
    let chosen = moves.sample(&mut Pcg64::seed_from_u64(seed), count);
    chosen.map(|&(position, found)| (position, found.mv)).collect()
}

/// For each move that was checked before any cancel, the mistake that searches of `nodes` find.
pub fn check(
    book: &Book,
    moves: &[(Position, Move)],
    nodes: u64,
    engines: &mut Pool<Engine>,
    on_move: impl Fn() + Sync,
) -> Vec<Option<Mistake>> {
    engines.map(moves, |engine, &(position, mv)| {
        let mistake = Judge { engine, nodes }.mistake(book, position, mv);
        on_move();
        mistake
    })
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
