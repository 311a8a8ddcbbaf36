//! The searching for a review: every move once, from the last back, and then the doubtful ones.

use std::collections::BTreeMap;

use super::{review::ReviewedLine, trail::Trail, turning};
use whilter_engine::{Control, Engine, Limits};
use whilter_game::notation::pdn::{GameResult, Item, Line, Record};

/// With no limit given, a game's moves share these nodes, so that a long game takes no longer.
const FIRST_LOOK_NODES: u64 = 3_000_000;
/// A shorter game gets no more nodes for each move than one of this many plies.
const SHORT_GAME: usize = 20;
/// With no limit given, the most nodes for the faults and the turning point.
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

pub(super) struct Study<'a> {
    engine: &'a mut Engine,
    effort: &'a Effort,
    go_on: &'a dyn Fn(f64) -> bool,
}

impl<'a> Study<'a> {
    pub(super) fn new(
        engine: &'a mut Engine,
        effort: &'a Effort,
        go_on: &'a dyn Fn(f64) -> bool,
    ) -> Self {
        Self { engine, effort, go_on }
    }

    /// `None` if it was called off.
    pub(super) fn game(&mut self, record: &Record) -> Option<ReviewedLine> {
        let plies = record.moves().count().max(SHORT_GAME) as u64;
        let limits = self.effort.limits.clone().unwrap_or(Limits::nodes(FIRST_LOOK_NODES / plies));
        let budget = self.effort.limits.is_none().then_some(SECOND_LOOK_NODES);
        self.engine.new_game();
        self.line(&record.main, record.result(), &limits, budget, self.go_on)
    }

    fn line(
        &mut self,
        line: &Line,
        result: GameResult,
        limits: &Limits,
        budget: Option<u64>,
        go_on: &dyn Fn(f64) -> bool,
    ) -> Option<ReviewedLine> {
        let mut trail = Trail::new(line);
        let nodes = self.first_look(&mut trail, limits, &|done| go_on(done * FIRST_LOOK_SHARE))?;
        let go_on_later = |done| go_on(FIRST_LOOK_SHARE + done * (1.0 - FIRST_LOOK_SHARE));
        self.second_look(&mut trail, result, budget.unwrap_or(nodes), &go_on_later)?;
        trail.explain_draws(self.engine, limits);

        let mut variations = BTreeMap::new();
        for (index, item) in line.items.iter().enumerate().filter(|_| self.effort.variations) {
            if let Item::Variation(variation) = item {
                // A variation has no loser, so only its faults get a second look.
                let reviewed =
                    self.line(variation, GameResult::Draw, limits, None, &|_| go_on(1.0))?;
                variations.insert(index, reviewed);
            }
        }
        (go_on(1.0) && !self.engine.is_cancelled()).then_some(ReviewedLine { trail, variations })
    }

    /// From the last move back, so that the transposition table tells each search what lay ahead.
    fn first_look(
        &mut self,
        trail: &mut Trail,
        limits: &Limits,
        go_on: &dyn Fn(f64) -> bool,
    ) -> Option<u64> {
        let steps = trail.steps.len();
        let mut nodes = 0;
        for (done, index) in (0..steps).rev().enumerate() {
            (go_on(done as f64 / steps as f64) && !self.engine.is_cancelled()).then_some(())?;
            nodes += trail.search(index, self.engine, limits, Engine::search);
        }
        trail.back_up();
        Some(nodes)
    }

    fn second_look(
        &mut self,
        trail: &mut Trail,
        result: GameResult,
        budget: u64,
        go_on: &dyn Fn(f64) -> bool,
    ) -> Option<()> {
        let mut spent = 0;
        while let Some((index, wanted)) = turning::next_search(trail, result, budget) {
            let nodes = wanted.min(budget.saturating_sub(spent));
            if nodes <= trail.steps[index].effort {
                break;
            }
            let control = Control::new();
            spent +=
                trail.search(index, self.engine, &Limits::nodes(nodes), |engine, game, limits| {
                    engine.search_with(game, limits, &control, |_| {
                        if !go_on(spent as f64 / budget as f64) {
                            control.stop();
                        }
                    })
                });
            (!control.is_stopped()).then_some(())?;
            trail.back_up();
        }
        Some(())
    }
}
