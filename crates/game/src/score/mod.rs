//! Scores, always for the side to move.

mod assessment;

use std::{fmt, ops};

pub use assessment::{Assessment, Wdl};
use serde::{Serialize, Serializer};

use crate::rules::Color;

/// The deepest ply that the search reaches.
pub const MAX_PLY: usize = 128;

/// How good a position is for the side to move; greater is better.
///
/// It prints as the protocol does: `cp 35` in hundredths of a man, or `mate 3` for a forced win
/// in three of the side's own moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Score(pub i32);

impl Score {
    /// An even position.
    pub const DRAW: Self = Self(0);
    /// Above every score.
    pub const INFINITE: Self = Self(31_000);
    /// The greatest estimate. Above it are table wins of unknown length, and then forced wins.
    pub const MAX_ESTIMATE: Self = Self(3_000);
    /// The middle of the band of table wins whose length is unknown.
    pub const TABLE_WIN: Self = Self(10_000);
    const WON: i32 = 30_000;
    /// More plies than a search and the longest table win together.
    const LONGEST_WIN: i32 = 2_000;

    /// A win in which the opponent has no move after `plies` more plies.
    #[inline(always)]
    pub const fn win_in(plies: usize) -> Self {
        Self(Self::WON - plies as i32)
    }

    /// A loss in which the side to move has no move after `plies` more plies.
    #[inline(always)]
    pub const fn loss_in(plies: usize) -> Self {
        Self(plies as i32 - Self::WON)
    }

    /// The same result if it lay `plies` further off. Only wins and losses change.
    #[inline(always)]
    pub const fn later_by(self, plies: i32) -> Self {
        if self.is_decisive() { Self(self.0 - self.0.signum() * plies) } else { self }
    }

    /// The score as one number, to be stored. Only its order has a meaning.
    pub const fn to_bits(self) -> i16 {
        self.0 as i16
    }

    /// The score that [`to_bits`](Self::to_bits) stored.
    pub const fn from_bits(bits: i16) -> Self {
        Self(bits as i32)
    }

    /// Whether it is a proven win or loss, of known length or not.
    #[inline(always)]
    pub const fn is_decisive(self) -> bool {
        self.0.abs() > Self::MAX_ESTIMATE.0
    }

    /// The plies to the end of a forced win or loss.
    #[inline(always)]
    pub const fn plies_to_end(self) -> Option<u32> {
        let plies = Self::WON - self.0.abs();
        if 0 <= plies && plies <= Self::LONGEST_WIN { Some(plies as u32) } else { None }
    }

    /// The side's own moves to a forced win; negative for a loss, and 0 if it has lost already.
    pub fn mate(self) -> Option<i32> {
        let plies = self.plies_to_end()? as i32;
        Some(if self.0 > 0 { (plies + 1) / 2 } else { -plies / 2 })
    }

    /// Hundredths of a man, or `None` if [`mate`](Self::mate) applies.
    pub fn centimen(self) -> Option<i32> {
        self.plies_to_end().is_none().then_some(self.0)
    }

    /// The score of `side` in words that need no convention: `White +0.35`, `Black wins in 4`,
    /// `White wins` or `even`.
    pub fn in_words(self, side: Color) -> String {
        let (leader, lead) = if self < Self::DRAW { (!side, -self) } else { (side, self) };
        match lead.mate() {
            Some(0) => format!("{leader} has won"),
            Some(moves) => format!("{leader} wins in {moves}"),
            None if lead.is_decisive() => format!("{leader} wins"),
            None if lead == Self::DRAW => "even".to_owned(),
            None => format!("{leader} +{:.2}", f64::from(lead.0) / 100.0),
        }
    }

    /// The chances that this score stands for in play between equals.
    pub fn chances(self) -> Chances {
        // A win's chance is logistic in the score; docs/training.md says how this was fitted.
        const EVEN_ODDS_AT: f64 = 64.0;
        const SPREAD: f64 = 18.0;
        let thousandths = |score: i32| {
            (1000.0 / (1.0 + ((EVEN_ODDS_AT - f64::from(score)) / SPREAD).exp())) as u32
        };
        let (win, loss) = (thousandths(self.0), thousandths(-self.0));
        Chances { win, draw: 1000 - win - loss, loss }
    }

    /// The result that is likelier than not, or else a draw.
    pub fn likely_result(self) -> Wdl {
        match self.chances() {
            chances if chances.win > 500 => Wdl::Win,
            chances if chances.loss > 500 => Wdl::Loss,
            _ => Wdl::Draw,
        }
    }

    /// The share of the point that the side to move can expect, in thousandths: a draw counts half.
    pub fn expectation(self) -> u32 {
        let chances = self.chances();
        chances.win + chances.draw / 2
    }

    /// Whether a move with this score is an only move, when the next best has `runner_up`: it keeps
    /// a win or a draw that the other gives away, and with it a quarter of the point or more.
    ///
    /// ```
    /// use whilter_game::score::Score;
    ///
    /// assert!(Score::DRAW.is_only_move(Score::loss_in(8)) && Score(90).is_only_move(Score(10)));
    /// assert!(!Score(-55).is_only_move(Score(-70)) && !Score(55).is_only_move(Score(-50)));
    /// ```
    pub fn is_only_move(self, runner_up: Self) -> bool {
        const MARGIN: u32 = 250;
        self.likely_result() > runner_up.likely_result()
            && self.expectation() >= runner_up.expectation() + MARGIN
    }
}

/// The chances of each result for the side to move, in thousandths that add up to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chances {
    /// Of a win.
    pub win: u32,
    /// Of a draw.
    pub draw: u32,
    /// Of a loss.
    pub loss: u32,
}

impl Chances {
    /// The share of the point to expect, from 0 to 1. Unlike scores, these can be averaged.
    pub fn share_of_point(self) -> f64 {
        f64::from(2 * self.win + self.draw) / 2000.0
    }
}

impl ops::Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl ops::Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, centimen: i32) -> Self {
        Self(self.0 + centimen)
    }
}

impl ops::Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, centimen: i32) -> Self {
        Self(self.0 - centimen)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate() {
            Some(moves) => write!(f, "mate {moves}"),
            None => write!(f, "cp {}", self.0),
        }
    }
}

/// As `{"cp":35}` or `{"mate":3}`.
impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([self.mate().map_or(("cp", self.0), |moves| ("mate", moves))])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_the_sides_own_moves() {
        let scores =
            [Score::win_in(1), Score::win_in(61), Score(-35), Score::loss_in(4), Score::loss_in(0)];
        assert_eq!(
            scores.map(|s| s.to_string()),
            ["mate 1", "mate 31", "cp -35", "mate -2", "mate 0"]
        );
        assert!(scores.is_sorted_by(|a, b| a > b));
    }

    #[test]
    fn words_name_the_side_that_leads() {
        let scores = [Score(35), Score(-120), Score::DRAW, Score::loss_in(4), Score::loss_in(0)];
        assert_eq!(
            scores.map(|score| score.in_words(Color::White)),
            ["White +0.35", "Black +1.20", "even", "Black wins in 2", "Black has won"]
        );
    }

    #[test]
    fn chances_are_symmetric_and_certain_for_a_forced_win() {
        assert_eq!(Score(40).chances().win, Score(-40).chances().loss);
        assert_eq!(Score::win_in(9).chances(), Chances { win: 1000, draw: 0, loss: 0 });
    }
}
