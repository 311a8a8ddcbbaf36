//! `whilter annotate`.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use serde::Serialize;

use super::{
    answers::{joined, to_json},
    batch::{Command, GameBatchArgs, Piece},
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
#[command(mut_arg("html", |arg| arg.help("Also write a page with a board, a graph and each side's accuracy")))]
pub(super) struct Args {
    /// Also mark the mistakes in the variations
    #[arg(long)]
    variations: bool,
    #[command(flatten)]
    #[serde(flatten)]
    games: GameBatchArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let GameBatchArgs { html, batch, .. } = &args.games;
    let effort = Effort { limits: batch.limits(), variations: args.variations };
    args.games.run(&args, Annotate { effort, json: batch.json, has_page: html.is_some() })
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
            true => to_json(joined(place, &review)) + "\n",
            false => format!("{}\n", review.annotated()),
        };
        let page = self.on_page(|page| report::write_game(page, &review))?;
        Ok(Piece { text, page, counts: Vec::new() })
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
