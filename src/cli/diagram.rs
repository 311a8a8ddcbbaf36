//! `whilter diagram`.

use std::process::ExitCode;

use super::{
    output::OutputArgs,
    positions::{self, PositionArgs},
};
use whilter_study::analysis::Svg;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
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
    let input = args.position.input();
    let mut picture = Svg::new(*positions::one(&input)?.position()).flipped(args.flip);
    if let Some(caption) = args.caption {
        picture = picture.caption(caption);
    }
    args.output.open(input.paths())?.fill(|out| writeln!(out, "{picture}"))?;
    Ok(ExitCode::SUCCESS)
}
