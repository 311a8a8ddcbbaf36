//! The match that a new network must win to replace the old one.

use std::sync::Arc;

use rayon::prelude::*;

use super::{openings::opening, random, small_engine};
use crate::{
    engine::{Engine, Limits, OptionError},
    nnue::Evaluation,
    rules::{Color, Game, Outcome},
    tablebase::Tablebases,
};

/// Pairs of games from random unbalanced starts. All networks cost the same time for a node, so
/// a node limit is fair, and it repeats exactly on a busy machine.
pub(crate) struct Gate {
    pub(crate) candidate: Evaluation,
    pub(crate) champion: Evaluation,
    pub(crate) pairs: u64,
    pub(crate) nodes: u64,
    pub(crate) seed: u64,
}

/// The pairs in which the candidate scored 0, 1/2, 1, 3/2 and 2 points.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally(pub(crate) [u64; 5]);

impl Tally {
    /// The candidate's share of the points, and its standard error.
    pub(crate) fn score(&self) -> (f64, f64) {
        let pairs = self.0.iter().sum::<u64>() as f64;
        let mean_of = |f: &dyn Fn(f64) -> f64| {
            (0..5).map(|i| self.0[i] as f64 * f(i as f64 / 4.0)).sum::<f64>() / pairs
        };
        let mean = mean_of(&|score| score);
        (mean, (mean_of(&|score| (score - mean).powi(2)) / pairs).sqrt())
    }
}

impl Gate {
    /// Plays the match on the current rayon pool.
    pub(crate) fn run(&self, on_pair: impl Fn() + Sync) -> Result<Tally, OptionError> {
        let tables = Arc::new(Tablebases::embedded());
        let engines = || {
            Ok([small_engine(&self.candidate, &tables)?, small_engine(&self.champion, &tables)?])
        };
        let pairs = (0..self.pairs).into_par_iter().map_init(engines, |engines, pair| {
            let engines = engines.as_mut().map_err(|error: &mut OptionError| error.clone())?;
            engines[1].new_game();
            // Counted from the top, so that no start is one that self-play has used.
            let start = opening(&mut engines[1], &mut random(self.seed, !pair), 60);
            let half_points = Color::ALL.map(|color| self.play(engines, start.clone(), color));
            on_pair();
            Ok(half_points[0] + half_points[1])
        });
        let mut tally = Tally::default();
        for half_points in pairs.collect::<Result<Vec<usize>, OptionError>>()? {
            tally.0[half_points] += 1;
        }
        Ok(tally)
    }

    /// The half points that the candidate scores with `color`.
    fn play(&self, engines: &mut [Engine; 2], mut game: Game, color: Color) -> usize {
        engines.iter_mut().for_each(Engine::new_game);
        loop {
            match game.outcome() {
                Some(Outcome::Win(winner)) => return if winner == color { 2 } else { 0 },
                Some(Outcome::Draw(_)) => return 1,
                None => {}
            }
            let engine = &mut engines[usize::from(game.position().turn() != color)];
            let nodes = if game.position().legal_moves().len() > 1 { self.nodes } else { 0 };
            game.push(engine.search(&game, &Limits::nodes(nodes)).lines[0].pv[0]);
        }
    }
}
