//! Which of the book's moves to play.

use std::cmp::Reverse;

use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;

use super::{Book, BookMove};
use crate::{
    nnue::{Evaluation, Network},
    search::ShallowSearch,
};
use whilter_game::{
    rules::{Game, Move, Position, QUIET_PLY_LIMIT},
    score::Score,
};

/// Scores this close differ by less than the noise of a search.
const EQUAL_MARGIN: i32 = 3;
/// A sound move gives up no more than this, and does not end below [`SOUND_FLOOR`].
const SOUND_MARGIN: i32 = 15;
/// Below this, about one game in five is lost.
pub const SOUND_FLOOR: Score = Score(-35);
/// What a move with no pressure counts as, so that it is still played now and then.
const LEAST_PRESSURE: f64 = 0.05;

/// How freely the book chooses: the values of `BookVariety`, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variety {
    /// Always the best move.
    Best,
    /// Any move that is as good.
    Equal,
    /// Any sound move.
    Sound,
}

impl Variety {
    /// In the order of the `BookVariety` option's numbers.
    pub const ALL: [Self; 3] = [Self::Best, Self::Equal, Self::Sound];

    /// Whether a move with this score is good enough, beside the best.
    pub fn allows(self, score: Score, best: Score) -> bool {
        let is_within = |margin| score >= best - if best.is_decisive() { 0 } else { margin };
        match self {
            Self::Best => is_within(0),
            Self::Equal => is_within(EQUAL_MARGIN),
            Self::Sound => {
                is_within(EQUAL_MARGIN) || (is_within(SOUND_MARGIN) && score >= SOUND_FLOOR)
            }
        }
    }
}

/// Those of a position's `moves`, given best first, whose scores are good enough.
pub fn good_enough(moves: &[BookMove], variety: Variety) -> impl Iterator<Item = BookMove> {
    debug_assert!(moves.is_sorted_by_key(|found| Reverse(found.score)));
    moves.iter().copied().filter(move |found| variety.allows(found.score, moves[0].score))
}

/// Those of them that the book may play.
pub fn playable(moves: &[BookMove], variety: Variety) -> impl Iterator<Item = BookMove> {
    good_enough(moves, variety).filter(|found| found.trusted)
}

/// The only move among `moves`, given best first. A choice of captures is too plain to have one.
pub fn critical_move(moves: &[BookMove]) -> Option<Move> {
    let [best, next, ..] = moves else { return None };
    (best.score.is_only_move(next.score) && !best.mv.is_capture()).then_some(best.mv)
}

impl Book {
    /// The move to play among `allowed`, or `None` if a search must decide. The same seed gives
    /// the same move in the same position.
    pub fn choose(
        &self,
        game: &Game,
        allowed: &[Move],
        variety: Variety,
        seed: u64,
    ) -> Option<BookMove> {
        let position = game.position();
        let mut moves = self.moves(position);
        moves.retain(|found| allowed.contains(&found.mv));
        // The book's scores know nothing of the moves that led here.
        if game.quiet_plies() >= QUIET_PLY_LIMIT / 2 {
            return None;
        }
        let is_ahead = moves.first()?.score > Score::DRAW;
        let options: Vec<BookMove> = playable(&moves, variety)
            .filter(|found| !(is_ahead && risks_repetition(game, found.mv)))
            .collect();
        let mut random = Pcg64::seed_from_u64(seed ^ position.key());
        if variety == Variety::Sound || options.len() < 2 {
            return options.choose(&mut random).copied();
        }
        let mut opponent = ShallowSearch::new(Evaluation::Network(Network::built_in()));
        let press = |found: BookMove| (found, self.pressure(position, found.mv, &mut opponent));
        let options = Vec::from_iter(options.into_iter().map(press));
        let chosen = if variety == Variety::Best {
            options.iter().min_by(|a, b| b.1.total_cmp(&a.1))
        } else {
            options.choose_weighted(&mut random, |it| (it.1 + LEAST_PRESSURE).powi(2)).ok()
        };
        chosen.map(|&(found, _)| found)
    }

    /// The chance that the opponent goes wrong at the first choice after `mv`, which an exchange
    /// may put off. It is 0 if the book ends before that.
    fn pressure(&self, position: &Position, mv: Move, opponent: &mut ShallowSearch) -> f64 {
        let mut next = position.play(mv);
        for best in self.best_play(next) {
            if next.turn() != position.turn() && next.legal_moves().len() > 1 {
                return self.traps(&next, opponent).pressure;
            }
            next = next.play(best);
        }
        0.0
    }
}

/// Whether `mv` repeats a position of the game, or lets the opponent do so.
fn risks_repetition(game: &Game, mv: Move) -> bool {
    let (earlier, after) = (game.repeatable_positions(), game.position().play(mv));
    earlier.contains(&after)
        || after.legal_moves().iter().any(|&reply| earlier.contains(&after.play(reply)))
}
