//! The mop-up evaluation, which wins a won ending beyond the tables.
//!
//! The network learns who wins, so to it all positions of four kings against three look alike. A
//! search that saw no more would shuffle until the 40-move rule. Such endings are won by closing in,
//! cramping the defender and exchanging, so each of those earns a bonus here.

use super::Tuning;
use whilter_game::{
    rules::{Bitboard, Position},
    score::Score,
};

/// The lead at which the bonus begins. A smaller one may be a draw, where chasing gains nothing.
const LEAST_LEAD: i32 = 65;
/// The bonus grows to its full size over this much more, so that no cliff misleads the search.
const RAMP: i32 = 32;
/// A king that stands this near to its prey is near enough.
const CLOSE: u32 = 2;
/// The most steps between two squares.
const FAR: u32 = 7;
/// A defender with fewer safe steps than this is cramped.
const USUAL_ROOM: i32 = 6;

/// `score`, raised for the side ahead as it closes in.
#[inline(always)]
pub(super) fn with_mop_up(position: &Position, score: Score, tuning: &Tuning) -> Score {
    let spare_pieces = tuning.mop_up_pieces - position.piece_count() as i32;
    if spare_pieces < 0 {
        return score;
    }
    // Hidden, or the compiler tests this first, in every position, and it is hard to predict.
    let sureness = (std::hint::black_box(score).0.abs() - LEAST_LEAD).min(RAMP);
    if sureness <= 0 {
        return score;
    }
    let leader = if score.0 > 0 { *position } else { position.passed() };
    if leader.ours().count() <= leader.theirs().count() {
        return score;
    }
    let nearness = nearness(leader.ours() & leader.kings(), leader.theirs());
    let cramp = USUAL_ROOM - safe_steps(&leader.passed());
    let bonus = tuning.mop_up_step * nearness
        + tuning.mop_up_cramp * cramp
        + tuning.mop_up_exchange * spare_pieces;
    (score + score.0.signum() * bonus.max(0) * sureness / RAMP)
        .clamp(-Score::MAX_ESTIMATE, Score::MAX_ESTIMATE)
}

/// The steps that `kings` have gained on the nearest of their `prey`, in all.
#[inline(always)]
fn nearness(kings: Bitboard, prey: Bitboard) -> i32 {
    let mut within = (1..CLOSE).fold(prey, |ring, _| ring.spread());
    let mut steps = 0;
    for _ in CLOSE..FAR {
        within = within.spread();
        steps += (kings & within).count();
    }
    steps as i32
}

/// The steps that offer no piece.
#[inline(always)]
fn safe_steps(position: &Position) -> i32 {
    let mut steps = position.step_count() as i32;
    position.for_each_offer(|_| steps -= 1);
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bonus(fen: &str, score: i32) -> i32 {
        with_mop_up(&fen.parse().unwrap(), Score(score), &Tuning::default()).0 - score
    }

    #[test]
    fn closing_in_and_exchanging_count_for_the_side_ahead() {
        let far = bonus("B:WK1,K5,K6:BK29,K30,K31,K32", 110);
        let near = bonus("B:WK1,K5,K6:BK14,K15,K18,K19", 110);
        let exchanged = bonus("B:WK1,K5:BK14,K15,K18", 110);
        assert!(0 < far && far < near && near < exchanged, "{far} {near} {exchanged}");
        assert_eq!(bonus("W:WK1,K5,K6:BK14,K15,K18,K19", -110), -near);
    }

    #[test]
    fn a_step_into_a_capture_is_not_safe() {
        let steps = ["W:WK1:BK32", "W:WK1:BK10"].map(|fen| safe_steps(&fen.parse().unwrap()));
        assert_eq!(steps, [2, 1]);
    }

    #[test]
    fn a_doubtful_lead_or_level_numbers_get_nothing() {
        assert_eq!(bonus("B:WK1,K5,K6:BK14,K15,K18,K19", 50), 0);
        assert_eq!(bonus("B:WK1,K5,K6:BK14,K15,K18", 110), 0);
    }
}
