//! Plays a match and shows its progress.

use std::{
    process::ExitCode,
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use super::flags::Flags;
use crate::{
    arena::{
        archive::{Archive, Existing},
        journal::GameSet,
        player::process::Supervision,
        record::GameRecord,
        referee::Conditions,
        report::text,
        runner::{self, Next},
        setup::{GameNumber, Openings, Setup},
        standings::Standings,
    },
    cli::common::{cut_short, print, usage, warn},
    tablebase::Tablebases,
};

/// How often the standing is printed when stderr is not a terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(15);

pub(super) fn run(flags: Flags) -> Result<ExitCode> {
    let output = &flags.output;
    if flags.resume && output.pdn.is_none() && output.journal.is_none() {
        return Err(usage("--resume needs the match's --pdn or --journal"));
    }
    output.check(&[flags.openings.as_str().into()])?;
    let (conditions, any_ballot_refused) = prepare(&flags)?;
    let setup = &conditions.setup;

    let (mut standings, mut done) =
        (Standings::new(setup.clone(), flags.shard.is_none()), GameSet::default());
    let existing = match (flags.resume, output.overwrite) {
        (true, _) => Existing::Resume,
        (_, true) => Existing::Overwrite,
        _ => Existing::Refuse,
    };
    let archive = Archive::open(
        setup,
        output.journal.as_deref(),
        output.pdn.as_deref(),
        existing,
        |record| {
            if done.insert(record.game) {
                standings.add(record);
            }
        },
    )?;

    let (games, total) = games_to_play(&flags, &conditions, &standings, &done);
    let was_open = standings.verdict.is_none();
    let mut progress = Progress::new(total, &standings);
    let played = runner::run(&conditions, games, flags.jobs, |record| -> Result<Next> {
        archive.add(&record)?;
        standings.add(&record);
        for error in conditions.tables.iter().flat_map(Tablebases::take_errors) {
            progress.bar.suspend(|| warn(format_args!("warning: {error}")));
        }
        progress.show(&record, &standings);
        if output.json {
            progress.bar.suspend(|| print(serde_json::to_string(&record)?))?;
        }
        Ok(if was_open && standings.verdict.is_some() { Next::Finish } else { Next::GoOn })
    });
    progress.bar.finish_and_clear();
    let keeps_files = output.files().next().is_some();
    played.map_err(|error| if keeps_files { cut_short(error, "the match") } else { error })?;
    output.conclude(&standings)?;

    let interrupted = conditions.supervision.is_interrupted();
    if interrupted && (output.pdn.is_some() || output.journal.is_some()) {
        warn("interrupted; the same command with --resume goes on from here");
    } else if interrupted {
        warn("interrupted");
    }
    Ok(if interrupted || any_ballot_refused { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Checks the flags, the openings and the engines. Also says whether any opening was refused.
fn prepare(flags: &Flags) -> Result<(Conditions, bool)> {
    let (mut engines, sprt) = (flags.entrants()?, flags.sprt()?);
    let (ballots, any_refused) = flags.ballots()?;
    let (adjudication, tables) = flags.adjudication()?;
    let supervision =
        Supervision { timeout: flags.timeout.duration(), interrupted: Arc::default() };
    let interrupted = Arc::clone(&supervision.interrupted);
    ctrlc::set_handler(move || interrupted.store(true, Ordering::Relaxed))
        .context("cannot catch Ctrl-C")?;
    for warning in runner::register(&mut engines, &supervision)? {
        warn(format_args!("warning: {warning}"));
    }
    let openings = Openings::new(flags.openings.clone(), &ballots);
    let setup = Setup { engines, gauntlet: flags.gauntlet, openings, adjudication, sprt };
    Ok((
        Conditions { setup, ballots, tables, margin: flags.time_margin.duration(), supervision },
        any_refused,
    ))
}

/// The games that are still to play, and the number in this run's whole share if it has an end.
fn games_to_play<'a>(
    flags: &Flags,
    conditions: &Conditions,
    standings: &Standings,
    done: &'a GameSet,
) -> (impl Iterator<Item = GameNumber> + use<'a>, Option<u64>) {
    let (setup, ballots) = (&conditions.setup, conditions.ballots.len() as u64);
    let rounds =
        flags.pairs.map(|pairs| pairs.get().into()).or(setup.sprt.is_none().then_some(ballots));
    let has_no_clock = setup.engines.iter().all(|engine| engine.limits.time.is_none());
    if has_no_clock && rounds.is_none_or(|rounds| rounds > ballots) {
        warn(format_args!(
            "warning: after {ballots} pairs the openings repeat, and without a clock so may the \
             games, which would make the margin too small"
        ));
    }
    let pairs = rounds.map(|rounds| rounds * setup.schedule().pairings.len() as u64);
    // A test that was decided before only completes the pairs that it had begun.
    let is_decided = standings.verdict.is_some();
    let end =
        if is_decided { standings.end_of_begun_pairs() } else { pairs.unwrap_or(u64::MAX / 2) };
    let shard = flags.shard.unwrap_or_default();
    let games =
        shard.parts(end).flat_map(GameNumber::both_of_pair).filter(|&game| !done.contains(game));
    (games, pairs.map(|pairs| 2 * shard.part_count(pairs)))
}

/// The standing: a live line on a terminal, and a line now and then in a log.
struct Progress {
    bar: ProgressBar,
    last_logged: Instant,
}

impl Progress {
    fn new(games: Option<u64>, standings: &Standings) -> Self {
        let (bar, template) = match games {
            Some(games) => (ProgressBar::new(games), "{pos}/{len} games, {eta} left: {wide_msg}"),
            None => (ProgressBar::no_length(), "{pos} games in {elapsed}: {wide_msg}"),
        };
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = bar.with_style(style).with_position(standings.games_played());
        bar.reset_eta();
        bar.set_message(text::standing(standings));
        Self { bar, last_logged: Instant::now() }
    }

    fn show(&mut self, record: &GameRecord, standings: &Standings) {
        if record.ending.is_forfeit() {
            self.bar.suspend(|| warn(format_args!("game {}: {}", record.game.0, record.reason)));
        }
        if !self.bar.is_hidden() {
            self.bar.inc(1);
            self.bar.set_message(text::standing(standings));
        } else if self.last_logged.elapsed() >= LOG_INTERVAL {
            self.last_logged = Instant::now();
            warn(format_args!("{} games: {}", standings.games_played(), text::standing(standings)));
        }
    }
}
