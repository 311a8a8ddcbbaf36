//! `whilter annotate`.

use std::{io, path::PathBuf, process::ExitCode};

use serde::Serialize;

use super::{
    batch::{Batch, BatchArgs, Command, Piece},
    common::warn,
    files::json_line,
    filter::FilterArgs,
};
use crate::report;
use whilter_engine::Engine;
use whilter_game::{
    input::{Failure, Input, Place},
    notation::pdn::Record,
};
use whilter_study::analysis::{Effort, Review};
use whilter_sys::job::Job;

#[derive(clap::Args)]
pub(super) struct Args {
    /// PDN files, folders of them, - for stdin, or the moves of one game
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also write a page with a board, a graph and each side's accuracy
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print one JSON object for each game instead of PDN
    #[arg(long)]
    json: bool,
    /// Also mark the mistakes in the variations
    #[arg(long)]
    variations: bool,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = Input::new(&args.files);
    let formats = [("json", "--json", args.json), ("html", "--html FILE", false)];
    args.batch.output.check_ending(&formats);
    let annotate = Annotate {
        effort: Effort { limits: args.batch.limits(), variations: args.variations },
        json: args.json,
        has_page: args.html.is_some(),
    };
    let batch = Batch {
        args: &args.batch,
        options: args.batch.engine.options()?,
        input: &input,
        filter: &args.filter,
        page: args.html.as_deref(),
    };
    batch.run(annotate, args.filter.games(&input)?)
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

    fn recipe(&self) -> Vec<String> {
        let words = [
            ("annotate", true),
            ("--json", self.json),
            ("--html", self.has_page),
            ("--variations", self.effort.variations),
        ];
        words.iter().filter(|word| word.1).map(|word| word.0.to_owned()).collect()
    }

    fn describe((place, record): &Self::Task) -> String {
        format!("{place} {record}")
    }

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

    fn fail(&self, failure: &Failure) -> io::Result<Piece> {
        if !self.json {
            warn(format_args!("error: {failure}"));
        }
        let text = if self.json { json_line(failure)? } else { String::new() };
        let page = self.on_page(|page| report::write_fault(page, &failure.to_string()))?;
        Ok(Piece { text, page, ..Piece::default() })
    }
}

#[derive(Serialize)]
struct ReviewJson<'a> {
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    review: &'a Review,
}
