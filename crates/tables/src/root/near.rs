//! A short search for the conversions that are only a few plies away.

use std::{collections::HashMap, time::Duration};

use super::{Halt, HasTime};
use crate::{Tablebases, Wdl};
use whilter_game::rules::{Move, Position};

/// With more positions than this, what has been found is forgotten.
const MOST_KEPT: usize = 1 << 20;

/// What is known of the positions in which the loser is to move. It holds for any game.
#[derive(Default)]
pub(super) struct Near(HashMap<Position, Bounds>);

/// The plies to conversion are at least and at most so many.
#[derive(Clone, Copy)]
struct Bounds {
    least: u32,
    most: u32,
}

impl Near {
    /// Whether `mv` wins, and forces a capture, a man's step or the end within `plies`, which count it.
    pub(super) fn converts(
        &mut self,
        tables: &Tablebases,
        (position, mv): (&Position, Move),
        plies: u32,
        has_time: HasTime,
    ) -> Result<bool, Halt> {
        let after = position.play(mv);
        let wins = || tables.result(&after).is_ok_and(|result| result == Wdl::Loss);
        if !position.is_reversible(mv) || !after.has_move() {
            return Ok(wins());
        } else if after.has_capture() || plies < 3 {
            let is_forced = || after.legal_moves().iter().all(|&it| !after.is_reversible(it));
            return Ok(plies > 1 && is_forced() && wins());
        }
        if self.0.len() > MOST_KEPT {
            self.0.clear();
        }
        let unknown = || Bounds { least: if wins() { 1 } else { u32::MAX }, most: u32::MAX };
        let known = *self.0.entry(after).or_insert_with(unknown);
        if !(known.least..known.most).contains(&(plies - 1)) {
            return Ok(known.most < plies);
        } else if !has_time(Duration::ZERO) {
            return Err(Halt::OutOfTime);
        }
        let mut is_forced = true;
        for reply in after.legal_moves().into_iter().filter(|&it| after.is_reversible(it)) {
            is_forced = self.can_convert(tables, &after.play(reply), plies - 2, has_time)?;
            if !is_forced {
                break;
            }
        }
        let found = if is_forced {
            Bounds { most: plies - 1, ..known }
        } else {
            Bounds { least: plies, ..known }
        };
        self.0.insert(after, found);
        Ok(is_forced)
    }

    /// Whether any move does.
    pub(super) fn can_convert(
        &mut self,
        tables: &Tablebases,
        position: &Position,
        plies: u32,
        has_time: HasTime,
    ) -> Result<bool, Halt> {
        for mv in position.legal_moves() {
            if self.converts(tables, (position, mv), plies, has_time)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
