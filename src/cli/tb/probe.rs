//! `whilter tb probe`.

use std::process::ExitCode;

use serde_json::json;

use super::Folder;
use crate::cli::{
    answers::{Tally, joined},
    common::warn,
    positions::{self, PositionArgs},
    prove::with_play,
};
use whilter_game::input::{Failure, Place, Query};
use whilter_study::prove::{AnnotatedLine, Proof};
use whilter_sys::job::Job;
use whilter_tables::{Conversions, Tablebases};

#[derive(clap::Args)]
#[command(mut_arg("position", |position| position.required(true)))]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    folder: Folder,
    /// Also give the best play, with its only moves starred and the tries that fail
    #[arg(long)]
    pv: bool,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let tables = args.folder.dir.map_or_else(Tablebases::open_default, Tablebases::open)?;
    let mut conversions = Conversions::default();
    // A gap in the folder fails only the positions that fall into it.
    tables.take_errors().iter().for_each(|error| warn(format_args!("warning: {error}")));
    let input = args.position.input();
    if let Some(folder) = input.paths().iter().find(|path| path.is_dir()) {
        anyhow::bail!(
            "{} is a folder with no games; the tables' folder goes after --dir",
            folder.display()
        );
    }
    let mut is_damaged = false;
    let mut answer = |Query { place, game, .. }| {
        let position = game.position();
        let unknown = |why| Failure::new(place.clone(), format!("no value for {position}: {why}"));
        let proof = Proof::from_tables(&tables, position, &mut conversions).map_err(unknown)?;
        let line = args.pv.then(|| AnnotatedLine::from_tables(&tables, position, &mut conversions));
        let mut heading = format!("{position}  {} for {}", proof.at_least, position.turn());
        heading.extend(
            proof.plies.map(|n| format!(" in {n} {}", if n == 1 { "ply" } else { "plies" })),
        );
        heading.extend(proof.best.map(|mv| format!(", best {mv}")));
        let line = line.transpose().map_err(unknown)?;
        let Proof { at_least: value, plies, best, .. } = proof;
        let found = json!({ "fen": position, "value": value, "plies": plies, "best": best });
        // Scripts know an error by its line.
        Ok(with_play(args.json, joined(Place { line: None, ..place }, found), heading, line))
    };
    let answers = positions::queries(&input).map(|query| answer(query?)).inspect(|_| {
        for error in tables.take_errors() {
            warn(format_args!("error: {error}"));
            is_damaged = true;
        }
    });
    let status = Tally::default().print_each(answers, args.json, &Job::default())?;
    Ok(if is_damaged { ExitCode::FAILURE } else { status })
}
