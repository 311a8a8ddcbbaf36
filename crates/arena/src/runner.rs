//! Plays many games at once, and hands back each as it ends.

use std::thread;

use crossbeam::channel::unbounded;

use super::{
    event::MatchError, record::GameRecord, referee::Arbiter, setup::GameNumber,
    tournament::Tournament,
};

/// Plays `games`, several at a time, and gives each record to `finished` on the calling thread.
/// That says whether more pairs are wanted; those that have begun are completed in any case.
///
/// A game is handed out only when an earlier one has been dealt with, so memory stays flat and a
/// stop takes effect at once. Every engine has ended when this returns.
pub(super) fn run(
    plan: &Tournament,
    games: impl Iterator<Item = GameNumber>,
    mut finished: impl FnMut(GameRecord) -> Result<bool, MatchError>,
) -> Result<(), MatchError> {
    let mut games = games.peekable();
    thread::scope(|scope| {
        let (assign, assignments) = unbounded();
        let (report, reports) = unbounded();
        let direct = || {
            let mut in_play = 0;
            for game in games.by_ref().take(plan.jobs) {
                let assignments = assignments.clone();
                let report = report.clone();
                thread::Builder::new()
                    .spawn_scoped(scope, move || {
                        let mut referee = Arbiter::new(plan);
                        assignments.iter().try_for_each(|game| report.send(referee.play(game)).ok())
                    })
                    .map_err(MatchError::Thread)?;
                in_play += usize::from(assign.send(game).is_ok());
            }
            drop(report);
            while in_play > 0
                && let Ok(record) = reports.recv()
            {
                in_play -= 1;
                let Some(record) = record? else { continue };
                let goes_on = finished(record)?;
                let is_wanted = |game: &GameNumber| {
                    !plan.supervision.cancel.is_cancelled() && (goes_on || !game.opens_pair())
                };
                if let Some(game) = games.next_if(is_wanted) {
                    in_play += usize::from(assign.send(game).is_ok());
                }
            }
            Ok(())
        };
        // After an error, the games in play could not be recorded, so they are not waited for.
        direct().inspect_err(|_| plan.supervision.cancel.cancel())
    })
}
