//! Whether a table win survives repetition and the 80-ply rule, of which the tables know nothing.
//!
//! Nearly always the distance shows that it does. Otherwise a small search through the kings'
//! steps asks whether the winner can force the end, a capture or a man's step in time.

use std::collections::HashMap;

use super::RankedMove;
use crate::{
    rules::{Move, Position, QUIET_PLY_LIMIT},
    tablebase::{
        Tablebases,
        value::{Cell, Detail, Wdl},
    },
};

/// The most positions searched for one move. Beyond that the tables' value is trusted.
const MAX_NODES: usize = 2_000;

pub(super) struct DrawRules<'a> {
    tables: &'a Tablebases,
    root: Position,
    /// The kings' steps that may still be played.
    plies_left: u32,
    /// The positions that draw if they occur once more.
    seen_twice: Vec<Position>,
    /// The least distance of any of those. Best play from no farther never meets one.
    nearest_seen_twice: u32,
    /// For each position searched, the plies that have proved too few, and enough.
    bounds: HashMap<Position, (u32, u32)>,
    nodes: usize,
}

impl<'a> DrawRules<'a> {
    /// `recent` are the positions that can recur, ending with the current one.
    pub(super) fn new(tables: &'a Tablebases, recent: &[Position], quiet_plies: usize) -> Self {
        // Older positions cannot matter: after that many plies every king's step draws anyway.
        let recent = &recent[recent.len().saturating_sub(QUIET_PLY_LIMIT + 1)..];
        let repeated = (0..recent.len()).filter(|&nth| recent[..nth].contains(&recent[nth]));
        let seen_twice: Vec<_> = repeated.map(|nth| recent[nth]).collect();
        let distances = seen_twice.iter().filter_map(|position| tables.probe(position)?.plies);
        Self {
            tables,
            root: recent[recent.len() - 1],
            plies_left: QUIET_PLY_LIMIT.saturating_sub(quiet_plies) as u32,
            nearest_seen_twice: distances.min().unwrap_or(u32::MAX),
            seen_twice,
            bounds: HashMap::new(),
            nodes: 0,
        }
    }

    /// Marks those of `moves`, which are in table order, that the rules turn into draws.
    pub(super) fn apply(mut self, moves: &mut [RankedMove]) {
        for ranked in moves.iter_mut() {
            let after = self.root.play(ranked.mv);
            let ends_now = self.plies_left <= 1 || self.seen_twice.contains(&after);
            if self.root.is_reversible(ranked.mv) && ends_now && after.has_move() {
                (ranked.drawn_by_rule, ranked.pitfalls) = (true, [0; 2]);
            }
        }
        match moves.first().map(|best| best.cell.wdl()) {
            Some(Wdl::Win) => {
                let wins = moves.partition_point(|ranked| ranked.cell >= Cell::WIN);
                self.keep_a_win(&mut moves[..wins]);
            }
            Some(Wdl::Loss) => {
                for ranked in moves {
                    ranked.drawn_by_rule |= !self.move_decides(*ranked, self.plies_left);
                }
            }
            _ => {}
        }
    }

    /// Leaves the quickest win at the head if there is time for it. If not, puts there the win
    /// that soonest starts the count afresh, by marking those before it.
    fn keep_a_win(&mut self, wins: &mut [RankedMove]) {
        if wins[0].cell.plies().is_none() || self.move_decides(wins[0], self.plies_left) {
            return;
        }
        let soonest = (1..=self.plies_left)
            .find_map(|plies| wins.iter().position(|&win| self.move_decides(win, plies)));
        let too_slow = soonest.unwrap_or(wins.len());
        wins[..too_slow].iter_mut().for_each(|win| win.drawn_by_rule = true);
    }

    fn move_decides(&mut self, ranked: RankedMove, plies_left: u32) -> bool {
        !ranked.drawn_by_rule && self.decides_after(self.root, ranked.mv, plies_left)
    }

    fn decides_after(&mut self, position: Position, mv: Move, plies_left: u32) -> bool {
        !position.is_reversible(mv) || self.decides(position.play(mv), plies_left.saturating_sub(1))
    }

    /// Whether the winner of a decided position can force progress within `plies_left`.
    fn decides(&mut self, position: Position, plies_left: u32) -> bool {
        if plies_left == 0 || self.seen_twice.contains(&position) {
            return !position.has_move();
        }
        let cell = self.cell(&position);
        let Some(plies) = cell.plies() else { return true };
        let (too_few, enough) = self.bounds.get(&position).copied().unwrap_or((0, u32::MAX));
        if plies_left <= too_few {
            return false;
        } else if plies <= plies_left.min(self.nearest_seen_twice)
            || plies_left >= enough
            || self.nodes >= MAX_NODES
        {
            return true;
        }
        self.nodes += 1;
        let mut moves = position.legal_moves().to_vec();
        let decided = if cell.wdl() == Wdl::Win {
            moves.retain(|&mv| self.cell(&position.play(mv)).wdl() == Wdl::Loss);
            moves.sort_by_cached_key(|&mv| {
                (position.is_reversible(mv), self.cell(&position.play(mv)))
            });
            moves.into_iter().any(|mv| self.decides_after(position, mv, plies_left))
        } else {
            moves.into_iter().all(|mv| self.decides_after(position, mv, plies_left))
        };
        let bounds = if decided { (too_few, plies_left) } else { (plies_left, enough) };
        self.bounds.insert(position, bounds);
        decided
    }

    /// A position whose table is lacking counts as a draw, which the winner will avoid.
    fn cell(&self, position: &Position) -> Cell {
        self.tables.cell(position, Detail::Distances).unwrap_or(Cell::DRAW)
    }
}
