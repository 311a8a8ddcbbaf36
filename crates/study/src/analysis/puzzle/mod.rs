//! Puzzles from games: the positions in which one move wins, or saves the game.
//!
//! A review names the candidates, and `solver` then searches each by itself, far more deeply.

mod sheet;
mod solver;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use serde::Serialize;
pub use sheet::PrintedPuzzle;
use solver::Solver;
use whilter_engine::{Engine, Limits, ShallowSearch};
use whilter_game::{
    notation::pdn::{GameResult, Item, Record},
    rules::{Game, Move, Outcome, Position},
    score::Wdl,
};
use whilter_sys::job::Cancelled;

use super::{Effort, Review, evaluated::Turn};

/// With no limit given, the nodes for the first look at each move of a game.
const SCAN_NODES: u64 = 50_000;
/// Each of the solver's moves is checked with at least these, whatever the limits.
const CHECK_NODES: u64 = 1_000_000;
/// A turn is a candidate if the move played and its best rival differ by this much of the point.
const AT_STAKE: u32 = 250;
/// A move that the player found is no puzzle if most players would.
const OBVIOUS: f64 = 0.5;
/// The most [`hardness`] of each grade but the last.
const GRADES: [f64; 4] = [2.0, 3.5, 5.5, 8.0];

/// A position in which each of the solver's moves is the only one that wins, or that draws.
///
/// ```
/// use whilter_engine::Engine;
/// use whilter_game::{notation::pdn::Reader, score::Wdl};
/// use whilter_study::analysis::Puzzle;
///
/// let pdn = r#"[FEN "W:WK22,K27:B13,K14,K15"] 1... 27-24 14-18 *"#;
/// let game = Reader::new(pdn.as_bytes()).next().unwrap()?;
/// let puzzles = Puzzle::find(&mut Engine::new()?, game.clone(), None)?;
/// assert_eq!((puzzles[0].goal, puzzles[0].solution[0].to_string()), (Wdl::Draw, "27-23".into()));
/// assert!(puzzles[0].to_record(&game).to_string().contains("White to play and draw"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Puzzle {
    /// The solver is to move.
    #[serde(rename = "fen")]
    pub position: Position,
    /// A win or a draw.
    pub goal: Wdl,
    /// The moves of both sides. The solver makes the first and the last.
    pub solution: Vec<Move>,
    /// Whether it is proven, and not estimated, that each of the solver's moves is the only one.
    pub proven: bool,
    /// From 1, which a beginner sees, to 5.
    pub difficulty: u8,
    /// How many plies of the game come before it.
    pub ply: usize,
    /// The move that was made in the game.
    pub played: Move,
}

impl Puzzle {
    /// The puzzles of a game. `limits` are for the first look at each move, as in a review.
    pub fn find(
        engine: &mut Engine,
        record: Record,
        limits: Option<&Limits>,
    ) -> Result<Vec<Self>, Cancelled> {
        let limits = Some(limits.cloned().unwrap_or(Limits::nodes(SCAN_NODES)));
        let review = Review::new(engine, record, &Effort { limits, variations: false }, &|_| true);
        review.ok_or(Cancelled)?.puzzles(engine)
    }

    /// Whether the player of the game went wrong here.
    pub fn is_missed(&self) -> bool {
        !self.played.is_same(self.solution[0])
    }

    /// What the solver is asked, as in `Black to play and win`.
    pub fn task(&self) -> String {
        format!("{} to play and {}", self.position.turn(), self.goal)
    }

    /// The puzzle as a problem in PDN, with the players of the `game` that it is from.
    pub fn to_record(&self, game: &Record) -> Record {
        let mut solution = Game::new(self.position);
        self.solution.iter().for_each(|&mv| solution.push(mv));
        let mut record = Record::from(&solution);
        record.main.items.push(Item::Comment(self.history(game)));
        let result = match self.goal {
            Wdl::Win => Outcome::Win(self.position.turn()).into(),
            _ => GameResult::Draw,
        };
        let (task, difficulty) = (self.task(), self.difficulty.to_string());
        let kept = game.tags().filter(|tag| ["Date", "Black", "White"].contains(&tag.0));
        let ours = [("Result", result.as_pdn()), ("Difficulty", &difficulty)];
        record.set_tags([("Event", &*task)].into_iter().chain(kept).chain(ours));
        record
    }

    /// What became of it in the game.
    fn history(&self, game: &Record) -> String {
        let number = (self.ply + game.start().turn().index()) / 2 + 1;
        let side = self.position.turn();
        if self.is_missed() {
            format!("At move {number} of the game, {side} played {}", self.played)
        } else {
            format!("At move {number} of the game, {side} found this")
        }
    }
}

impl Review {
    /// The game's puzzles, in its order. It stops with the token that the engine obeys.
    pub fn puzzles(&self, engine: &mut Engine) -> Result<Vec<Puzzle>, Cancelled> {
        let turns = &self.main.turns;
        // Whoever pays for a deep review gets as deep a check.
        let nodes = CHECK_NODES.max(2 * self.main.nodes / turns.len().max(20) as u64);
        let mut shallow = ShallowSearch::new(engine.evaluation());
        let (mut puzzles, mut covered) = (Vec::<Puzzle>::new(), HashSet::new());
        for (index, turn) in turns.iter().enumerate() {
            let follows_fault = turns[..index].last().is_some_and(Turn::is_fault);
            let Some((ply, judgement)) = turn.ply.zip(turn.judgement()) else { continue };
            let (position, played) = (judgement.position, judgement.played);
            // A chance that stands for several moves, and is missed at each, is one puzzle.
            let is_repeat = |it: &Puzzle| it.ply + 7 >= ply && it.solution[0] == judgement.best;
            if covered.contains(&position)
                || !is_candidate(turn, played, follows_fault, &mut shallow)
                || puzzles.iter().rev().take(2).any(is_repeat)
            {
                continue;
            }
            let solved = Solver { engine, nodes }.solve(&position);
            if engine.is_cancelled() {
                return Err(Cancelled);
            }
            // The review has followed the game to its end, so the two must agree.
            let solved = solved.filter(|it| it.game.moves()[0].is_same(played) != turn.is_fault());
            let Some(solved) = solved else { continue };
            covered.extend(solved.game.positions().iter().step_by(2).copied());
            let hardness = hardness(&solved.game, &mut shallow);
            puzzles.push(Puzzle {
                position,
                goal: solved.goal,
                solution: solved.game.moves().to_vec(),
                proven: solved.is_proven,
                difficulty: 1 + GRADES.iter().filter(|&&most| hardness > most).count() as u8,
                ply: ply - 1,
                played,
            });
        }
        Ok(puzzles)
    }
}

/// Whatever the player missed, a win that an error has just allowed, or a move that is hard to see.
fn is_candidate(turn: &Turn, mv: Move, follows_fault: bool, shallow: &mut ShallowSearch) -> bool {
    let Some((played, rival)) = turn.played.as_ref().zip(turn.rival.as_ref()) else { return false };
    let (position, score) = (turn.game.position(), played.value.score);
    if score.expectation().abs_diff(rival.value.score.expectation()) < AT_STAKE {
        return false;
    }
    let punishes = follows_fault && score.likely_result() == Wdl::Win;
    turn.is_fault()
        || !position.has_capture() && (punishes || chance(position, mv, shallow) < OBVIOUS)
}

fn chance(position: &Position, mv: Move, shallow: &mut ShallowSearch) -> f64 {
    shallow.odds(position).iter().find(|it| it.0.is_same(mv)).map_or(0.0, |it| it.1)
}

/// The bits of luck that a fallible solver needs. Each choice adds a toll, and a sacrifice a
/// larger one, since people find those harder than a search does.
fn hardness(solution: &Game, shallow: &mut ShallowSearch) -> f64 {
    let turns = solution.positions().iter().zip(solution.moves()).step_by(2);
    let choices = turns.filter(|(position, _)| position.distinct_moves().len() > 1);
    let bits = choices.map(|(position, &mv)| {
        let toll = if position.play(mv).has_capture() { 1.5 } else { 0.5 };
        toll - chance(position, mv, shallow).log2()
    });
    bits.sum()
}
