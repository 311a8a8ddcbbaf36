//! `whilter pdn`.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use serde::Serialize;

use super::{
    common::warn,
    files::{Input, Tally, check_ending, read_games, write_json, write_output},
};
use crate::{
    analysis::{json::GameJson, place::Place},
    notation::pdn::{Item, Record},
};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("format").args(["json", "fens", "check"]))]
pub(super) struct Args {
    /// PDN files, folders of them, or - for stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
    /// Print every position of each main line as FEN
    #[arg(long)]
    fens: bool,
    /// Print only the faults
    #[arg(long, conflicts_with = "output")]
    check: bool,
    /// Leave out comments and variations
    #[arg(long)]
    main_line: bool,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let inputs = Input::list(&args.files)?;
    check_ending(args.output.as_deref(), &[("json", "--json", args.json)]);
    let tally = write_output(args.output.as_deref(), &inputs, |out| {
        let mut tally = Tally::default();
        for read in read_games(&inputs) {
            match read {
                Ok((place, record)) => {
                    write_game(out, &args, place, record)?;
                    tally.done += 1;
                }
                Err(failure) => tally.fail(&failure, args.json.then_some(out))?,
            }
        }
        tally.require_results(args.output.as_deref())?;
        Ok(tally)
    })?;
    if !args.json {
        let plural = |count| if count == 1 { "" } else { "s" };
        let Tally { done, failed } = tally;
        warn(format_args!("{done} game{}, {failed} error{}", plural(done), plural(failed)));
    }
    Ok(tally.status())
}

fn write_game(
    out: &mut dyn Write,
    args: &Args,
    place: Place,
    mut record: Record,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Json<'a> {
        #[serde(flatten)]
        place: Place,
        #[serde(flatten)]
        game: GameJson<'a>,
    }

    if args.main_line {
        record.main.items.retain(|item| !matches!(item, Item::Comment(_) | Item::Variation(_)));
    }
    if args.json {
        write_json(out, &Json { place, game: GameJson::new(&record) })
    } else if args.fens {
        record.positions().try_for_each(|position| writeln!(out, "{position}"))
    } else if args.check {
        Ok(())
    } else {
        writeln!(out, "{record}")
    }
}
