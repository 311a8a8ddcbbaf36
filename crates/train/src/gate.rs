//! The match that a new network must win to replace the old one.

use std::{ops::RangeInclusive, sync::Arc};

use super::{Random, TrainError, openings::opening, random, small_engine};
use whilter_arena::stats::{EloModel, Hypothesis, Pentanomial, Sprt};
use whilter_engine::{Engine, Limits, nnue::Evaluation};
use whilter_game::rules::{Color, Game, Outcome};
use whilter_sys::job::{Job, Pool};
use whilter_tables::{Tablebases, Wdl};

/// A network that is no better passes one time in twenty, and one that is 10 Elo better fails as
/// seldom.
const TEST: Sprt =
    Sprt { elo0: 0.0, elo1: 10.0, alpha: 0.05, beta: 0.05, model: EloModel::Logistic };
/// The leads at the start that leave the result most in doubt.
const UNBALANCED: RangeInclusive<i32> = 12..=50;

/// Pairs of games from random unbalanced starts. All networks cost the same time for a node, so
/// a node limit is fair, and it repeats exactly on a busy machine.
pub struct Gate {
    pub tablebases: Arc<Tablebases>,
    /// The most that are played.
    pub pairs: u64,
    pub nodes: u64,
    pub seed: u64,
}

/// What the gate says of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    Rejected,
    /// The pairs ran out first.
    Undecided,
}

impl Gate {
    /// Plays until the test is decided. It takes the pairs in order, so `threads` changes nothing.
    pub(super) fn run(
        self,
        candidate: &Evaluation,
        champion: &Evaluation,
        threads: usize,
        job: &Job,
    ) -> Result<(Verdict, Pentanomial), TrainError> {
        let Self { tablebases, pairs, nodes, seed } = self;
        let rivals =
            |_| Ok([small_engine(candidate, &tablebases)?, small_engine(champion, &tablebases)?]);
        let rivals = (0..threads).map(rivals).collect::<Result<_, TrainError>>()?;
        // Counted from the top, so that no start is one that self-play has used.
        let play = move |engines: &mut _, pair: u64| {
            play_pair(engines, &tablebases, nodes, &mut random(seed, !pair))
        };
        let results = Pool::new(rivals, &job.cancel).stream(0..pairs, play);
        job.progress.begin("gate", Some(pairs));
        let outcome =
            decide(results.map_err(TrainError::Threads)?.inspect(|_| job.progress.advance(1)));
        job.progress.end();
        job.cancel.check()?;
        Ok(outcome)
    }
}

/// Takes the candidate's half points in each pair for as long as the test needs them.
fn decide(results: impl Iterator<Item = usize>) -> (Verdict, Pentanomial) {
    let mut tally = Pentanomial::default();
    for half_points in results {
        debug_assert!(half_points <= 4, "a pair is two games");
        tally.0[half_points] += 1;
        match TEST.verdict(TEST.llr(tally)) {
            Some(Hypothesis::H1) => return (Verdict::Accepted, tally),
            Some(Hypothesis::H0) => return (Verdict::Rejected, tally),
            None => {}
        }
    }
    (Verdict::Undecided, tally)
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

/// The first engine's half points with `color`. The tables end a game that they reach.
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

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::*;

    /// How many of 100 matches pass, if each pair ends as one of `outcomes`, picked at random.
    fn passes(outcomes: &[usize], pairs: usize) -> usize {
        let passed = |&seed: &u64| {
            let mut random = random(seed, 0);
            let results = (0..pairs).map(|_| *outcomes.choose(&mut random).unwrap());
            decide(results).0 == Verdict::Accepted
        };
        (0..100).filter(passed).count()
    }

    #[test]
    fn an_equal_network_seldom_passes_however_long_the_match_and_a_better_one_does() {
        let equal = [1, 2, 2, 2, 2, 3];
        assert_eq!(passes(&[0, 1, 2, 3, 4], 1), 0);
        assert!(passes(&equal, 30) <= 5 && passes(&equal, 3000) <= 9);
        assert!(passes(&[1, 2, 2, 2, 3, 3], 3000) >= 95);
    }
}
