//! `whilter tb probe`.

use std::{
    fs::File,
    io::{self, Read},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Context;
use serde_json::json;

use super::Folder;
use crate::{
    cli::common::{print, warn},
    notation::{FenReader, join_moves},
    rules::{Move, Position},
    tablebase::{Probe, Tablebases, Unknown},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A FEN, a file with one FEN a line, or - for stdin
    #[arg(value_name = "FEN|FILE|-")]
    input: PathBuf,
    #[command(flatten)]
    folder: Folder,
    /// Also give the best play to the end of the game
    #[arg(long)]
    pv: bool,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let tables =
        args.folder.to_read().map_or_else(|| Ok(Tablebases::embedded()), Tablebases::open)?;
    // A gap in the folder fails only the positions that fall into it.
    tables.take_errors().iter().for_each(|error| warn(format_args!("warning: {error}")));
    let text = args.input.to_string_lossy().into_owned();
    let source: Box<dyn Read> = if text == "-" {
        Box::new(io::stdin())
    } else if !args.input.exists() && text.contains(':') {
        Box::new(io::Cursor::new(text))
    } else {
        Box::new(File::open(&args.input).context(text)?)
    };
    let mut failed = false;
    for line in FenReader::new(source) {
        let answer = line.map_err(|error| (error.line, error.cause)).and_then(|found| {
            Answer::find(&tables, found.position, args.pv).map_err(|unknown| {
                (found.line, format!("no value for {}: {unknown}", found.position))
            })
        });
        failed |= answer.is_err();
        match answer {
            Ok(answer) if args.json => print(answer.as_json())?,
            Ok(answer) => print(answer.as_text())?,
            Err((line, error)) if args.json => print(json!({ "line": line, "error": error }))?,
            Err((line, error)) => warn(format_args!("error: line {line}: {error}")),
        }
        for error in tables.take_errors() {
            warn(format_args!("error: {error}"));
            failed = true;
        }
    }
    Ok(ExitCode::from(u8::from(failed)))
}

struct Answer {
    position: Position,
    probe: Probe,
    best: Option<Move>,
    pv: Option<Vec<Move>>,
}

impl Answer {
    fn find(tables: &Tablebases, position: Position, with_pv: bool) -> Result<Self, Unknown<'_>> {
        Ok(Self {
            position,
            probe: tables.try_probe(&position)?,
            best: tables.best_move(&position)?,
            pv: with_pv.then(|| tables.winning_line(&position)).transpose()?,
        })
    }

    fn as_json(&self) -> serde_json::Value {
        let mut object = json!({
            "fen": self.position.to_string(),
            "value": self.probe.value.to_string(),
            "plies": self.probe.plies,
            "best": self.best.map(|mv| mv.to_string()),
        });
        if let Some(pv) = &self.pv {
            object["pv"] = pv.iter().map(Move::to_string).collect();
        }
        object
    }

    fn as_text(&self) -> String {
        let mut text =
            format!("{}  {} for {}", self.position, self.probe.value, self.position.turn());
        text.extend(
            self.probe.plies.map(|n| format!(" in {n} {}", if n == 1 { "ply" } else { "plies" })),
        );
        text.extend(self.best.map(|mv| format!(", best {mv}")));
        let pv = self.pv.as_ref().filter(|pv| !pv.is_empty());
        text.extend(pv.map(|pv| format!("\n  {}", join_moves(pv, " "))));
        text
    }
}
