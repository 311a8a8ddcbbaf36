//! Chooses the move to play in a position that the tables cover.

mod conversion;
mod lesson;
mod loader;
mod progress;
#[cfg(test)]
mod tests;

use std::{cmp::Reverse, time::Duration};

pub use conversion::Conversions;
pub use lesson::Step;
use progress::History;

use super::{
    Tablebases,
    probe::Unknown,
    value::{Cell, Probe, Wdl},
};
use whilter_game::rules::{Game, Move, Position};

/// Says whether there is time for work that takes so long.
pub(crate) type HasTime<'a> = &'a dyn Fn(Duration) -> bool;

/// Why work on a block has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Halt {
    OutOfTime,
    /// A block is too large, or Whilter's own files lack it.
    Beyond,
}

/// The legal moves, best first.
#[derive(Clone, Debug)]
pub struct Ranking {
    pub moves: Vec<RankedMove>,
    /// How many moves at the head are good enough for a search to choose among. It exceeds 1 only
    /// in a win or a loss whose distance is not known.
    pub candidates: usize,
}

/// A move and what it leads to.
#[derive(Clone, Copy, Debug)]
pub struct RankedMove {
    pub mv: Move,
    /// For the side that makes the move, whose ply it counts.
    cell: Cell,
    /// Whether a draw rule is known to end the game first.
    drawn_by_rule: bool,
    /// The plies within which the winner forces a capture, a man's step or the end, if known.
    conversion: Option<u32>,
    /// Whether it wins, but makes too little progress.
    is_slow: bool,
    /// In a draw, how likely the opponent is to go wrong in one turn, and in two.
    pitfalls: [u32; 2],
}

impl RankedMove {
    fn new(mv: Move, cell: Cell) -> Self {
        Self { mv, cell, drawn_by_rule: false, conversion: None, is_slow: false, pitfalls: [0; 2] }
    }

    /// The result of the game after this move, for the side that makes it, counting its ply.
    pub fn probe(&self) -> Probe {
        Probe::from(if self.drawn_by_rule { Cell::DRAW } else { self.cell })
    }

    /// A win that the rules cut short is still worth trying, and a true draw beats a reprieve.
    fn merit(&self) -> impl Ord + use<> {
        (self.probe().value, !self.is_slow, self.cell, self.pitfalls)
    }

    /// Among equals, the winner converts as soon as it can, and the loser as late.
    fn pace(&self) -> i64 {
        let plies = i64::from(self.conversion.unwrap_or(u32::MAX));
        if self.cell > Cell::DRAW { -plies } else { plies }
    }
}

impl Ranking {
    fn new(mut moves: Vec<RankedMove>) -> Self {
        let pace = |it: &RankedMove| it.cell.is_unmeasured().then(|| it.pace());
        moves.sort_by_key(|ranked| Reverse((ranked.merit(), pace(ranked))));
        let candidates = match moves.first() {
            Some(best) if best.cell.is_unmeasured() => {
                moves.iter().take_while(|other| other.merit() == best.merit()).count()
            }
            best => usize::from(best.is_some()),
        };
        Self { moves, candidates }
    }
}

impl Tablebases {
    /// Ranks the moves of a game's current position, or gives `None` if a table is lacking.
    ///
    /// The best move is the quickest win that the draw rules allow, or without distances one that
    /// makes progress; or the draw that leaves the opponent most ways to lose; or the loss that
    /// the rules can save, or else the slowest. Without time, it looks only one move ahead.
    pub fn rank_moves_in(
        &self,
        game: &Game,
        conversions: &mut Conversions,
        has_time: HasTime,
    ) -> Option<Ranking> {
        let mut moves = self.valued_moves(game.position(), has_time).ok()?;
        let history = History::new(self, game.repeatable_positions(), game.draw_count());
        history.judge(&mut moves, conversions, has_time);
        Some(Ranking::new(moves))
    }

    /// The same for a single position, with nothing kept for the next.
    pub fn rank_moves(&self, game: &Game, must_stop: &dyn Fn() -> bool) -> Option<Ranking> {
        self.rank_moves_in(game, &mut Conversions::default(), &|_| !must_stop())
    }

    /// The best move by the stored values alone; `None` if there is no legal move.
    pub fn best_move(&self, position: &Position) -> Result<Option<Move>, Unknown<'_>> {
        Ok(Ranking::new(self.valued_moves(position, &|_| false)?).moves.first().map(|best| best.mv))
    }

    /// The legal moves in the order of their table values.
    fn valued_moves(
        &self,
        position: &Position,
        has_time: HasTime,
    ) -> Result<Vec<RankedMove>, Unknown<'_>> {
        // With too many pieces, a capture into the tables must not pass for a table position.
        self.ensure_reach(position)?;
        let value = |mv| Ok(RankedMove::new(mv, self.cell(&position.play(mv))?.before()));
        let mut moves =
            position.legal_moves().into_iter().map(value).collect::<Result<Vec<_>, _>>()?;
        // One win of unknown length could be the quickest, so the lengths of the others say little.
        if moves.iter().any(|ranked| ranked.cell == Cell::WIN) {
            let longer = moves.iter_mut().filter(|ranked| ranked.cell != Cell::WIN_IN_ONE);
            longer.for_each(|ranked| ranked.cell = ranked.cell.min(Cell::WIN));
        }
        moves.sort_by_key(|ranked| Reverse(ranked.cell));
        let draws = moves.partition_point(|ranked| ranked.cell == moves[0].cell);
        if draws > 1 && moves[0].cell == Cell::DRAW {
            // A count that was cut short would make the last moves look worse than they are.
            for turns in 1..=2 {
                let chance =
                    |it: &RankedMove| self.chance_of_error(&position.play(it.mv), turns, has_time);
                let chances: Option<Vec<_>> = moves[..draws].iter().map(chance).collect();
                for (ranked, chance) in moves.iter_mut().zip(chances.unwrap_or_default()) {
                    ranked.pitfalls[turns as usize - 1] = chance;
                }
            }
        }
        Ok(moves)
    }

    /// The chance, in millionths, that a side which moves at random loses a drawn position within
    /// `turns` moves, while its opponent keeps the draw and sets the best traps.
    fn chance_of_error(&self, position: &Position, turns: u32, has_time: HasTime) -> Option<u32> {
        let value =
            |position: &Position| has_time(Duration::ZERO).then(|| self.result(position).ok());
        let replies = position.legal_moves();
        let mut sum = 0;
        for next in replies.iter().map(|&reply| position.play(reply)) {
            match value(&next)? {
                Some(Wdl::Win) => sum += 1_000_000,
                Some(Wdl::Draw) if turns > 1 => {
                    let mut best = 0;
                    for option in next.legal_moves().into_iter().map(|mv| next.play(mv)) {
                        if value(&option)? == Some(Wdl::Draw) {
                            best = best.max(self.chance_of_error(&option, turns - 1, has_time)?);
                        }
                    }
                    sum += best;
                }
                _ => {}
            }
        }
        Some(sum / replies.len().max(1) as u32)
    }
}
