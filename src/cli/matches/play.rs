//! `whilter match` itself.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;

use super::{flags::Flags, output::Log};
use crate::cli::{
    common::{cut_short, usage, warn},
    job,
    output::Outputs,
};
use whilter_arena::{
    event::Event,
    player::process::Supervision,
    provenance,
    setup::{Openings, Setup},
    tournament::{self, Plan},
};

pub(super) fn run(flags: &Flags) -> Result<ExitCode> {
    let output = &flags.output;
    if flags.resume && !output.keeps_games() {
        return Err(usage("--resume needs the match's --pdn or --journal"));
    }
    let engines = flags.entrants()?;
    let sprt = flags.sprt()?;
    let inputs = engines.iter().flat_map(provenance::files).map(|(_, path)| path);
    let mut outputs =
        Outputs::new(output.overwrite, inputs.chain([PathBuf::from(&flags.openings)]));
    let (files, results) = output.open(&mut outputs, flags.resume)?;
    let log = Log::open(flags.log.as_deref(), &mut outputs, flags.resume)?;
    let (ballots, any_ballot_refused) = flags.ballots()?;
    let (adjudication, tables) = flags.adjudication()?;
    let openings = Openings::new(flags.openings.clone(), &ballots);

    let job = job::start(flags.shard.unwrap_or_default())?;
    let plan = Plan {
        setup: Setup { engines, gauntlet: flags.gauntlet, openings, adjudication, sprt },
        ballots,
        tables,
        rounds: flags.pairs,
        jobs: flags.jobs,
        margin: flags.time_margin.duration(),
        supervision: Supervision {
            timeout: flags.timeout.duration(),
            cancel: job.cancel.clone(),
            traffic: log.traffic(),
        },
        files,
    };
    let played = tournament::play(plan, &job, &mut |event| {
        job.aside(|| {
            if let Event::Game(record) = event
                && record.ending.is_forfeit()
            {
                warn(format_args!("game {}: {}", record.game.0, record.reason));
            }
            results.show(event)
        })
    });
    let played = played.map_err(anyhow::Error::from);
    let standings =
        played.map_err(
            |error| if output.keeps_files() { cut_short(error, "the match") } else { error },
        )?;
    let status = results.conclude(&standings)?;
    log.finish()?;

    if job.cancel.is_cancelled() && output.keeps_games() {
        warn("interrupted; the same command with --resume goes on from here");
        return Ok(ExitCode::FAILURE);
    }
    job.cancel.check()?;
    Ok(if any_ballot_refused { ExitCode::FAILURE } else { status })
}
