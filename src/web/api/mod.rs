//! The page's questions. Each is a POST, answered with one or more lines of JSON.
//!
//! The page and the server come in one program, so these shapes are not promised to anyone else.
//! `web/shared/api.d.ts` gives them to the page's type checker, and a test keeps it current.

mod analysis;
mod ballots;
#[cfg(test)]
mod declarations;
mod games;
mod opponent;
mod play;
mod position;
mod study;
mod tables;

use std::sync::Arc;

use axum::{Router, extract::State, routing::post};
use serde::{Deserialize, Serialize};

use super::{
    Shared,
    call::{self, Call, Question, Upload},
    refusal::Refusal,
};
use whilter_game::{
    notation::parse_move,
    rules::{Game, Move, Position},
};

macro_rules! routes {
    ($($name:literal => $handler:path,)*) => {
        pub(super) fn router() -> Router<Arc<Shared>> {
            Router::new()$(.route(
                concat!("/api/", $name),
                post(|State(shared), body| call::answer($handler, shared, body)),
            ))*
        }

        #[cfg(test)]
        fn declare(declarations: &mut declarations::Declarations) {
            $(declarations.route($name, $handler);)*
        }
    };
}

routes! {
    "about" => about,
    "position" => position::describe,
    "move" => position::read_move,
    "analyse" => analysis::analyse,
    "weigh" => analysis::weigh,
    "ballots" => ballots::list,
    "read" => study::read,
    "save" => study::save,
    "review" => study::review,
    "collect" => games::collect,
    "games" => games::list,
    "game" => games::game,
    "explore" => games::explore,
    "export" => games::export,
    "play" => play::describe,
    "act" => opponent::act,
    "draw" => opponent::judge_draw_offer,
    "plan" => tables::plan,
    "build" => tables::build,
}

type Answer<A> = Result<A, Refusal>;

/// A position, as the moves that lead to it, since they count toward the draw rules.
#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Path {
    start: String,
    #[serde(default)]
    moves: Vec<String>,
}

impl Path {
    fn game(&self) -> Answer<Game> {
        let mut game = Game::new(read_fen(&self.start)?);
        for text in &self.moves {
            game.push(read_move(game.position(), text)?);
        }
        Ok(game)
    }
}

/// A move, and the position after it.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Played {
    r#move: String,
    fen: String,
}

impl Played {
    fn new(before: &Position, mv: Move) -> Self {
        Self { r#move: mv.to_string(), fen: before.play(mv).to_string() }
    }

    fn each(before: &Position, moves: &[Move]) -> Vec<Self> {
        moves.iter().map(|&mv| Self::new(before, mv)).collect()
    }
}

fn read_fen(fen: &str) -> Answer<Position> {
    fen.parse().map_err(|error| Refusal::bad(format!("bad FEN: {error}")))
}

fn read_move(position: &Position, text: &str) -> Answer<Move> {
    parse_move(position, text).map_err(Refusal::bad)
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct About {
    /// The collection that the command line names, which is at `/named`.
    named: Option<Named>,
    table_pieces: u32,
    largest_file_mebibytes: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Named {
    id: String,
    name: String,
    games: usize,
}

fn about(call: &Call<About>, (): ()) -> Answer<About> {
    let named = call.shared.named.as_ref();
    Ok(About {
        named: named.map(|it| Named { id: it.id.clone(), name: it.name.clone(), games: it.games }),
        table_pieces: call.shared.engines.tablebases().max_pieces(),
        largest_file_mebibytes: Upload::MOST_MEBIBYTES,
    })
}
