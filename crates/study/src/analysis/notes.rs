//! The notes that a review adds to a game. A move gets one only if there is something to tell.
//!
//! They have no brackets in their text, which CheckerBoard would misread.

use super::{
    Assessment,
    departure::Departure,
    judge::{DrawByRule, Judgement},
    turning::Certainty,
};
use whilter_game::{
    notation::pdn::{Item, Line},
    rules::Color,
    score::Wdl,
};

/// The plies of a better line that are worth reading.
const VARIATION_PLIES: usize = 10;

/// The sign that follows a move, if it has earned one.
pub(super) fn mark(judgement: &Judgement) -> Option<Item> {
    let fault = judgement.verdict().fault().map(|(mark, _)| Item::Mark(mark.to_owned()));
    fault.or(judgement.is_only_move().then_some(Item::ONLY_MOVE))
}

/// A fault's name and what it leads to. `blame` is given if it is, or may be, the losing move.
pub(super) fn on_fault(judgement: &Judgement, blame: Option<Certainty>) -> Option<Item> {
    let name = match blame {
        Some(Certainty::Proven | Certainty::Clear) => "The losing move",
        Some(Certainty::Unsettled) => "Perhaps the losing move, but the search did not settle it",
        None => judgement.verdict().fault()?.1,
    };
    let after = judgement.assessment().in_words(judgement.position.turn());
    Some(Item::Comment(match judgement.draw_by_rule {
        Some(DrawByRule::Repetition) => "Allows a draw by repetition".to_owned(),
        Some(DrawByRule::QuietPlay) => "Allows a draw by the 40-move rule".to_owned(),
        None if judgement.is_lapse => {
            format!(
                "{name}, as {} misses the capture {}: {after}",
                judgement.played, judgement.best
            )
        }
        None => match (judgement.misses, blame) {
            (Some(Wdl::Win), _) => format!("{name}, which misses a win: {after}"),
            (Some(_), None) => format!("{name}, which gives up the draw: {after}"),
            _ => format!("{name}: {after}"),
        },
    }))
}

/// What should have been played, with its value.
pub(super) fn better_line(judgement: &Judgement) -> Item {
    let start = judgement.position;
    let moves = judgement.best_line.iter().take(VARIATION_PLIES).copied().map(Item::Move);
    let best = Assessment { score: judgement.best_score, proven: judgement.best_proven };
    let value = Item::Comment(best.in_words(start.turn()));
    Item::Variation(Line { start, items: moves.chain([value]).collect() })
}

/// For the last move of a game in which no move can be blamed.
pub(super) fn on_unexplained_loss(last: &Judgement, loser: Color) -> Item {
    let after = last.assessment().in_words(last.position.turn());
    Item::Comment(format!("The search did not settle where {loser} lost: {after}"))
}

pub(super) fn on_departure(departure: Departure) -> Item {
    let instead = departure.instead.map(|mv| format!(", which has {mv}")).unwrap_or_default();
    Item::Comment(format!("Leaves Whilter's book{instead}"))
}
