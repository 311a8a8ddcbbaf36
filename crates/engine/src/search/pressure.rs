//! How hard a move is to answer.
//!
//! A deep search says which replies hold. A shallow one stands for a fallible opponent, and says
//! how likely each is to be chosen. The pressure is the chance of all those that do not hold.

use std::borrow::BorrowMut;

use arrayvec::ArrayVec;
use whilter_game::{
    rules::{MAX_MOVES, Move, Position},
    score::Score,
};
use whilter_sys::cpu::{Simd, dispatch};

use crate::nnue::{Evaluation, Evaluator};

/// A reply holds if it gives away fewer thousandths of the point: half of what a result is worth.
const HOLDING_LOSS: u32 = 250;
/// The quiet plies that an opponent sees beyond its move, each as often as the others.
const HORIZONS: [u32; 3] = [0, 1, 3];
/// A move that looks this many hundredths of a man worse is chosen `e` times less often.
const TEMPERATURE: f64 = 30.0;

/// Whether a reply with this `score` keeps the result of the `best` one.
pub(crate) fn holds(score: Score, best: Score) -> bool {
    best.expectation() < score.expectation() + HOLDING_LOSS
}

/// A plain alpha-beta search of a few plies, with no memory and no endgame tables.
pub struct ShallowSearch<E = Evaluator>(pub(super) E);

impl ShallowSearch {
    /// One that judges positions by `evaluation`.
    pub fn new(evaluation: Evaluation) -> Self {
        Self(Evaluator::new(evaluation))
    }
}

impl<E: BorrowMut<Evaluator>> ShallowSearch<E> {
    /// The score for the side to move, `depth` quiet plies on. Captures are always played out.
    pub fn score(&mut self, position: &Position, depth: u32) -> Score {
        self.score_up_to(position, depth, Score::MAX_ESTIMATE)
    }

    /// The same, but sooner, for a caller to whom all scores from `ceiling` up are alike.
    pub(crate) fn score_up_to(&mut self, position: &Position, depth: u32, ceiling: Score) -> Score {
        self.search(position, depth, -Score::MAX_ESTIMATE, ceiling)
    }

    fn search(&mut self, position: &Position, depth: u32, mut alpha: Score, beta: Score) -> Score {
        let is_quiet = !position.has_capture();
        if is_quiet && depth == 0 && position.has_step() {
            return dispatch!(Simd::chosen(), isa => self.0.borrow_mut().evaluate(isa, position));
        }
        let depth = depth.saturating_sub(is_quiet.into());
        let mut children = ArrayVec::<_, MAX_MOVES>::new();
        position.for_each_move(|mv| children.push((Score::DRAW, position.play(mv))));
        if depth > 1 && children.len() > 1 {
            for (guess, child) in &mut children {
                *guess = self.score(child, 0);
            }
            children.sort_by_key(|&(guess, _)| guess);
        }
        for (_, child) in &children {
            alpha = alpha.max(-self.search(child, depth, -beta, -alpha));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }

    /// Each move, with the chance that a fallible player chooses it.
    pub fn odds(&mut self, position: &Position) -> Vec<(Move, f64)> {
        let mut odds = Vec::from_iter(position.distinct_moves().into_iter().map(|mv| (mv, 0.0)));
        for horizon in HORIZONS {
            let mut appeal =
                |mv| (f64::from(-self.score(&position.play(mv), horizon).0) / TEMPERATURE).exp();
            let appeals = Vec::from_iter(odds.iter().map(|&(mv, _)| appeal(mv)));
            let total = appeals.iter().sum::<f64>() * HORIZONS.len() as f64;
            odds.iter_mut().zip(appeals).for_each(|((_, chance), it)| *chance += it / total);
        }
        odds
    }
}
