//! Which of the book's moves to play.

use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;

use super::{Book, BookMove};
use crate::{
    rules::{Game, Move, Position, QUIET_PLY_LIMIT},
    score::Score,
};

/// Scores this close differ by less than the noise of a search.
const EQUAL_MARGIN: i32 = 3;
/// A sound move gives up no more than this, and does not end below [`SOUND_FLOOR`].
const SOUND_MARGIN: i32 = 15;
/// Below this, about one game in five is lost.
const SOUND_FLOOR: Score = Score(-35);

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
    pub(crate) const ALL: [Self; 3] = [Self::Best, Self::Equal, Self::Sound];

    fn allows(self, score: Score, best: Score) -> bool {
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
pub(crate) fn good_enough(moves: &[BookMove], variety: Variety) -> impl Iterator<Item = BookMove> {
    moves.iter().copied().filter(move |found| variety.allows(found.score, moves[0].score))
}

/// Those of them that the book may play.
pub(crate) fn playable(moves: &[BookMove], variety: Variety) -> impl Iterator<Item = BookMove> {
    good_enough(moves, variety).filter(|found| found.trusted)
}

impl Book {
    /// The move to play among `allowed`, or `None` if a search must decide. The same seed gives
    /// the same move in the same position.
    pub(crate) fn choose(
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
        let options: Vec<(BookMove, usize)> = playable(&moves, variety)
            .filter(|found| !(is_ahead && risks_repetition(game, found.mv)))
            .map(|found| (found, self.safe_replies(position.play(found.mv))))
            .collect();
        let mut random = Pcg64::seed_from_u64(seed ^ position.key());
        let chosen = match variety {
            Variety::Best => options.iter().min_by_key(|(_, replies)| *replies),
            Variety::Equal => {
                let weight = |&(_, replies): &_| (replies as f64 + 1.0).powi(-2);
                options.choose_weighted(&mut random, weight).ok()
            }
            Variety::Sound => options.choose(&mut random),
        };
        chosen.map(|&(found, _)| found)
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
        position.legal_moves().len()
    }
}

/// Whether `mv` repeats a position of the game, or lets the opponent do so.
fn risks_repetition(game: &Game, mv: Move) -> bool {
    let (earlier, after) = (game.repeatable_positions(), game.position().play(mv));
    earlier.contains(&after)
        || after.legal_moves().iter().any(|&reply| earlier.contains(&after.play(reply)))
}
