//! `whilter pdn`.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use serde::Serialize;

use super::{
    common::warn,
    files::{Tally, write_json},
    filter::FilterArgs,
    output::OutputArgs,
    positions::FormatArg,
};
use whilter_game::{
    input::Place,
    notation::pdn::{Item, Record},
};
use whilter_study::analysis::json::GameJson;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("written").args(["json", "fens", "check", "checkerboard"]))]
pub(super) struct Args {
    /// PDN files, folders of them, - for stdin, or positions in any form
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
    /// Write what the CheckerBoard GUI reads whole: plain tags, and one comment for each move
    #[arg(long)]
    checkerboard: bool,
    /// Leave out comments and variations
    #[arg(long)]
    main_line: bool,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = args.format.input(&args.files);
    args.output.check_ending(&[("json", "--json", args.json)]);
    let games = args.filter.games(&input)?;
    let tally = args.output.open(args.filter.paths(&input))?.fill(|out| {
        let mut tally = Tally::default();
        for read in games {
            match read {
                Ok((place, record)) => {
                    write_game(out, &args, place, record)?;
                    tally.done += 1;
                }
                Err(failure) => tally.fail(&failure, args.json.then_some(out))?,
            }
        }
        tally.require_results(args.output.output.as_deref())?;
        anyhow::Ok(tally)
    })?;
    if !args.json {
        let plural = |count| if count == 1 { "" } else { "s" };
        let Tally { done, failed, .. } = tally;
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
    } else if args.checkerboard {
        let (bytes, lost) = record.to_checkerboard();
        if lost {
            warn(format_args!(
                "warning: {place}: CheckerBoard lacks some letters, which are written by number"
            ));
        }
        out.write_all(&bytes)
    } else if args.check {
        Ok(())
    } else {
        writeln!(out, "{record}")
    }
}
