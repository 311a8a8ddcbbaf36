//! The package's questions that need no engine: the rules, PDN and diagrams.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use whilter_game::{
    input,
    notation::{
        parse_move,
        pdn::{self, GameResult, Item, Record},
    },
    rules::{Color, Game, Move, Position},
};
use whilter_study::{
    analysis::Svg,
    board::{Answer, Refusal},
};

use crate::Context;

/// A position in any form that the program takes, and the moves that follow it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Setup {
    position: String,
    moves: Vec<String>,
}

impl Setup {
    pub(crate) fn game(&self) -> Answer<Game> {
        let mut game = input::parse(&self.position)?.record.game();
        for text in &self.moves {
            game.push(parse_move(game.position(), text)?);
        }
        Ok(game)
    }
}

/// What the rules say of a game.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Standing {
    start: Position,
    moves: Vec<Move>,
    fen: Position,
    #[cfg_attr(test, ts(type = r#""black" | "white""#))]
    turn: &'static str,
    pieces: Vec<Piece>,
    legal: Vec<Move>,
    #[cfg_attr(test, ts(type = r#""black" | "white" | "draw" | null"#))]
    outcome: Option<&'static str>,
}

/// A man or a king.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Piece {
    /// From 1 to 32.
    square: u8,
    #[cfg_attr(test, ts(type = r#""black" | "white""#))]
    color: &'static str,
    king: bool,
}

pub(crate) fn describe(_: Context, setup: Setup) -> Answer<Standing> {
    let game = setup.game()?;
    let position = game.position();
    let name = |color| if color == Color::Black { "black" } else { "white" };
    let pieces = position.occupied().into_iter().filter_map(|square| {
        let piece = position.piece_at(square)?;
        Some(Piece { square: square.number(), color: name(piece.color), king: piece.king })
    });
    Ok(Standing {
        start: *game.start(),
        moves: game.moves().to_vec(),
        fen: *position,
        turn: name(position.turn()),
        pieces: pieces.collect(),
        legal: position.legal_moves().to_vec(),
        outcome: game.outcome().map(|outcome| GameResult::from(outcome).name()),
    })
}

pub(crate) fn diagram(_: Context, (setup, flipped): (Setup, bool)) -> Answer<String> {
    Ok(Svg::new(*setup.game()?.position()).flipped(flipped).to_string())
}

type Tags = BTreeMap<String, String>;

pub(crate) fn write_pdn(_: Context, (setup, tags): (Setup, Tags)) -> Answer<String> {
    let game = setup.game()?;
    let mut record = Record::from(&game);
    record.set_tag("Result", game.outcome().map_or(GameResult::Unknown, Into::into).as_pdn());
    tags.into_iter().for_each(|(name, value)| record.set_tag(&name, value));
    Ok(record.to_string())
}

/// A game of a PDN file.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct PdnGame {
    tags: Tags,
    start: Position,
    /// Those of the main line, up to any fresh set-up of the board.
    moves: Vec<Move>,
    #[cfg_attr(test, ts(type = r#""black" | "white" | "draw" | "unknown""#))]
    result: &'static str,
    /// The whole game, with its comments and variations.
    pdn: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Reading {
    Game(PdnGame),
    Error(String),
}

pub(crate) fn read_pdn(file: &[u8]) -> Answer<Vec<Reading>> {
    let describe = |record: Record| {
        let line = record.main.items.iter().take_while(|item| !matches!(item, Item::Setup(_)));
        let tag = |(name, _)| Some((String::from(name), record.tag(name)?.to_owned()));
        Reading::Game(PdnGame {
            tags: record.tags().filter_map(tag).collect(),
            start: *record.start(),
            moves: line.filter_map(Item::as_move).collect(),
            result: record.result().name(),
            pdn: record.to_string(),
        })
    };
    let unread = |error: pdn::Error| Reading::Error(error.to_string());
    Ok(pdn::Reader::new(file).map(|game| game.map_or_else(unread, describe)).collect())
}

/// The one game of a text, as PDN or as a list of moves.
pub(crate) fn only_game(text: &str) -> Answer<Record> {
    let mut games = input::Reader::new(text.as_bytes(), input::Unit::Game);
    let first = games.next().ok_or(Refusal::bad("there is no game in that"))??;
    match games.count() {
        0 => Ok(first.into_record()),
        more => Err(Refusal::bad(format!("that is {} games, not one", more + 1))),
    }
}
