//! `whilter book export`.

use std::process::ExitCode;

use anyhow::Context;

use super::Source;
use crate::{
    ballots::Opening,
    bookgen::export::export,
    cli::{
        common::{usage, warn},
        output::{Content, OutputArgs},
        positions::{self, PositionArgs},
    },
    notation::pdn::MAX_GAME_CHARS,
};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    opening: PositionArgs,
    #[command(flatten)]
    source: Source,
    /// How far to follow the book beyond the opening
    #[arg(long, value_name = "N", default_value_t = 12,
          value_parser = clap::value_parser!(u8).range(1..=60))]
    plies: u8,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = args.opening.input();
    let output = args.output.open(input.paths().iter().chain(&args.source.book), Content::Work)?;
    let book = args.source.open()?;
    let game = positions::one(&input).map_err(usage)?;
    let position = game.position();
    anyhow::ensure!(!book.moves(position).is_empty(), "{position} is out of book");
    let opening = Opening::of(&game);
    let pdn_to = |plies: u8| {
        let mut record = export(&book, &game, plies.into());
        record.set_tag("Event", "Whilter's opening book");
        if opening != Opening::default() {
            record.set_tag("Opening", opening.to_string());
        }
        (plies, record.to_string())
    };
    let fitting = (1..=args.plies).rev().map(pdn_to).find(|(_, pdn)| pdn.len() < MAX_GAME_CHARS);
    let (plies, record) = fitting.context("the opening is too long for one PDN game")?;
    if plies < args.plies {
        warn(format_args!("warning: stopped at {plies} plies, the most that fit in one PDN game"));
    }
    output.write(|out| Ok(write!(out, "{record}")?))?;
    Ok(ExitCode::SUCCESS)
}
