//! The searching for a review: every move once, from the last back, and then the doubtful ones.

use super::{
    evaluated::{EvaluatedLine, Turn},
    turning,
};
use whilter_engine::{Control, Engine, Limits};
use whilter_game::notation::pdn::{GameResult, Item, Line, Record};
use whilter_sys::job::Cancelled;

/// With no limit given, a game's moves share these nodes, so that a long game takes no longer.
const FIRST_LOOK_NODES: u64 = 3_000_000;
/// A shorter game gets no more nodes for each move than one of this many plies.
const SHORT_GAME: usize = 20;
/// With no limit given, the most nodes for the faults, the turning point and the best rivals.
const SECOND_LOOK_NODES: u64 = 20_000_000;
/// About the share of a review's time that its first look takes.
const FIRST_LOOK_SHARE: f64 = 0.2;

/// How much a review searches.
#[derive(Clone, Debug, Default)]
pub struct Effort {
    /// For the first look at each move. The second look then gets as many nodes as the first took.
    pub limits: Option<Limits>,
    /// Whether the author's variations are checked too.
    pub variations: bool,
}

pub(super) struct Scheduler<'a> {
    pub(super) engine: &'a mut Engine,
    pub(super) effort: &'a Effort,
    /// Stops the whole review.
    pub(super) control: &'a Control,
    /// Hears what share is done.
    pub(super) progress: &'a dyn Fn(f64),
    pub(super) done: f64,
}

impl Scheduler<'_> {
    pub(super) fn game(mut self, record: &Record) -> Result<EvaluatedLine, Cancelled> {
        let plies = record.moves().count().max(SHORT_GAME) as u64;
        let limits = self.effort.limits.clone().unwrap_or(Limits::nodes(FIRST_LOOK_NODES / plies));
        let budget = self.effort.limits.is_none().then_some(SECOND_LOOK_NODES);
        self.engine.new_game();
        let line = self.line(&record.main, record.result(), &limits, budget)?;
        self.advance(1.0).map(|()| line)
    }

    fn line(
        &mut self,
        line: &Line,
        result: GameResult,
        limits: &Limits,
        budget: Option<u64>,
    ) -> Result<EvaluatedLine, Cancelled> {
        let mut evaluated = EvaluatedLine::new(line);
        let (count, mut first_look) = (evaluated.turns.len() as f64, 0);
        // From the last move back, so that the transposition table tells each search what lay ahead.
        for (turn, done) in evaluated.turns.iter_mut().rev().zip(0..) {
            self.advance(FIRST_LOOK_SHARE * f64::from(done) / count)?;
            first_look += self.search(turn, limits);
        }
        evaluated.back_up();

        let (budget, mut spent) = (budget.unwrap_or(first_look), 0);
        while let Some((index, wanted)) = turning::next_search(&evaluated.turns, result, budget)
            && let nodes = wanted.min(budget.saturating_sub(spent))
            && nodes > evaluated.turns[index].effort
        {
            self.advance(
                FIRST_LOOK_SHARE + (1.0 - FIRST_LOOK_SHARE) * spent as f64 / budget as f64,
            )?;
            spent += self.search(&mut evaluated.turns[index], &Limits::nodes(nodes));
            evaluated.back_up();
        }
        evaluated.nodes = first_look + spent;
        evaluated.explain_draws(self.engine, limits);

        for (index, item) in line.items.iter().enumerate().filter(|_| self.effort.variations) {
            if let Item::Variation(variation) = item {
                // A variation has no loser, and so no turning point.
                let checked = self.line(variation, GameResult::Draw, limits, None)?;
                evaluated.variations.insert(index, checked);
            }
        }
        Ok(evaluated)
    }

    fn search(&mut self, turn: &mut Turn, limits: &Limits) -> u64 {
        turn.search(self.engine, limits, |engine, game, limits| {
            engine.search_with(game, limits, self.control, |_| (self.progress)(self.done))
        })
    }

    fn advance(&mut self, done: f64) -> Result<(), Cancelled> {
        self.done = self.done.max(done);
        (self.progress)(self.done);
        if self.engine.is_cancelled() { Err(Cancelled) } else { self.control.token().check() }
    }
}
