//! `whilter tb probe`.

use std::{io, process::ExitCode};

use serde_json::json;

use super::Folder;
use crate::{
    cli::{
        common::{print, warn},
        files::Tally,
        positions::{self, PositionArgs},
    },
    input::{Failure, Query},
    notation::join_moves,
    rules::{Move, Position},
    tablebase::{Probe, Tablebases, Unknown},
};

#[derive(clap::Args)]
#[command(mut_arg("position", |position| position.required(true)))]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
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
    let mut tally = Tally::default();
    let input = args.position.input();
    if let Some(folder) = input.paths().iter().find(|path| path.is_dir()) {
        anyhow::bail!(
            "{} is a folder with no games; the tables' folder goes after --dir",
            folder.display()
        );
    }
    for found in positions::queries(&input) {
        let answer = found.and_then(|Query { place, game, .. }| {
            let position = *game.position();
            Answer::find(&tables, position, args.pv)
                .map_err(|why| Failure::new(place, format!("no value for {position}: {why}")))
        });
        match &answer {
            Ok(answer) if args.json => print(answer.as_json())?,
            Ok(answer) => print(answer.as_text())?,
            Err(failure) => tally.fail(failure, args.json.then_some(&mut io::stdout()))?,
        }
        for error in tables.take_errors() {
            warn(format_args!("error: {error}"));
            tally.failed += 1;
        }
    }
    Ok(tally.status())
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
