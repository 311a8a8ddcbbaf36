//! `whilter prove`, and the printing that `tb probe` shares.

use std::{process::ExitCode, time::Duration};

use serde::Serialize;

use super::{
    answers::{Tally, joined, render},
    common::{print, time_or_ms, warn},
    engine_args::{EngineArgs, cores},
    positions::{self, PositionArgs},
};
use whilter_engine::{Control, Limits, Options};
use whilter_game::input::{Failure, Place, Unit};
use whilter_study::prove::{AnnotatedLine, Prover, Soundness};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_HASH: usize = 256;

#[derive(clap::Args)]
#[command(
    mut_arg("threads", |arg| arg.help("Threads [default: one for each core]")),
    mut_arg("hash", |arg| arg.help("All the memory that it may use [default: 256]"))
)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Check composed problems for a wrong result, a second key or a dual
    #[arg(long)]
    audit: bool,
    /// Also give the best play, with its only moves starred and the tries that fail
    #[arg(long, conflicts_with = "audit")]
    pv: bool,
    /// Give up on a position after this time, such as 90s or 8h; a bare number is milliseconds
    /// [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = time_or_ms)]
    movetime: Option<Duration>,
    /// Give up on a position after this many nodes
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let defaults = Options { threads: cores(), hash: DEFAULT_HASH, ..Options::default() };
    let mut prover = Prover::new(&args.engine.options_over(defaults)?)?;
    prover.log_warnings(|cause| warn(format_args!("warning: {cause}")));
    let move_time = args.movetime.or(args.nodes.is_none().then_some(DEFAULT_TIME));
    let limits = Limits { nodes: args.nodes, move_time, ..Limits::default() };
    let (input, job) = (args.position.input(), super::job::start()?);
    let control = Control::under(&job.cancel);
    if !args.audit {
        let answers = positions::queries(&input).map(|query| {
            let (place, position) = query.map(|query| (query.place, *query.game.position()))?;
            job.progress.begin("nodes", None);
            let proof = prover.prove_with(&position, &limits, &control, |proof| {
                job.progress.set_done(proof.nodes);
                job.progress.status(&proof.in_words());
            });
            let line = args.pv.then(|| prover.best_play(&proof, &limits, &control));
            Ok(with_play(args.json, joined(place, &proof), format!("{position}  {proof}"), line))
        });
        return Tally::default().print_each(answers, args.json, &job);
    }

    let mut counts = [0; Soundness::ALL.len()];
    job.progress.begin("problems", None);
    let answers = positions::entries(&input, Unit::Position).zip(1..).map(|(entry, number)| {
        let entry = entry?;
        let problem = entry.problem().map_err(|error| Failure::new(entry.place.clone(), error))?;
        let audit = prover.audit(problem.query.game.position(), &problem.claim, &limits, &control);
        counts[audit.verdict as usize] += 1;
        job.progress.advance(1);
        let number = entry.place.game.unwrap_or(number);
        let place = Place { game: Some(number), ..entry.place };
        Ok(render(args.json, joined(place, &audit), format_args!("{number:>4}  {audit}")))
    });
    // Unlike a proof's bounds, half an audit tells nothing.
    let answers = answers.take_while(|_| !control.is_stopped());
    let status = Tally::default().print_each(answers, args.json, &job)?;
    let summary = Soundness::ALL.map(|it| format!("{} {it}", counts[it as usize])).join(", ");
    if args.json {
        warn(summary)
    } else {
        print(summary)?
    }
    Ok(status)
}

/// What was `found` of a position, which `heading` tells people, and then its play.
pub(super) fn with_play(
    as_json: bool,
    found: impl Serialize,
    heading: String,
    line: Option<AnnotatedLine>,
) -> String {
    let play = line.as_ref().map(ToString::to_string).unwrap_or_default();
    render(as_json, joined(found, line), heading + &play)
}
