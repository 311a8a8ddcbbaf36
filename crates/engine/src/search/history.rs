//! Which steps have caused cutoffs: on their own, and after each of the two moves before.

use bytemuck::Zeroable;

use whilter_game::rules::{Color, Move};

/// A side, a square and a direction in one byte. Captures share the tags of steps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MoveTag(u8);

impl MoveTag {
    #[inline(always)]
    pub(super) fn new(mover: Color, mv: Move) -> Self {
        let from = mv.from().index();
        let to = mv.to().index();
        // A square's two neighbours in a row have consecutive numbers.
        let direction = usize::from(to < from) << 1 | to & 1;
        Self((mover.index() << 7 | from << 2 | direction) as u8)
    }
}

/// The last move and the one before it.
pub(super) type Context = [MoveTag; 2];

const LIMIT: i32 = 8192;

#[derive(Zeroable)]
pub(super) struct History {
    alone: [i16; 256],
    /// By the earlier move and this one. Their colours tell replies from follow-ups.
    after: [[i16; 256]; 256],
    /// Clearing takes as long as a search of one ply, which teaches nothing.
    has_learnt: bool,
}

impl History {
    pub(super) fn clear(&mut self) {
        if self.has_learnt {
            bytemuck::write_zeroes(self);
        }
    }

    #[inline(always)]
    pub(super) fn score(&self, context: Context, tag: MoveTag) -> i32 {
        let after = |earlier: MoveTag| i32::from(self.after[earlier.0 as usize][tag.0 as usize]);
        i32::from(self.alone[tag.0 as usize]) + after(context[0]) + after(context[1])
    }

    /// Moves the counters toward their limit, more slowly the nearer they are.
    #[inline(always)]
    pub(super) fn reward(&mut self, context: Context, tag: MoveTag, bonus: i32) {
        debug_assert!(bonus.abs() <= LIMIT, "a counter would overflow");
        let nudge = |counter: &mut i16| {
            *counter += (bonus - i32::from(*counter) * bonus.abs() / LIMIT) as i16;
        };
        self.has_learnt = true;
        nudge(&mut self.alone[tag.0 as usize]);
        for earlier in context {
            nudge(&mut self.after[earlier.0 as usize][tag.0 as usize]);
        }
    }
}
