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
/// The first moves of a game are drawn evenly, as a ballot is, or nearly every game would open 11-15.
const BALLOT_PLIES: usize = 3;
/// The quiet plies that the look at a move sees beyond it. With three, fewer games are won.
const LOOK_PLIES: u32 = 5;
/// A move that looks this much worse than another is hardly ever chosen, so it needs no exact score.
const LOOK_MARGIN: i32 = 8;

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
        let is_ballot = *game.start() == Position::START && game.moves().len() < BALLOT_PLIES;
        if variety == Variety::Sound || variety == Variety::Equal && is_ballot || options.len() < 2
        {
            return options.choose(&mut random).copied();
        }
        // Deep scores make all drawn lines alike. A shallow search still sees which are the easier
        // to play, and the harder to answer.
        let mut shallow = ShallowSearch::new(Evaluation::Network(Network::built_in()));
        let mut floor = -Score::MAX_ESTIMATE;
        let promise = |found: BookMove| {
            let look = -shallow.score_up_to(&position.play(found.mv), LOOK_PLIES, -floor);
            floor = floor.max(look - LOOK_MARGIN);
            (found, f64::from(look.0) + f64::from(found.score.0) / 2.0)
        };
        let options = Vec::from_iter(options.into_iter().map(promise));
        let best = *options.iter().min_by(|a, b| b.1.total_cmp(&a.1))?;
        if variety == Variety::Best {
            return Some(best.0);
        }
        options.choose_weighted(&mut random, |it| (it.1 - best.1).exp()).ok().map(|it| it.0)
    }
}

/// Whether `mv` repeats a position of the game, or lets the opponent do so.
fn risks_repetition(game: &Game, mv: Move) -> bool {
    let (earlier, after) = (game.repeatable_positions(), game.position().play(mv));
    earlier.contains(&after)
        || after.legal_moves().iter().any(|&reply| earlier.contains(&after.play(reply)))
}
