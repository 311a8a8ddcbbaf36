//! A puzzle's solution: only moves, for as long as there are any.

use whilter_engine::{Engine, Limits};
use whilter_game::{
    rules::{Game, Move, Position},
    score::{Score, Wdl},
};

/// A solution that is this long ends as soon as no capture is due.
const LONGEST_SOLUTION: usize = 11;
/// The defence, and a first look at each of the solver's moves, get this fraction of the nodes.
const FIRST_LOOK: u64 = 8;
/// An only move that is not proven gets a last look of so many times the nodes, since a second win is often slow.
const LAST_LOOK: u64 = 5;
/// Two moves that are closer than this many thousandths of the point are as good as each other.
const LEAST_GAP: u32 = 150;
/// A longer search is unlikely to overturn a score within this many thousandths of a result.
const DOUBT: i32 = 50;

pub(super) struct Solution {
    /// It has at least one move, and ends with the solver's.
    pub(super) game: Game,
    pub(super) goal: Wdl,
    pub(super) is_proven: bool,
}

struct OnlyMove {
    mv: Move,
    result: Wdl,
    is_proven: bool,
}

pub(super) struct Solver<'a> {
    pub(super) engine: &'a mut Engine,
    /// For each of the solver's moves.
    pub(super) nodes: u64,
}

impl Solver<'_> {
    /// `None` unless exactly one first move clearly wins, or clearly draws.
    pub(super) fn solve(&mut self, start: &Position) -> Option<Solution> {
        let OnlyMove { mv, result: goal, mut is_proven } = self.only_move(start)?;
        let mut game = Game::new(*start);
        game.push(mv);
        let mut solution = game.clone();
        while (game.moves().len() < LONGEST_SOLUTION || game.position().has_capture())
            && let Some(reply) = self.defence(&game, goal).filter(|&reply| !game.repeats(reply))
        {
            game.push(reply);
            let moves = game.position().distinct_moves();
            let mv = if let [forced] = moves[..] {
                forced
            } else {
                let only = self.only_move(game.position()).filter(|only| only.result == goal);
                let Some(only) = only else { break };
                is_proven &= only.is_proven;
                only.mv
            };
            game.push(mv);
            // A forced capture is often the point, but a forced step is no way to end.
            if moves.len() > 1 || mv.is_capture() {
                solution.clone_from(&game);
            }
        }
        debug_assert!(solution.position().turn() != start.turn());
        Some(Solution { game: solution, goal, is_proven })
    }

    /// The longest resistance to a win, or the reply that makes a draw hardest to hold.
    fn defence(&mut self, game: &Game, goal: Wdl) -> Option<Move> {
        let moves = game.position().distinct_moves();
        if let [forced] = moves[..] {
            return Some(forced);
        }
        let lines = Some(if goal == Wdl::Win { 1 } else { moves.len() });
        let limits = Limits { lines, ..Limits::nodes(self.nodes / FIRST_LOOK) };
        let lines = self.engine.search(game, &limits).lines;
        let best = lines.first()?.score.expectation();
        let sound =
            Vec::from_iter(lines.iter().filter(|it| it.score.expectation() + LEAST_GAP > best));
        if let [only] = sound[..] {
            return Some(only.pv[0]);
        }
        let limits = Limits::nodes(self.nodes / FIRST_LOOK / sound.len() as u64);
        let pressed = sound
            .iter()
            .rev()
            .map(|it| (self.engine.traps(game, it.pv[0], &limits).pressure, it.pv[0]));
        pressed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, mv)| mv)
    }

    /// The position stands alone, since a repetition would make a move that only waits look bad.
    fn only_move(&mut self, position: &Position) -> Option<OnlyMove> {
        let search_moves = position.distinct_moves().to_vec();
        let mut limits = Limits { lines: Some(2), search_moves, ..Limits::default() };
        let mut only = None;
        for nodes in [self.nodes / FIRST_LOOK, self.nodes, self.nodes * LAST_LOOK] {
            limits.nodes = Some(nodes);
            let report = self.engine.search(&Game::new(*position), &limits);
            let [best, runner_up] = &report.lines[..] else { return None };
            let is_proven = best.proven.and(runner_up.proven).is_some();
            let is_clear = best.score.is_only_move(runner_up.score)
                && excess(best.score).abs() <= DOUBT
                && excess(runner_up.score) <= DOUBT;
            let result = best.score.likely_result();
            only = is_clear.then_some(OnlyMove { mv: best.pv[0], result, is_proven });
            let has_gap = best.score.expectation() >= runner_up.score.expectation() + LEAST_GAP;
            if is_proven || !(is_clear || has_gap && nodes < self.nodes) {
                break;
            }
        }
        only
    }
}

/// The thousandths of the point that a score promises beyond its likely result.
fn excess(score: Score) -> i32 {
    let result = match score.likely_result() {
        Wdl::Loss => 0,
        Wdl::Draw => 500,
        Wdl::Win => 1000,
    };
    score.expectation() as i32 - result
}
