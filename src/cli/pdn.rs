//! `whilter pdn`.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use super::{
    answers::{joined, to_json},
    common::{status, warn},
    filter::FilterArgs,
    output::OutputArgs,
    positions::GameArgs,
};
use whilter_game::{
    input::Place,
    notation::pdn::{Item, Record},
};
use whilter_study::{analysis::json::GameJson, batch::BatchError};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("written").args(["json", "fens", "check", "checkerboard"]))]
pub(super) struct Args {
    #[command(flatten)]
    games: GameArgs,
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
    output: OutputArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = args.games.input();
    args.output.check_ending(&[("json", "--json", args.json)]);
    let games = args.filter.games(&input)?;
    let mut out = args.output.open(args.filter.paths(&input))?;
    let (mut done, mut failed) = (0_u64, 0);
    for read in games {
        match read {
            Ok((place, record)) => {
                write_game(&mut out, &args, place, record)?;
                done += 1;
            }
            Err(failure) => {
                failed += 1;
                if !args.json || out.path().is_some() {
                    warn(format_args!("error: {failure}"));
                }
                args.json.then(|| writeln!(out, "{}", to_json(failure))).transpose()?;
            }
        }
    }
    if let Some(file) = out.path().filter(|_| done == 0) {
        return Err(BatchError::NoResults(file.into()).into());
    }
    out.finish()?;
    if !args.json {
        let plural = |count| if count == 1 { "" } else { "s" };
        warn(format_args!("{done} game{}, {failed} error{}", plural(done), plural(failed)));
    }
    Ok(status(failed > 0))
}

fn write_game(
    out: &mut dyn Write,
    args: &Args,
    place: Place,
    mut record: Record,
) -> io::Result<()> {
    if args.main_line {
        record.main.items.retain(|item| !matches!(item, Item::Comment(_) | Item::Variation(_)));
    }
    if args.json {
        writeln!(out, "{}", to_json(joined(place, GameJson::new(&record))))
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
