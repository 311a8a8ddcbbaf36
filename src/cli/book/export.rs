//! `whilter book export`.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Context;

use super::Source;
use crate::cli::{
    common::{usage, warn},
    output::{OutputArgs, Outputs},
    positions::{self, PositionArgs},
};
use whilter_game::{notation::pdn::MAX_GAME_CHARS, rules::Color};
use whilter_study::bookgen::repertoire::Repertoire;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    #[value(alias = "red")]
    Black,
    White,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    opening: PositionArgs,
    #[command(flatten)]
    source: Source,
    /// How far to follow the book beyond the opening
    #[arg(long, value_name = "N", default_value_t = 12,
          value_parser = clap::value_parser!(u8).range(1..=60))]
    plies: u8,
    /// A repertoire: one move for this side, and every serious try for the other
    #[arg(long, ignore_case = true)]
    side: Option<Side>,
    /// Write a page for print, with lettered notes and diagrams; PDN then needs -o
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = args.opening.input();
    let OutputArgs { output, overwrite } = &args.output;
    args.output.check_ending(&[("html", "--html FILE", false)]);
    let mut outputs = Outputs::new(*overwrite, input.paths().iter().chain(&args.source.book));
    let wants_pdn = output.is_some() || args.html.is_none();
    let pdn = wants_pdn.then(|| outputs.create(args.output.path())).transpose()?;
    let page = args.html.map(|path| outputs.create(&path)).transpose()?;

    let book = args.source.open()?;
    let game = positions::one(&input).map_err(usage)?;
    let side = args.side.map(|side| Color::ALL[side as usize]);
    let tree = |plies: u8| Repertoire::new(&book, &game, side, plies.into());
    let repertoire =
        tree(args.plies).with_context(|| format!("{} is out of book", game.position()))?;
    if repertoire.is_cut_short() {
        let (known, wanted) = (repertoire.trunk_plies(), args.plies);
        warn(format_args!("the book's main line ends after {known} of the {wanted} plies"));
    }
    page.map(|page| page.fill(|out| out.write_all(repertoire.to_html(&book).as_bytes())))
        .transpose()?;
    let Some(pdn) = pdn else { return Ok(ExitCode::SUCCESS) };
    let text_to = |plies: u8| {
        let text = tree(plies)?.to_record().to_string();
        (text.len() < MAX_GAME_CHARS).then_some((plies, text))
    };
    let fitting = (1..=args.plies).rev().find_map(text_to);
    let (plies, text) = fitting.context("the opening is too long for one PDN game")?;
    if plies < args.plies {
        warn(format_args!("warning: stopped at {plies} plies, the most that fit in one PDN game"));
    }
    pdn.fill(|out| out.write_all(text.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}
