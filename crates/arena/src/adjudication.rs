//! Ending a game before the rules do. All of it is off unless asked for.

use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};

use super::record::{PlayedMove, ReportedScore, Winner};
use whilter_game::rules::{Color, Position};
use whilter_tables::{Tablebases, Wdl};

/// When games are stopped early.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adjudication {
    /// Both engines see at least this lead for the same side.
    pub win: Option<ScoreRule>,
    /// Both engines see at most this lead for either side.
    pub draw: Option<ScoreRule>,
    /// The reach of the endgame tables that decide games.
    pub table_pieces: Option<u32>,
}

/// A score that both engines must keep to for some moves in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScoreRule {
    /// The lead, in hundredths of a man.
    pub centimen: u16,
    /// For each side.
    pub moves: NonZeroU16,
    /// The moves that each engine must have made first.
    pub after: u16,
}

impl Adjudication {
    /// The result that the scores of `moves` agree on. `mover` made the last of them.
    pub(crate) fn by_scores(&self, moves: &[PlayedMove], mover: Color) -> Option<Winner> {
        let agreed = |rule: Option<ScoreRule>, test: fn(i64, i64) -> bool| {
            rule.is_some_and(|rule| rule.holds(moves, test))
        };
        if agreed(self.win, |lead, bound| lead >= bound) {
            Some(mover.into())
        } else if agreed(self.win, |lead, bound| lead <= -bound) {
            Some((!mover).into())
        } else {
            agreed(self.draw, |lead, bound| lead.abs() <= bound).then_some(Winner::Draw)
        }
    }
}

/// The result of best play from `position`, if the tables have it.
pub(super) fn by_tables(tables: &Tablebases, position: &Position) -> Option<Winner> {
    Some(match tables.probe(position)?.value {
        Wdl::Win => position.turn().into(),
        Wdl::Draw => Winner::Draw,
        Wdl::Loss => (!position.turn()).into(),
    })
}

impl ScoreRule {
    /// Whether every recent score passes `test`, as the side that moved last sees it.
    fn holds(self, moves: &[PlayedMove], test: fn(i64, i64) -> bool) -> bool {
        let plies = 2 * usize::from(self.moves.get());
        let mut recent = moves.iter().rev().take(plies).zip([1, -1].into_iter().cycle());
        moves.len() >= plies.max(2 * usize::from(self.after))
            && recent.all(|(played, sign)| {
                let lead = played.claims.score.map(ReportedScore::centimen);
                lead.is_some_and(|lead| test(sign * lead, self.centimen.into()))
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::SearchInfo;

    /// The verdict after moves with these scores, of which White made the last.
    fn verdict(scores: &[Option<i32>]) -> Option<Winner> {
        let rule =
            |centimen, after| Some(ScoreRule { centimen, moves: 2.try_into().unwrap(), after });
        let played = |score: &Option<i32>| PlayedMove {
            text: String::new(),
            claims: SearchInfo { score: score.map(ReportedScore::Cp), ..SearchInfo::default() },
            seconds: 0.0,
        };
        let moves: Vec<_> = scores.iter().map(played).collect();
        Adjudication { win: rule(300, 0), draw: rule(5, 3), table_pieces: None }
            .by_scores(&moves, Color::White)
    }

    #[test]
    fn a_win_needs_both_engines_to_agree_for_long_enough() {
        assert_eq!(verdict(&[300, -300, 400, -350].map(Some)), Some(Winner::Black));
        assert_eq!(verdict(&[-300, 300, -400, 350].map(Some)), Some(Winner::White));
        assert_eq!(verdict(&[300, 300, 400, 350].map(Some)), None);
        assert_eq!(verdict(&[299, -300, 400, -350].map(Some)), None);
        assert_eq!(verdict(&[Some(300), None, Some(400), Some(-350)]), None);
    }

    #[test]
    fn a_draw_waits_for_its_first_move() {
        assert_eq!(verdict(&[0, 5, -5, 0].map(Some)), None);
        assert_eq!(verdict(&[90, 90, 0, 5, -5, 0].map(Some)), Some(Winner::Draw));
    }
}
