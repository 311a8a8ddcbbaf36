//! A game with its notes and variations: from PDN to the page, back again, and reviewed.

use serde::Deserialize;
use serde_json::json;

use super::{Answered, Call, read_fen};
use crate::{
    analysis::{json::AsText, report::json::GameJson, review::Review},
    notation::{
        parse_move,
        pdn::{Item, Line, MAX_TAGS, Reader, Record},
    },
    rules::Game,
    web::{engines::Role, refusal::Refusal},
};

/// The body is one game as PDN.
pub(super) fn open(call: &Call) -> Answered {
    let game =
        Reader::new(&call.body[..]).next().ok_or_else(|| Refusal::bad("there is no game"))?;
    call.answer(GameJson::new(game.map_err(Refusal::bad)?))
}

pub(super) fn save(call: &Call) -> Answered {
    call.answer(json!({ "pdn": AsText(call.read::<Study>()?.record()?) }))
}

/// Answers with the share that is done after each move, and then with the reviewed game.
pub(super) fn review(call: &Call) -> Answered {
    let record = call.read::<Study>()?.record()?;
    let go_on = |done| call.answer(json!({ "done": done })).is_ok() && !call.control.is_stopped();
    let review = |engine: &mut _| Review::watched(engine, record, None, go_on);
    match call.engines.lend(Role::ANALYST, review)? {
        Some(review) => call.answer(json!({ "game": GameJson::reviewed(&review) })),
        None => Ok(()),
    }
}

/// A game in the shape of [`GameJson`], but with its tags as pairs, to keep their order.
#[derive(Deserialize)]
struct Study {
    tags: Vec<(String, String)>,
    line: WrittenLine,
}

#[derive(Deserialize)]
struct WrittenLine {
    start: String,
    items: Vec<WrittenItem>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum WrittenItem {
    Move { r#move: String, mark: String },
    Setup { fen: String },
    Comment { text: String },
    Variation { line: WrittenLine },
}

impl Study {
    fn record(self) -> Result<Record, Refusal> {
        if self.tags.len() > MAX_TAGS {
            return Err(Refusal::bad(format!("a game has at most {MAX_TAGS} tags")));
        }
        let main = self.line.play()?;
        let mut record = Record::from(&Game::new(main.start));
        record.main = main;
        self.tags.into_iter().for_each(|(name, value)| record.set_tag(&name, value));
        Ok(record)
    }
}

impl WrittenLine {
    fn play(self) -> Result<Line, Refusal> {
        let start = read_fen(&self.start)?;
        let (mut position, mut items) = (start, Vec::new());
        for item in self.items {
            match item {
                WrittenItem::Move { r#move, mark } => {
                    let mv = parse_move(&position, &r#move).map_err(Refusal::bad)?;
                    position = position.play(mv);
                    items.push(Item::Move(mv));
                    items.extend(mark.replace('*', " $7").split_whitespace().map(read_mark));
                }
                WrittenItem::Setup { fen } => {
                    position = read_fen(&fen)?;
                    items.push(Item::Setup(position));
                }
                WrittenItem::Comment { text } => items.push(Item::Comment(text)),
                WrittenItem::Variation { line } => items.push(Item::Variation(line.play()?)),
            }
        }
        Ok(Line { start, items })
    }
}

fn read_mark(word: &str) -> Item {
    let glyph = word.strip_prefix('$').and_then(|number| number.parse().ok());
    glyph.map_or_else(|| Item::Mark(word.to_owned()), Item::Glyph)
}
