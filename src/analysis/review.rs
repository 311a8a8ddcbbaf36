//! A whole game with every move judged: its summary, and its annotated record.

use serde::Serialize;

pub(crate) use super::notes::Comments;
use super::{
    departure::Departure,
    judge::{Judgement, Verdict, expectation},
    notes::{self, ACCURACY_TAGS},
    opening::Naming,
};
use crate::{
    engine::{Engine, Limits},
    input::{self, Query},
    notation::pdn::{GameResult, Item, Record},
    rules::Color,
};

/// With no limit given, a game's moves share these nodes, so that a long game takes no longer.
const GAME_NODES: u64 = 6_000_000;
/// A shorter game gets no more nodes for each move than one of this many plies.
const SHORT_GAME: usize = 20;
/// A side that can expect this many thousandths of the point is still holding the game.
const HOLDING: u32 = 400;
/// A side that can expect fewer has lost it.
const LOST: u32 = 250;

pub(crate) struct Review {
    pub(crate) record: Record,
    /// One for each move of the main line.
    pub(crate) judgements: Vec<Judgement>,
    departure: Option<Departure>,
}

/// How one side played.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct SideSummary {
    /// In per cent, or `None` if the side never had a choice.
    pub(crate) accuracy: Option<f64>,
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
}

/// What is said of the game as a whole.
#[derive(Serialize)]
pub(crate) struct Summary {
    #[serde(flatten)]
    naming: Naming,
    /// Counted from 1, as is `losing_ply`.
    pub(crate) left_book_ply: Option<usize>,
    pub(crate) losing_ply: Option<usize>,
    pub(crate) black: SideSummary,
    pub(crate) white: SideSummary,
}

impl Review {
    /// Judges every move, under `limits` for each or else a fixed number of nodes for them all.
    ///
    /// The notes of an earlier review are dropped from the record.
    pub(crate) fn new(engine: &mut Engine, record: Record, limits: Option<&Limits>) -> Self {
        Self::watched(engine, record, limits, |_| true).expect("nothing cuts this review short")
    }

    /// The same, but `go_on` hears what share is done before each move, and may call it off.
    pub(crate) fn watched(
        engine: &mut Engine,
        mut record: Record,
        limits: Option<&Limits>,
        go_on: impl Fn(f64) -> bool,
    ) -> Option<Self> {
        notes::remove_ours(&mut record);
        let played = |query: Query| Some((query.game, query.played?));
        let moves: Vec<_> = input::queries(&record).filter_map(played).collect();
        let shared = Limits::nodes(GAME_NODES / moves.len().max(SHORT_GAME) as u64);
        let limits = limits.unwrap_or(&shared);
        engine.new_game();
        // From the last move back, so that the hash table tells each search what lay ahead.
        let judge = |(done, (game, played)): (usize, &(_, _))| {
            let is_wanted = go_on(done as f64 / moves.len() as f64);
            is_wanted.then(|| Judgement::new(engine, game, *played, limits))
        };
        let mut judgements: Vec<_> =
            moves.iter().rev().enumerate().map(judge).collect::<Option<_>>()?;
        judgements.reverse();
        let turns: Vec<_> = judgements.iter().map(|mv| (mv.position, mv.played)).collect();
        Some(Self { record, judgements, departure: Departure::find(&engine.book(), &turns) })
    }

    pub(crate) fn summary(&self) -> Summary {
        Summary {
            naming: Naming::of(&self.record),
            left_book_ply: self.departure.map(|departure| departure.ply),
            losing_ply: self.losing_move().map(|index| index + 1),
            black: self.side(Color::Black),
            white: self.side(Color::White),
        }
    }

    fn moves_of(&self, side: Color) -> impl DoubleEndedIterator<Item = (usize, &Judgement)> {
        self.judgements.iter().enumerate().filter(move |(_, mv)| mv.position.turn() == side)
    }

    /// A move is 100% accurate if it gives nothing away, and 0% from half a point.
    fn side(&self, side: Color) -> SideSummary {
        let judged = self.moves_of(side).map(|(_, judgement)| judgement);
        let choices: Vec<_> = judged.filter(|mv| mv.verdict() != Verdict::Forced).collect();
        let count = |verdict| choices.iter().filter(|mv| mv.verdict() == verdict).count();
        let thousandths = |mv: &&Judgement| f64::from(1000 - 2 * mv.loss().min(500));
        let mean = choices.iter().map(thousandths).sum::<f64>() / choices.len() as f64;
        SideSummary {
            accuracy: (!choices.is_empty()).then(|| mean.round() / 10.0),
            inaccuracies: count(Verdict::Inaccuracy),
            mistakes: count(Verdict::Mistake),
            blunders: count(Verdict::Blunder),
        }
    }

    /// The loser's worst fault from the last position that it was holding.
    ///
    /// There is none in a game that was drawn, or given up while it could still be held.
    fn losing_move(&self) -> Option<usize> {
        let last = self.judgements.last()?;
        let loser = match expectation(last.score) {
            ..LOST => last.position.turn(),
            share if share > 1000 - LOST => !last.position.turn(),
            _ => return None,
        };
        match (self.record.result(), loser) {
            (GameResult::BlackWins, Color::White) | (GameResult::WhiteWins, Color::Black) => {}
            (GameResult::Unknown, _) => {}
            _ => return None,
        }
        let holding = self.moves_of(loser).rfind(|(_, mv)| expectation(mv.best_score) >= HOLDING);
        let since = holding.map_or(0, |(index, _)| index);
        let faults = self.moves_of(loser).filter(|(_, mv)| mv.verdict().fault().is_some());
        faults.filter(|&(index, _)| index >= since).max_by_key(|(_, mv)| mv.loss()).map(|mv| mv.0)
    }

    /// The record with marks, comments and better lines added. Nothing of its author's is changed.
    pub(crate) fn annotated(&self, comments: Comments) -> Record {
        let summary = self.summary();
        let mut record = self.record.clone();
        let percent = |side: SideSummary| side.accuracy.map(|accuracy| format!("{accuracy:.1}"));
        for (name, value) in
            summary.naming.tags().into_iter().chain([("Annotator", Some("Whilter"))])
        {
            if let (None | Some("" | "?"), Some(value)) = (record.tag(name), value) {
                record.set_tag(name, value);
            }
        }
        // If neither side had a choice, the tags are still needed to show whose the notes are.
        let no_choice = !self.judgements.is_empty()
            && summary.black.accuracy.or(summary.white.accuracy).is_none();
        for (name, side) in ACCURACY_TAGS.into_iter().zip([summary.black, summary.white]) {
            if let Some(value) = percent(side).or(no_choice.then(|| "-".into())) {
                record.set_tag(name, value);
            }
        }

        let mut authors = std::mem::take(&mut record.main.items).into_iter().peekable();
        let mut judgements = self.judgements.iter().zip(1..);
        while let Some(item) = authors.next() {
            let judged = matches!(item, Item::Move(_)).then(|| judgements.next()).flatten();
            let items = &mut record.main.items;
            items.push(item);
            let Some((judgement, ply)) = judged else { continue };
            let ours = judgement.verdict().fault().map(|(mark, _)| Item::Mark(mark.to_owned()));
            let theirs = authors.next_if(|item| matches!(item, Item::Mark(_) | Item::Glyph(_)));
            let is_losing = summary.losing_ply == Some(ply);
            let notes = notes::on_move(judgement, is_losing, theirs.as_ref(), comments);
            items.extend(theirs.or(ours));
            // Ours come first: CheckerBoard shows only the last note on a move.
            items.extend(self.departure.filter(|found| found.ply == ply).map(notes::on_departure));
            items.extend(notes);
        }
        record
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{engine::Source, notation::pdn::Reader, rules::Position, score::Score};

    /// A review of `pdn` in which each move has the given best and actual score.
    fn review(pdn: &str, scores: &[(i32, i32)]) -> Review {
        let record = Reader::new(pdn.as_bytes()).next().unwrap().unwrap();
        let judge = |((position, played), &(best, actual)): ((Position, _), _)| Judgement {
            position,
            played,
            score: Score(actual),
            best_line: vec![position.legal_moves()[0]],
            best_score: Score(best),
            source: Source::Search,
        };
        let judgements = record.positions().zip(record.moves()).zip(scores).map(judge).collect();
        Review { record, judgements, departure: None }
    }

    const TWO_BLUNDERS_EACH: [(i32, i32); 4] = [(0, -900), (900, 0), (0, -900), (900, 900)];

    #[test]
    fn the_losing_move_is_the_one_never_made_good() {
        let losing = |result| {
            review(&format!("11-15 23-19 8-11 22-17 {result}"), &TWO_BLUNDERS_EACH).losing_move()
        };
        assert_eq!(["0-1", "*", "1-1", "1-0"].map(losing), [Some(2), Some(2), None, None]);
        assert_eq!(review("11-15 23-19 0-1", &[(0, -900), (900, 0)]).losing_move(), None);
    }

    #[test]
    fn accuracy_leaves_out_forced_moves() {
        let review = review("11-15 22-18 15x22", &[(0, -900), (0, 0), (0, 0)]);
        let (black, white) = (review.side(Color::Black), review.side(Color::White));
        assert_eq!((black.accuracy, black.blunders, white.accuracy), (Some(0.0), 1, Some(100.0)));
    }

    #[test]
    fn the_authors_notes_stay_beside_ours() {
        let review = review("11-15! {mine} 23-19 (22-18) 8-11 22-17", &TWO_BLUNDERS_EACH);
        let record = review.annotated(Comments::FaultsOnly);
        let text = record.to_string().replace('\n', " ");
        assert!(text.contains("1. 11-15! {A blunder: White +9.00} (1. "), "{text}");
        assert!(text.contains("{mine} 1... 23-19??") && text.contains("(1... 22-18)"), "{text}");
        assert!(text.contains("8-11?? {The losing move: White +9.00}"), "{text}");
        assert_eq!(record.tag("Opening"), Some("Three-move ballot 11-15 23-19 8-11"));
    }

    #[test]
    fn our_notes_can_be_taken_out_again_whatever_the_author_wrote() {
        for pdn in [
            "11-15 23-19 8-11 22-17",
            "11-15?? 23-19? 8-11?! 22-17??",
            "{even} 11-15 $4 {White wins} 23-19 (22-18 {even}) 8-11! 22-17 {even}",
        ] {
            let review = review(pdn, &TWO_BLUNDERS_EACH);
            let annotated = review.annotated(Comments::EveryMove).to_string();
            for text in [annotated, pdn.into()] {
                let mut record = Reader::new(text.as_bytes()).next().unwrap().unwrap();
                notes::remove_ours(&mut record);
                assert_eq!(record.main, review.record.main, "{text}");
            }
        }
    }
}
