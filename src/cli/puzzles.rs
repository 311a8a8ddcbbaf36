//! `whilter puzzles`.

use std::{
    collections::HashSet,
    io::{self, Write},
    process::ExitCode,
    sync::{Mutex, PoisonError},
};

use serde::{Deserialize, Serialize};

use super::{
    answers::{joined, render, to_json},
    batch::{Command, GameBatchArgs, Piece},
    common::warn,
};
use whilter_engine::{Engine, Limits};
use whilter_game::{input::Place, notation::pdn::Record};
use whilter_study::{
    analysis::{PrintedPuzzle, Puzzle},
    batch::Totals,
};
use whilter_sys::job::Job;

#[derive(clap::Args)]
#[command(mut_arg("html", |arg| arg.help("Also write a sheet to print, with the answers on a page of their own")))]
pub(super) struct Args {
    #[command(flatten)]
    games: GameBatchArgs,
}

pub(super) fn run(Args { games }: Args) -> anyhow::Result<ExitCode> {
    let (limits, json) = (games.batch.limits(), games.batch.json);
    games.run(&games, Puzzles { limits, json, seen: Mutex::default() })
}

struct Puzzles {
    limits: Option<Limits>,
    json: bool,
    /// The positions that have been written. Many games fall into the same trap.
    seen: Mutex<HashSet<String>>,
}

/// One puzzle in each form, until it is known to be no duplicate.
#[derive(Serialize, Deserialize)]
struct Draft {
    fen: String,
    text: String,
    printed: PrintedPuzzle,
}

impl Command for Puzzles {
    type Task = (Place, Record);
    const TASKS: &str = "games";

    fn work(&self, engine: &mut Engine, (place, game): Self::Task, _: &Job) -> io::Result<Piece> {
        let place = &Place { game: place.game.or(Some(1)), ply: None, ..place };
        let draft = |puzzle: &Puzzle| Draft {
            fen: puzzle.position.to_string(),
            text: render(self.json, joined(place, puzzle), puzzle.to_record(&game)) + "\n",
            printed: PrintedPuzzle::new(puzzle, &game),
        };
        let puzzles = Puzzle::find(engine, game.clone(), self.limits.as_ref()).unwrap_or_default();
        Ok(Piece { page: to_json(Vec::from_iter(puzzles.iter().map(draft))), ..Piece::default() })
    }

    fn edit(&self, piece: Piece) -> io::Result<Piece> {
        let mut drafts: Vec<Draft> = serde_json::from_str(&piece.page)?;
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        drafts.retain(|draft| seen.insert(draft.fen.clone()));
        Ok(Piece {
            text: drafts.iter().map(|draft| &*draft.text).collect(),
            page: drafts.iter().map(|draft| to_json(&draft.printed) + "\n").collect(),
            counts: drafts.iter().map(|_| "puzzles").chain(["games"]).map(String::from).collect(),
        })
    }

    fn tail(&self, totals: &Totals) -> io::Result<String> {
        let [puzzles, games] = ["puzzles", "games"].map(|name| match totals.get(name) {
            Some(1) => format!("1 {}", name.trim_end_matches('s')),
            count => format!("{} {name}", count.unwrap_or(&0)),
        });
        warn(format_args!("{puzzles} from {games}"));
        Ok(String::new())
    }

    fn page(&self, parts: &[String], out: &mut dyn Write) -> io::Result<()> {
        let lines = parts.iter().flat_map(|part| part.lines());
        let puzzles: Vec<_> = lines.map(serde_json::from_str).collect::<Result<_, _>>()?;
        out.write_all(PrintedPuzzle::sheet(&puzzles).as_bytes())
    }
}
