//! Makes openings in which one side is near the edge of losing.
//!
//! From an even start, good engines draw; from a lost one, each wins once. Only in between does a
//! pair of games tell which is the better.

use std::{collections::HashSet, ops::RangeInclusive};

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;

use whilter_engine::{Engine, Limits};
use whilter_game::{
    rules::{Game, Position},
    score::Score,
};
use whilter_sys::job::Pool;

/// The most random moves that are added to a ballot.
const MOST_PLIES: usize = 4;
/// The full search takes this many times the nodes of the one that weeds out most candidates.
const SCREENING_RATIO: u64 = 32;

/// The candidates that each engine tries at a time.
const BATCH: u64 = 64;
/// The search is given up after this many candidates in a row have failed.
const PATIENCE: u64 = 5000;

/// How candidates are made and judged.
pub struct UnbalancedOpenings {
    /// What random moves are added to.
    pub ballots: Vec<Game>,
    /// How far ahead either side must be, in hundredths of a man.
    pub lead: RangeInclusive<u32>,
    /// The search that judges a candidate.
    pub nodes: u64,
    /// Another number gives other openings.
    pub seed: u64,
}

impl UnbalancedOpenings {
    /// Different openings with their scores, until no more can be found or the job is cancelled.
    pub fn openings(&self, pool: &mut Pool<Engine>) -> impl Iterator<Item = (Position, Score)> {
        let size = BATCH * pool.workers().len() as u64;
        let batches = (0..).map(move |batch| {
            let numbers = Vec::from_iter(batch * size..(batch + 1) * size);
            pool.map(&numbers, |engine, &number| self.try_candidate(engine, number))
        });
        let mut seen = HashSet::new();
        let candidates = batches.take_while(move |batch| batch.len() as u64 == size).flatten();
        let candidates =
            candidates.map(move |found| found.filter(|&(position, _)| seen.insert(position)));
        let mut failures = 0;
        let hopeful = candidates.take_while(move |found| {
            failures = if found.is_some() { 0 } else { failures + 1 };
            failures < PATIENCE
        });
        hopeful.flatten()
    }

    /// The candidate with this number and its score, if it is good enough. It depends on nothing
    /// else, so any number of threads find the same openings.
    fn try_candidate(&self, engine: &mut Engine, number: u64) -> Option<(Position, Score)> {
        let game = Game::new(self.candidate(number)?);
        engine.new_game();
        let (low, high) = self.lead.clone().into_inner();
        let mut score_within = |nodes, lead: RangeInclusive<u32>| {
            let score = engine.search(&game, &Limits::nodes(nodes)).score();
            lead.contains(&score.centimen()?.unsigned_abs()).then_some(score)
        };
        score_within(self.nodes / SCREENING_RATIO, low / 2..=high + high / 2)?;
        Some((*game.position(), score_within(self.nodes, low..=high)?))
    }

    fn candidate(&self, number: u64) -> Option<Position> {
        let mut random = Pcg64::seed_from_u64(self.seed.rotate_left(32) ^ number);
        let mut position = *self.ballots.choose(&mut random)?.position();
        let mut plies = random.random_range(0..=MOST_PLIES);
        // Exchanges are played out, so that the first move of the game is a real choice.
        while plies > 0 || position.has_capture() {
            position = position.play(*position.legal_moves().choose(&mut random)?);
            plies = plies.saturating_sub(1);
        }
        Some(position)
    }
}
