//! The match that a new network must win to replace the old one.

use std::sync::Arc;

use rayon::prelude::*;

use super::{openings::opening, random, small_engine};
use crate::{
    arena::stats::Pentanomial,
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

impl Gate {
    /// Plays the match on the current rayon pool.
    pub(crate) fn run(&self, on_pair: impl Fn() + Sync) -> Result<Pentanomial, OptionError> {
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
        let mut tally = Pentanomial::default();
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
