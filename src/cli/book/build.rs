//! `whilter book build` and `whilter book merge`.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use super::{
    Searchers,
    growth::{self, Growth},
};
use crate::cli::{
    common::{print, time_or_seconds, usage, warn},
    files::Tally,
    job,
    output::Outputs,
    positions,
};
use whilter_engine::book::Book;
use whilter_game::{
    ballots::{Deck, Opening},
    input::{Input, Unit},
    rules::{Game, Position},
};
use whilter_study::bookgen::{self, Builder, Draft, Ending, FULL_NODES, Goal, stats::Survey};
use whilter_sys::job::Shard;

/// With no limit given: the size of a whole book, and the time for deepening a part of one.
const DEFAULT_POSITIONS: usize = 100_000;
const DEFAULT_TIME: Duration = Duration::from_secs(600);
/// The share of its time in which a book grows. The rest is for the searches that are then due.
const GROWING_SHARE: f64 = 0.9;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Deepen only from here: a FEN, moves, an opening's name, a ballot's number or a file of those.
    /// A new file then starts as a copy of the built-in book
    #[arg(value_name = "POSITION")]
    position: Vec<OsString>,
    /// The book to make, or to extend if the file exists
    #[arg(long, value_name = "FILE", default_value = "whilter.book")]
    book: PathBuf,
    /// Grow to this many searched positions; with 0, only cover the roots
    /// [default: 100000, unless there is a time]
    #[arg(long, value_name = "N")]
    positions: Option<usize>,
    /// Stop after this time, such as 90s or 8h; a bare number is seconds
    /// [default: 10m for a POSITION, unless there is a size]
    #[arg(long = "for", value_name = "TIME", value_parser = time_or_seconds)]
    time: Option<Duration>,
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
    /// Start a new file as a copy of the built-in book
    #[arg(long)]
    from_built_in: bool,
    /// Start a new file with no roots but POSITION and those in --roots
    #[arg(long, conflicts_with = "from_built_in")]
    no_ballots: bool,
    /// Also cover the first plies of the eleven-man ballots
    #[arg(long)]
    eleven_man: bool,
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
    let focus = (!args.position.is_empty()).then(|| Input::new(&args.position));
    let inputs = [focus.iter().flat_map(Input::paths).collect(), args.roots.clone()].concat();
    let _lock = Outputs::new(false, inputs).grow(&args.book)?;
    let mut draft = args.first_draft()?;
    let mut tally = Tally::default();
    let focus = args.add_roots(&mut draft, focus.as_ref(), &mut tally)?;
    if focus.is_empty() && !args.position.is_empty() {
        return Err(usage("there is no position to grow from"));
    } else if draft.roots().is_empty() {
        return Err(usage("the book has no roots to grow from"));
    } else if args
        .shard
        .is_some_and(|shard| !focus.is_empty() && shard.part_count(focus.len() as u64) == 0)
    {
        return Err(usage("this shard gets no position; give at least one for each shard"));
    }
    let signature = bookgen::signature(args.searchers.engine.engine()?)?;
    if args.refresh {
        draft.outdate_leaves(signature);
    }
    let scored = if args.book.exists() { &args.book } else { Path::new("the built-in book") };
    growth::admit(&mut draft, signature, scored);
    if let Some(usual) = Survey::new(&draft.to_book()).totals().full_nodes()
        && args.nodes < usual
    {
        warn(format_args!("warning: --nodes is below the {usual} that the book has had so far"));
    }

    let job = job::start(args.shard.unwrap_or_default())?;
    let mut builder = Builder::new(draft, args.searchers.start(&job)?);
    let time =
        args.time.or((args.positions.is_none() && !focus.is_empty()).then_some(DEFAULT_TIME));
    let size =
        args.positions.unwrap_or(if time.is_some() { usize::MAX } else { DEFAULT_POSITIONS });
    if (1..=builder.draft.len()).contains(&size) {
        warn(format_args!(
            "warning: the book has its {size} positions already; to grow it, raise --positions"
        ));
    }
    let mut growth = Growth::begin(&args.book, &job, time);
    let until = time.and_then(|time| growth.start.checked_add(time.mul_f64(GROWING_SHARE)));
    let goal = Goal { until, focus, shard: job.shard, ..Goal::new(size, args.nodes) };
    let ending = builder.build(&goal, |book| growth.gained(book))?;
    let signalled = growth.end(&builder.draft.to_book())?;
    summarise(&args.book, &builder.draft)?;
    if ending == Ending::Stopped {
        warn(
            "searches are still due: another build of this file goes on, and --positions 0 makes just those",
        );
    }
    signalled?;
    Ok(tally.status())
}

impl Args {
    fn first_draft(&self) -> anyhow::Result<Draft> {
        if self.book.exists() {
            let name = self.book.display();
            anyhow::ensure!(
                !self.from_built_in,
                "{name} exists, and --from-built-in starts a new file; leave it out to go on"
            );
            return Ok(Draft::from(&Book::load(&self.book)?));
        }
        let mut draft = Draft::default();
        if self.from_built_in || !(self.position.is_empty() || self.no_ballots) {
            draft = Draft::from(&*Book::built_in());
        } else if !self.no_ballots {
            let ballots = Deck::ThreeMoveAll.ballots();
            draft.add_roots(ballots.iter().flat_map(Game::positions).copied());
            draft.add_roots(Opening::named_lines().flat_map(Game::positions).copied());
        }
        Ok(draft)
    }

    /// Adds the roots that the flags name, and gives those of `focus`.
    fn add_roots(
        &self,
        draft: &mut Draft,
        focus: Option<&Input>,
        tally: &mut Tally,
    ) -> anyhow::Result<Vec<Position>> {
        let mut records = |input: &Input| -> anyhow::Result<Vec<_>> {
            let mut records = Vec::new();
            for found in positions::entries(input, Unit::Position) {
                match found {
                    Ok(entry) => records.push(entry.record),
                    Err(failure) => tally.fail(&failure, None)?,
                }
            }
            Ok(records)
        };
        for roots in &self.roots {
            let games = records(&Input::new([roots]))?;
            draft.add_roots(games.iter().flat_map(|game| game.main.positions_within(self.plies)));
        }
        if self.eleven_man {
            draft.add_roots(Deck::ElevenMan.ballots().iter().map(|ballot| *ballot.position()));
        }
        let mut ends = Vec::new();
        for record in focus.map(records).transpose()?.into_iter().flatten() {
            let game = record.game();
            // The book must know the way there too.
            let gaps: Vec<_> = game.positions().iter().filter(|&&it| !draft.covers(it)).collect();
            draft.add_roots(gaps.into_iter().chain([game.position()]).copied());
            ends.push(*game.position());
        }
        Ok(ends)
    }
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
        if !draft.merge(&Book::load(path)?) {
            growth::warn_of_mixture(path);
        }
    }
    draft.to_book().save(&args.book)?;
    summarise(&args.book, &draft)?;
    Ok(ExitCode::SUCCESS)
}

fn summarise(path: &Path, draft: &Draft) -> std::io::Result<()> {
    print(format_args!("{} has {} positions", path.display(), draft.len()))
}
