//! Which of the book's moves to play.

use std::cmp::Reverse;

use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;

use super::{Book, BookMove};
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
/// A run of only moves is followed no further than this.
const LONGEST_RUN: usize = 6;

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

/// How hard a move makes the opponent's task; greater is harder.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Difficulty {
    only_moves: usize,
    safe_replies: Reverse<usize>,
}

impl Difficulty {
    /// Its share of the games, among moves that are as good.
    fn weight(self) -> f64 {
        ((self.only_moves + 1) as f64 / (self.safe_replies.0 + 1) as f64).powi(2)
    }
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
        let options: Vec<(BookMove, Difficulty)> = playable(&moves, variety)
            .filter(|found| !(is_ahead && risks_repetition(game, found.mv)))
            .map(|found| (found, self.difficulty(position.play(found.mv))))
            .collect();
        let mut random = Pcg64::seed_from_u64(seed ^ position.key());
        let chosen = match variety {
            Variety::Best => options.iter().min_by_key(|&&(_, difficulty)| Reverse(difficulty)),
            Variety::Equal => options.choose_weighted(&mut random, |option| option.1.weight()).ok(),
            Variety::Sound => options.choose(&mut random),
        };
        chosen.map(|&(found, _)| found)
    }

    /// How hard the side to move has it.
    fn difficulty(&self, position: Position) -> Difficulty {
        Difficulty {
            only_moves: self.only_moves(position, LONGEST_RUN),
            safe_replies: Reverse(self.safe_replies(position)),
        }
    }

    /// The longest run of only moves that the side to move can be made to find within `turns`, by
    /// an opponent who gives nothing away. Captures neither count nor end the run.
    fn only_moves(&self, position: Position, turns: usize) -> usize {
        let moves = self.moves(&position);
        let is_only = critical_move(&moves).is_some();
        let Some(best) = moves.first().filter(|it| turns > 0 && (is_only || it.mv.is_capture()))
        else {
            return 0;
        };
        let after = position.play(best.mv);
        let attacks = self.moves(&after);
        let runs = playable(&attacks, Variety::Equal)
            .map(|attack| self.only_moves(after.play(attack.mv), turns - 1));
        usize::from(is_only) + runs.max().unwrap_or(0)
    }

    /// The sound moves that the side to move has at its next real choice. Where the book does not
    /// say, every move counts.
    fn safe_replies(&self, mut position: Position) -> usize {
        let defender = position.turn();
        for mv in self.best_play(position) {
            if position.turn() == defender && position.legal_moves().len() > 1 {
                return good_enough(&self.moves(&position), Variety::Sound).count();
            }
            position = position.play(mv);
        }
        let count = |position: Position| position.legal_moves().len();
        if position.turn() == defender {
            return count(position);
        }
        position.legal_moves().iter().map(|&mv| count(position.play(mv))).max().unwrap_or(0)
    }
}

/// Whether `mv` repeats a position of the game, or lets the opponent do so.
fn risks_repetition(game: &Game, mv: Move) -> bool {
    let (earlier, after) = (game.repeatable_positions(), game.position().play(mv));
    earlier.contains(&after)
        || after.legal_moves().iter().any(|&reply| earlier.contains(&after.play(reply)))
}
