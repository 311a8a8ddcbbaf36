//! A whole game with every move judged: its summary, and its annotated record.

use serde::{Serialize, Serializer};

use super::{
    checksums::{NoteChecksums, repeats},
    departure::Departure,
    evaluated::{EvaluatedLine, Turn},
    evaluations::{self, Judged},
    json::TagsJson,
    judge::{Judgement, Verdict},
    notes,
    opening::Naming,
    schedule::{Effort, Scheduler},
    turning::{Certainty, TurningPoint},
};
use whilter_engine::{Control, Engine, book::Book};
use whilter_game::{
    notation::pdn::{Item, Line, Record},
    rules::Color,
    score::Wdl,
};

const DEPTH_TAG: &str = "ReviewDepth";

/// A game with every move judged. As JSON it is the object of `annotate --json`.
///
/// ```
/// use whilter_engine::Engine;
/// use whilter_game::notation::pdn::Reader;
/// use whilter_study::analysis::{Effort, Review, Verdict};
///
/// let pdn = r#"[FEN "B:W18:BK10"] 1. 10-14 18x9 0-1"#;
/// let record = Reader::new(pdn.as_bytes()).next().unwrap()?;
/// let review = Review::new(&mut Engine::new()?, record, &Effort::default(), &|_| true).unwrap();
/// assert_eq!(review.judgements[0].verdict(), Verdict::Blunder);
/// assert!(review.annotated().to_string().contains("10-14?? {The losing move"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Review {
    /// Without the notes of any earlier review.
    pub record: Record,
    /// One for each move of the main line.
    pub judgements: Vec<Judgement>,
    pub(super) main: EvaluatedLine,
    summary: Summary,
}

/// How one side played.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SideSummary {
    /// In per cent, or `None` if the side never had a choice.
    pub accuracy: Option<f64>,
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
    missed_wins: usize,
    lost_draws: usize,
}

impl SideSummary {
    /// A move is 100% accurate if it gives nothing away, and 0% from half a point.
    fn of(line: &EvaluatedLine, side: Color) -> Self {
        let is_choice =
            |mv: &Judgement| mv.position.turn() == side && mv.verdict != Verdict::Forced;
        let choices = Vec::from_iter(line.judgements().filter(is_choice));
        let count = |verdict| choices.iter().filter(|mv| mv.verdict == verdict).count();
        let missed = |result| choices.iter().filter(|mv| mv.misses == Some(result)).count();
        let thousandths = |mv: &Judgement| f64::from(1000 - 2 * mv.loss.min(500));
        let mean = choices.iter().map(thousandths).sum::<f64>() / choices.len() as f64;
        Self {
            accuracy: (!choices.is_empty()).then(|| mean.round() / 10.0),
            inaccuracies: count(Verdict::Inaccuracy),
            mistakes: count(Verdict::Mistake),
            blunders: count(Verdict::Blunder),
            missed_wins: missed(Wdl::Win),
            lost_draws: missed(Wdl::Draw),
        }
    }
}

/// What is said of the game as a whole. Plies count from 1.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
    /// The least [`depth`](Judgement::depth) to which any move was checked, if any needed a search.
    pub least_depth: Option<u32>,
    /// The positions that were visited for the main line.
    pub nodes: u64,
    /// How Black played.
    pub black: SideSummary,
    /// How White played.
    pub white: SideSummary,
}

impl Review {
    /// Judges a game, or gives `None` if the token that the engine obeys is cancelled first.
    ///
    /// `on_progress` hears what share is done. It too calls the review off, by returning false.
    pub fn new(
        engine: &mut Engine,
        mut record: Record,
        effort: &Effort,
        on_progress: &dyn Fn(f64) -> bool,
    ) -> Option<Self> {
        NoteChecksums::remove_notes(&mut record, effort.variations);
        let control = &Control::new();
        let progress = &|done| {
            if !on_progress(done) {
                control.stop();
            }
        };
        let main = Scheduler { engine, effort, control, progress, done: 0.0 }.game(&record).ok()?;
        Some(Self::of(record, main, &engine.book()))
    }

    fn of(record: Record, mut main: EvaluatedLine, book: &Book) -> Self {
        let judgements = Vec::from_iter(main.judgements().filter(|judgement| !judgement.is_lapse));
        let moves = Vec::from_iter(judgements.iter().map(|mv| (mv.position, mv.played)));
        let departure = Departure::find(book, &moves);
        let turning = TurningPoint::find(&main.turns, record.result());
        let suspects = turning.as_ref().map(|it| it.named(&main.turns)).unwrap_or_default();
        let certainty = turning.as_ref().map(|turning| turning.certainty);
        let unexplained = turning.filter(|turning| turning.suspects.is_empty());
        for (index, turn) in main.turns.iter_mut().enumerate() {
            turn.blame = certainty.filter(|_| suspects.contains(&index));
            turn.remarks
                .extend(departure.filter(|it| Some(it.ply) == turn.ply).map(notes::on_departure));
            if let Some((turning, last)) = unexplained.as_ref().zip(judgements.last())
                && turn.ply == Some(judgements.len())
            {
                turn.remarks.push(notes::on_unexplained_loss(last, turning.loser));
            }
        }
        let summary = Summary {
            naming: Naming::of(&record),
            left_book_ply: departure.map(|departure| departure.ply),
            losing_ply: suspects.first().and_then(|&index| main.turns[index].ply),
            losing_certainty: certainty,
            suspect_plies: suspects.iter().filter_map(|&index| main.turns[index].ply).collect(),
            least_depth: judgements.iter().filter_map(|judgement| judgement.depth).min(),
            nodes: main.nodes,
            black: SideSummary::of(&main, Color::Black),
            white: SideSummary::of(&main, Color::White),
        };
        Self { record, judgements, main, summary }
    }

    /// What is said of the game as a whole.
    pub fn summary(&self) -> Summary {
        self.summary.clone()
    }

    /// The captures that were missed under the Standard Laws.
    pub fn lapses(&self) -> impl Iterator<Item = Judgement> {
        self.main.judgements().filter(|judgement| judgement.is_lapse)
    }

    /// The record with marks, comments and better lines added. Nothing of its author's is changed.
    pub fn annotated(&self) -> Record {
        let Summary { naming, black, white, .. } = &self.summary;
        let mut record = self.record.clone();
        for (name, value) in naming.tags().into_iter().chain([("Annotator", Some("Whilter"))]) {
            if let (None | Some("" | "?"), Some(value)) = (record.tag(name), value) {
                record.set_tag(name, value);
            }
        }
        for (name, side) in [("BlackAccuracy", black), ("WhiteAccuracy", white)] {
            if let Some(accuracy) = side.accuracy {
                record.set_tag(name, format!("{accuracy:.1}"));
            }
        }
        match self.summary.least_depth {
            Some(depth) => record.set_tag(DEPTH_TAG, depth.to_string()),
            None => drop(record.remove_tag(DEPTH_TAG)),
        }
        let mut checksums = NoteChecksums::default();
        let line = annotate(&record.main, &self.main, &mut checksums);
        // A game at the limit of PDN's size has no room for notes.
        if record.set_main_line(line).is_ok() {
            checksums.store(&mut record);
        }
        evaluations::keep(&mut record, &Judged::each(self));
        record
    }
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Keys<'a> {
            tags: TagsJson<'a>,
            result: &'static str,
            #[serde(flatten)]
            summary: &'a Summary,
            moves: &'a [Judgement],
            #[serde(skip_serializing_if = "Vec::is_empty")]
            missed_captures: Vec<Judgement>,
        }
        let Self { record, judgements: moves, summary, .. } = self;
        let (tags, result) = (TagsJson(record), record.result().name());
        Keys { tags, result, summary, moves, missed_captures: self.lapses().collect() }
            .serialize(serializer)
    }
}

fn annotate(line: &Line, evaluated: &EvaluatedLine, checksums: &mut NoteChecksums) -> Line {
    let mut authors = line.items.clone();
    for (&index, checked) in &evaluated.variations {
        if let Item::Variation(variation) = &mut authors[index] {
            *variation = annotate(variation, checked, checksums);
        }
    }
    let turns = &evaluated.turns;
    let mut items = authors[..turns[0].item].to_vec();
    for (turn, next) in turns.iter().zip(&turns[1..]) {
        let theirs = &authors[turn.item..next.item];
        let ours = notes_on(turn, theirs).unwrap_or_default();
        ours.iter().for_each(|note| checksums.enter(next.game.position(), note));
        // Ours come first: CheckerBoard shows only the last note on a move.
        let signed = 1 + theirs[1..].iter().take_while(|item| is_sign(item)).count();
        items.extend([&theirs[..signed], &ours, &theirs[signed..]].concat());
    }
    Line { start: line.start, items }
}

fn is_sign(item: &Item) -> bool {
    matches!(item, Item::Mark(_) | Item::Glyph(_))
}

/// Our notes on a move, but for those that say the same as the `authors`.
fn notes_on(turn: &Turn, authors: &[Item]) -> Option<Vec<Item>> {
    let judgement = turn.judgement()?;
    let gives_best = |item: &Item| {
        let Item::Variation(line) = item else { return false };
        let first = line.items.iter().find_map(Item::as_move);
        line.start == judgement.position && first == Some(judgement.best)
    };
    // A lapse is a set-up, which can have neither a mark nor another move in its place.
    let lacks = |kind: &dyn Fn(&Item) -> bool| !judgement.is_lapse && !authors.iter().any(kind);
    let mut ours = Vec::from_iter(notes::mark(&judgement).filter(|_| lacks(&is_sign)));
    ours.extend_from_slice(&turn.remarks);
    if let Some(comment) = notes::on_fault(&judgement, turn.blame) {
        ours.push(comment);
        ours.extend(lacks(&gives_best).then(|| notes::better_line(&judgement)));
    }
    ours.retain(|note| !authors.iter().any(|theirs| repeats(theirs, note)));
    Some(ours)
}

#[cfg(test)]
mod tests;
