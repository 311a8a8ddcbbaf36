//! The engine as an opponent: its moves, its answer to a lapse, and its answer to a draw offer.

use std::{cmp::Reverse, time::Duration};

use serde::{Deserialize, Serialize};

use super::{
    Answer, Call, Refusal,
    engines::Role,
    play::{Action, GameState},
};
use whilter_engine::{Clock, Engine, Limits, Report};
use whilter_game::{
    rules::{
        Color, Outcome,
        laws::{Act, Choice, Ending, OutOfOrder, Referee},
    },
    score::Score,
};

/// The time for a move in a game with no clock.
const MOVE_TIME: Duration = Duration::from_secs(1);
/// The nodes for weighing one choice, or a draw offer.
const WEIGHING_NODES: u64 = 500_000;
/// A lead of no more than this is not worth playing on for.
const LEVEL: Score = Score(20);
/// With more pieces than these, a level game still has play in it.
const FEW_PIECES: u32 = 14;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Turn {
    sheet: GameState,
    skill: i32,
    clock: Option<TimeLeft>,
}

/// In milliseconds.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct TimeLeft {
    remaining: u32,
    increment: u32,
}

/// What the engine does for the side whose turn it is.
pub(super) fn act(call: &Call, Turn { sheet, skill, clock }: Turn) -> Answer<Action> {
    let replay = sheet.replay()?;
    replay.ensure_in_play()?;
    let limits = clock.map_or(Limits::move_time(MOVE_TIME), |TimeLeft { remaining, increment }| {
        let [remaining, increment] =
            [remaining, increment].map(|ms| Duration::from_millis(ms.into()));
        Limits::clock(Clock { remaining, increment, moves_to_go: None })
    });
    let seed = sheet.lot.wrapping_add(sheet.round) % i32::MAX as u32 + 1;
    let action = call.search(Role { skill, seed, ..Role::ANALYST }, |engine| {
        match choose(engine, &replay.referee) {
            Some(choice) => Some(Action::from(choice)),
            None => search(engine, &replay.referee, limits).best_move().map(Action::from),
        }
    })?;
    action.ok_or_else(|| Refusal::bad(OutOfOrder::GameOver))
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct DrawAnswer {
    /// Why the draw is declined, if it is.
    refusal: Option<&'static str>,
}

/// The first player offers. The engine judges at full strength, whatever its level.
pub(super) fn judge_draw_offer(call: &Call, sheet: GameState) -> Answer<DrawAnswer> {
    let replay = sheet.replay()?;
    replay.ensure_in_play()?;
    let score =
        call.search(Role::ANALYST, |engine| weigh(engine, &replay.referee, !sheet.first_player()))?;
    let refusal = if score > LEVEL {
        Some("it likes its position")
    } else if score >= -LEVEL && replay.referee.position().piece_count() > FEW_PIECES {
        Some("there is too much play left")
    } else {
        None
    };
    Ok(DrawAnswer { refusal })
}

fn search(engine: &mut Engine, referee: &Referee, mut limits: Limits) -> Report {
    if referee.compelled_lapse().is_some() {
        limits.search_moves = referee.proper_moves();
    }
    engine.search(referee.game(), &limits)
}

/// How good the game is for `side`.
fn weigh(engine: &mut Engine, referee: &Referee, side: Color) -> Score {
    if let Some(Ending::Played(Outcome::Draw(_))) = referee.ending() {
        return Score::DRAW;
    }
    let score = search(engine, referee, Limits::nodes(WEIGHING_NODES)).score();
    if referee.position().turn() == side { score } else { -score }
}

/// The choice that leads to the best game, or the first of equals; `None` if there is no lapse.
fn choose(engine: &mut Engine, referee: &Referee) -> Option<Choice> {
    let side = referee.position().turn();
    referee.choices().into_iter().min_by_key(|&choice| {
        let mut after = referee.clone();
        Reverse(after.rule(side, Act::Choose(choice)).ok().map(|_| weigh(engine, &after, side)))
    })
}
