//! `whilter match merge`.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;

use super::output::OutputFlags;
use crate::cli::{common::cut_short, output::Outputs};
use whilter_arena::merge::{journal_of, merge};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Each shard's journal, or the PDN file that it lies beside
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
}

pub(super) fn run(Args { files: shards, output }: &Args) -> Result<ExitCode> {
    let inputs = shards.iter().flat_map(|shard| [shard.clone(), journal_of(shard)]);
    let (files, results) = output.open(&mut Outputs::new(output.overwrite, inputs), false)?;
    let merged =
        merge(shards, &files, &mut |event| results.show(event)).map_err(anyhow::Error::from);
    let standings =
        merged.map_err(
            |error| if output.keeps_files() { cut_short(error, "the merge") } else { error },
        )?;
    results.conclude(&standings)
}
