//! The endgame tables inside the tree.
//!
//! The small tables are probed everywhere. A probe of a large one costs ten nodes or a read from
//! the disk, so it is made only where it saves a larger search, or where the root is in them too.

use std::time::Duration;

use super::{Settings, worker::Worker};
use crate::nnue::Kernel;
use whilter_game::{rules::Position, score::Score};
use whilter_sys::host::Instant;
use whilter_tables::{BUILT_IN_DISTANCES, LARGE_PIECES, Wdl};

/// The most that the evaluation adds to or takes from a table win.
const SPREAD: i32 = 1000;
/// What each piece on the board takes from a table win, so that the winner trades down.
const PER_PIECE: i32 = 200;
/// Below every table win, whatever its evaluation, pieces and ply.
const LEAST_WIN: Score = Score(Score::TABLE_WIN.0 / 2);

/// A probe that takes longer than this has waited for the disk.
const SLOW_PROBE: Duration = Duration::from_micros(30);
/// A timed search from outside the large tables waits for the disk for at most one part in so many.
const WAITING_SHARE: u32 = 4;

/// Which tables one search probes.
#[derive(Clone, Copy)]
pub(super) struct Probing {
    /// The most pieces to probe for.
    pieces: u32,
    is_root_in_large_tables: bool,
}

impl Settings {
    pub(super) fn probing_below(&self, root: &Position) -> Probing {
        let pieces = self.tablebase_pieces;
        // Its size alone does not say, since the lopsided endings are often left out.
        let is_root_in_large_tables = (LARGE_PIECES..=pieces).contains(&root.piece_count())
            && self.tablebases.probe(root).is_some();
        Probing { pieces, is_root_in_large_tables }
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// The tables' score for a position with no capture, where that ends its search.
    ///
    /// Knowing only that a game is won does not win it. So while the window asks how good a win
    /// is, an inner node is searched on, and at the horizon the evaluation measures progress.
    #[inline(always)]
    pub(super) fn tablebase_score(
        &mut self,
        position: &Position,
        window: (Score, Score),
        ply: usize,
        depth: i32,
    ) -> Option<Score> {
        let pieces = position.piece_count();
        if pieces > self.probing.pieces {
            return None;
        }
        let is_remote = pieces >= LARGE_PIECES && !self.probing.is_root_in_large_tables;
        if is_remote && depth < self.tuning.large_tablebase_depth {
            return None;
        }
        self.kernel.enter(
            #[inline(always)]
            move || self.probe(position, window, ply, depth, is_remote),
        )
    }

    #[inline(always)]
    fn probe(
        &mut self,
        position: &Position,
        (alpha, beta): (Score, Score),
        ply: usize,
        depth: i32,
        is_remote: bool,
    ) -> Option<Score> {
        let tables = &self.job.settings.tablebases;
        let is_large = position.piece_count() >= LARGE_PIECES;
        let is_minor = is_remote && depth < 2 * self.tuning.large_tablebase_depth;
        let value = if is_large {
            self.large_value(position, ply, is_minor)
        } else {
            tables.wdl(position)
        }?;
        self.count_tablebase_hit();
        let sign = match value {
            Wdl::Draw => return Some(Score::DRAW),
            Wdl::Win if LEAST_WIN >= beta => return Some(LEAST_WIN),
            Wdl::Loss if -LEAST_WIN <= alpha => return Some(-LEAST_WIN),
            Wdl::Win => 1,
            Wdl::Loss => -1,
        };
        // Larger endings may have distances too, but too many to unpack during a search.
        if position.piece_count() <= BUILT_IN_DISTANCES
            && let Some(plies) = tables.probe(position)?.plies
        {
            return Some(Score(sign * Score::win_in(ply + plies as usize).0));
        }
        (depth <= 0 || is_remote).then(|| {
            let win = Score::TABLE_WIN.0 - PER_PIECE * position.piece_count() as i32 - ply as i32;
            Score(sign * win + self.evaluate(position, ply).0.clamp(-SPREAD, SPREAD))
        })
    }

    fn large_value(&mut self, position: &Position, ply: usize, is_minor: bool) -> Option<Wdl> {
        let key = self.path.key(ply);
        if let Some(Score(known)) = self.large_values.get(key) {
            return [Wdl::Loss, Wdl::Draw, Wdl::Win].get(known as usize).copied();
        }
        let value = self.read_large_value(position, is_minor)?;
        self.large_values.put(key, Score(value as i32));
        Some(value)
    }

    /// A value from the tables that may have to come from the disk. Only a timed search ever goes
    /// without it, so that any other can be repeated exactly. One that `is_minor` saves too
    /// small a search to be worth a driver's wait.
    fn read_large_value(&mut self, position: &Position, is_minor: bool) -> Option<Wdl> {
        let tables = &self.job.settings.tablebases;
        if !self.job.budget.is_timed() {
            return tables.wdl(position);
        }
        let start = Instant::now();
        // The first iteration cannot be stopped, but need not wait once the time is up.
        let is_late = self.stopped || !self.may_stop && self.job.budget.is_spent(&self.job.control);
        if is_late || start < self.disk_rests_until {
            return None;
        }
        let value = if is_minor { tables.cached_wdl(position) } else { tables.wdl(position) };
        let waited = start.elapsed();
        if waited > SLOW_PROBE {
            if !self.probing.is_root_in_large_tables {
                self.disk_rests_until = start + waited * WAITING_SHARE;
            }
            self.check_limits();
        }
        value
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, sync::Arc};

    use crate::engine::{Engine, Limits};
    use whilter_game::rules::Game;
    use whilter_tables::Tablebases;

    #[test]
    fn an_ending_that_the_large_tables_lack_is_searched_as_if_outside_them() {
        let folder = tempfile::tempdir().unwrap();
        // Empty files, so that any probe of them is reported.
        for name in ["8-4k0m-4k0m-00", "7-4k0m-3k0m-00", "7-3k0m-4k0m-00"] {
            fs::write(folder.path().join(name).with_extension("wdl"), "").unwrap();
        }
        let is_probed = |depth| {
            let tables = Arc::new(Tablebases::open(folder.path()).unwrap());
            let mut engine = Engine::new().unwrap();
            engine.set_tablebases(tables.clone());
            let five_against_three = "B:WK22,K31,K32:BK1,K2,K3,K4,K14".parse().unwrap();
            engine.search(&Game::new(five_against_three), &Limits::depth(depth));
            tables.take_errors().iter().any(|error| error.to_string().contains("7-4k0m"))
        };
        assert!(!is_probed(2) && is_probed(16));
    }
}
