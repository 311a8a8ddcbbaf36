//! `whilter annotate`.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use serde::Serialize;

use super::{
    batch::{BatchArgs, Command, Piece},
    files::json_line,
    positions::FormatArg,
};
use crate::report;
use whilter_engine::Engine;
use whilter_game::{
    input::{Failure, Place},
    notation::pdn::Record,
};
use whilter_study::analysis::{Effort, Review};
use whilter_sys::job::Job;

#[derive(clap::Args, Serialize)]
pub(super) struct Args {
    /// PDN files, folders of them, - for stdin, or the moves of one game
    #[arg(required = true, value_name = "FILE")]
    #[serde(skip)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    #[serde(skip)]
    format: FormatArg,
    /// Also write a page with a board, a graph and each side's accuracy
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    html: Option<PathBuf>,
    /// Print one JSON object for each game instead of PDN
    #[arg(long)]
    json: bool,
    /// Also mark the mistakes in the variations
    #[arg(long)]
    variations: bool,
    #[command(flatten)]
    #[serde(flatten)]
    batch: BatchArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = args.format.input(&args.files);
    let formats = [("json", "--json", args.json), ("html", "--html FILE", false)];
    args.batch.output.check_ending(&formats);
    let annotate = Annotate {
        effort: Effort { limits: args.batch.limits(), variations: args.variations },
        json: args.json,
        has_page: args.html.is_some(),
    };
    args.batch.run(&args, &input, args.html.as_deref(), annotate, args.batch.filter.games(&input)?)
}

struct Annotate {
    effort: Effort,
    json: bool,
    has_page: bool,
}

impl Annotate {
    fn on_page(&self, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<String> {
        let mut page = Vec::new();
        if self.has_page {
            write(&mut page)?;
        }
        String::from_utf8(page).map_err(io::Error::other)
    }
}

impl Command for Annotate {
    type Task = (Place, Record);
    const TASKS: &str = "games";

    fn work(
        &self,
        engine: &mut Engine,
        (place, record): Self::Task,
        job: &Job,
    ) -> io::Result<Piece> {
        let show = |done: f64| {
            job.progress.status(format!("{place} {:.0}%", 100.0 * done).trim_start());
            true
        };
        let Some(review) = Review::new(engine, record, &self.effort, &show) else {
            return Ok(Piece::default());
        };
        let text = match self.json {
            true => json_line(&ReviewJson { place, review: &review })?,
            false => format!("{}\n", review.annotated()),
        };
        let page = self.on_page(|page| report::write_game(page, &review))?;
        Ok(Piece { text, page, counts: Vec::new() })
    }

    fn is_json(&self) -> bool {
        self.json
    }

    fn fail(&self, failure: &Failure) -> io::Result<Piece> {
        let page = self.on_page(|page| report::write_fault(page, &failure.to_string()))?;
        Ok(Piece { page, ..Piece::default() })
    }

    fn page(&self, games: &[String], out: &mut dyn Write) -> io::Result<()> {
        report::write_start(out)?;
        games.iter().try_for_each(|game| out.write_all(game.as_bytes()))?;
        report::write_end(out)
    }
}

#[derive(Serialize)]
struct ReviewJson<'a> {
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    review: &'a Review,
}
