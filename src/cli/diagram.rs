//! `whilter diagram`.

use std::{path::PathBuf, process::ExitCode};

use super::output::{Content, OutputArgs};
use crate::analysis::{Svg, question::Question};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A FEN, a list of moves, or both
    #[arg(default_value = "startpos")]
    position: Vec<String>,
    /// A line of text to put under the board
    #[arg(long)]
    caption: Option<String>,
    /// Put White's side at the top
    #[arg(long)]
    flip: bool,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let question =
        Question::parse_argument(&args.position.join(" ")).map_err(anyhow::Error::msg)?;
    let mut picture = Svg::new(*question.game.position()).flipped(args.flip);
    if let Some(caption) = args.caption {
        picture = picture.caption(caption);
    }
    args.output
        .open(None::<PathBuf>, Content::Report)?
        .write(|out| Ok(writeln!(out, "{picture}")?))?;
    Ok(ExitCode::SUCCESS)
}
