//! Where the results of a match or a merge go.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

use anyhow::{Context, Result, ensure};

use crate::cli::{
    common::{print, usage, warn},
    output::{Output, Outputs},
};
use whilter_arena::{
    archive::{Existing, Files, is_plain},
    event::Event,
    player::traffic::Traffic,
    report::{html, json, text},
    standings::Standings,
};
use whilter_sys::storage::Lock;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputFlags {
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
    /// Replace the PDN and the journal if they exist
    #[arg(long)]
    pub(super) overwrite: bool,
}

/// The outputs, checked and kept from other runs.
pub(super) struct Results {
    json: bool,
    page: Option<Output>,
    _locks: Vec<Lock>,
}

impl OutputFlags {
    pub(super) fn keeps_games(&self) -> bool {
        self.pdn.is_some() || self.journal.is_some()
    }

    pub(super) fn keeps_files(&self) -> bool {
        self.keeps_games() || self.html.is_some()
    }

    /// Refuses, before any game is played, files that cannot be written or would replace others.
    pub(super) fn open(&self, outputs: &mut Outputs, resume: bool) -> Result<(Files, Results)> {
        if [&self.pdn, &self.journal, &self.html]
            .into_iter()
            .flatten()
            .any(|it| it == Path::new("-"))
        {
            return Err(usage("stdout is for the results; name a file"));
        }
        let existing = match (resume, self.overwrite) {
            (true, _) => Existing::Resume,
            (_, true) => Existing::Overwrite,
            _ => Existing::Refuse,
        };
        let files = Files { pdn: self.pdn.clone(), journal: self.journal.clone(), existing };
        let grown = self
            .pdn
            .iter()
            .cloned()
            .chain(files.journal())
            .filter(|path| is_plain(path) || path.is_dir());
        let _locks = grown.map(|path| outputs.grow(&path)).collect::<Result<_, _>>()?;
        let page = self.html.as_deref().map(|path| report_at(path, outputs, resume)).transpose()?;
        Ok((files, Results { json: self.json, page, _locks }))
    }
}

/// A resumed match writes its report and its log again.
fn report_at(path: &Path, outputs: &mut Outputs, resume: bool) -> Result<Output> {
    let is_journal = path.is_file() && whilter_arena::journal::Reader::open(path).is_ok();
    Ok(if resume && !is_journal { outputs.replace(path) } else { outputs.create(path) }?)
}

impl Results {
    pub(super) fn show(&self, event: Event<'_>) -> io::Result<()> {
        match event {
            Event::Warning(warning) => warn(format_args!("warning: {warning}")),
            Event::Game(record) if self.json => print(serde_json::to_string(record)?)?,
            Event::Game(_) => {}
        }
        Ok(())
    }

    pub(super) fn conclude(self, standings: &Standings) -> Result<ExitCode> {
        // Each is tried even if the other fails.
        let write =
            |page: Output| page.fill(|out| out.write_all(html::report(standings).as_bytes()));
        let reported = self.page.map(write).transpose();
        if self.json { print(json::summary(standings)) } else { print(text::summary(standings)) }?;
        reported?;
        ensure!(!standings.is_all_forfeits(), "every game was forfeited, so there is no result");
        Ok(ExitCode::SUCCESS)
    }
}

/// The file of `--log`, if there is one.
pub(super) struct Log(Option<(Arc<Traffic>, PathBuf)>);

impl Log {
    pub(super) fn open(path: Option<&Path>, outputs: &mut Outputs, append: bool) -> Result<Self> {
        let Some(path) = path else { return Ok(Self(None)) };
        if path == Path::new("-") {
            return Err(usage("stdout is for the results; name a file"));
        }
        // It is written as it comes, since it is wanted most when a run has to be killed.
        let _checked = report_at(path, outputs, append)?;
        let file =
            File::options().create(true).write(true).append(append).truncate(!append).open(path);
        let traffic = Traffic::new(file.with_context(|| path.display().to_string())?);
        Ok(Self(Some((Arc::new(traffic), path.into()))))
    }

    pub(super) fn traffic(&self) -> Option<Arc<Traffic>> {
        self.0.as_ref().map(|(traffic, _)| Arc::clone(traffic))
    }

    pub(super) fn finish(self) -> Result<()> {
        let Some((traffic, path)) = self.0 else { return Ok(()) };
        traffic.finish().with_context(|| format!("{} is not complete", path.display()))
    }
}
