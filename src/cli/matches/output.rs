//! Where the results of a match or a merge go.

use std::{io, path::PathBuf};

use anyhow::{Result, ensure};

use crate::cli::answers::render;
use crate::cli::common::{cut_short, print, usage, warn};
use whilter_arena::{
    Archive, MatchError, MatchEvent, MatchFiles, Standings, journal_of, merge, report,
};
use whilter_sys::storage::Outputs;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct ResultArgs {
    /// Write the games as PDN, with a score, depth and time for each move
    #[arg(long, value_name = "FILE")]
    pdn: Option<PathBuf>,
    /// Write the journal, which --resume and merge read [default: the PDN's name plus .jsonl]
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Write a one-file report with the Elo and SPRT curves and the decisive openings
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print a JSON object for each game, and then the summary
    #[arg(long)]
    json: bool,
    /// Replace the files that are in the way
    #[arg(long)]
    pub(super) overwrite: bool,
}

impl ResultArgs {
    pub(super) fn keeps_games(&self) -> bool {
        self.pdn.is_some() || self.journal.is_some()
    }

    pub(super) fn claim(&self, resume: Option<bool>, outputs: &mut Outputs) -> Result<Archive> {
        let [pdn, journal, html] = [&self.pdn, &self.journal, &self.html].map(Clone::clone);
        Archive::claim(MatchFiles { pdn, journal, html }, resume, outputs).map_err(explain)
    }

    pub(super) fn show(&self, event: MatchEvent<'_>) -> io::Result<()> {
        match event {
            MatchEvent::Warning(warning) => warn(format_args!("warning: {warning}")),
            MatchEvent::Game(record) if self.json => print(serde_json::to_string(record)?)?,
            MatchEvent::Game(_) => {}
        }
        Ok(())
    }

    /// Prints the summary and writes the page. Each is tried even if the other fails.
    pub(super) fn conclude(
        &self,
        played: Result<Standings, MatchError>,
        archive: Archive,
    ) -> Result<()> {
        let keeps_files = self.keeps_games() || self.html.is_some();
        let blame = |error| if keeps_files { cut_short(error, "the match") } else { error };
        let standings = played.map_err(explain).map_err(blame)?;
        let page = archive.finish(&standings);
        print(render(
            self.json,
            report::json_summary(&standings),
            report::text_summary(&standings),
        ))?;
        page?;
        ensure!(!standings.is_all_forfeits(), "every game was forfeited, so there is no result");
        Ok(())
    }

    /// `whilter match merge`.
    pub(super) fn merge(&self, shards: &[PathBuf]) -> Result<()> {
        let inputs = shards.iter().flat_map(|shard| [shard.clone(), journal_of(shard)]);
        let mut archive = self.claim(None, &mut Outputs::new(self.overwrite, inputs))?;
        self.conclude(merge(shards, &mut archive, &mut |event| self.show(event)), archive)
    }
}

/// The error in the form that gives it its exit status.
pub(super) fn explain(error: MatchError) -> anyhow::Error {
    match error {
        MatchError::Misuse(cause) => usage(cause),
        MatchError::Output(error) => error.into(),
        error => error.into(),
    }
}
