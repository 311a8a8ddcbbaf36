//! Chooses the move to play in a position that the tables cover.

mod conversion;
mod listed;
mod loader;
mod near;
mod progress;
#[cfg(test)]
mod tests;
mod verdict;

use std::{cmp::Reverse, iter, time::Duration};

pub use conversion::Conversions;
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
    /// Never empty, unless there is no move.
    pub moves: Vec<RankedMove>,
    /// How many moves at the head are good enough for a search to choose among. It exceeds 1 only
    /// in a win or a loss whose distance is not known.
    pub candidates: usize,
}

/// A move and what it leads to.
#[derive(Clone, Copy, Debug)]
pub struct RankedMove {
    /// The move.
    pub mv: Move,
    /// For the side that makes the move, whose ply it counts.
    cell: Cell,
    /// Whether a draw rule is known to end the game first.
    drawn_by_rule: bool,
    /// Whether a draw rule bars the quickest way, so that the win takes longer than its distance.
    is_delayed: bool,
    /// Whether a draw rule is near, and there was no time or no room to find out what it does.
    is_in_doubt: bool,
    /// The plies within which the winner forces a capture, a man's step or the end, if known. It may
    /// do so sooner.
    conversion: Option<u32>,
    /// Whether it wins but makes too little progress, or loses and lets the winner make it easily.
    is_off_pace: bool,
    /// In a draw, how likely the opponent is to go wrong in one turn, and in two.
    swindle_chances: [u32; 2],
}

impl RankedMove {
    fn new(mv: Move, cell: Cell) -> Self {
        Self {
            mv,
            cell,
            drawn_by_rule: false,
            is_delayed: false,
            is_in_doubt: false,
            conversion: None,
            is_off_pace: false,
            swindle_chances: [0; 2],
        }
    }

    /// The result of the game after this move, for the side that makes it, counting its ply.
    pub fn probe(&self) -> Probe {
        Probe::from(self.cell_by_rules())
    }

    /// Whether [`probe`](Self::probe) is the truth under the draw rules too.
    pub fn is_sure(&self) -> bool {
        !self.is_in_doubt
    }

    /// Whether a search could add nothing. It can where there is doubt, or no stored distance.
    pub fn is_final(&self) -> bool {
        self.drawn_by_rule || !self.cell.is_unmeasured() && self.is_sure()
    }

    #[cfg(all(test, feature = "generate"))]
    pub(crate) fn conversion(&self) -> Option<u32> {
        self.conversion
    }

    fn cell_by_rules(&self) -> Cell {
        match (self.drawn_by_rule, self.is_delayed) {
            (true, _) => Cell::DRAW,
            (_, true) => Cell::from(self.cell.wdl()),
            _ => self.cell,
        }
    }

    /// A win that the rules cut short is still worth trying, and a true draw beats a reprieve.
    fn merit(&self) -> impl Ord + use<> {
        (
            self.probe().value,
            !self.is_off_pace,
            self.cell_by_rules(),
            self.cell,
            self.swindle_chances,
        )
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
    /// Ranks every move of a game's current position, or gives `None` if a table is lacking.
    ///
    /// The best move is the quickest win that the draw rules allow, or without distances one that
    /// makes progress; or the draw that leaves the opponent most ways to lose; or the loss that
    /// the rules can save, or else the slowest. Without time, it looks only one move ahead.
    pub fn rank_moves(&self, game: &Game, must_stop: &dyn Fn() -> bool) -> Option<Ranking> {
        let legal = game.position().legal_moves();
        self.rank_among(game, &legal, legal.len(), &mut Conversions::default(), &|_| !must_stop())
    }

    /// The same for some of the moves, with work that is kept for the next position. Only the best
    /// `lines` of them are held to the draw rules in full.
    pub fn rank_among(
        &self,
        game: &Game,
        moves: &[Move],
        lines: usize,
        conversions: &mut Conversions,
        has_time: HasTime,
    ) -> Option<Ranking> {
        let mut moves = self.valued_moves(game.position(), moves, has_time).ok()?;
        let history = History::new(self, game.repeatable_positions(), game.draw_count());
        history.judge(&mut moves, lines, conversions, has_time);
        Some(Ranking::new(moves))
    }

    /// The best moves by the stored values alone, each looked up only when it is asked for.
    pub fn best_play(&self, mut position: Position) -> impl Iterator<Item = Move> {
        iter::from_fn(move || {
            let mv = self.best_move(&position).ok()??;
            position = position.play(mv);
            Some(mv)
        })
    }

    /// The best move by the stored values alone; `None` if there is no legal move.
    pub fn best_move(&self, position: &Position) -> Result<Option<Move>, Unknown<'_>> {
        let moves = self.valued_moves(position, &position.legal_moves(), &|_| false)?;
        Ok(Ranking::new(moves).moves.first().map(|best| best.mv))
    }

    /// Some legal moves in the order of their table values.
    fn valued_moves(
        &self,
        position: &Position,
        moves: &[Move],
        has_time: HasTime,
    ) -> Result<Vec<RankedMove>, Unknown<'_>> {
        // With too many pieces, a capture into the tables must not pass for a table position.
        self.ensure_reach(position)?;
        let value = |&mv| Ok(RankedMove::new(mv, self.cell(&position.play(mv))?.before()));
        let mut moves = moves.iter().map(value).collect::<Result<Vec<_>, _>>()?;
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
                    ranked.swindle_chances[turns as usize - 1] = chance;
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
