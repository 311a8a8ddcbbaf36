//! A game as `tree.js` reads it, in the report and on the board of `whilter serve`.

use serde::Serialize;

use crate::{
    analysis::{
        json::{AsText, TagsJson},
        judge::{Judgement, Verdict, expectation},
        review::{Review, Summary},
    },
    notation::pdn::{Item, Line, Record},
    rules::{Color, Move, Position},
    score::Score,
};

#[derive(Serialize)]
pub(crate) struct GameJson {
    #[serde(serialize_with = "tags_of")]
    tags: Record,
    summary: Option<Summary>,
    line: LineJson,
}

fn tags_of<S: serde::Serializer>(record: &Record, serializer: S) -> Result<S::Ok, S::Error> {
    TagsJson(record).serialize(serializer)
}

impl GameJson {
    pub(crate) fn new(record: Record) -> Self {
        Self { line: LineJson::new(&record.main, &[]), tags: record, summary: None }
    }

    pub(crate) fn reviewed(review: &Review) -> Self {
        let record = review.annotated();
        let line = LineJson::new(&record.main, &review.judgements);
        Self { line, tags: record, summary: Some(review.summary()) }
    }
}

/// A score in the forms that a page shows.
#[derive(Serialize)]
pub(crate) struct EvaluationJson {
    evaluation: String,
    /// Black's expected share of the point.
    black: f64,
}

impl EvaluationJson {
    pub(crate) fn new(score: Score, side: Color) -> Self {
        let black = expectation(if side == Color::Black { score } else { -score });
        Self { evaluation: score.in_words(side), black: f64::from(black) / 1000.0 }
    }
}

#[derive(Serialize)]
struct LineJson {
    start: AsText<Position>,
    items: Vec<ItemJson>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum ItemJson {
    Move { r#move: AsText<Move>, mark: String, fen: AsText<Position>, judged: Option<JudgedJson> },
    Setup { fen: AsText<Position> },
    Comment { text: String },
    Variation { line: LineJson },
}

#[derive(Serialize)]
struct JudgedJson {
    verdict: Verdict,
    #[serde(flatten)]
    score: EvaluationJson,
}

impl From<&Judgement> for JudgedJson {
    fn from(judgement: &Judgement) -> Self {
        let score = EvaluationJson::new(judgement.score, judgement.position.turn());
        Self { verdict: judgement.verdict(), score }
    }
}

impl LineJson {
    fn new(line: &Line, judgements: &[Judgement]) -> Self {
        let (mut position, mut judgements, mut items) = (line.start, judgements.iter(), Vec::new());
        let mut last_move = 0;
        for item in &line.items {
            // A glyph may follow the move's comments, or have no move at all.
            let mut add_mark = |text: &str| match items.get_mut(last_move) {
                Some(ItemJson::Move { mark, .. }) => mark.push_str(text),
                _ => items.push(ItemJson::Comment { text: text.trim().to_owned() }),
            };
            match item {
                Item::Move(mv) => {
                    (position, last_move) = (position.play(*mv), items.len());
                    items.push(ItemJson::Move {
                        r#move: AsText(*mv),
                        mark: String::new(),
                        fen: AsText(position),
                        judged: judgements.next().map(JudgedJson::from),
                    });
                }
                Item::Mark(mark) => add_mark(mark),
                Item::Glyph(glyph @ 1..=7) => {
                    add_mark(["!", "?", "!!", "??", "!?", "?!", "*"][usize::from(glyph - 1)]);
                }
                Item::Glyph(glyph) => add_mark(&format!(" ${glyph} ")),
                Item::Comment(text) => items.push(ItemJson::Comment { text: text.clone() }),
                Item::Variation(line) => {
                    items.push(ItemJson::Variation { line: Self::new(line, &[]) });
                }
                Item::Setup(setup) => {
                    position = *setup;
                    items.push(ItemJson::Setup { fen: AsText(position) });
                }
            }
        }
        Self { start: AsText(line.start), items }
    }
}
