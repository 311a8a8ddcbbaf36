//! `whilter match rate`.

use std::{collections::BTreeMap, path::PathBuf, process::ExitCode};

use anyhow::{Result, ensure};

use crate::cli::{
    answers::{Tally, to_json},
    common::{print, usage, warn},
    job, positions,
};
use whilter_arena::{
    rating::{Anchor, Rater},
    report,
};
use whilter_game::input::Unit;
use whilter_sys::storage::Outputs;

#[derive(clap::Args)]
pub(super) struct RateArgs {
    #[command(flatten)]
    games: positions::GameArgs,
    /// Give one player this rating [default: the mean of the ratings is 0]
    #[arg(long, value_name = "NAME=ELO")]
    anchor: Option<Anchor>,
    /// Write a one-file page with the list and who met whom
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Replace the page if it exists
    #[arg(long)]
    overwrite: bool,
    /// Print a JSON object for each player, best first
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &RateArgs) -> Result<ExitCode> {
    let input = args.games.input();
    let mut outputs = Outputs::new(args.overwrite, input.paths());
    let page = args.html.as_deref().map(|path| outputs.create(path)).transpose()?;
    let job = job::start()?;
    let (mut rater, mut tally, mut unusable) =
        (Rater::default(), Tally::default(), BTreeMap::new());
    let mut has_games = false;
    job.progress.begin("games", None);
    for entry in positions::entries(&input, Unit::Game) {
        job.cancel.check()?;
        match entry.map(|entry| rater.add(&entry.record).map_err(|cause| (cause, entry.place))) {
            Ok(Ok(())) => has_games = true,
            Ok(Err((cause, place))) => unusable.entry(cause).or_insert((0, place)).0 += 1,
            Err(failure) => job.aside(|| tally.fail(failure)),
        }
        job.progress.advance(1);
    }
    job.progress.end();
    for (cause, (games, first)) in unusable {
        warn(format_args!(
            "warning: games with {cause} are left out: {games}, the first at {first}"
        ));
    }
    for name in rater.mixed_names() {
        warn(format_args!(
            "warning: {name} is rated as one player, but its program, options or limits vary"
        ));
    }
    ensure!(has_games, "there is no game with two players and a result");
    let list = rater.rate(args.anchor.as_ref()).map_err(usage)?;
    page.map(|page| page.fill(|out| out.write_all(report::ratings_html(&list).as_bytes())))
        .transpose()?;
    if args.json {
        list.players.iter().try_for_each(|player| print(to_json(player)))?;
    } else {
        print(report::ratings_text(&list))?;
    }
    Ok(tally.status())
}
