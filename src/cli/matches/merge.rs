//! `whilter match merge`.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use super::Output;
use crate::{
    arena::{
        archive::{Archive, Existing, journal_beside},
        journal::{GameSet, Reader},
        record::GameRecord,
        standings::Standings,
    },
    cli::common::{print, warn},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Each shard's journal, or the PDN file that it lies beside
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub(super) fn run(Args { files, output }: &Args) -> Result<()> {
    output.check(files)?;
    let mut readers = files.iter().map(|file| open(file)).collect::<Result<Vec<_>>>()?;
    let setup = readers[0].setup.clone();
    for (reader, file) in readers.iter().zip(files) {
        if let Some(what) = reader.setup.difference(&setup) {
            bail!("{} has another {what} than {}", file.display(), files[0].display());
        }
    }
    let existing = if output.overwrite { Existing::Overwrite } else { Existing::Refuse };
    let archive =
        Archive::open(&setup, output.journal.as_deref(), output.pdn.as_deref(), existing, |_| {})?;

    let (mut standings, mut seen) = (Standings::new(setup.clone(), true), GameSet::default());
    let (mut repeated, mut last) = (0, 0);
    in_order_of_play(&mut readers, |record| {
        last = record.game.0.get().max(last);
        if !seen.insert(record.game) {
            repeated += 1;
            return Ok(());
        }
        archive.add(&record)?;
        standings.add(&record);
        if output.json {
            print(serde_json::to_string(&record)?)?;
        }
        Ok(())
    })?;
    if repeated > 0 {
        warn(format_args!("warning: {repeated} games were given twice, and count once"));
    }
    if let missing @ 1.. = last - standings.games_played() {
        warn(format_args!("warning: {missing} of the first {last} games are missing"));
    }
    output.conclude(&standings)
}

fn open(path: &Path) -> Result<Reader> {
    let beside = journal_beside(path);
    let path = if beside.is_file() { &beside } else { path };
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    // The lock keeps the merge's own output off this file. A shard that is still running holds it
    // already, and can be read all the same.
    let _ = file.try_lock_shared();
    Ok(Reader::new(file, path)?)
}

/// Interleaves the shards, so that a sequential test sees the games as one machine would have.
fn in_order_of_play(
    readers: &mut [Reader],
    mut visit: impl FnMut(GameRecord) -> Result<()>,
) -> Result<()> {
    let mut heads = readers
        .iter_mut()
        .map(|reader| reader.next().transpose())
        .collect::<Result<Vec<_>, _>>()?;
    loop {
        let waiting =
            heads.iter().enumerate().filter_map(|(at, head)| Some((head.as_ref()?.game, at)));
        let Some((_, at)) = waiting.min() else { return Ok(()) };
        let next = readers[at].next().transpose()?;
        std::mem::replace(&mut heads[at], next).map(&mut visit).transpose()?;
    }
}
