//! `whilter book build` and `whilter book merge`.

use std::{path::PathBuf, process::ExitCode, time::Duration};

use super::{
    BookFile,
    file::{summary, warn_of_mixture},
};
use crate::cli::{
    answers::Tally,
    common::{print, usage, warn},
    engine_args::Searchers,
    job,
    output::Outputs,
    positions,
};
use whilter_arena::Seconds;
use whilter_engine::book::Book;
use whilter_game::{
    ballots::Deck,
    input::{self, Input, Unit},
    rules::Position,
};
use whilter_study::bookgen::{Completion, Draft, FULL_NODES, Goal};
use whilter_sys::job::{Job, Shard};

/// With no limit given: the size of a whole book, and the time for deepening a part of one.
const DEFAULT_POSITIONS: usize = 100_000;
const DEFAULT_TIME: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
#[command(mut_arg("position", |arg| arg.help("Deepen only from here: a FEN, moves, an opening's \
    name, a ballot's number or a file of those. A new file then deepens the built-in book")))]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    position: positions::PositionArgs,
    /// The book to make, or to extend if the file exists
    #[arg(long, value_name = "FILE", default_value = "whilter.book")]
    book: PathBuf,
    /// Grow to this many searched positions; with 0, only cover the roots
    /// [default: 100000, unless there is a time]
    #[arg(long, value_name = "N")]
    positions: Option<usize>,
    /// Stop after this time, such as 90s or 8h; a bare number is seconds
    /// [default: 10m for a POSITION, unless there is a size]
    #[arg(long = "for", value_name = "TIME")]
    time: Option<Seconds>,
    /// The nodes for each leaf that the book would play toward; a level one gets a tenth
    #[arg(long, value_name = "N", default_value_t = FULL_NODES,
          value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Also grow from this position, or those in a file of any form; may be repeated
    #[arg(long, value_name = "POSITION")]
    roots: Vec<PathBuf>,
    /// How many plies of each game in --roots become roots
    #[arg(long, value_name = "N", default_value_t = 30, requires = "roots")]
    plies: usize,
    /// Start a new file that deepens the built-in book, and holds only what it adds
    #[arg(long)]
    from_built_in: bool,
    /// Start a new file with no roots but POSITION and those in --roots
    #[arg(long, conflicts_with = "from_built_in")]
    no_ballots: bool,
    /// Also cover four plies of best play after each playable eleven-man ballot
    #[arg(long)]
    eleven_man: bool,
    /// Grow where people's games most often leave the book, and not along the best play
    #[arg(long)]
    broad: bool,
    /// Search the leaves again, if another network or search scored them
    #[arg(long, conflicts_with = "position")]
    refresh: bool,
    /// Grow from this share of the roots only, into a file of its own
    #[arg(long, value_name = "I/N", requires = "book", conflicts_with = "refresh")]
    shard: Option<Shard>,
    #[command(flatten)]
    searchers: Searchers,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    // Its time begins now, since a large book takes a while to read.
    let goal = Goal::new(DEFAULT_POSITIONS, args.nodes);
    let options = args.searchers.engine.options()?;
    let focus = args.position.given();
    let inputs = [focus.iter().flat_map(Input::paths).collect(), args.roots.clone()].concat();
    let mut file = BookFile::open(&args.book, &mut Outputs::new(false, inputs))?;
    file.refresh = args.refresh;
    let mut draft = args.first_draft(file.load()?)?;
    let mut tally = Tally::default();
    let focus = args.add_roots(&mut draft, focus.as_ref(), &mut tally);
    if focus.is_empty() && args.position.given().is_some() {
        return Err(usage("there is no position to grow from"));
    } else if draft.roots().is_empty() {
        return Err(usage("the book has no roots to grow from"));
    } else if args
        .shard
        .is_some_and(|shard| !focus.is_empty() && shard.part_count(focus.len() as u64) == 0)
    {
        return Err(usage("this shard gets no position; give at least one for each shard"));
    }
    if let Some(usual) = draft.full_nodes().filter(|&usual| args.nodes < usual) {
        warn(format_args!("warning: --nodes is below the {usual} that the book has had so far"));
    }
    let time = args.time.map(Seconds::duration);
    let time = time.or((args.positions.is_none() && !focus.is_empty()).then_some(DEFAULT_TIME));
    let positions = args.positions.unwrap_or(time.map_or(goal.positions, |_| usize::MAX));
    if (1..=draft.size()).contains(&positions) {
        warn(format_args!(
            "warning: the book has its {positions} positions already; to grow it, raise --positions"
        ));
    }

    let job = Job { shard: args.shard.unwrap_or_default(), ..job::start()? };
    let mut builder = file.builder(draft, options, args.searchers.jobs, &job)?;
    let goal = Goal { positions, time, focus, shard: job.shard, is_broad: args.broad, ..goal };
    let (book, completion) = file.grow(&mut builder, &goal, &job, |_| {})?;
    print(summary(&args.book, &book))?;
    if completion == Completion::Stopped {
        warn(
            "searches are still due: another build of this file goes on, and --positions 0 makes just those",
        );
    }
    job.cancel.check()?;
    Ok(tally.status())
}

impl Args {
    fn first_draft(&self, saved: Option<Draft>) -> anyhow::Result<Draft> {
        Ok(match saved {
            Some(_) if self.from_built_in => anyhow::bail!(
                "{} exists, and --from-built-in starts a new file; leave it out to go on",
                self.book.display()
            ),
            Some(draft) => draft,
            None if self.no_ballots => Draft::default(),
            None if self.position.given().is_none() && !self.from_built_in => Draft::of_openings(),
            None => Draft::deepening(),
        })
    }

    /// Adds the roots that the flags name, and gives those of `focus`.
    fn add_roots(
        &self,
        draft: &mut Draft,
        focus: Option<&Input>,
        tally: &mut Tally,
    ) -> Vec<Position> {
        let mut records = |input: &Input| {
            let mut records = Vec::new();
            for found in positions::entries(input, Unit::Position) {
                match found {
                    Ok(entry) => records.push(entry.record),
                    // Such as the report of an audit that found no mistake.
                    Err(it)
                        if matches!(it.error.downcast_ref(), Some(input::Error::Nothing(_))) =>
                    {
                        warn(format_args!("{} has no roots to add", it.place));
                    }
                    Err(failure) => tally.fail(failure),
                }
            }
            records
        };
        for roots in &self.roots {
            let games = records(&self.position.format.input([roots]));
            draft.add_roots(games.iter().flat_map(|game| game.main.positions_within(self.plies)));
        }
        if self.eleven_man {
            draft.add_roots(
                Deck::ElevenManPlayable.ballots().iter().map(|ballot| *ballot.position()),
            );
        }
        let mut ends = Vec::new();
        for record in focus.into_iter().flat_map(records) {
            let game = record.game();
            // The book must know the way there too.
            let gaps: Vec<_> = game.positions().iter().filter(|&&it| !draft.covers(it)).collect();
            draft.add_roots(gaps.into_iter().chain([game.position()]).copied());
            ends.push(*game.position());
        }
        ends
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct MergeArgs {
    /// The books to take in
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
    /// The book to make, or to add to if the file exists
    #[arg(long, value_name = "FILE", default_value = "whilter.book")]
    book: PathBuf,
}

pub(super) fn merge(args: MergeArgs) -> anyhow::Result<ExitCode> {
    let mut file = BookFile::open(&args.book, &mut Outputs::new(false, None::<PathBuf>))?;
    let mut draft = file.load()?.unwrap_or_default();
    for path in &args.inputs {
        if !draft.merge(&Book::load(path)?) {
            warn_of_mixture(path);
        }
    }
    let book = draft.to_book();
    file.save(&book)?;
    print(summary(&args.book, &book))?;
    Ok(ExitCode::SUCCESS)
}
