//! The shapes that games take in JSON.

use serde::{Serialize, Serializer};
use whilter_game::{
    notation::pdn::{Item, Record},
    rules::{Move, Position},
};

/// A record's tags as one object. Of a tag that is repeated, the first counts.
pub struct TagsJson<'a>(pub &'a Record);

impl Serialize for TagsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_first = |index, name| self.0.tags().take(index).all(|tag| tag.0 != name);
        let tags = self.0.tags().enumerate().filter(|&(index, tag)| is_first(index, tag.0));
        serializer.collect_map(tags.map(|(_, tag)| tag))
    }
}

/// A game's main line.
#[derive(Serialize)]
pub struct GameJson<'a> {
    tags: TagsJson<'a>,
    start: Position,
    moves: Vec<Move>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    setups: Vec<SetupJson>,
    r#final: Position,
    result: &'static str,
}

/// The board was set up as `fen` after `ply` moves.
#[derive(Serialize)]
struct SetupJson {
    ply: usize,
    fen: Position,
}

impl<'a> GameJson<'a> {
    /// That of `record`.
    pub fn new(record: &'a Record) -> Self {
        let (mut moves, mut setups) = (Vec::new(), Vec::new());
        for item in &record.main.items {
            match *item {
                Item::Move(mv) => moves.push(mv),
                Item::Setup(fen) => setups.push(SetupJson { ply: moves.len(), fen }),
                _ => {}
            }
        }
        Self {
            tags: TagsJson(record),
            start: *record.start(),
            moves,
            setups,
            r#final: record.main.end(),
            result: record.result().name(),
        }
    }
}
