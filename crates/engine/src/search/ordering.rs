//! Handing out a node's moves, likeliest first, and generating them only when needed.

use arrayvec::ArrayVec;

use super::history::{Context, History, MoveTag};
use whilter_game::rules::{Bitboard, MAX_MOVES, Move, MoveList, Position, Square};

/// A move's first and last squares in ten bits: enough to find it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MoveKey(pub(super) u16);

impl MoveKey {
    /// From square 1 to square 2, which no move is.
    pub(super) const NONE: Self = Self(1);

    #[inline(always)]
    pub(super) fn of(mv: Move) -> Self {
        Self((mv.from().index() << 5 | mv.to().index()) as u16)
    }

    #[inline(always)]
    fn as_step(self) -> Move {
        Move::step(Square::from_index(u32::from(self.0) >> 5), Square::from_index(self.0.into()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The transposition table's step, which often cuts off before any move is generated.
    TtMove,
    GenerateSteps,
    Steps,
    Captures,
}

/// The moves of one node. It is built in place, being too large to move about.
pub(super) struct MovePicker {
    stage: Stage,
    tt_move: MoveKey,
    captures: MoveList,
    /// A priority in the high bits, over a step's key or a capture's index.
    waiting: ArrayVec<i32, MAX_MOVES>,
}

impl MovePicker {
    #[inline(always)]
    pub(super) fn new(tt_move: MoveKey) -> Self {
        Self { stage: Stage::TtMove, tt_move, captures: MoveList::new(), waiting: ArrayVec::new() }
    }

    /// Hands out these captures instead of steps: the TT move first, then the greediest.
    #[inline(always)]
    pub(super) fn use_captures(&mut self, position: &Position, jumpers: Bitboard) {
        self.stage = Stage::Captures;
        position.for_each_capture(
            jumpers,
            #[inline(always)]
            |mv| {
                let loot = 4 * mv.captured().count() + (mv.captured() & position.kings()).count();
                let priority = if MoveKey::of(mv) == self.tt_move { 100 } else { loot as i32 };
                self.waiting.push(priority << 10 | self.captures.len() as i32);
                self.captures.push(mv);
            },
        );
    }

    #[inline(always)]
    pub(super) fn next(
        &mut self,
        position: &Position,
        history: &History,
        context: Context,
    ) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateSteps;
            // Two positions can share an entry, so its move must be checked.
            if position.allows_step(self.tt_move.as_step()) {
                return Some(self.tt_move.as_step());
            }
        }
        if self.stage == Stage::GenerateSteps {
            self.stage = Stage::Steps;
            position.for_each_step(
                #[inline(always)]
                |mv| {
                    if MoveKey::of(mv) != self.tt_move {
                        let priority = history.score(context, MoveTag::new(position.turn(), mv));
                        self.waiting.push(priority << 10 | i32::from(MoveKey::of(mv).0));
                    }
                },
            );
        }
        let low_bits = self.take_best()? & 1023;
        Some(match self.stage {
            Stage::Captures => self.captures[low_bits as usize],
            _ => MoveKey(low_bits as u16).as_step(),
        })
    }

    /// One pass that carries the greatest along, with no branch to mispredict.
    #[inline(always)]
    fn take_best(&mut self) -> Option<i32> {
        let mut best = self.waiting.pop()?;
        for other in &mut self.waiting {
            (best, *other) = (best.max(*other), best.min(*other));
        }
        Some(best)
    }
}
