//! The depths to conversion that the files list.

use std::ops::RangeInclusive;

use super::{Conversions, HasTime};
use crate::{
    MAX_PIECES, Tablebases, Wdl,
    file::{
        Content,
        depths::{DEPTH_PAGE_CELLS, FIRST_LISTED_ROUND, Listed},
    },
    index::{Place, Slice},
};
use whilter_game::rules::{Position, QUIET_PLY_LIMIT};

/// The most plies to conversion of a loss that is not listed.
pub(super) const UNLISTED_PLIES: u32 = 2 * FIRST_LISTED_ROUND as u32 - 1;

/// Reads the files of depths, and keeps the last page, which has all the replies to one move.
#[derive(Default)]
pub(super) struct Lists(Option<((Slice, usize), Listed)>);

impl Lists {
    /// The plies in which the winner of a decided position forces conversion, counting that move.
    /// `None` without a file.
    pub(super) fn plies(
        &mut self,
        tables: &Tablebases,
        position: &Position,
        value: Wdl,
    ) -> Option<RangeInclusive<u32>> {
        if value == Wdl::Loss {
            return self.of_loss(tables, position);
        }
        let mut soonest = [u32::MAX; 2];
        for mv in position.legal_moves() {
            let after = position.play(mv);
            if tables.result(&after).ok()? == Wdl::Loss {
                let rest =
                    if position.is_reversible(mv) { self.of_loss(tables, &after)? } else { 0..=0 };
                soonest = [soonest[0].min(rest.start() + 1), soonest[1].min(rest.end() + 1)];
            }
        }
        (soonest[1] < u32::MAX).then(|| soonest[0]..=soonest[1])
    }

    fn of_loss(&mut self, tables: &Tablebases, position: &Position) -> Option<RangeInclusive<u32>> {
        let place = Place::within(position, MAX_PIECES)?;
        tables.files.read(place.slice(), Content::Depths, |file| {
            if !position.has_move() || position.has_capture() {
                let plies = position.has_move().into();
                return Ok(plies..=plies);
            }
            let ([loser, winner], cell) = (place.block(), place.scan_index());
            let first_page = file.shape.block_number(loser, winner) * file.shape.depth_pages();
            let key = (place.slice(), first_page + cell / DEPTH_PAGE_CELLS);
            let (_, listed) = match self.0.take_if(|(kept, _)| *kept == key) {
                Some(page) => self.0.insert(page),
                None => self.0.insert((key, file.read_depths(key.1)?)),
            };
            let found = listed.binary_search_by_key(&(cell % DEPTH_PAGE_CELLS), |it| it.0 as usize);
            let plies = found.map(|nth| 2 * u32::from(listed[nth].1));
            Ok(plies.map_or(1..=UNLISTED_PLIES, |plies| plies.saturating_sub(2)..=plies + 1))
        })
    }

    /// Whether a position that a conversion has just led to is decided, but is drawn by the 40-move
    /// rule before the next. It looks past the captures that are due.
    pub(super) fn is_out_of_reach(
        &mut self,
        tables: &Tablebases,
        position: &Position,
        has_time: HasTime,
    ) -> bool {
        let has_long_wins = |position: &Position| {
            let slice = Place::within(position, MAX_PIECES).map(|place| place.slice());
            let longest =
                |slice| tables.files.read(slice, Content::Depths, |it| Ok(it.census().longest_win));
            let losers = slice.into_iter().flat_map(|slice| [slice, slice.passed()]);
            losers.filter_map(longest).any(|plies| plies >= QUIET_PLY_LIMIT as u64)
        };
        if !position.has_capture() && !has_long_wins(position) {
            return false;
        }
        let Ok(value @ (Wdl::Win | Wdl::Loss)) = tables.result(position) else { return false };
        if !position.has_capture() {
            let Some(plies) = self.plies(tables, position, value) else { return false };
            let limit = QUIET_PLY_LIMIT as u32;
            // Only the solver can tell where the list is too rough.
            let solves_as_draw = || {
                let winner = if value == Wdl::Win { position.turn() } else { !position.turn() };
                let mut work = Conversions::default();
                let solver = work.solve(tables, position, winner, (&[], false), limit, has_time);
                solver.is_some_and(|it| {
                    it.is_sure_of(limit) && it.plies(position).is_none_or(|it| it > limit)
                })
            };
            return *plies.start() > limit || *plies.end() > limit && solves_as_draw();
        }
        let afters = position.legal_moves().into_iter().map(|mv| position.play(mv));
        let mut keeping = afters.filter(|after| tables.result(after).is_ok_and(|it| it == -value));
        match value {
            Wdl::Win => keeping.all(|after| self.is_out_of_reach(tables, &after, has_time)),
            _ => keeping.any(|after| self.is_out_of_reach(tables, &after, has_time)),
        }
    }
}
