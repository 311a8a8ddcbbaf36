//! `whilter book export`.

use std::{path::PathBuf, process::ExitCode};

use super::Source;
use crate::{
    analysis::question::Question,
    ballots::Opening,
    bookgen::export::export,
    cli::{
        common::usage,
        files::{Input, write_output},
    },
    notation::{excerpt, resembles_position},
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A traditional name, a ballot's number from 1 to 174, moves from the start, or a FEN
    opening: String,
    #[command(flatten)]
    source: Source,
    /// How far to follow the book beyond the opening
    #[arg(long, value_name = "N", default_value_t = 12,
          value_parser = clap::value_parser!(u8).range(1..=60))]
    plies: u8,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let book = args.source.open()?;
    let game = match Opening::find(&args.opening) {
        Some(game) => game,
        None if resembles_position(&args.opening) => {
            Question::parse_argument(&args.opening).map_err(usage)?.game
        }
        None => {
            return Err(usage(format_args!(
                "'{}' is no opening's name, ballot number, list of moves or FEN",
                excerpt(&args.opening)
            )));
        }
    };
    let position = game.position();
    anyhow::ensure!(!book.moves(position).is_empty(), "{position} is out of book");
    let mut record = export(&book, &game, args.plies.into());
    record.set_tag("Event", "Whilter's opening book");
    let opening = Opening::of(&game);
    if opening != Opening::default() {
        record.set_tag("Opening", opening.to_string());
    }
    let inputs = Input::list(args.source.book.as_slice())?;
    write_output(args.output.as_deref(), &inputs, |out| Ok(write!(out, "{record}")?))?;
    Ok(ExitCode::SUCCESS)
}
