//! `whilter tb stats`.

use std::process::ExitCode;

use indicatif::{DecimalBytes, HumanCount};
use serde_json::json;

use super::Folder;
use crate::cli::answers::report;
use crate::cli::common::{print, status, warn};
use whilter_tables::stats::{Ending, endings};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    folder: Folder,
    /// Print one JSON object for each ending
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (endings, errors) = endings(args.folder.to_read().as_deref())?;
    if !args.json {
        print(row([
            "B v W",
            "Black wins",
            "draws",
            "losses",
            "size",
            "longest win, Black to move",
        ]
        .map(String::from)))?;
    }
    for ending in &endings {
        report(args.json, as_json(ending), as_text(ending))?;
    }
    errors.iter().for_each(|error| warn(format_args!("error: {error}")));
    Ok(status(!errors.is_empty()))
}

fn row([ending, wins, draws, losses, size, longest]: [String; 6]) -> String {
    let row = format!("{ending}{wins:>16}{draws:>16}{losses:>16}{size:>12}  {longest}");
    row.trim_end().to_owned()
}

fn as_text(ending: &Ending) -> String {
    let census = ending.census;
    let longest = ending.longest_win.map(|fen| format!("{:>3} plies  {fen}", census.longest_win));
    row([
        format!("{} v {}", ending.black, ending.white),
        HumanCount(census.wins).to_string(),
        HumanCount(census.draws).to_string(),
        HumanCount(census.losses).to_string(),
        DecimalBytes(ending.bytes.iter().sum()).to_string(),
        if ending.partial { "(incomplete)".into() } else { longest.unwrap_or_default() },
    ])
}

fn as_json(ending: &Ending) -> serde_json::Value {
    let census = ending.census;
    json!({
        "black": ending.black,
        "white": ending.white,
        "wins": census.wins,
        "draws": census.draws,
        "losses": census.losses,
        "longest_plies": ending.longest_win.map(|_| census.longest_win),
        "longest_fen": ending.longest_win.map(|position| position.to_string()),
        "wdl_bytes": ending.bytes[0],
        "distance_bytes": ending.bytes[1],
        "depth_bytes": ending.bytes[2],
        "complete": !ending.partial,
    })
}
