//! Move generation by shifts and masks.
//!
//! Everything here inlines into its caller, so that it is compiled for the caller's
//! instruction set. The four directions are written out because each has its own shifts.

use arrayvec::ArrayVec;

use super::{
    Bitboard, Color,
    Direction::{self, DownLeft, DownRight, UpLeft, UpRight},
    Move, MoveList, Position, Square,
};

impl Position {
    /// Every legal move: the captures if there are any, and otherwise the steps.
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.for_each_move(|mv| moves.push(mv));
        moves
    }

    /// Whether the side to move must capture.
    #[inline(always)]
    pub fn has_capture(&self) -> bool {
        self.jumpers().any()
    }

    /// Whether the side to move can move at all. If not, it has lost.
    #[inline(always)]
    pub fn has_move(&self) -> bool {
        self.has_step() || self.has_capture()
    }

    #[inline(always)]
    pub(crate) fn for_each_move(&self, visit: impl FnMut(Move)) {
        match self.jumpers() {
            Bitboard::EMPTY => self.for_each_step(visit),
            jumpers => self.for_each_capture(jumpers, visit),
        }
    }

    /// Our pieces that may travel in `direction`.
    #[inline(always)]
    pub(crate) fn movers(&self, direction: Direction) -> Bitboard {
        let forward = direction.is_down() == (self.turn() == Color::Black);
        self.ours() & if forward { Bitboard::FULL } else { self.kings() }
    }

    /// Our pieces with an empty square next to them in `direction`.
    #[inline(always)]
    pub(crate) fn steppers(&self, direction: Direction) -> Bitboard {
        self.movers(direction) & (!self.occupied()).step(direction.opposite())
    }

    #[inline(always)]
    pub(crate) fn has_step(&self) -> bool {
        (self.steppers(DownLeft) | self.steppers(DownRight)).any()
            | (self.steppers(UpLeft) | self.steppers(UpRight)).any()
    }

    /// The number of steps, which are legal only if there is no capture.
    #[inline(always)]
    pub(crate) fn step_count(&self) -> u32 {
        self.steppers(DownLeft).count()
            + self.steppers(DownRight).count()
            + self.steppers(UpLeft).count()
            + self.steppers(UpRight).count()
    }

    /// Visits the steps, which are legal only if there is no capture.
    #[inline(always)]
    pub(crate) fn for_each_step(&self, mut visit: impl FnMut(Move)) {
        // One loop over all four directions mispredicts its end once instead of four times.
        let lane = |direction| u128::from(self.steppers(direction).0) << (32 * direction as u32);
        let mut steps = lane(DownLeft) | lane(DownRight) | lane(UpLeft) | lane(UpRight);
        while steps != 0 {
            let index = steps.trailing_zeros();
            steps &= steps - 1;
            visit(Move::step(Square::from_index(index), NEIGHBOURS[index as usize % 128]));
        }
    }

    /// Whether `mv` is one of the steps.
    #[inline(always)]
    pub(crate) fn allows_step(&self, mv: Move) -> bool {
        let reach = |direction| (self.movers(direction) & mv.from().bit()).step(direction);
        let reached = reach(DownLeft) | reach(DownRight) | reach(UpLeft) | reach(UpRight);
        (reached & !self.occupied()).contains(mv.to())
    }

    /// The legal move, if there is exactly one. `jumpers` come from [`Self::jumpers`].
    #[inline(always)]
    pub(crate) fn only_move(&self, jumpers: Bitboard) -> Option<Move> {
        let (mut last, mut count) = (None, 0);
        let note = |mv| (last, count) = (Some(mv), count + 1);
        match jumpers.count() {
            0 if self.step_count() == 1 => self.for_each_step(note),
            1 => self.for_each_capture(jumpers, note),
            _ => {}
        }
        last.filter(|_| count == 1)
    }

    /// Our pieces that can capture.
    #[inline(always)]
    pub(crate) fn jumpers(&self) -> Bitboard {
        let (prey, empty) = (self.theirs(), !self.occupied());
        self.movers(DownLeft) & take_offs(DownLeft, prey, empty)
            | self.movers(DownRight) & take_offs(DownRight, prey, empty)
            | self.movers(UpLeft) & take_offs(UpLeft, prey, empty)
            | self.movers(UpRight) & take_offs(UpRight, prey, empty)
    }

    /// Visits every finished capture by `jumpers`, which come from [`Self::jumpers`].
    #[inline(always)]
    pub(crate) fn for_each_capture(&self, jumpers: Bitboard, mut visit: impl FnMut(Move)) {
        const DOWN: u32 = 1 << DownLeft as u32 | 1 << DownRight as u32;
        const UP: u32 = 1 << UpLeft as u32 | 1 << UpRight as u32;
        let forward = if self.turn() == Color::Black { DOWN } else { UP };
        for from in jumpers {
            // A man keeps its directions for the whole move, so it stops on the king row.
            let allowed = if self.kings().contains(from) { DOWN | UP } else { forward };
            let empty = !self.occupied() | from.bit();
            // Forks not yet followed: at most three at each of nine jumps.
            let mut forks = ArrayVec::<Move, 27>::new();
            let mut capture = Move::step(from, from);
            loop {
                let prey = self.theirs() & !capture.captured();
                let open = |direction: Direction| {
                    u32::from(take_offs(direction, prey, empty).contains(capture.to()))
                        << direction as u32
                };
                let mut ways =
                    allowed & (open(DownLeft) | open(DownRight) | open(UpLeft) | open(UpRight));
                if ways == 0 {
                    visit(capture);
                    let Some(fork) = forks.pop() else { break };
                    capture = fork;
                    continue;
                }
                while ways.count_ones() > 1 {
                    let last = ways.ilog2();
                    forks.push(capture.then_jump(Direction::ALL[last as usize % 4]));
                    ways ^= 1 << last;
                }
                capture = capture.then_jump(Direction::ALL[ways.trailing_zeros() as usize % 4]);
            }
        }
    }
}

/// The squares from which a piece could jump one of `prey` onto one of `empty`.
#[inline(always)]
fn take_offs(direction: Direction, prey: Bitboard, empty: Bitboard) -> Bitboard {
    (empty.step(direction.opposite()) & prey).step(direction.opposite())
}

/// The square next to each square, at `32 * direction + square`; meaningless off the board.
const NEIGHBOURS: [Square; 128] = {
    let mut table = [Square::from_index(0); 128];
    let mut index = 0;
    while index < 128 {
        let next = Square::from_index(index as u32).bit().step(Direction::ALL[index / 32]);
        table[index] = Square::from_index(next.0.trailing_zeros());
        index += 1;
    }
    table
};

impl Square {
    /// The next square in `direction`. The caller knows that it is on the board.
    #[inline(always)]
    pub(super) const fn neighbour(self, direction: Direction) -> Self {
        NEIGHBOURS[32 * direction as usize + self.index()]
    }
}

#[cfg(test)]
mod tests;
