//! `whilter book build` and `whilter book merge`.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    time::{Duration, Instant},
};

use super::Searchers;
use crate::{
    ballots::Deck,
    book::Book,
    bookgen::{self, Draft, Goal, stats::Survey},
    cli::{
        common::{print, progress_bar, usage, warn},
        files::Tally,
        output::Outputs,
        positions,
    },
    input::{Input, Unit},
    job::Shard,
};

/// How often a build that has no terminal for its bar says how far it is.
const LOG_INTERVAL: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(super) struct Args {
    /// The book to make, or to extend if the file exists
    #[arg(long, value_name = "FILE", default_value = "whilter.book")]
    book: PathBuf,
    /// Grow to this many searched positions; with 0, only cover the roots
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    positions: usize,
    /// The nodes for each leaf that the book would play toward
    #[arg(long, value_name = "N", default_value_t = 2_000_000,
          value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Also grow from this position, or those in a file of any form; may be repeated
    #[arg(long, value_name = "POSITION")]
    roots: Vec<PathBuf>,
    /// How many plies of each game in --roots become roots
    #[arg(long, value_name = "N", default_value_t = 30, requires = "roots")]
    plies: usize,
    /// Start a new file as a copy of the built-in book
    #[arg(long)]
    from_built_in: bool,
    /// Start a new file with no roots but those in --roots
    #[arg(long, requires = "roots", conflicts_with = "from_built_in")]
    no_ballots: bool,
    /// Search the leaves again, if another network or search scored them
    #[arg(long)]
    refresh: bool,
    /// Grow from this share of the roots only, into a file of its own
    #[arg(long, value_name = "I/N", requires = "book", conflicts_with = "refresh")]
    shard: Option<Shard>,
    #[command(flatten)]
    searchers: Searchers,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let _lock = Outputs::new(false, &args.roots).grow(&args.book)?;
    let mut engines = args.searchers.start()?;
    let signature = bookgen::signature(args.searchers.engine.engine()?)?;
    let mut draft = if args.book.exists() {
        Draft::from(&Book::load(&args.book)?)
    } else if args.from_built_in {
        Draft::from(&*Book::built_in())
    } else {
        let mut draft = Draft::new(signature);
        if !args.no_ballots {
            let ballots = Deck::ThreeMoveAll.ballots();
            draft.add_roots(ballots.iter().flat_map(|ballot| ballot.positions()).copied());
        }
        draft
    };
    let mut tally = Tally::default();
    let roots = args.roots.iter().map(|roots| Input::new([roots]));
    for found in roots.flat_map(|roots| positions::entries(&roots, Unit::Position)) {
        match found {
            Ok(entry) => draft.add_roots(entry.record.main.positions_within(args.plies)),
            Err(failure) => tally.fail(&failure, None)?,
        }
    }
    if !draft.has_roots() {
        return Err(usage("the book has no roots to grow from"));
    }
    if args.refresh {
        draft.outdate_leaves(signature);
    }
    draft.admit_scores_of(signature);
    if let Some(usual) = Survey::new(&draft.to_book()).totals().fewest_leaf_nodes
        && args.nodes < usual
    {
        warn(format_args!("warning: --nodes is below the {usual} that the book has had so far"));
    }

    let goal = Goal {
        positions: args.positions,
        nodes: args.nodes,
        shard: args.shard.unwrap_or_default(),
    };
    let (bar, mut logged) = (progress_bar("book", goal.positions as u64), Instant::now());
    let mut save = |draft: &Draft| {
        bar.set_position(draft.len() as u64);
        if bar.is_hidden() && logged.elapsed() > LOG_INTERVAL {
            warn(format_args!("{} of {} positions", draft.len(), goal.positions));
            logged = Instant::now();
        }
        draft.to_book().save(&args.book)
    };
    // At once, so that a file that cannot be written costs no searching.
    save(&draft)?;
    bookgen::build(&mut draft, &goal, &mut engines, save)?;
    bar.finish_and_clear();
    summarise(&args.book, &draft)?;
    Ok(tally.status())
}

#[derive(clap::Args)]
pub(super) struct MergeArgs {
    /// The books to take in
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
    /// The book to make, or to add to if the file exists
    #[arg(long, value_name = "FILE", default_value = "whilter.book")]
    book: PathBuf,
}

pub(super) fn merge(args: MergeArgs) -> anyhow::Result<ExitCode> {
    let _lock = Outputs::new(false, None::<PathBuf>).grow(&args.book)?;
    let mut draft = Draft::default();
    for path in Some(&args.book).filter(|path| path.exists()).into_iter().chain(&args.inputs) {
        let is_alike = draft.merge(&Book::load(path)?);
        if !is_alike {
            warn(format_args!(
                "warning: another engine scored {}; 'book build --refresh' makes the scores alike",
                path.display()
            ));
        }
    }
    draft.to_book().save(&args.book)?;
    summarise(&args.book, &draft)?;
    Ok(ExitCode::SUCCESS)
}

fn summarise(path: &Path, draft: &Draft) -> std::io::Result<()> {
    print(format_args!("{} has {} positions", path.display(), draft.len()))
}
