//! The flags that say where a command's results go.

use std::path::{Path, PathBuf};

use super::common::warn;
pub(super) use whilter_sys::storage::{Output, Outputs};

/// The flags of a command with one output.
#[derive(clap::Args)]
#[command(next_help_heading = None::<&str>)]
pub(super) struct OutputArgs {
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// Replace a file that is in the way
    #[arg(long)]
    pub(super) overwrite: bool,
}

impl OutputArgs {
    /// The file, or `-` for stdout.
    pub(super) fn path(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("-"))
    }

    pub(super) fn open(&self, inputs: Vec<PathBuf>) -> anyhow::Result<Output> {
        Ok(Outputs::new(self.overwrite, inputs).create(self.path())?)
    }

    /// Warns if the output's name promises a format that was not asked for. Each of `formats` is
    /// a file's ending, its flag, and whether the output will be in it.
    pub(super) fn check_ending(&self, formats: &[(&str, &str, bool)]) {
        let found = self.path().extension().unwrap_or_default();
        for &(ending, flag, is_chosen) in formats {
            if !is_chosen && found.eq_ignore_ascii_case(ending) {
                let (path, format) = (self.path().display(), ending.to_uppercase());
                warn(format_args!("warning: {path} will not hold {format}; that needs {flag}"));
            }
        }
    }
}
