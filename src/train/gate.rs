//! The match that a new network must win to replace the old one.

use std::{ops::RangeInclusive, sync::Arc};

use rayon::prelude::*;

use super::{Random, openings::opening, random, small_engine};
use crate::{
    arena::stats::Pentanomial,
    engine::{Engine, Limits, OptionError},
    nnue::Evaluation,
    rules::{Color, Game, Outcome},
    tablebase::{Tablebases, Wdl},
};

/// The leads at the start that leave the result most in doubt.
const UNBALANCED: RangeInclusive<i32> = 12..=50;

/// Pairs of games from random unbalanced starts. All networks cost the same time for a node, so
/// a node limit is fair, and it repeats exactly on a busy machine.
pub(crate) struct Gate {
    pub(crate) candidate: Evaluation,
    pub(crate) champion: Evaluation,
    pub(crate) tablebases: Arc<Tablebases>,
    pub(crate) pairs: u64,
    pub(crate) nodes: u64,
    pub(crate) seed: u64,
}

impl Gate {
    /// Plays the match on the current rayon pool.
    pub(crate) fn run(&self, on_pair: impl Fn() + Sync) -> Result<Pentanomial, OptionError> {
        let tables = &self.tablebases;
        let engines =
            || Ok([small_engine(&self.candidate, tables)?, small_engine(&self.champion, tables)?]);
        let pairs = (0..self.pairs).into_par_iter().map_init(engines, |engines, pair| {
            let engines = engines.as_mut().map_err(|error: &mut OptionError| error.clone())?;
            // Counted from the top, so that no start is one that self-play has used.
            let half_points = play_pair(engines, tables, self.nodes, &mut random(self.seed, !pair));
            on_pair();
            let mut tally = Pentanomial::default();
            tally.0[half_points] = 1;
            Ok(tally)
        });
        pairs.try_reduce(Pentanomial::default, |left, right| Ok(left + right))
    }
}

/// The half points that the first engine scores from both sides of a random start.
pub(super) fn play_pair(
    engines: &mut [Engine; 2],
    judge: &Tablebases,
    nodes: u64,
    random: &mut Random,
) -> usize {
    engines[1].new_game();
    let start = opening(&mut engines[1], random, UNBALANCED);
    Color::ALL.into_iter().map(|color| play(engines, judge, nodes, start.clone(), color)).sum()
}

/// The half points that the first engine scores with `color`. The tables end a game that they reach.
fn play(
    engines: &mut [Engine; 2],
    judge: &Tablebases,
    nodes: u64,
    mut game: Game,
    color: Color,
) -> usize {
    engines.iter_mut().for_each(Engine::new_game);
    loop {
        let result = match game.outcome() {
            Some(Outcome::Win(_)) => Some(Wdl::Loss),
            Some(Outcome::Draw(_)) => Some(Wdl::Draw),
            None => judge.wdl(game.position()),
        };
        let is_first = game.position().turn() == color;
        if let Some(result) = result {
            return if is_first { result } else { -result } as usize;
        }
        let nodes = if game.position().legal_moves().len() > 1 { nodes } else { 0 };
        game.push(
            engines[usize::from(!is_first)].search(&game, &Limits::nodes(nodes)).lines[0].pv[0],
        );
    }
}
