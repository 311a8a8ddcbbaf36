//! The package's questions to an engine.

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};
use whilter_engine::{self as engine, Engine, Event, Purpose};
use whilter_game::{notation::parse_move, rules::Position};
use whilter_study::{
    analysis::{self, Analysis, Effort, Judgement, Summary},
    board::{Answer, Refusal},
};

use crate::{
    Context, line,
    rules::{Setup, only_game},
};

/// For a search that is given no limit.
const USUAL_TIME: Duration = Duration::from_secs(1);

impl Context<'_> {
    fn engine(&mut self) -> Answer<&mut Engine> {
        let engine = self.engine.as_mut().ok_or(Refusal::bad("there is no engine yet"))?;
        engine.obey(self.control.token());
        Ok(engine)
    }
}

/// Sets all of the options or none.
pub(crate) fn configure(context: Context, changes: BTreeMap<String, String>) -> Answer<()> {
    let old = context.engine.as_ref().map(|it| it.options().clone()).unwrap_or_default();
    let mut options = old.clone();
    changes.iter().try_for_each(|(name, value)| options.set(name, value))?;
    match context.engine {
        // After a refused `BookFile`, an engine has no book until it is told again.
        Some(engine) => engine.configure(&options).inspect_err(|_| drop(engine.configure(&old)))?,
        none => *none = Some(Engine::with_options(&options)?),
    }
    Ok(())
}

pub(crate) fn new_game(mut context: Context, (): ()) -> Answer<()> {
    context.engine().map(Engine::new_game)
}

/// A search ends at the first of these that it reaches.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub(crate) struct Limits {
    /// In plies.
    depth: Option<f64>,
    /// The positions to visit.
    nodes: Option<f64>,
    /// In milliseconds.
    movetime: Option<f64>,
    /// That of the side to move. The engine takes what the position needs.
    clock: Option<Clock>,
    /// With no other limit, search until stopped or until nothing is left to find.
    infinite: Option<bool>,
    /// How many of the best moves get a line.
    multipv: Option<f64>,
    /// Choose among these moves only.
    searchmoves: Option<Vec<String>>,
}

/// A player's time.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
struct Clock {
    /// In milliseconds.
    remaining: f64,
    /// The milliseconds that are added after each move.
    increment: Option<f64>,
    /// The moves to make before the clock is refilled.
    movestogo: Option<f64>,
}

fn count(name: &str, number: Option<f64>) -> Answer<Option<u64>> {
    match number {
        Some(it) if it < 1.0 || it.fract() != 0.0 => {
            Err(Refusal::bad(format!("{name} must be a whole number from 1, not {it}")))
        }
        _ => Ok(number.map(|it| it as u64)),
    }
}

fn time(name: &str, milliseconds: f64) -> Answer<Duration> {
    let unfit = |_| Refusal::bad(format!("{name} cannot be {milliseconds} milliseconds"));
    Duration::try_from_secs_f64(milliseconds.min(u32::MAX.into()) / 1e3).map_err(unfit)
}

impl Limits {
    fn at(self, position: &Position) -> Answer<engine::Limits> {
        let small = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
        let clock = |Clock { remaining, increment, movestogo }| -> Answer<_> {
            Ok(engine::Clock {
                // A clock that has just run out still wants a move.
                remaining: time("remaining", remaining.max(0.0))?,
                increment: time("increment", increment.unwrap_or_default())?,
                moves_to_go: count("movestogo", movestogo)?.map(small),
            })
        };
        let moves = self.searchmoves.iter().flatten().map(|text| parse_move(position, text));
        let limits = engine::Limits {
            lines: count("multipv", self.multipv)?.map(|lines| small(lines) as usize),
            depth: count("depth", self.depth)?.map(small),
            nodes: count("nodes", self.nodes)?,
            move_time: self.movetime.map(|it| time("movetime", it)).transpose()?,
            clock: self.clock.map(clock).transpose()?,
            search_moves: moves.collect::<Result<_, _>>()?,
            ..engine::Limits::default()
        };
        limits.check()?;
        Ok(limits)
    }
}

pub(crate) fn analyse(context: Context, question: (Setup, Limits)) -> Answer<Analysis> {
    search(context, question, Purpose::Analysis)
}

pub(crate) fn play(context: Context, question: (Setup, Limits)) -> Answer<Analysis> {
    search(context, question, Purpose::Play)
}

fn search(
    mut context: Context,
    (setup, limits): (Setup, Limits),
    purpose: Purpose,
) -> Answer<Analysis> {
    let (game, is_infinite) = (setup.game()?, limits.infinite == Some(true));
    let mut limits = engine::Limits { purpose, ..limits.at(game.position())? };
    if !limits.is_bounded() && !is_infinite {
        limits.move_time = Some(USUAL_TIME);
    }
    let listener = context.listener;
    let report = context.engine()?.search_with(&game, &limits, &Default::default(), |event| {
        if let Event::Progress(report) = event {
            listener(line(Analysis::new(&game, report.clone())));
        }
    });
    Ok(Analysis::new(&game, report))
}

/// A game with each move judged.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Review {
    #[serde(flatten)]
    summary: Summary,
    moves: Vec<Judgement>,
    /// The game with the review's marks, comments and better lines.
    pdn: String,
}

/// Until its last line, it tells what share is done.
pub(crate) fn review(mut context: Context, (text, limits): (String, Limits)) -> Answer<Review> {
    if limits.clock.is_some() || limits.searchmoves.is_some() || limits.multipv.is_some() {
        return Err(Refusal::bad("a review takes only depth, nodes and movetime"));
    }
    let limits = Some(limits.at(&Position::START)?).filter(engine::Limits::is_bounded);
    let (record, effort) = (only_game(&text)?, Effort { limits, ..Effort::default() });
    let Context { listener, control, .. } = context;
    let go_on = |done| {
        listener(line(done));
        !control.is_stopped()
    };
    let review = analysis::Review::new(context.engine()?, record, &effort, &go_on);
    let review = review.ok_or(Refusal::bad("the review was stopped"))?;
    let (summary, pdn) = (review.summary(), review.annotated().to_string());
    Ok(Review { summary, pdn, moves: review.judgements })
}
