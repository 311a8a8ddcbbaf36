//! The page's questions. Each is a POST, answered with one or more lines of JSON.
//!
//! The page and the server come in one program, so these shapes are not promised to anyone else.

mod analysis;
mod collection;
mod opponent;
mod play;
mod position;
mod study;

use std::sync::Arc;

use hyper::body::Bytes;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::sync::mpsc::UnboundedSender;

use super::{Engines, refusal::Refusal};
use crate::{
    engine::Control,
    notation::parse_move,
    rules::{Game, Position},
};

pub(super) type Handler = fn(&Call) -> Answered;
type Answered = Result<(), Refusal>;

pub(super) fn find(path: &str) -> Option<Handler> {
    Some(match path.strip_prefix("/api/")? {
        "position" => position::describe,
        "move" => position::read_move,
        "analyse" => analysis::analyse,
        "games" => collection::list_games,
        "ballots" => collection::list_ballots,
        "open" => study::open,
        "save" => study::save,
        "review" => study::review,
        "play" => play::describe,
        "act" => opponent::act,
        "draw" => opponent::judge_draw_offer,
        _ => return None,
    })
}

/// One request.
pub(super) struct Call {
    pub(super) body: Bytes,
    pub(super) engines: Arc<Engines>,
    /// Stopped when nobody is listening any more.
    pub(super) control: Control,
    pub(super) answers: UnboundedSender<Bytes>,
}

impl Call {
    fn read<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        let unreadable =
            |error| Refusal::bad(format!("the body is not the JSON expected: {error}"));
        serde_json::from_slice(&self.body).map_err(unreadable)
    }

    fn answer(&self, answer: impl Serialize) -> Answered {
        let line = serde_json::to_string(&answer).map_err(Refusal::internal)? + "\n";
        // If the page has gone, `control` says so.
        let _ = self.answers.send(line.into());
        Ok(())
    }
}

/// A position, as the moves that lead to it, since they count toward the draw rules.
#[derive(Deserialize)]
struct Path {
    start: String,
    #[serde(default)]
    moves: Vec<String>,
}

impl Path {
    fn game(&self) -> Result<Game, Refusal> {
        let mut game = Game::new(read_fen(&self.start)?);
        for text in &self.moves {
            game.push(parse_move(game.position(), text).map_err(Refusal::bad)?);
        }
        Ok(game)
    }
}

fn read_fen(fen: &str) -> Result<Position, Refusal> {
    fen.parse().map_err(|error| Refusal::bad(format!("bad FEN: {error}")))
}
