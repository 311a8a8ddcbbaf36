//! The answers to the board's questions, for `whilter serve` and for the static site alike.
//!
//! A board keeps no games. The page sends its game with each question, which is why a game
//! outlives the program and why tabs cannot disturb each other. The page knows no rules.
//!
//! The page comes with the program, so these shapes are not promised to anyone else.
//! `web/shared/api.d.ts` gives them to the page's type checker, and a test keeps it current.
//!
//! ```
//! use std::sync::Arc;
//! use whilter_study::board::{Board, Call};
//!
//! let board = Arc::new(Board::new(whilter_engine::Engine::new()?));
//! let call = Call { board, cancel: Default::default(), listener: Arc::new(drop) };
//! let answer = call.answer("move", br#"{"fen": "B:W21-32:B1-12", "text": "11x15", "laws": false}"#);
//! assert_eq!(answer.unwrap(), r#"{"answer":"11-15"}"#);
//! # Ok::<(), whilter_engine::OptionError>(())
//! ```

mod analysis;
mod ballots;
mod call;
mod engines;
mod export;
mod files;
mod games;
mod insights;
mod notes;
mod opponent;
mod play;
mod position;
mod practice;
#[cfg(feature = "generate")]
mod tables;
mod tree;

use std::sync::Mutex;

pub use call::{Answer, Call, Refusal, RefusalKind};
pub use files::MOST_FILE_MEBIBYTES;
use serde::{Deserialize, Serialize};
pub use tree::GameTree;
use whilter_engine::{Engine, Level};
use whilter_game::{
    notation::{excerpt, parse_move},
    rules::{Game, Move, Position},
};

use crate::analysis::evaluations::Evaluation;

macro_rules! questions {
    ($($(#[$only:meta])* $name:literal => $handler:path,)*) => {
        impl Call {
            /// The last line of the answer to the question `name`. Its body is JSON, except that
            /// `collect` takes a file as it lies on the user's disk.
            pub fn answer(&self, name: &str, body: &[u8]) -> Answer<String> {
                match name {
                    "collect" => games::collect(self, body).map(call::line),
                    $($(#[$only])* $name => self.run($handler, body),)*
                    _ => Err(Refusal::bad(format!("there is no question '{}'", excerpt(name)))),
                }
            }
        }

        #[test]
        fn the_pages_types_are_those_of_the_board() {
            let mut types = crate::typescript::Declarations::default();
            types.upload::<games::Collected>("collect");
            $(types.question($name, $handler);)*
            types.compare(concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/shared/api.d.ts"));
        }
    };
}

questions! {
    "about" => about,
    "position" => position::describe,
    "move" => position::read_move,
    "analyse" => analysis::analyse,
    "problem" => practice::pose,
    "weigh" => practice::weigh,
    "prove" => insights::prove,
    "traps" => insights::traps,
    "ballots" => ballots::list,
    "read" => notes::read,
    "save" => notes::save,
    "review" => notes::review,
    "games" => games::list,
    "game" => games::game,
    "explore" => games::explore,
    "export" => games::export,
    "play" => play::describe,
    "act" => opponent::act,
    "draw" => opponent::judge_draw_offer,
    #[cfg(feature = "generate")]
    "plan" => tables::plan,
    #[cfg(feature = "generate")]
    "build" => tables::build,
}

/// The questions that borrow an engine. Whoever asks bounds how many of them run at once, and
/// keeps the others from waiting behind them.
pub const SEARCHES: &[&str] = &["analyse", "weigh", "prove", "traps", "review", "act", "draw"];

/// What all questions share.
pub struct Board {
    /// It never searches: the others are its siblings.
    model: Mutex<Engine>,
    /// The `Hash` of the others.
    hash: usize,
    idle: Mutex<Vec<Engine>>,
    files: files::Cache,
    named: Option<Named>,
}

impl Board {
    /// A board whose every search is made by an engine like `model`.
    pub fn new(model: Engine) -> Self {
        let (idle, files) = Default::default();
        Self { hash: model.options().hash, model: Mutex::new(model), idle, files, named: None }
    }

    /// The same, with so many MiB for each search, whatever the model has.
    pub fn with_hash(self, hash: usize) -> Self {
        Self { hash, ..self }
    }

    /// Offers the page a collection, which whoever serves it has at `named`.
    pub fn offer(&mut self, name: String, file: &[u8]) -> Answer<()> {
        let file = files::GameFile::read(file)?;
        self.named = Some(Named { id: file.id.clone(), name, games: file.len() });
        self.files.put(file);
        Ok(())
    }
}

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
        let mut game = Game::new(self.start.parse()?);
        for text in &self.moves {
            game.push(parse_move(game.position(), text)?);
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

    fn line(start: &Position, moves: &[Move]) -> Vec<Self> {
        let step = |position: &mut Position, &mv| {
            Some(Self::new(&std::mem::replace(position, position.play(mv)), mv))
        };
        moves.iter().scan(*start, step).collect()
    }

    fn each(before: &Position, moves: &[Move]) -> Vec<Self> {
        moves.iter().map(|&mv| Self::new(before, mv)).collect()
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct About {
    named: Option<Named>,
    table_pieces: u32,
    /// Whether `plan` and `build` are answered.
    builds_tables: bool,
    largest_file_mebibytes: usize,
    searches: &'static [&'static str],
    /// From a random mover up to full strength.
    levels: Vec<RatedLevel>,
}

/// A value of `skill`, and its rating among programs.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct RatedLevel {
    skill: i32,
    elo: i32,
    margin: i32,
}

/// The collection that the command line names.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Named {
    id: String,
    name: String,
    games: usize,
}

fn about(call: &Call, (): ()) -> Answer<About> {
    Ok(About {
        named: call.board.named.clone(),
        table_pieces: call.board.model().tablebases().max_pieces(),
        builds_tables: cfg!(feature = "generate"),
        largest_file_mebibytes: MOST_FILE_MEBIBYTES,
        searches: SEARCHES,
        levels: Level::all()
            .map(|Level { skill, elo, margin }| RatedLevel { skill, elo, margin })
            .collect(),
    })
}
