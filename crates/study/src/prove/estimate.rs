//! The first guess at a proof number. It steers the search, and no result rests on it.

use super::goal::{Aim, Goal, ProofNumber};
use whilter_engine::{ShallowSearch, nnue::Evaluation};
use whilter_game::{
    rules::{Bitboard, Position},
    score::Score,
};

/// How many times a proof doubles: for each piece on the board, for each man of lead that the
/// prover lacks, and for each step between its pieces and the opponent's. Each man of lead that it
/// has takes some doublings off. The search is not sensitive to any of these.
const PER_PIECE: f32 = 2.0;
const PER_MAN_LACKING: f32 = 6.0;
const PER_STEP_APART: f32 = 0.2;
const PER_MAN_OF_LEAD: f32 = 3.0;
/// What keeps the easiest of proofs above one position.
const LEAST_DOUBLINGS: f32 = 10.0;
/// In men: the lead that a win wants, and the lead beyond which more is no help.
const WINNING_LEAD: f32 = 0.8;
const AMPLE_LEAD: f32 = 4.0;

pub(super) struct Estimator(ShallowSearch);

impl Estimator {
    pub(super) fn new(evaluation: Evaluation) -> Self {
        Self(ShallowSearch::new(evaluation))
    }

    /// The evaluation for the prover, once the captures are played out.
    pub(super) fn lead(&mut self, position: &Position, goal: Goal) -> Score {
        let score = self.0.score(position, 0);
        if goal.prover_moves(position) { score } else { -score }
    }

    /// For a position with no capture. A cramped opponent has fewer moves to refute.
    pub(super) fn estimate(&mut self, position: &Position, goal: Goal) -> ProofNumber {
        let lead = self.lead(position, goal).0 as f32 / 100.0;
        let wanted = if goal.aim == Aim::Win { WINNING_LEAD } else { 0.0 };
        let opponent = if goal.prover_moves(position) { position.passed() } else { *position };
        let doublings = LEAST_DOUBLINGS
            + PER_PIECE * position.piece_count() as f32
            + PER_MAN_LACKING * (wanted - lead).clamp(0.0, AMPLE_LEAD)
            + PER_STEP_APART * distance(opponent.theirs(), opponent.ours()) as f32
            - PER_MAN_OF_LEAD * lead.clamp(-AMPLE_LEAD, AMPLE_LEAD);
        let choices = opponent.step_count() as f32 + 1.0;
        ProofNumber(doublings.min(80.0).exp2() * choices)
    }
}

/// The king's steps from each of the `hunters` to the nearest of the `prey`, added up.
fn distance(mut hunters: Bitboard, mut prey: Bitboard) -> u32 {
    let mut total = 0;
    while hunters.any() && prey.any() {
        total += hunters.count();
        prey = prey.spread();
        hunters &= !prey;
    }
    total
}
