//! A game with its notes and variations: from PDN to the page, back again, and reviewed.

use serde::Deserialize;
use serde_json::json;

use super::{Answered, Call, read_fen};
use crate::{
    analysis::{json::AsText, report::json::GameJson, review::Review},
    notation::{
        parse_move,
        pdn::{Item, Line, MAX_NESTING, MAX_TAGS, Reader, Record},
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
///
/// Its items are flat, because `serde_json` gives up at about 40 nested variations.
#[derive(Deserialize)]
struct Study {
    tags: Vec<(String, String)>,
    start: String,
    items: Vec<WrittenItem>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum WrittenItem {
    Move { r#move: String, mark: String },
    Setup { fen: String },
    Comment { text: String },
    Open { start: String },
    Close,
}

impl Study {
    fn record(self) -> Result<Record, Refusal> {
        if self.tags.len() > MAX_TAGS {
            return Err(Refusal::bad(format!("a game has at most {MAX_TAGS} tags")));
        }
        let main = play(&self.start, &mut self.items.into_iter(), 0)?;
        let mut record = Record::from(&Game::new(main.start));
        record.main = main;
        self.tags.into_iter().for_each(|(name, value)| record.set_tag(&name, value));
        Ok(record)
    }
}

/// Takes one line from `written`, up to its `Close` if it is a variation.
fn play(
    start: &str,
    written: &mut impl Iterator<Item = WrittenItem>,
    depth: usize,
) -> Result<Line, Refusal> {
    if depth > MAX_NESTING {
        let cause = format!("variations are nested beyond the limit of {MAX_NESTING}");
        return Err(Refusal::bad(cause));
    }
    let start = read_fen(start)?;
    let (mut position, mut items) = (start, Vec::new());
    loop {
        match written.next() {
            Some(WrittenItem::Move { r#move, mark }) => {
                let mv = parse_move(&position, &r#move).map_err(Refusal::bad)?;
                position = position.play(mv);
                items.push(Item::Move(mv));
                items.extend(mark.replace('*', " $7").split_whitespace().map(read_mark));
            }
            Some(WrittenItem::Setup { fen }) => {
                position = read_fen(&fen)?;
                items.push(Item::Setup(position));
            }
            Some(WrittenItem::Comment { text }) => items.push(Item::Comment(text)),
            Some(WrittenItem::Open { start }) => {
                items.push(Item::Variation(play(&start, written, depth + 1)?));
            }
            Some(WrittenItem::Close) if depth > 0 => return Ok(Line { start, items }),
            None if depth == 0 => return Ok(Line { start, items }),
            _ => return Err(Refusal::bad("each variation must be opened and closed")),
        }
    }
}

fn read_mark(word: &str) -> Item {
    let glyph = word.strip_prefix('$').and_then(|number| number.parse().ok());
    glyph.map_or_else(|| Item::Mark(word.to_owned()), Item::Glyph)
}
