//! Answers for people and scripts: batches of positions, test suites, annotated games, pictures.

mod departure;
pub(crate) mod json;
pub(crate) mod judge;
mod notes;
mod opening;
pub(crate) mod report;
pub(crate) mod review;
pub(crate) mod suite;
mod svg;

pub use svg::Svg;

use crate::{rules::Color, score::Score};

/// A score for `side` in words that need no convention: `White +0.35`, `Black wins in 4`, `even`.
pub(crate) fn evaluation(score: Score, side: Color) -> String {
    let (leader, lead) = if score < Score::DRAW { (!side, -score) } else { (side, score) };
    match lead.mate() {
        Some(0) => format!("{leader} has won"),
        Some(moves) => format!("{leader} wins in {moves}"),
        None if lead.is_decisive() => format!("{leader} wins"),
        None if lead == Score::DRAW => "even".to_owned(),
        None => format!("{leader} +{:.2}", f64::from(lead.0) / 100.0),
    }
}

/// Whether [`evaluation`] could have written `text`.
fn is_evaluation(text: &str) -> bool {
    let Some(lead) = text.strip_prefix("Black ").or(text.strip_prefix("White ")) else {
        return text == "even";
    };
    let is_number = |digits: &str| digits.parse::<u32>().is_ok();
    let men = lead.strip_prefix('+').and_then(|men| men.split_once('.'));
    ["wins", "has won"].contains(&lead)
        || lead.strip_prefix("wins in ").is_some_and(is_number)
        || men.is_some_and(|(men, cents)| is_number(men) && is_number(cents) && cents.len() == 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_evaluation_names_the_side_that_leads() {
        let scores = [Score(35), Score(-120), Score::DRAW, Score::loss_in(4), Score::loss_in(0)];
        assert_eq!(
            scores.map(|score| evaluation(score, Color::White)),
            ["White +0.35", "Black +1.20", "even", "Black wins in 2", "Black has won"]
        );
        assert!(scores.iter().all(|&score| is_evaluation(&evaluation(score, Color::White))));
        assert!(!["White wins easily", "Black +1", "evenly"].into_iter().any(is_evaluation));
    }
}
