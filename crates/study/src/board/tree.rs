//! A game as `web/shared/tree.js` reads and writes it, in the report and on the board.

use serde::{Deserialize, Serialize};

use whilter_game::{
    notation::{
        parse_move,
        pdn::{self, InvalidLine, Line, MAX_NESTING, MAX_TAGS, Record},
    },
    rules::{Game, Position},
};

use super::{Answer, Refusal};
use crate::analysis::{
    Review,
    evaluations::{self, Judged},
};

/// The marks that the glyphs from `$1` on stand for.
const GLYPH_MARKS: [&str; 7] = ["!", "?", "!!", "??", "!?", "?!", "*"];

/// A game with its notes and variations.
///
/// Browsers store this shape, so a change needs a version in `web/board/model/upgrade.js`.
#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Game"))]
pub struct GameTree {
    tags: Vec<(String, String)>,
    start: String,
    items: Vec<Item>,
}

/// A variation lies between an `open` and a `close`, since JSON cannot nest as deeply as PDN.
#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Item {
    /// Its `mark` is a sign such as `?!`, and then any glyphs, each after a space.
    Move {
        r#move: String,
        fen: String,
        mark: String,
        judged: Option<Judged>,
    },
    Setup {
        fen: String,
    },
    Comment {
        text: String,
    },
    Open {
        start: String,
    },
    Close,
}

impl GameTree {
    /// With the scores of a review, if the record has kept them.
    pub(super) fn new(mut record: Record) -> Self {
        let judged = evaluations::take(&mut record);
        Self::judged(&record, judged)
    }

    /// With the notes and the scores of a review.
    pub fn reviewed(review: &Review) -> Self {
        let mut record = review.annotated();
        record.remove_tag(evaluations::TAG);
        Self::judged(&record, Judged::each(review))
    }

    fn judged(record: &Record, judged: Vec<Judged>) -> Self {
        let mut items = Vec::new();
        write_line(record.main_line(), judged, &mut items);
        let tags = record.tags().map(|(name, value)| (name.to_owned(), value.to_owned()));
        Self { tags: tags.collect(), start: record.start().to_string(), items }
    }

    /// The game as PDN holds it, with a review's scores in a tag.
    pub(super) fn into_record(self) -> Answer<Record> {
        if self.tags.len() > MAX_TAGS {
            return Err(Refusal::bad(format!("a game has at most {MAX_TAGS} tags")));
        }
        let mut judged = Vec::new();
        let line = read_line(&self.start, &mut self.items.into_iter(), 0, &mut judged)?;
        let mut record = Record::from(&Game::new(line.start));
        record.set_main_line(line)?;
        record.set_tags(self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        evaluations::keep(&mut record, &Vec::from_iter(judged.into_iter().map_while(|each| each)));
        Ok(record)
    }
}

fn write_line(line: &Line, judged: Vec<Judged>, items: &mut Vec<Item>) {
    let mut judged = judged.into_iter();
    let mut position = line.start;
    let mut last_move = None;
    for item in &line.items {
        match item {
            pdn::Item::Move(mv) => {
                position = position.play(*mv);
                last_move = Some(items.len());
                items.push(Item::Move {
                    r#move: mv.to_string(),
                    fen: position.to_string(),
                    mark: String::new(),
                    judged: judged.next(),
                });
            }
            pdn::Item::Mark(sign) => add_mark(items, last_move, Some(sign), sign),
            pdn::Item::Glyph(glyph) => {
                let sign = glyph.checked_sub(1).and_then(|nth| GLYPH_MARKS.get(usize::from(nth)));
                add_mark(items, last_move, sign.copied(), &format!("${glyph}"));
            }
            pdn::Item::Comment(text) => items.push(Item::Comment { text: text.clone() }),
            pdn::Item::Variation(variation) => {
                items.push(Item::Open { start: variation.start.to_string() });
                write_line(variation, Vec::new(), items);
                items.push(Item::Close);
            }
            pdn::Item::Setup(setup) => {
                position = *setup;
                last_move = None;
                items.push(Item::Setup { fen: position.to_string() });
            }
        }
    }
}

/// A move's first mark is shown as a sign if it has one. A glyph may also have no move at all.
fn add_mark(items: &mut Vec<Item>, last_move: Option<usize>, sign: Option<&str>, written: &str) {
    match (last_move.map(|index| &mut items[index]), sign) {
        (Some(Item::Move { mark, .. }), Some(sign)) if mark.is_empty() => mark.push_str(sign),
        (Some(Item::Move { mark, .. }), _) => mark.extend([" ", written]),
        _ => items.push(Item::Comment { text: sign.unwrap_or(written).to_owned() }),
    }
}

/// Takes one line from `written`, up to its `Close` if it is a variation.
fn read_line(
    start: &str,
    written: &mut impl Iterator<Item = Item>,
    depth: usize,
    judgements: &mut Vec<Option<Judged>>,
) -> Answer<Line> {
    if depth > MAX_NESTING {
        return Err(InvalidLine::TooDeep.into());
    }
    let start: Position = start.parse()?;
    let mut position = start;
    let mut items = Vec::new();
    loop {
        match written.next() {
            Some(Item::Move { r#move, mark, judged, .. }) => {
                let mv = parse_move(&position, &r#move)?;
                position = position.play(mv);
                items.push(pdn::Item::Move(mv));
                items.extend(mark.replace('*', " $7").split_whitespace().map(read_mark));
                judgements.push(judged);
            }
            Some(Item::Setup { fen }) => {
                position = fen.parse()?;
                items.push(pdn::Item::Setup(position));
            }
            Some(Item::Comment { text }) => items.push(pdn::Item::Comment(text)),
            Some(Item::Open { start }) => {
                let variation = read_line(&start, written, depth + 1, &mut Vec::new())?;
                items.push(pdn::Item::Variation(variation));
            }
            Some(Item::Close) if depth > 0 => return Ok(Line { start, items }),
            None if depth == 0 => return Ok(Line { start, items }),
            _ => return Err(Refusal::bad("each variation must be opened and closed")),
        }
    }
}

fn read_mark(word: &str) -> pdn::Item {
    let glyph = word.strip_prefix('$').and_then(|number| number.parse().ok());
    glyph.map_or_else(|| pdn::Item::Mark(word.to_owned()), pdn::Item::Glyph)
}
