//! Checking a sample of a book's moves with much longer searches than made it.

use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;

use super::stats::Survey;
use crate::{
    book::{Book, SOUND_FLOOR},
    engine::{Engine, Limits},
    job::Pool,
    rules::{Game, Move, Position},
    score::Score,
};

/// A move loses if it takes the score from above the first of these to below the second.
const TENABLE: Score = Score(-50);
const LOST: Score = Score(-100);
/// A move that gives up this much, and ends below [`SOUND_FLOOR`], may lose too: even a long search
/// scores some lost positions at only half a man.
const SLIP: i32 = 25;

/// A book move that loses or endangers a position which could be held.
pub(crate) struct Mistake {
    pub(crate) position: Position,
    /// The move, and the play that refutes it.
    pub(crate) line: Vec<Move>,
    pub(crate) before: Score,
    pub(crate) after: Score,
}

impl Mistake {
    pub(crate) fn loses(&self) -> bool {
        self.after < LOST
    }
}

/// Up to `count` of the moves that the book may play, each as likely as any other.
pub(crate) fn sample(book: &Book, count: usize, seed: u64) -> Vec<(Position, Move)> {
    let moves = Survey::new(book).playable_moves();
    let chosen = moves.sample(&mut Pcg64::seed_from_u64(seed), count);
    chosen.map(|&(position, found)| (position, found.mv)).collect()
}

/// For each move that was checked before any cancel, the mistake that searches of `nodes` find.
pub(crate) fn check(
    moves: &[(Position, Move)],
    nodes: u64,
    engines: &mut Pool<Engine>,
    on_move: impl Fn() + Sync,
) -> Vec<Option<Mistake>> {
    engines.map(moves, |engine, &(position, mv)| {
        let mistake = judge(engine, position, mv, nodes);
        on_move();
        mistake
    })
}

fn judge(engine: &mut Engine, position: Position, mv: Move, nodes: u64) -> Option<Mistake> {
    let mut search = |position| {
        engine.new_game();
        engine.search(&Game::new(position), &Limits::nodes(nodes))
    };
    // Nearly every move passes here, and so costs one search.
    let reply = search(position.play(mv));
    let after = -reply.score();
    if after >= SOUND_FLOOR {
        return None;
    }
    let before = search(position).score();
    let refutation = reply.lines.into_iter().take(1).flat_map(|line| line.pv);
    let line = std::iter::once(mv).chain(refutation).collect();
    (before > TENABLE && after <= before - SLIP).then_some(Mistake {
        position,
        line,
        before,
        after,
    })
}
