//! How hard a move is to answer.
//!
//! A deep search says which replies hold. A shallow one stands for a fallible opponent, and says
//! how likely each is to be chosen. The pressure is the chance of all those that do not hold.

use serde::Serialize;
use whilter_game::{
    rules::{Game, Move, Position},
    score::{Assessment, Score},
};
use whilter_sys::cpu::{Simd, dispatch};

use super::{Engine, Limits, Line, Purpose};
use crate::nnue::{Evaluation, Evaluator};

/// A reply holds if it gives away fewer thousandths of the point: half of what a result is worth.
const HOLDING_LOSS: u32 = 250;
/// The quiet plies that an opponent sees beyond its move, each as often as the others.
const HORIZONS: [u32; 3] = [0, 1, 3];
/// A move that looks this many hundredths of a man worse is chosen `e` times less often.
const TEMPERATURE: f64 = 30.0;
/// The plies of a refutation that are worth reading.
const REFUTATION_PLIES: usize = 7;

/// A plain alpha-beta search of a few plies, with no memory and no endgame tables.
pub struct ShallowSearch {
    evaluator: Evaluator,
    simd: Simd,
}

impl ShallowSearch {
    /// One that judges positions by `evaluation`.
    pub fn new(evaluation: Evaluation) -> Self {
        Self { evaluator: Evaluator::new(evaluation), simd: Simd::chosen() }
    }

    /// The score for the side to move, `depth` quiet plies on. Captures are always played out.
    pub fn score(&mut self, position: &Position, depth: u32) -> Score {
        self.search(position, depth, -Score::MAX_ESTIMATE, Score::MAX_ESTIMATE)
    }

    fn search(&mut self, position: &Position, depth: u32, mut alpha: Score, beta: Score) -> Score {
        let is_quiet = !position.has_capture();
        if is_quiet && depth == 0 && position.has_step() {
            return dispatch!(self.simd, kernel => self.evaluator.evaluate(kernel, position));
        }
        let depth = depth.saturating_sub(is_quiet.into());
        position.for_each_move(|mv| {
            if alpha < beta {
                alpha = alpha.max(-self.search(&position.play(mv), depth, -beta, -alpha));
            }
        });
        alpha
    }

    /// Each move, with the chance that a fallible player chooses it.
    pub fn odds(&mut self, position: &Position) -> Vec<(Move, f64)> {
        let mut odds = Vec::from_iter(position.distinct_moves().into_iter().map(|mv| (mv, 0.0)));
        for horizon in HORIZONS {
            let mut appeal =
                |mv| (f64::from(-self.score(&position.play(mv), horizon).0) / TEMPERATURE).exp();
            let appeals = Vec::from_iter(odds.iter().map(|&(mv, _)| appeal(mv)));
            let total = appeals.iter().sum::<f64>() * HORIZONS.len() as f64;
            odds.iter_mut().zip(appeals).for_each(|((_, chance), it)| *chance += it / total);
        }
        odds
    }
}

/// What a move leaves the opponent to find.
///
/// ```
/// use whilter_engine::{Engine, Limits};
/// use whilter_game::{notation::parse_move, rules::Game};
///
/// let game = Game::new("W:WK22,K27:B13,K14,K15".parse()?);
/// let mv = parse_move(game.position(), "27-23")?;
/// let traps = Engine::new()?.traps(&game, mv, &Limits::depth(8));
/// assert!(!traps.holds.is_empty() && (0.0..1.0).contains(&traps.pressure));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Traps {
    /// The chance that a fallible opponent goes wrong at once, from 0 to 1.
    pub pressure: f64,
    /// The replies that keep the opponent's result, best first.
    pub holds: Vec<Move>,
    /// The likeliest of the others, if there are any.
    pub trap: Option<WrongReply>,
}

/// A reply that gives away the opponent's result.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WrongReply {
    /// The reply.
    #[serde(rename = "move")]
    pub mv: Move,
    /// What it leaves to the side that set the trap.
    #[serde(flatten)]
    pub value: Assessment,
    /// The play that punishes it.
    pub refutation: Vec<Move>,
}

impl Traps {
    /// From a line for each reply, best first, and the [`odds`](ShallowSearch::odds) of each.
    pub fn new(replies: &[Line], odds: &[(Move, f64)]) -> Self {
        let best = replies.first().map_or(0, |line| line.score.expectation());
        let (good, wrong): (Vec<_>, Vec<_>) =
            replies.iter().partition(|line| best < line.score.expectation() + HOLDING_LOSS);
        let chance = |line: &Line| odds.iter().find(|it| it.0 == line.pv[0]).map_or(0.0, |it| it.1);
        let likeliest = wrong.iter().copied().max_by(|a, b| chance(a).total_cmp(&chance(b)));
        Self {
            // Rounded, since `exp` differs in its last bits between systems.
            pressure: (1000.0 * wrong.iter().fold(0.0, |sum, line| sum + chance(line))).round()
                / 1000.0,
            holds: good.iter().map(|line| line.pv[0]).collect(),
            trap: likeliest.map(|line| WrongReply {
                mv: line.pv[0],
                value: Assessment { score: -line.score, proven: line.proven.map(|it| -it) },
                refutation: line.pv[1..].iter().copied().take(REFUTATION_PLIES).collect(),
            }),
        }
    }
}

impl Engine {
    /// Searches every reply to `mv` within `limits`. A move that ends the game sets no traps.
    pub fn traps(&mut self, game: &Game, mv: Move, limits: &Limits) -> Traps {
        let mut after = game.clone();
        after.push(mv);
        if after.outcome().is_some() {
            return Traps::default();
        }
        let search_moves = after.position().distinct_moves().to_vec();
        let (purpose, lines) = (Purpose::Analysis, Some(search_moves.len()));
        let report =
            self.search(&after, &Limits { purpose, lines, search_moves, ..limits.clone() });
        Traps::new(&report.lines, &ShallowSearch::new(self.evaluation()).odds(after.position()))
    }
}
