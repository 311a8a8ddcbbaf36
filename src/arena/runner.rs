//! Plays many games at once, and hands back each as it ends.

use std::{io, sync::atomic::Ordering, thread};

use crossbeam::channel::unbounded;

use super::{
    entrant::Entrant,
    player::{self, Failure, process::Supervision},
    record::GameRecord,
    referee::{Conditions, Referee},
    setup::GameNumber,
};

/// Whether more pairs are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Next {
    GoOn,
    /// Complete the pairs that have begun, and start no more.
    Finish,
}

/// An engine that cannot take part.
#[derive(Debug, thiserror::Error)]
#[error("{engine} {failure}")]
pub(crate) struct UnfitEngine {
    engine: String,
    failure: Failure,
}

/// Starts each engine once, so that a wrong path or option stops the match instead of losing all
/// its games, and gives each a name of its own. Returns warnings.
pub(crate) fn register(
    engines: &mut [Entrant],
    supervision: &Supervision,
) -> Result<Vec<String>, UnfitEngine> {
    let mut warnings = Vec::new();
    for index in 0..engines.len() {
        let (earlier, [engine, ..]) = engines.split_at_mut(index) else { break };
        let unfit = |failure| UnfitEngine { engine: engine.label().into(), failure };
        let (_, introduction) = player::start(engine, supervision).map_err(unfit)?;
        let name = introduction.name.filter(|own| engine.name.is_empty() && !own.is_empty());
        let name = name.unwrap_or_else(|| engine.label().into());
        engine.name = name.clone();
        for copy in 2.. {
            if earlier.iter().all(|other| other.name != engine.name) {
                break;
            }
            engine.name = format!("{name} ({copy})");
        }
        let unknown = introduction.unknown_options.iter();
        warnings.extend(unknown.map(|option| format!("{} has no option {option}", engine.name)));
    }
    Ok(warnings)
}

/// Plays `games`, `jobs` at a time, and gives each record to `finished` on the calling thread.
///
/// A game is handed out only when an earlier one has been dealt with, so memory stays flat and a
/// stop takes effect at once. Every engine has ended when this returns.
pub(crate) fn run<E: From<io::Error>>(
    conditions: &Conditions,
    games: impl Iterator<Item = GameNumber>,
    jobs: usize,
    mut finished: impl FnMut(GameRecord) -> Result<Next, E>,
) -> Result<(), E> {
    let mut games = games.peekable();
    thread::scope(|scope| {
        let (assign, assignments) = unbounded();
        let (report, reports) = unbounded();
        let direct = || {
            let mut in_play = 0;
            for game in games.by_ref().take(jobs) {
                let (assignments, report) = (assignments.clone(), report.clone());
                thread::Builder::new().spawn_scoped(scope, move || {
                    let mut referee = Referee::new(conditions);
                    assignments.iter().try_for_each(|game| report.send(referee.play(game)).ok())
                })?;
                in_play += usize::from(assign.send(game).is_ok());
            }
            drop(report);
            while in_play > 0
                && let Ok(record) = reports.recv()
            {
                in_play -= 1;
                let Some(record) = record else { continue };
                let next = finished(record)?;
                let is_wanted = |game: &GameNumber| {
                    !conditions.supervision.is_interrupted()
                        && (next == Next::GoOn || !game.opens_pair())
                };
                if let Some(game) = games.next_if(is_wanted) {
                    in_play += usize::from(assign.send(game).is_ok());
                }
            }
            Ok(())
        };
        // After an error, the games in play could not be recorded, so they are not waited for.
        direct().inspect_err(|_| conditions.supervision.interrupted.store(true, Ordering::Relaxed))
    })
}
