//! A whole game with every move judged: its summary, and its annotated record.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    departure::Departure,
    judge::{Judgement, Verdict},
    notes,
    opening::Naming,
    ownership::Ledger,
    study::{Effort, Study},
    trail::{Sequel, Trail},
    turning::{Certainty, TurningPoint},
};
use whilter_engine::{Engine, Limits, book::Book};
use whilter_game::{
    notation::pdn::{Item, Line, Record},
    rules::{Color, Position},
};

/// A game with every move judged.
pub struct Review {
    /// Without the notes of any earlier review.
    pub record: Record,
    /// One for each move of the main line.
    pub judgements: Vec<Judgement>,
    main: ReviewedLine,
    turning: Option<TurningPoint>,
    departure: Option<Departure>,
}

/// A line, and those of its variations that were checked, by their places among its items.
pub(super) struct ReviewedLine {
    pub(super) trail: Trail,
    pub(super) variations: BTreeMap<usize, ReviewedLine>,
}

/// How one side played.
#[derive(Debug, PartialEq, Serialize)]
pub struct SideSummary {
    /// In per cent, or `None` if the side never had a choice.
    pub accuracy: Option<f64>,
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
}

/// What is said of the game as a whole. Plies count from 1.
#[derive(Serialize)]
pub struct Summary {
    #[serde(flatten)]
    naming: Naming,
    /// The first move that the opening book does not play.
    pub left_book_ply: Option<usize>,
    /// The likeliest suspect, unless that is a missed capture, which is no ply.
    pub losing_ply: Option<usize>,
    /// How sure that is.
    pub losing_certainty: Option<Certainty>,
    /// The moves that may have lost, likeliest first.
    pub suspect_plies: Vec<usize>,
    /// How Black played.
    pub black: SideSummary,
    /// How White played.
    pub white: SideSummary,
}

impl Review {
    /// Judges the main line, under `limits` for each move or else with the usual effort.
    ///
    /// `go_on` hears from time to time what share is done, and may call the review off.
    pub fn watched(
        engine: &mut Engine,
        record: Record,
        limits: Option<&Limits>,
        go_on: impl Fn(f64) -> bool,
    ) -> Option<Self> {
        Self::new(engine, record, &Effort { limits: limits.cloned(), variations: false }, &go_on)
    }

    /// Judges a game. `go_on` hears what share is done, and may call the review off.
    pub fn new(
        engine: &mut Engine,
        mut record: Record,
        effort: &Effort,
        go_on: &dyn Fn(f64) -> bool,
    ) -> Option<Self> {
        Ledger::remove_notes(&mut record);
        let main = Study::new(engine, effort, go_on).game(&record)?;
        Some(Self::of(record, main, &engine.book()))
    }

    fn of(record: Record, main: ReviewedLine, book: &Book) -> Self {
        let judged = main.trail.steps.iter().filter_map(|step| step.judgement());
        let judgements: Vec<_> = judged.filter(|judgement| !judgement.is_lapse).collect();
        let turns: Vec<_> = judgements.iter().map(|mv| (mv.position, mv.played)).collect();
        let departure = Departure::find(book, &turns);
        let turning = TurningPoint::find(&main.trail, record.result());
        Self { record, judgements, main, turning, departure }
    }

    /// What is said of the game as a whole.
    pub fn summary(&self) -> Summary {
        let suspects = self.suspects();
        Summary {
            naming: Naming::of(&self.record),
            left_book_ply: self.departure.map(|departure| departure.ply),
            losing_ply: suspects.first().and_then(|&step| self.ply_of(step)),
            losing_certainty: self.turning.as_ref().map(|turning| turning.certainty),
            suspect_plies: suspects.iter().filter_map(|&step| self.ply_of(step)).collect(),
            black: self.side(Color::Black),
            white: self.side(Color::White),
        }
    }

    /// The captures that were missed under the Standard Laws.
    pub fn lapses(&self) -> impl Iterator<Item = Judgement> {
        self.choices().filter(|judgement| judgement.is_lapse)
    }

    fn choices(&self) -> impl Iterator<Item = Judgement> {
        let judged = self.main.trail.steps.iter().filter_map(|step| step.judgement());
        judged.filter(|judgement| judgement.verdict() != Verdict::Forced)
    }

    fn suspects(&self) -> Vec<usize> {
        self.turning.as_ref().map_or_else(Vec::new, |turning| turning.named(&self.main.trail))
    }

    fn move_steps(&self) -> impl Iterator<Item = usize> {
        let steps = &self.main.trail.steps;
        (0..steps.len()).filter(|&index| matches!(steps[index].sequel, Sequel::Move(_)))
    }

    fn ply_of(&self, step: usize) -> Option<usize> {
        self.move_steps().position(|index| index == step).map(|before| before + 1)
    }

    /// A move is 100% accurate if it gives nothing away, and 0% from half a point.
    fn side(&self, side: Color) -> SideSummary {
        let choices: Vec<_> = self.choices().filter(|mv| mv.position.turn() == side).collect();
        let count = |verdict| choices.iter().filter(|mv| mv.verdict() == verdict).count();
        let thousandths = |mv: &Judgement| f64::from(1000 - 2 * mv.loss().min(500));
        let mean = choices.iter().map(thousandths).sum::<f64>() / choices.len() as f64;
        SideSummary {
            accuracy: (!choices.is_empty()).then(|| mean.round() / 10.0),
            inaccuracies: count(Verdict::Inaccuracy),
            mistakes: count(Verdict::Mistake),
            blunders: count(Verdict::Blunder),
        }
    }

    /// The record with marks, comments and better lines added. Nothing of its author's is changed.
    pub fn annotated(&self) -> Record {
        let summary = self.summary();
        let mut record = self.record.clone();
        for (name, value) in
            summary.naming.tags().into_iter().chain([("Annotator", Some("Whilter"))])
        {
            if let (None | Some("" | "?"), Some(value)) = (record.tag(name), value) {
                record.set_tag(name, value);
            }
        }
        for (name, side) in [("BlackAccuracy", summary.black), ("WhiteAccuracy", summary.white)] {
            if let Some(accuracy) = side.accuracy {
                record.set_tag(name, format!("{accuracy:.1}"));
            }
        }
        let mut ledger = Ledger::default();
        let line = self.main.annotate(&record.main, &self.remarks(), &mut ledger);
        // A game at the limit of PDN's size has no room for notes.
        if record.set_main_line(line).is_ok() {
            ledger.store(&mut record);
        }
        record
    }

    /// What the game as a whole has to say about single steps.
    fn remarks(&self) -> BTreeMap<usize, Remarks> {
        let mut remarks: BTreeMap<usize, Remarks> = BTreeMap::new();
        if let Some(departure) = self.departure
            && let Some(step) = self.move_steps().nth(departure.ply - 1)
        {
            remarks.entry(step).or_default().notes.push(notes::on_departure(departure));
        }
        let Some(turning) = &self.turning else { return remarks };
        for step in self.suspects() {
            remarks.entry(step).or_default().blame = Some(turning.certainty);
        }
        if let Some((step, last)) = self.move_steps().last().zip(self.judgements.last())
            && turning.suspects.is_empty()
        {
            let note = notes::on_unexplained_loss(last, turning.loser);
            remarks.entry(step).or_default().notes.push(note);
        }
        remarks
    }
}

#[derive(Clone, Default)]
struct Remarks {
    blame: Option<Certainty>,
    notes: Vec<Item>,
}

impl ReviewedLine {
    fn annotate(
        &self,
        line: &Line,
        remarks: &BTreeMap<usize, Remarks>,
        ledger: &mut Ledger,
    ) -> Line {
        let checked = line.items.iter().enumerate().map(|(index, item)| {
            match (item, self.variations.get(&index)) {
                (Item::Variation(variation), Some(reviewed)) => {
                    Item::Variation(reviewed.annotate(variation, &BTreeMap::new(), ledger))
                }
                _ => item.clone(),
            }
        });
        let authors: Vec<Item> = checked.collect();
        let steps = &self.trail.steps;
        let mut items = authors[..steps[0].item].to_vec();
        for (index, [step, next]) in steps.iter().zip(&steps[1..]).map(<[_; 2]>::from).enumerate() {
            let turn = &authors[step.item..next.item];
            match step.judgement() {
                Some(judgement) => {
                    let remarks = remarks.get(&index).cloned().unwrap_or_default();
                    let after = next.game.position();
                    items.extend(annotate_turn(turn, &judgement, remarks, after, ledger));
                }
                None => items.extend_from_slice(turn),
            }
        }
        Line { start: line.start, items }
    }
}

/// A move and its author's notes, with ours put in wherever the author has not said the same.
fn annotate_turn(
    turn: &[Item],
    judgement: &Judgement,
    Remarks { blame, notes: mut ours }: Remarks,
    after: &Position,
    ledger: &mut Ledger,
) -> Vec<Item> {
    let is_sign = |item: &Item| matches!(item, Item::Mark(_) | Item::Glyph(_));
    let gives_best = |item: &Item| {
        let Item::Variation(line) = item else { return false };
        let first = line.items.iter().find(|item| matches!(item, Item::Move(_)));
        line.start == judgement.position && first == Some(&Item::Move(judgement.best_line[0]))
    };
    // A lapse is a set-up, which can have neither a mark nor another move in its place.
    let is_move = !judgement.is_lapse;
    if let Some(comment) = notes::on_fault(judgement, blame) {
        ours.push(comment);
        if is_move && !turn.iter().any(gives_best) {
            ours.push(notes::better_line(judgement));
        }
    }
    if is_move && !turn.iter().any(is_sign) {
        ours.splice(..0, notes::mark(judgement));
    }
    ours.retain(|note| !turn.contains(note));
    ours.iter().for_each(|note| ledger.enter(after, note));
    // Ours come first: CheckerBoard shows only the last note on a move.
    let signed = 1 + turn[1..].iter().take_while(|item| is_sign(item)).count();
    [&turn[..signed], &ours, &turn[signed..]].concat()
}

#[cfg(test)]
mod tests;
