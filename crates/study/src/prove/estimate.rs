//! The first guess at a proof number. It steers the search, and no result rests on it.

use super::{
    formation::{Formations, distance, loners, off_centre},
    goal::{Aim, Goal, ProofNumber, rough_log2},
};
use whilter_engine::{ShallowSearch, nnue::Evaluation};
use whilter_game::{
    rules::{Color, Position},
    score::Score,
};

// How many times a proof doubles for each of these. They were tuned on wins of seven to ten pieces.
const PER_PIECE: f32 = 1.4;
const PER_MAN_OF_LEAD: f32 = -7.0;
/// A man by which the prover's lead falls short of what its aim wants.
const PER_MAN_LACKING: f32 = 7.5;
/// A step from one of the prover's pieces to the nearest of the opponent's.
const PER_STEP_APART: f32 = 0.3;
const PER_STEP_OFF_CENTRE: f32 = 0.2;
const PER_LONER: f32 = 0.35;
/// A row between one of the prover's men and its crown.
const PER_ROW_TO_GO: f32 = 0.15;
/// A doubling of the opponent's steps that offer no piece.
const PER_CHOICE: f32 = 2.5;
/// A doubling of the proofs that have passed through the prover's formation.
const PER_FAMILIARITY: f32 = -0.6;

/// In men: the lead that a win wants, and the lead beyond which more is no help.
const WINNING_LEAD: f32 = 0.8;
const AMPLE_LEAD: f32 = 4.0;
/// A win that the engine has seen counts as this lead, since its proof may still be long.
const MOST_CREDIT: Score = Score(100);

pub(super) struct Estimator {
    search: ShallowSearch,
    /// Those of the positions that this thread has proven.
    pub(super) formations: Formations,
}

impl Estimator {
    pub(super) fn new(evaluation: Evaluation) -> Self {
        Self { search: ShallowSearch::new(evaluation), formations: Formations::default() }
    }

    /// The evaluation for the prover, once the captures are played out.
    pub(super) fn lead(&mut self, position: &Position, goal: Goal) -> Score {
        let score = self.search.score(position, 0);
        if goal.prover_moves(position) { score } else { -score }
    }

    /// For a position with no capture, in which a search may have `reached` a score for the prover.
    pub(super) fn estimate(
        &mut self,
        position: &Position,
        goal: Goal,
        reached: Option<Score>,
    ) -> ProofNumber {
        let lead = self.lead(position, goal);
        let lead = reached.map_or(lead, |score| lead.max(score.min(MOST_CREDIT)));
        let lead = (lead.0 as f32 / 100.0).clamp(-AMPLE_LEAD, AMPLE_LEAD);
        let wanted = if goal.aim == Aim::Win { WINNING_LEAD } else { 0.0 };
        let opponent = if goal.prover_moves(position) { position.passed() } else { *position };
        let own = opponent.theirs();
        let mut choices = opponent.step_count() + 1;
        opponent.for_each_offer(|_| choices -= 1);
        ProofNumber::from_doublings(
            PER_PIECE * position.piece_count() as f32
                + PER_MAN_OF_LEAD * lead
                + PER_MAN_LACKING * (wanted - lead).max(0.0)
                + PER_STEP_APART * distance(own, opponent.ours()) as f32
                + PER_STEP_OFF_CENTRE * off_centre(own) as f32
                + PER_LONER * loners(own) as f32
                + PER_ROW_TO_GO * rows_to_go(position, goal.prover) as f32
                + PER_CHOICE * rough_log2(choices as f32)
                + PER_FAMILIARITY * self.formations.familiarity(position, goal),
        )
    }
}

/// The rows that the men of one side have still to go, added up.
pub(super) fn rows_to_go(position: &Position, color: Color) -> u32 {
    let rows = (position.pieces(color) & position.men()).into_iter().map(|man| man.row());
    rows.map(|row| u32::from(if color == Color::Black { 7 - row } else { row })).sum()
}
