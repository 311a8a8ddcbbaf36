//! Problems: what one claims, and what a move is worth beside the best.

use serde::{Deserialize, Serialize};
use whilter_engine::{Engine, Limits};
use whilter_game::{
    input::Claim,
    notation::parse_move,
    rules::{Game, Move},
    score::Wdl,
};

use super::{Answer, Call, Evaluation, Path, Played, engines::Role, games::GameRef};

/// Someone is waiting to hear whether a move is right.
const WEIGHING_NODES: u64 = 1_500_000;

/// A game of a collection, as a problem.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Posed {
    title: String,
    start: String,
    #[cfg_attr(
        test,
        ts(type = "{ value: Wdl | null, best: string[], avoid: string[], solution: string[] }")
    )]
    claim: Claim,
}

pub(super) fn pose(call: &Call, wanted: GameRef) -> Answer<Posed> {
    let number = wanted.number;
    wanted.lend(call, |file, record| {
        let row = file.rows.get(&number).cloned();
        let (start, claim) = row.unwrap_or_else(|| Ok((*record.start(), Claim::from(record))))?;
        let title =
            record.tag("Event").filter(|&title| title != "?").unwrap_or_default().to_owned();
        Ok(Posed { title, start: start.to_string(), claim })
    })?
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Trial {
    #[serde(flatten)]
    path: Path,
    r#move: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Comparison {
    /// None if there is no move.
    best: Option<Weighed>,
    tried: Option<Weighed>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Weighed {
    #[serde(flatten)]
    played: Played,
    /// For the side that makes the move: the proven result, or else the likely one.
    value: Wdl,
    evaluation: Evaluation,
}

/// Sets a move of a problem beside the best one.
pub(super) fn weigh(call: &Call, trial: Trial) -> Answer<Comparison> {
    let game = trial.path.game()?;
    let tried = trial.r#move.map(|text| parse_move(game.position(), &text)).transpose()?;
    call.search(Role { solves: true, ..Role::ANALYST }, |engine| {
        let best = best_of(engine, &game, None);
        let tried = tried.and_then(|mv| match &best {
            Some(best) if best.played.r#move == mv.to_string() => Some(best.clone()),
            _ => best_of(engine, &game, Some(mv)),
        });
        Comparison { best, tried }
    })
}

fn best_of(engine: &mut Engine, game: &Game, only: Option<Move>) -> Option<Weighed> {
    let limits = Limits { search_moves: Vec::from_iter(only), ..Limits::nodes(WEIGHING_NODES) };
    let report = engine.search(game, &limits);
    Some(Weighed {
        played: Played::new(game.position(), report.best_move()?),
        value: report.score().likely_result(),
        evaluation: Evaluation::new(report.value(), game.position().turn()),
    })
}
