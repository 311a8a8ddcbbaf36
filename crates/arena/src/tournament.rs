//! A whole match: enters the engines, finds the games that are still to play, and plays them.

use std::{num::NonZeroU32, time::Duration};

use super::{
    archive::{Archive, Files},
    entrant::Entrant,
    event::{Error, Event, Listener, Warning},
    journal::GameSet,
    player::{Player, Unfit, library::SavedSettings, process::Supervision},
    provenance::{self, Provenance},
    report::text,
    runner::{self, Next},
    setup::{GameNumber, Setup},
    standings::Standings,
};
use whilter_game::rules::Game;
use whilter_sys::job::Job;
use whilter_tables::Tablebases;

/// A test with no end of its own is given up after this many repeated pairs in a row.
const HOPELESS_REPEATS: u64 = 50;

/// What the user has asked for.
pub struct Plan {
    pub setup: Setup,
    pub ballots: Vec<Game>,
    /// The tables that end games, if any do.
    pub tables: Option<Tablebases>,
    /// The pairs for each two engines. Without it, a test goes on until it is decided, and any
    /// other match plays each ballot once.
    pub rounds: Option<NonZeroU32>,
    /// The games that are played at once.
    pub jobs: usize,
    /// How far a clock may run over before the game is lost.
    pub margin: Duration,
    pub supervision: Supervision,
    pub files: Files,
}

/// Plays the job's share of the match. If it is cancelled, it gives the standings so far.
pub fn play(mut plan: Plan, job: &Job, tell: Listener<'_>) -> Result<Standings, Error> {
    let saved = SavedSettings::read(&mut plan.setup.engines, &plan.supervision)?;
    let played = enter(&mut plan.setup.engines, &plan.supervision, tell)
        .and_then(|()| play_games(&plan, job, tell));
    job.progress.end();
    for unfit in saved.restore() {
        tell(Event::Warning(Warning::NotRestored(unfit)))?;
    }
    played
}

/// Starts each engine once, so that a wrong path or option stops the match instead of losing all
/// its games. Each gets its provenance, and a name of its own.
fn enter(
    engines: &mut [Entrant],
    supervision: &Supervision,
    tell: Listener<'_>,
) -> Result<(), Error> {
    for index in 0..engines.len() {
        let (earlier, [engine, ..]) = engines.split_at_mut(index) else { break };
        let checksums = provenance::checksums(engine);
        let (_, found) = Player::start(engine, supervision).map_err(Unfit::of(engine))?;
        let own_name = found.name.filter(|name| !name.is_empty());
        let name = own_name.clone().filter(|_| engine.name.is_empty());
        engine.name = unused_name(&name.unwrap_or(engine.label().into()), earlier);
        engine.provenance = Some(Provenance { own_name, checksums, defaults: found.defaults });
        for option in found.unknown_options {
            tell(Event::Warning(Warning::UnknownOption { engine: engine.name.clone(), option }))?;
        }
    }
    Ok(())
}

fn unused_name(name: &str, others: &[Entrant]) -> String {
    let numbered = (2..).map(|copy| format!("{name} ({copy})"));
    let mut names = [name.to_owned()].into_iter().chain(numbered);
    names.find(|name| others.iter().all(|other| other.name != *name)).unwrap_or_default()
}

fn play_games(plan: &Plan, job: &Job, tell: Listener<'_>) -> Result<Standings, Error> {
    let mut standings = Standings::new(plan.setup.clone(), job.shard == Default::default());
    let mut done = GameSet::default();
    let archive = Archive::open(&plan.files, &plan.setup, job.shard, |record| {
        if done.insert(record.game) {
            standings.add(record);
        }
    })?;
    if archive.setup.engines.iter().any(|engine| engine.provenance.is_none()) {
        tell(Event::Warning(Warning::NoChecksums))?;
    }
    if plan.must_repeat_games() {
        tell(Event::Warning(Warning::OpeningsRepeat(plan.ballots.len() as u64)))?;
    }

    // A test that was over before only completes the pairs that it had begun.
    let was_over = plan.is_over(&standings);
    let end = if was_over {
        standings.end_of_begun_pairs()
    } else {
        plan.pairs().unwrap_or(u64::MAX / 2)
    };
    let games = job.shard.parts(end).flat_map(GameNumber::both_of_pair);
    job.progress.begin("games", plan.pairs().map(|pairs| 2 * job.shard.part_count(pairs)));
    job.progress.set_done(standings.games_played());

    let mut next = Next::GoOn;
    runner::run(plan, games.filter(|&game| !done.contains(game)), |record| {
        archive.add(&record)?;
        standings.add(&record);
        job.progress.status(&text::standing(&standings));
        job.progress.advance(1);
        for error in plan.tables.iter().flat_map(Tablebases::take_errors) {
            tell(Event::Warning(Warning::Tables(error)))?;
        }
        tell(Event::Game(&record))?;
        if !was_over && plan.is_over(&standings) {
            next = Next::Finish;
        }
        Ok(next)
    })?;
    if plan.is_over(&standings) && !standings.has_crossed_a_bound() {
        tell(Event::Warning(Warning::OpeningsExhausted))?;
    }
    Ok(standings)
}

impl Plan {
    fn round_count(&self) -> Option<u64> {
        let whole_deck = self.setup.sprt.is_none().then_some(self.ballots.len() as u64);
        self.rounds.map(|rounds| rounds.get().into()).or(whole_deck)
    }

    /// The pairs of the whole match, if it has an end.
    fn pairs(&self) -> Option<u64> {
        Some(self.round_count()? * self.setup.schedule().pairings.len() as u64)
    }

    fn must_repeat_games(&self) -> bool {
        self.setup.engines.iter().all(|engine| engine.limits.time.is_none())
            && self.round_count().is_none_or(|rounds| rounds > self.ballots.len() as u64)
    }

    /// Whether a test is decided, or has been round the ballots and finds nothing new.
    fn is_over(&self, standings: &Standings) -> bool {
        let is_exhausted = self.round_count().is_none()
            && standings.games_played() >= 2 * self.ballots.len() as u64
            && standings.repeats_in_a_row >= HOPELESS_REPEATS;
        standings.has_crossed_a_bound() || is_exhausted
    }
}
