//! The line from the root to the current node, and the draws that depend on it.

use std::iter;

use arrayvec::ArrayVec;

use super::history::{Context, MoveTag};
use whilter_game::{
    rules::{Game, Move, Position, QUIET_PLY_LIMIT},
    score::MAX_PLY,
};

#[derive(Clone, Copy, Default)]
struct Frame {
    /// The position's key, worked out once for the caches. Its 64 bits also tell a repetition.
    key: u64,
    /// The plies since a capture or the move of a man.
    quiet_plies: u8,
    /// The moves that led here.
    context: Context,
    /// The last evaluation on the line, less its material, for the side to move here.
    positional: Option<i16>,
}

/// The root's index: below it is room for every position of the game that can still recur.
const ROOT: usize = QUIET_PLY_LIMIT;

pub(super) struct Path {
    frames: [Frame; ROOT + MAX_PLY + 1],
    /// The best line found so far from each ply.
    lines: [ArrayVec<Move, MAX_PLY>; MAX_PLY + 1],
}

impl Path {
    pub(super) fn new() -> Self {
        Self {
            frames: [Frame::default(); ROOT + MAX_PLY + 1],
            lines: [const { ArrayVec::new_const() }; MAX_PLY + 1],
        }
    }

    pub(super) fn start_from(&mut self, game: &Game) {
        let recent = game.repeatable_positions();
        // The count may reach back past the recent positions, where none must be left to repeat.
        let count = game.draw_count();
        let counted = recent.iter().rev().chain(iter::repeat(&Position::START)).take(count + 1);
        for (frame, position) in self.frames[..=ROOT].iter_mut().rev().zip(counted) {
            *frame = Frame { key: position.key(), ..Frame::default() };
        }
        self.frames[ROOT].quiet_plies = count.min(QUIET_PLY_LIMIT) as u8;
    }

    /// Records `mv` as played at `ply`, and gives the position after it.
    #[inline(always)]
    pub(super) fn play(&mut self, position: &Position, mv: Move, ply: usize) -> Position {
        let parent = &self.frames[ROOT + ply];
        debug_assert!(parent.key == position.key(), "the path has lost its place");
        let child = position.play(mv);
        self.frames[ROOT + ply + 1] = Frame {
            key: child.key(),
            quiet_plies: (parent.quiet_plies + 1) * u8::from(position.is_reversible(mv)),
            context: [MoveTag::new(position.turn(), mv), parent.context[0]],
            positional: parent.positional.map(i16::wrapping_neg),
        };
        child
    }

    #[inline(always)]
    pub(super) fn key(&self, ply: usize) -> u64 {
        self.frames[ROOT + ply].key
    }

    #[inline(always)]
    pub(super) fn context(&self, ply: usize) -> Context {
        self.frames[ROOT + ply].context
    }

    #[inline(always)]
    pub(super) fn positional(&mut self, ply: usize) -> &mut Option<i16> {
        &mut self.frames[ROOT + ply].positional
    }

    #[inline(always)]
    pub(super) fn quiet_plies(&self, ply: usize) -> usize {
        self.frames[ROOT + ply].quiet_plies.into()
    }

    /// Whether the position at `ply` is drawn by rule. One repetition inside the search is
    /// enough, since a side that could do better would not have come back.
    #[inline(always)]
    pub(super) fn is_draw(&self, position: &Position, ply: usize) -> bool {
        let quiet_plies = self.quiet_plies(ply);
        if quiet_plies >= QUIET_PLY_LIMIT {
            return position.has_move();
        }
        let mut seen_in_game = false;
        let mut back = 4;
        while back <= quiet_plies {
            if self.frames[ROOT + ply - back].key == self.key(ply) {
                if back < ply || seen_in_game {
                    return true;
                }
                seen_in_game = true;
            }
            back += 2;
        }
        false
    }

    pub(super) fn line(&self, ply: usize) -> &[Move] {
        &self.lines[ply]
    }

    #[inline(always)]
    pub(super) fn clear_line(&mut self, ply: usize) {
        self.lines[ply].clear();
    }

    /// Makes `mv`, followed by its child's line, the best line from `ply`.
    pub(super) fn extend_line(&mut self, mv: Move, ply: usize) {
        let (above, below) = self.lines.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(mv);
        above[ply].extend(below[0].iter().copied());
    }
}
