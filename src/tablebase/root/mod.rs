//! Chooses the move to play in a position that the tables cover.

mod draw_rules;
mod stretch;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use draw_rules::DrawRules;
pub(super) use stretch::Stretch;

use super::{
    Tablebases,
    probe::Unknown,
    value::{Cell, Detail, Probe, Wdl},
};
use crate::rules::{Game, Move, Position};

/// The legal moves, best first.
#[derive(Clone, Debug)]
pub(crate) struct Ranking {
    pub(crate) moves: Vec<RankedMove>,
    /// How many moves at the head the tables cannot tell apart; a search should choose among
    /// them. It exceeds 1 only in a win or a loss whose distance is not known.
    pub(crate) candidates: usize,
}

/// A move and what it leads to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RankedMove {
    pub(crate) mv: Move,
    /// For the side that makes the move, whose ply it counts.
    cell: Cell,
    /// Whether a draw rule is known to end the game first.
    drawn_by_rule: bool,
    /// Whether it is the shortest way to progress, in a win that has no time for the quickest.
    is_urgent: bool,
    /// In a draw, how likely the opponent is to go wrong in one turn, and in two.
    pitfalls: [u32; 2],
}

impl RankedMove {
    fn new(mv: Move, cell: Cell) -> Self {
        Self { mv, cell, drawn_by_rule: false, is_urgent: false, pitfalls: [0; 2] }
    }

    /// The result of the game after this move, for the side that makes it, counting its ply.
    pub(crate) fn probe(&self) -> Probe {
        Probe::from(if self.drawn_by_rule { Cell::DRAW } else { self.cell })
    }

    /// A win that the rules cut short is still worth trying, and a true draw beats a reprieve.
    fn merit(&self) -> impl Ord + use<> {
        (self.probe().value, self.is_urgent, self.cell, self.pitfalls)
    }
}

impl Ranking {
    fn new(mut moves: Vec<RankedMove>) -> Self {
        moves.sort_by_key(|ranked| Reverse(ranked.merit()));
        let candidates = match moves.first() {
            Some(best) if best.cell != Cell::DRAW && best.cell.plies().is_none() => {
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
    /// The best move is the quickest win that the draw rules allow; or the draw that leaves the
    /// opponent most ways to lose; or the loss that the rules can save, or else the slowest.
    /// Once `must_stop` holds, the draw rules are followed only one move ahead.
    pub(crate) fn rank_moves(&self, game: &Game, must_stop: &dyn Fn() -> bool) -> Option<Ranking> {
        let mut moves = self.valued_moves(game.position()).ok()?;
        DrawRules::new(self, game.repeatable_positions(), game.draw_count())
            .apply(&mut moves, must_stop);
        Some(Ranking::new(moves))
    }

    /// The best move if there were no draw rules; `None` if there is no legal move.
    pub(crate) fn best_move(&self, position: &Position) -> Result<Option<Move>, Unknown<'_>> {
        Ok(Ranking::new(self.valued_moves(position)?).moves.first().map(|best| best.mv))
    }

    /// The moves of a decided position to the end of the game, as far as distances are known.
    pub(crate) fn winning_line(&self, position: &Position) -> Result<Vec<Move>, Unknown<'_>> {
        let (mut position, mut line) = (*position, Vec::new());
        for _ in 0..self.try_probe(&position)?.plies.unwrap_or(0) {
            let is_measured = self.try_probe(&position)?.plies.is_some();
            let Some(mv) = self.best_move(&position)?.filter(|_| is_measured) else { break };
            line.push(mv);
            position = position.play(mv);
        }
        Ok(line)
    }

    /// The legal moves in the order of their table values.
    fn valued_moves(&self, position: &Position) -> Result<Vec<RankedMove>, Unknown<'_>> {
        // With too many pieces, a capture into the tables must not pass for a table position.
        if position.piece_count() > self.max_pieces() {
            self.try_probe(position)?;
        }
        let value = |mv| {
            let cell = self.cell(&position.play(mv), Detail::Distances)?.before();
            Ok(RankedMove::new(mv, cell))
        };
        let mut moves =
            position.legal_moves().into_iter().map(value).collect::<Result<Vec<_>, _>>()?;
        moves.sort_by_key(|ranked| Reverse(ranked.cell));
        if moves.first().is_some_and(|best| best.cell == Cell::DRAW) {
            for ranked in moves.iter_mut().filter(|ranked| ranked.cell == Cell::DRAW) {
                let after = position.play(ranked.mv);
                ranked.pitfalls = [1, 2].map(|turns| self.chance_of_error(&after, turns));
            }
        }
        Ok(moves)
    }

    /// The chance, in millionths, that a side which moves at random loses a drawn position within
    /// `turns` moves, while its opponent keeps the draw and sets the best traps.
    fn chance_of_error(&self, position: &Position, turns: u32) -> u32 {
        let value = |position: &Position| self.cell(position, Detail::Values).ok().map(Cell::wdl);
        let after = |reply| {
            let next = position.play(reply);
            match value(&next) {
                Some(Wdl::Win) => 1_000_000,
                Some(Wdl::Draw) if turns > 1 => {
                    let options = next.legal_moves().into_iter().map(|mv| next.play(mv));
                    let draws = options.filter(|option| value(option) == Some(Wdl::Draw));
                    draws.map(|draw| self.chance_of_error(&draw, turns - 1)).max().unwrap_or(0)
                }
                _ => 0,
            }
        };
        let replies = position.legal_moves();
        replies.iter().copied().map(after).sum::<u32>() / replies.len().max(1) as u32
    }
}
