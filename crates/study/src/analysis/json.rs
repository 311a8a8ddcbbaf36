//! The shapes that games and scores take in JSON.

use std::fmt::Display;

use serde::{Serialize, Serializer};

use whilter_engine::Source;
use whilter_game::{
    notation::pdn::{GameResult, Item, Record},
    rules::{Move, Position},
    score::Score,
};

/// A move or a position, as the string that it prints as.
#[derive(Clone, Copy)]
pub struct AsText<T>(pub T);

impl<T: Display> Serialize for AsText<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

pub fn moves_as_text(moves: &[Move]) -> Vec<AsText<Move>> {
    moves.iter().copied().map(AsText).collect()
}

/// `{"cp":35}` or `{"mate":3}`.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoreJson {
    Cp(i32),
    Mate(i32),
}

impl From<Score> for ScoreJson {
    fn from(score: Score) -> Self {
        score.mate().map_or(Self::Cp(score.0), Self::Mate)
    }
}

/// A record's tags as one object. Of a tag that is repeated, the first counts.
pub struct TagsJson<'a>(pub &'a Record);

impl Serialize for TagsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_first = |index, name| self.0.tags().take(index).all(|tag| tag.0 != name);
        let tags = self.0.tags().enumerate().filter(|&(index, tag)| is_first(index, tag.0));
        serializer.collect_map(tags.map(|(_, tag)| tag))
    }
}

pub(crate) fn result_name(result: GameResult) -> &'static str {
    result.name()
}

pub fn source_name(source: Source) -> &'static str {
    match source {
        Source::Search => "search",
        Source::Tablebase => "tablebase",
        Source::Book => "book",
    }
}

/// A game's main line.
#[derive(Serialize)]
pub struct GameJson<'a> {
    tags: TagsJson<'a>,
    start: AsText<Position>,
    moves: Vec<AsText<Move>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    setups: Vec<SetupJson>,
    r#final: AsText<Position>,
    result: &'static str,
}

/// The board was set up as `fen` after `ply` moves.
#[derive(Serialize)]
struct SetupJson {
    ply: usize,
    fen: AsText<Position>,
}

impl<'a> GameJson<'a> {
    pub fn new(record: &'a Record) -> Self {
        let (mut moves, mut setups) = (Vec::new(), Vec::new());
        for item in &record.main.items {
            match *item {
                Item::Move(mv) => moves.push(AsText(mv)),
                Item::Setup(fen) => setups.push(SetupJson { ply: moves.len(), fen: AsText(fen) }),
                _ => {}
            }
        }
        Self {
            tags: TagsJson(record),
            start: AsText(*record.start()),
            moves,
            setups,
            r#final: AsText(record.positions().last().unwrap_or(*record.start())),
            result: result_name(record.result()),
        }
    }
}
