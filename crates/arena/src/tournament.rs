//! A whole match: enters the engines, finds the games that are still to play, and plays them.

use std::{collections::HashSet, num::NonZeroU32, time::Duration};

use super::{
    archive::{Archive, MatchHeader},
    entrant::Entrant,
    event::{Listener, MatchError, MatchEvent, MatchWarning},
    player::{EngineFailure, Player, library::SavedSettings, process::Supervision},
    provenance::{self, Provenance},
    report::text,
    runner,
    setup::{GameNumber, Setup},
    standings::Standings,
};
use whilter_sys::{job::Job, journal::Origin};
use whilter_tables::Tablebases;

/// A test with no end of its own is given up after this many repeated pairs in a row.
const HOPELESS_REPEATS: u64 = 50;

/// A match of two or more engines, as the user has asked for it.
pub struct Tournament {
    /// Its terms.
    pub setup: Setup,
    /// The tables that end games, if any do.
    pub tables: Option<Tablebases>,
    /// The pairs for each two engines. Without it, a test goes on until it is decided, and any
    /// other match plays each ballot once.
    pub rounds: Option<NonZeroU32>,
    /// The games that are played at once.
    pub jobs: usize,
    /// How far a clock may run over before the game is lost.
    pub margin: Duration,
    /// What its engines are subject to.
    pub supervision: Supervision,
}

/// Starts each engine once, so that a wrong path or option stops the match instead of losing all
/// its games. Each gets its provenance, and a name of its own.
fn enter(
    engines: &mut [Entrant],
    supervision: &Supervision,
    tell: Listener<'_>,
) -> Result<(), MatchError> {
    for index in 0..engines.len() {
        let (earlier, [engine, ..]) = engines.split_at_mut(index) else { break };
        let checksums = provenance::checksums(engine);
        let (_, found) = Player::start(engine, supervision).map_err(EngineFailure::of(engine))?;
        let own_name = found.name.filter(|name| !name.is_empty());
        let name = own_name.clone().filter(|_| engine.name.is_empty());
        engine.name = unused_name(&name.unwrap_or(engine.label().into()), earlier);
        engine.provenance = Some(Provenance { own_name, checksums, defaults: found.defaults });
        if found.has_unknown_scores {
            tell(MatchEvent::Warning(MatchWarning::UnknownScores(engine.name.clone())))?;
        }
        for option in found.unknown_options {
            tell(MatchEvent::Warning(MatchWarning::UnknownOption {
                engine: engine.name.clone(),
                option,
            }))?;
        }
    }
    Ok(())
}

fn unused_name(name: &str, others: &[Entrant]) -> String {
    let numbered = (2..).map(|copy| format!("{name} ({copy})"));
    let mut names = [name.to_owned()].into_iter().chain(numbered);
    names.find(|name| others.iter().all(|other| other.name != *name)).unwrap_or_default()
}

fn play_games(
    plan: &Tournament,
    archive: &mut Archive,
    job: &Job,
    tell: Listener<'_>,
) -> Result<Standings, MatchError> {
    let mut standings = Standings::new(plan.setup.clone(), job.shard == Default::default());
    let mut done = HashSet::new();
    let header = MatchHeader { shard: Some(job.shard.to_string()), setup: plan.setup.clone() };
    let origin = plan.origin();
    archive.admit_new_engines(&header, &origin)?;
    archive.open(header, Some(&origin), |record| {
        if done.insert(record.game) {
            standings.add(record);
        }
    })?;
    if plan.must_repeat_games() {
        tell(MatchEvent::Warning(MatchWarning::OpeningsRepeat(plan.deck_size())))?;
    }

    // A test that was over before only completes the pairs that it had begun.
    let was_over = plan.is_over(&standings);
    let end = if was_over {
        standings.end_of_begun_pairs()
    } else {
        plan.pairs().unwrap_or(u64::MAX / 2)
    };
    let games = job.shard.parts(end).flat_map(GameNumber::both_of_pair);
    let mut missing = games.filter(|game| !done.contains(game)).peekable();
    missing.peek().map(|_| archive.check_origin()).transpose()?;
    job.progress.begin("games", plan.pairs().map(|pairs| 2 * job.shard.part_count(pairs)));
    job.progress.set_done(standings.games_played());

    let mut goes_on = true;
    runner::run(plan, missing, |record| {
        archive.add(&record)?;
        standings.add(&record);
        job.progress.status(&text::standing(&standings));
        job.progress.advance(1);
        for error in plan.tables.iter().flat_map(Tablebases::take_errors) {
            tell(MatchEvent::Warning(MatchWarning::Tables(error)))?;
        }
        if record.ending.is_forfeit() {
            let (game, reason) = (record.game.0.get(), record.reason.clone());
            tell(MatchEvent::Warning(MatchWarning::Forfeit { game, reason }))?;
        }
        tell(MatchEvent::Game(&record))?;
        goes_on &= was_over || !plan.is_over(&standings);
        Ok(goes_on)
    })?;
    if plan.is_over(&standings) && !standings.has_crossed_a_bound() {
        tell(MatchEvent::Warning(MatchWarning::OpeningsExhausted))?;
    }
    Ok(standings)
}

impl Tournament {
    /// Plays the job's share of the match. If it is cancelled, it gives the standings so far.
    pub fn play(
        mut self,
        archive: &mut Archive,
        job: &Job,
        tell: Listener<'_>,
    ) -> Result<Standings, MatchError> {
        self.setup.check()?;
        if self.round_count().is_none() && job.shard != Default::default() {
            let cause = "a shard cannot see when --sprt is decided, so it needs --pairs";
            return Err(MatchError::Misuse(cause.into()));
        }
        let tell: Listener<'_> = &mut |event| job.aside(|| tell(event));
        let saved = SavedSettings::read(
            &mut self.setup.engines,
            &self.supervision,
            archive.settings_backup(),
        )?;
        let played = enter(&mut self.setup.engines, &self.supervision, tell)
            .and_then(|()| play_games(&self, archive, job, tell));
        job.progress.end();
        for failure in saved.restore() {
            tell(MatchEvent::Warning(MatchWarning::NotRestored(failure)))?;
        }
        played
    }

    /// This program, with the tables that end games and those that engines find by themselves.
    fn origin(&self) -> Origin {
        let usual = Tablebases::open_default().ok();
        let identities = [&self.tables, &usual].map(|it| it.as_ref().map(Tablebases::identity));
        Origin::now(identities.map(Option::unwrap_or_default).join(" "))
    }

    fn deck_size(&self) -> u64 {
        self.setup.openings.ballots.len() as u64
    }

    fn round_count(&self) -> Option<u64> {
        let whole_deck = self.setup.sprt.is_none().then_some(self.deck_size());
        self.rounds.map(|rounds| rounds.get().into()).or(whole_deck)
    }

    /// The pairs of the whole match, if it has an end.
    fn pairs(&self) -> Option<u64> {
        Some(self.round_count()? * self.setup.pairings().len() as u64)
    }

    fn must_repeat_games(&self) -> bool {
        self.setup.engines.iter().all(|engine| engine.limits.time.is_none())
            && self.round_count().is_none_or(|rounds| rounds > self.deck_size())
    }

    /// Whether a test is decided, or has been round the ballots and finds nothing new.
    fn is_over(&self, standings: &Standings) -> bool {
        let is_exhausted = self.round_count().is_none()
            && standings.games_played() >= 2 * self.deck_size()
            && standings.repeats_in_a_row >= HOPELESS_REPEATS;
        standings.has_crossed_a_bound() || is_exhausted
    }
}
