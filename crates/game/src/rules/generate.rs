//! Move generation by shifts and masks.
//!
//! Rows are staggered, so a square's two neighbours in the next row are not two fixed shifts away.
//! One is always 4 bits away: that step is called *straight* here. The other, the *slant*, is 3 or
//! 5 bits away by the row. A jump is one of each, in either order.
//!
//! Everything inlines into its caller, so that it is compiled for the caller's instruction set.

use arrayvec::ArrayVec;

use super::{Bitboard, Color, Direction, Move, MoveList, Position, Square};

impl Position {
    /// Every legal move: the captures if there are any, and otherwise the steps.
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.for_each_move(|mv| moves.push(mv));
        moves
    }

    /// The legal moves, with only the first of those that are [the same](Move::is_same).
    pub fn distinct_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.for_each_move(|mv| {
            if !moves.iter().any(|other| other.is_same(mv)) {
                moves.push(mv);
            }
        });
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

    /// Visits every legal move.
    #[inline(always)]
    pub fn for_each_move(&self, visit: impl FnMut(Move)) {
        match self.jumpers() {
            Bitboard::EMPTY => self.for_each_step(visit),
            jumpers => self.for_each_capture(jumpers, visit),
        }
    }

    /// The legal move, if there is exactly one. `jumpers` come from [`Self::jumpers`].
    #[inline(always)]
    pub fn only_move(&self, jumpers: Bitboard) -> Option<Move> {
        let mut last = None;
        let mut count = 0;
        let note = |mv| (last, count) = (Some(mv), count + 1);
        match jumpers.count() {
            0 if self.step_count() == 1 => self.for_each_step(note),
            1 => self.for_each_capture(jumpers, note),
            _ => {}
        }
        last.filter(|_| count == 1)
    }

    /// Our pieces that may travel down the board, and those that may travel up.
    #[inline(always)]
    fn movers(&self) -> (u32, u32) {
        let ours = self.ours().0;
        let kings = self.kings().0;
        let black = u32::from(self.turn() == Color::Black).wrapping_neg();
        (ours & (kings | black), ours & (kings | !black))
    }

    /// Our pieces that can step straight down, slant down, straight up and slant up.
    #[inline(always)]
    fn steppers(&self) -> [u32; 4] {
        let (down, up) = self.movers();
        let empty = !self.occupied().0;
        [down & empty >> 4, down & slant_up(empty), up & empty << 4, up & slant_down(empty)]
    }

    /// Whether any piece could step, were there no capture.
    #[inline(always)]
    pub fn has_step(&self) -> bool {
        let [a, b, c, d] = self.steppers();
        a | b | c | d != 0
    }

    /// The number of steps, which are legal only if there is no capture.
    #[inline(always)]
    pub fn step_count(&self) -> u32 {
        let [a, b, c, d] = self.steppers();
        a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()
    }

    /// Visits the steps, which are legal only if there is no capture.
    #[inline(always)]
    pub fn for_each_step(&self, visit: impl FnMut(Move)) {
        self.visit_steps(self.steppers(), visit);
    }

    /// Visits the steps that end where an enemy piece could jump at once.
    #[inline(always)]
    pub fn for_each_offer(&self, visit: impl FnMut(Move)) {
        let (down, up) = self.passed().movers();
        let empty = !self.occupied().0;
        // The squares under attack from each side. Beyond one there must be room to land, which
        // the step itself makes if it comes from there.
        let attacks = [slant_up(up), up >> 4, slant_down(down), down << 4];
        let room = [empty << 4, slant_down(empty), empty >> 4, slant_up(empty)];
        let open = (0..4).fold(0, |open, side| open | attacks[side] & room[side]);
        let [a, b, c, d] = self.steppers();
        let offers = [
            a & (open | attacks[0]) >> 4,
            b & slant_up(open | attacks[1]),
            c & (open | attacks[2]) << 4,
            d & slant_down(open | attacks[3]),
        ];
        self.visit_steps(offers, visit);
    }

    #[inline(always)]
    fn visit_steps(&self, [a, b, c, d]: [u32; 4], mut visit: impl FnMut(Move)) {
        // Forward steps first, and both kinds in one loop, whose end is then mispredicted once.
        // The second loop is empty until there are kings.
        let down = u64::from(a) | u64::from(b) << 32;
        let up = u64::from(c) | u64::from(d) << 32;
        let order =
            if self.turn() == Color::Black { [(down, 0), (up, 1)] } else { [(up, 1), (down, 0)] };
        for (mut steps, way) in order {
            while steps != 0 {
                visit(STEPS[way][steps.trailing_zeros() as usize % 64]);
                steps &= steps - 1;
            }
        }
    }

    /// Whether `mv` is one of the steps.
    #[inline(always)]
    pub fn allows_step(&self, mv: Move) -> bool {
        let (down, up) = self.movers();
        let from = mv.from().bit().0;
        let down = down & from;
        let up = up & from;
        let reached = Bitboard(down << 4 | slant_down(down) | up >> 4 | slant_up(up));
        (reached & !self.occupied()).contains(mv.to())
    }

    /// Our pieces that can capture.
    #[inline(always)]
    pub fn jumpers(&self) -> Bitboard {
        let (down, up) = self.movers();
        let [a, b, c, d] = take_offs(self.theirs(), !self.occupied());
        Bitboard(down & (a | b) | up & (c | d))
    }

    /// The number of legal moves, or `None` if a capture may fork after its first jump. It does
    /// not branch on the pieces, so a loop over many positions vectorises.
    #[inline(always)]
    pub fn simple_move_count(&self) -> Option<u32> {
        let (down, up) = self.movers();
        let [a, b, c, d] = take_offs(self.theirs(), !self.occupied());
        let jump_down = |from: u32| slant_down((from & a) << 4) | slant_down(from & b) << 4;
        let jump_up = |from: u32| slant_up((from & c) >> 4) | slant_up(from & d) >> 4;
        // A man jumps at most three times, so it can fork at two landings.
        let men = (self.ours() & !self.kings()).0;
        let mens_forks = match self.turn() {
            Color::Black => (jump_down(men) | jump_down(jump_down(men))) & a & b,
            Color::White => (jump_up(men) | jump_up(jump_up(men))) & c & d,
        };
        let kings = (self.ours() & self.kings()).0;
        let forks = mens_forks | (jump_down(kings) | jump_up(kings)) & (a | b | c | d);
        let jumps = [down & a, down & b, up & c, up & d];
        let has_jump = jumps[0] | jumps[1] | jumps[2] | jumps[3] != 0;
        let steps = self.steppers();
        let count = |way: usize| if has_jump { jumps[way] } else { steps[way] }.count_ones();
        (forks == 0).then_some(count(0) + count(1) + count(2) + count(3))
    }

    /// Visits every finished capture by `jumpers`, which come from [`Self::jumpers`].
    #[inline(always)]
    pub fn for_each_capture(&self, jumpers: Bitboard, mut visit: impl FnMut(Move)) {
        debug_assert!(jumpers == self.jumpers());
        let lanes = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        // A man never turns back, so its own jumps change none of those still open to it. It
        // also keeps its direction for the whole move, and so stops on the king row.
        let [a, b, c, d] = take_offs(self.theirs(), !self.occupied());
        let for_men = if self.turn() == Color::Black { (lanes(a, b), 0) } else { (0, lanes(c, d)) };
        for from in jumpers {
            // Forks not yet followed: at most three at each of nine jumps.
            let mut forks = ArrayVec::<Move, 27>::new();
            let mut capture = Move::step(from, from);
            loop {
                let (down, up) = if self.kings().contains(from) {
                    let prey = self.theirs() & !capture.captured();
                    let [a, b, c, d] = take_offs(prey, !self.occupied() | from.bit());
                    (lanes(a, b), lanes(c, d))
                } else {
                    for_men
                };
                let at = capture.to().index();
                let ways = (down >> at & 0x1_0000_0001) | (up >> at & 0x1_0000_0001) << 2;
                let mut ways = (ways | ways >> 31) as u32 & 15;
                if ways == 0 {
                    visit(capture);
                    let Some(fork) = forks.pop() else { break };
                    capture = fork;
                    continue;
                }
                let jump = |way: u32| {
                    let (over, to, direction) = JUMPS[at][way as usize % 4];
                    capture.then_jump(over, to, direction)
                };
                while ways.count_ones() > 1 {
                    forks.push(jump(ways.ilog2()));
                    ways ^= 1 << ways.ilog2();
                }
                capture = jump(ways.trailing_zeros());
            }
        }
    }
}

/// The squares of even and of odd rows that have a slanting neighbour: all but those at the edge.
const EVEN_INNER: u32 = 0x0707_0707;
const ODD_INNER: u32 = 0xE0E0_E0E0;

#[inline(always)]
const fn slant_down(squares: u32) -> u32 {
    (squares & EVEN_INNER) << 5 | (squares & ODD_INNER) << 3
}

#[inline(always)]
const fn slant_up(squares: u32) -> u32 {
    (squares & EVEN_INNER) >> 3 | (squares & ODD_INNER) >> 5
}

/// The squares from which a piece could jump one of `prey` onto one of `empty`, if it sets off
/// straight down, slant down, straight up and slant up.
#[inline(always)]
fn take_offs(Bitboard(prey): Bitboard, Bitboard(empty): Bitboard) -> [u32; 4] {
    [
        (slant_up(empty) & prey) >> 4,
        slant_up(empty >> 4 & prey),
        (slant_down(empty) & prey) << 4,
        slant_down(empty << 4 & prey),
    ]
}

/// One step from a square in one of the four ways; meaningless if that leaves the board.
const fn neighbour(square: Square, way: usize) -> Square {
    let bit = square.bit().0;
    let next = [bit << 4, slant_down(bit), bit >> 4, slant_up(bit)][way];
    Square::from_index(next.trailing_zeros())
}

/// The steps down and the steps up: from each square straight, and then from each slanting.
static STEPS: [[Move; 64]; 2] = {
    let mut table = [[Move::step(Square::from_index(0), Square::from_index(0)); 64]; 2];
    let mut index = 0;
    while index < 128 {
        let from = Square::from_index(index as u32);
        table[index / 64][index % 64] = Move::step(from, neighbour(from, index / 32));
        index += 1;
    }
    table
};

/// For each square and way to set off: the square jumped, the landing square and the direction.
static JUMPS: [[(Bitboard, Square, Direction); 4]; 32] = {
    let mut table = [[(Bitboard::EMPTY, Square::from_index(0), Direction::DownLeft); 4]; 32];
    let mut index = 0;
    while index < 128 {
        let from = Square::from_index(index as u32 / 4);
        let way = index % 4;
        let over = neighbour(from, way);
        let direction = Direction::ALL[way / 2 * 2 + (over.column() > from.column()) as usize];
        table[index / 4][way] = (over.bit(), from.jump(direction), direction);
        index += 1;
    }
    table
};

#[cfg(test)]
mod tests;
