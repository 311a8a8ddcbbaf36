//! `whilter puzzles`.

use std::{
    collections::HashSet,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    sync::{Mutex, PoisonError},
};

use serde::{Deserialize, Serialize};

use super::{
    batch::{BatchArgs, Command, Piece},
    common::warn,
    files::json_line,
};
use whilter_engine::{Engine, Limits};
use whilter_game::{
    input::{Input, Place},
    notation::pdn::Record,
};
use whilter_study::{
    analysis::{PrintedPuzzle, Puzzle},
    batch::Totals,
};
use whilter_sys::job::Job;

#[derive(clap::Args, Serialize)]
pub(super) struct Args {
    /// PDN files, folders of them, - for stdin, or the moves of one game
    #[arg(required = true, value_name = "FILE")]
    #[serde(skip)]
    files: Vec<PathBuf>,
    /// Also write a sheet to print, with the answers on a page of their own
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    html: Option<PathBuf>,
    /// Print one JSON object for each puzzle instead of PDN
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    #[serde(flatten)]
    batch: BatchArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = Input::new(&args.files);
    args.batch
        .output
        .check_ending(&[("json", "--json", args.json), ("html", "--html FILE", false)]);
    let puzzles = Puzzles { limits: args.batch.limits(), json: args.json, seen: Mutex::default() };
    args.batch.run(&args, &input, args.html.as_deref(), puzzles, args.batch.filter.games(&input)?)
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

#[derive(Serialize)]
struct PuzzleJson<'a> {
    #[serde(flatten)]
    place: &'a Place,
    #[serde(flatten)]
    puzzle: &'a Puzzle,
}

impl Command for Puzzles {
    type Task = (Place, Record);
    const TASKS: &str = "games";

    fn work(&self, engine: &mut Engine, (place, game): Self::Task, _: &Job) -> io::Result<Piece> {
        let place = &Place { game: place.game.or(Some(1)), ply: None, ..place };
        let draft = |puzzle: &Puzzle| {
            let text = match self.json {
                true => json_line(&PuzzleJson { place, puzzle })?,
                false => format!("{}\n", puzzle.to_record(&game)),
            };
            let printed = PrintedPuzzle::new(puzzle, &game);
            Ok(Draft { fen: puzzle.position.to_string(), text, printed })
        };
        let puzzles = Puzzle::find(engine, game.clone(), self.limits.as_ref()).unwrap_or_default();
        let drafts: Vec<Draft> = puzzles.iter().map(draft).collect::<io::Result<_>>()?;
        Ok(Piece { page: serde_json::to_string(&drafts)?, ..Piece::default() })
    }

    fn edit(&self, piece: Piece) -> io::Result<Piece> {
        let mut drafts: Vec<Draft> = serde_json::from_str(&piece.page)?;
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        drafts.retain(|draft| seen.insert(draft.fen.clone()));
        Ok(Piece {
            text: drafts.iter().map(|draft| &*draft.text).collect(),
            page: drafts.iter().map(|draft| json_line(&draft.printed)).collect::<Result<_, _>>()?,
            counts: drafts.iter().map(|_| "puzzles").chain(["games"]).map(String::from).collect(),
        })
    }

    fn is_json(&self) -> bool {
        self.json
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
