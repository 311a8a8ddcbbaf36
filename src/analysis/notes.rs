//! The notes that annotating adds to a game, and how they are told from its author's later on.
//!
//! They have no brackets in their text, which CheckerBoard would misread.

use super::{
    departure::Departure,
    evaluation, is_evaluation,
    judge::{Judgement, Verdict},
};
use crate::notation::{
    WrittenMove,
    pdn::{Item, Line, Record},
};

/// Black's and White's. They also show that a game has been annotated before.
pub(super) const ACCURACY_TAGS: [&str; 2] = ["BlackAccuracy", "WhiteAccuracy"];
/// The plies of a better line that are worth reading.
const VARIATION_PLIES: usize = 10;
const LOSING_MOVE: &str = "The losing move";
const LEAVES_BOOK: &str = "Leaves Whilter's book";
const BOOK_HAS: &str = ", which has ";
/// Follows a fault's name if the mark on its move looks like ours, but is the author's.
const ALREADY_MARKED: &str = ", already marked";

/// Which moves are given their evaluation in a comment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comments {
    EveryMove,
    FaultsOnly,
}

/// The mark and the name of each kind of fault.
fn faults() -> impl Iterator<Item = (&'static str, &'static str)> {
    [Verdict::Inaccuracy, Verdict::Mistake, Verdict::Blunder].into_iter().filter_map(Verdict::fault)
}

/// A move's evaluation and, for a fault, its name and the better line.
pub(super) fn on_move(
    judgement: &Judgement,
    is_losing: bool,
    authors_mark: Option<&Item>,
    comments: Comments,
) -> Vec<Item> {
    let Judgement { position, best_line, best_score, .. } = judgement;
    let after = evaluation(judgement.score, position.turn());
    let Some((_, fault)) = judgement.verdict().fault() else {
        return Vec::from_iter((comments == Comments::EveryMove).then_some(Item::Comment(after)));
    };
    let name = if is_losing { LOSING_MOVE } else { fault };
    let looks_like_ours = authors_mark.is_some_and(|mark| goes_with(mark, name));
    let proviso = if looks_like_ours { ALREADY_MARKED } else { "" };
    let moves = best_line.iter().take(VARIATION_PLIES).copied().map(Item::Move);
    let items = moves.chain([Item::Comment(evaluation(*best_score, position.turn()))]).collect();
    let better = Line { start: *position, items };
    vec![Item::Comment(format!("{name}{proviso}: {after}")), Item::Variation(better)]
}

pub(super) fn on_departure(departure: Departure) -> Item {
    let instead = departure.instead.map(|mv| format!("{BOOK_HAS}{mv}")).unwrap_or_default();
    Item::Comment(format!("{LEAVES_BOOK}{instead}"))
}

/// Whether `item` is a mark that we give to a fault of this name.
fn goes_with(item: &Item, name: &str) -> bool {
    let Item::Mark(mark) = item else { return false };
    faults().any(|fault| fault.0 == mark && [fault.1, LOSING_MOVE].contains(&name))
}

/// Takes out what an earlier run added to the moves. A note that was edited since is the author's.
pub(super) fn remove_ours(record: &mut Record) {
    // In any other game, even `{White wins}` is the author's.
    if ACCURACY_TAGS.iter().all(|tag| record.tag(tag).is_none()) {
        return;
    }
    let items = std::mem::take(&mut record.main.items);
    for turn in items.chunk_by(|_, next| !matches!(next, Item::Move(_) | Item::Setup(_))) {
        let mut turn = turn.to_vec();
        if matches!(turn[0], Item::Move(_)) {
            remove_from_move(&mut turn);
        }
        record.main.items.append(&mut turn);
    }
}

/// `turn` is a move and all its notes.
fn remove_from_move(turn: &mut Vec<Item>) {
    remove_first(turn, |item| says(item, tells_of_departure));
    let is_ours = |text: &str| is_evaluation(text) || fault_named(text).is_some();
    let Some(Item::Comment(text)) = remove_first(turn, |item| says(item, is_ours)) else { return };
    let Some(name) = fault_named(&text) else { return };
    remove_first(turn, is_better_line);
    remove_first(turn, |item| goes_with(item, name));
}

fn remove_first(items: &mut Vec<Item>, wanted: impl Fn(&Item) -> bool) -> Option<Item> {
    items.iter().position(wanted).map(|index| items.remove(index))
}

fn says(item: &Item, wanted: impl Fn(&str) -> bool) -> bool {
    matches!(item, Item::Comment(text) if wanted(text))
}

fn tells_of_departure(comment: &str) -> bool {
    let (start, instead) = comment.split_once(BOOK_HAS).unzip();
    start.unwrap_or(comment) == LEAVES_BOOK
        && instead.is_none_or(|mv| mv.parse::<WrittenMove>().is_ok())
}

/// What stands before the colon of our comment on a fault.
fn fault_named(comment: &str) -> Option<&str> {
    let (heading, after) = comment.split_once(": ")?;
    let name = heading.strip_suffix(ALREADY_MARKED).unwrap_or(heading);
    let is_known = name == LOSING_MOVE || faults().any(|fault| fault.1 == name);
    (is_known && is_evaluation(after)).then_some(heading)
}

fn is_better_line(item: &Item) -> bool {
    let Item::Variation(line) = item else { return false };
    line.items.split_last().is_some_and(|(last, moves)| {
        says(last, is_evaluation)
            && moves.len() <= VARIATION_PLIES
            && moves.iter().all(|item| matches!(item, Item::Move(_)))
    })
}
