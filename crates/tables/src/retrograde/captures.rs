//! The values of positions with a capture, which follow at once from smaller endings.
//!
//! Rather than look for captures in each cell, this follows each route that the men allow, and
//! supposes a king wherever one could jump or be jumped. A route is followed for many cells at
//! once: a *lane* for each of some sets of the mover's other kings, and in each lane a bit for
//! each set of the kings that are left to the *prey*. The board is seen from the prey's chair.

use std::array;

use super::Blocks;
use crate::{
    at_full_speed,
    bits::{Bits, WORD},
    index::{Formation, KingRows, sets_of},
};
use whilter_game::rules::{Bitboard, Color, Direction};

const LANES: usize = 32;
/// A larger block may be on the disk, so it is filled in by bands of rows, of about so many cells.
/// The tests have only small blocks.
const BAND_CELLS: usize = if cfg!(test) { 1 << 17 } else { 1 << 30 };

/// Finds the captures of a block, in parts that can be taken one at a time. Its matrices must start clear.
#[derive(Default)]
pub(super) struct Captures {
    mover: Formation,
    prey: Formation,
    /// The numbers of the sets of kings that may stand by while a man jumps, and while a king does.
    bystanders: [Vec<u32>; 2],
    bands: usize,
    room: Vec<u64>,
    /// For each plane, the cells in which a capture leads into it. A row is a set of our kings.
    pub(super) reach: [Bits; 2],
    /// The cells in which there is a capture. Those that are no position get anything.
    pub(super) any: Bits,
}

/// What the captures offer in one word of each lane: two words of `reach`, and one of `any`.
type Offers<const N: usize> = [[u64; N]; 3];
const ANY: usize = 2;

/// What is the same for every route of one part.
struct Part<'a, B, const N: usize> {
    known: &'a B,
    /// The number of each lane's set of kings, the squares of that set, and how many it has.
    numbers: [u32; N],
    squares: [u32; N],
    kings: u8,
    jumper_is_king: bool,
}

/// A board in the middle of a capture, without the piece that makes it.
#[derive(Clone, Copy)]
struct Route {
    at: Bitboard,
    our_men: Bitboard,
    prey_men: Bitboard,
    prey_kings: u8,
    /// The squares that cannot hold one of the prey's kings.
    passed: Bitboard,
}

impl Captures {
    pub(super) fn begin(&mut self, mover: Formation, prey: Formation) {
        self.mover = mover;
        self.prey = prey;
        self.bands = (sets_of(mover.kings).len() * sets_of(prey.kings).len()).div_ceil(BAND_CELLS);
        let men = mover.men | prey.men.rotated();
        let kings = [mover.men.any().then_some(mover.kings), mover.kings.checked_sub(1)];
        for (bystanders, kings) in self.bystanders.iter_mut().zip(kings) {
            let sets = kings.map_or(&[][..], sets_of).iter().zip(0..);
            bystanders.clear();
            bystanders.extend(sets.filter(|(set, _)| (**set & men).is_empty()).map(|(_, n)| n));
        }
    }

    pub(super) fn parts(&self) -> usize {
        self.bands * self.parts_a_band()
    }

    fn parts_a_band(&self) -> usize {
        self.bystanders.iter().map(|sets| sets.len().div_ceil(LANES)).sum()
    }

    /// A part that fails can be tried again.
    pub(super) fn find<B: Blocks>(&mut self, known: &B, part: usize) -> Result<(), B::Missing> {
        let (band, part) = (part / self.parts_a_band(), part % self.parts_a_band());
        let of_kings = part.checked_sub(self.bystanders[0].len().div_ceil(LANES));
        let first = of_kings.unwrap_or(part) * LANES;
        match self.bystanders[usize::from(of_kings.is_some())].len() {
            1 => self.find_in::<B, 1>(known, of_kings.is_some(), first, band),
            _ => self.find_in::<B, LANES>(known, of_kings.is_some(), first, band),
        }
    }

    fn find_in<B: Blocks, const N: usize>(
        &mut self,
        known: &B,
        jumper_is_king: bool,
        first: usize,
        band: usize,
    ) -> Result<(), B::Missing> {
        let Self { mover, prey, .. } = *self;
        let kings = mover.kings - u8::from(jumper_is_king);
        let bystanders = &self.bystanders[usize::from(jumper_is_king)][first..];
        let numbers: [u32; N] = array::from_fn(|lane| bystanders[lane.min(bystanders.len() - 1)]);
        let squares = numbers.map(|number| sets_of(kings)[number as usize].rotated().0);
        let part = Part { known, numbers, squares, kings, jumper_is_king };

        let KingRows { sets: width, words, .. } = *KingRows::of(prey.kings);
        let needed = (usize::from(prey.pieces()) + 1) * words * 3 * N;
        self.room.resize(self.room.len().max(needed), 0);
        let room: &mut [Offers<N>] = bytemuck::cast_slice_mut(&mut self.room[..needed]);
        let (row, room) = room.split_at_mut(words);
        let men = mover.men.rotated();
        let mut jumpers = if jumper_is_king { !(men | prey.men) } else { men };
        if prey.kings == 0 {
            jumpers &= neighbours(prey.men);
        }
        let mut any_out = self.any.edit();
        let mut reach_out = self.reach.each_mut().map(Bits::edit);
        for from in jumpers {
            let route = Route {
                at: from.bit(),
                our_men: men & !from.bit(),
                prey_men: prey.men,
                prey_kings: prey.kings,
                passed: men | prey.men | from.bit(),
            };
            if part.landings(route).is_empty() {
                continue;
            }
            let rows = part.rows(if jumper_is_king { route.at } else { Bitboard::EMPTY });
            // The lanes' rows lie together, so the last stands for all.
            let last = || rows.into_iter().fold(0, u32::max) as usize;
            if self.bands > 1 && last() * self.bands / sets_of(mover.kings).len() != band {
                continue;
            }
            part.jump(route, row, room)?;
            for lane in (0..N).filter(|&lane| squares[lane] & route.at.0 == 0) {
                for (nth, offers) in row.iter().enumerate().filter(|(_, o)| o[ANY][lane] != 0) {
                    let at = rows[lane] as usize * width + nth * WORD;
                    let any = offers[ANY][lane];
                    any_out.set_word(at, any);
                    reach_out[0].set_word(at, offers[0][lane] & any);
                    reach_out[1].set_word(at, offers[1][lane] & any);
                }
            }
        }
        Ok(())
    }
}

impl<B: Blocks, const N: usize> Part<'_, B, N> {
    /// The number of each lane's set of kings, with one more on the square of `king` if any.
    #[inline(always)]
    fn rows(&self, king: Bitboard) -> [u32; N] {
        let mut rows = self.numbers;
        if king.any() {
            let added = KingRows::of(self.kings).adding(king.rotated());
            rows.iter_mut().for_each(|row| *row = added[*row as usize]);
        }
        rows
    }

    /// Where the next jump may land.
    #[inline(always)]
    fn landings(&self, route: Route) -> Bitboard {
        let prey =
            route.prey_men | if route.prey_kings > 0 { !route.passed } else { Bitboard::EMPTY };
        let over = |way| (route.at.step(way) & prey).step(way);
        let mut landings = over(Direction::UpLeft) | over(Direction::UpRight);
        if self.jumper_is_king {
            landings |= over(Direction::DownLeft) | over(Direction::DownRight);
        }
        landings & !(route.our_men | route.prey_men)
    }

    /// Fills `row` with what the next jumps lead to.
    fn jump(
        &self,
        route: Route,
        row: &mut [Offers<N>],
        room: &mut [Offers<N>],
    ) -> Result<(), B::Missing> {
        at_full_speed(
            #[inline(always)]
            || {
                row.fill([[0; N]; 3]);
                for to in self.landings(route) {
                    self.jump_to(route, to.bit(), row, room)?;
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn jump_to(
        &self,
        route: Route,
        to: Bitboard,
        row: &mut [Offers<N>],
        room: &mut [Offers<N>],
    ) -> Result<(), B::Missing> {
        let over = neighbours(route.at) & neighbours(to);
        let takes_man = (over & route.prey_men).any();
        let next = Route {
            at: to,
            prey_men: route.prey_men & !over,
            prey_kings: route.prey_kings - u8::from(!takes_man),
            passed: route.passed | over | to,
            ..route
        };
        let mut is_free = [0; N];
        (0..N).for_each(|n| is_free[n] = u64::from(self.squares[n] & to.0 == 0).wrapping_neg());
        let (after, room) = room.split_at_mut(KingRows::of(next.prey_kings).words);
        self.land(next, &is_free, after, room)?;

        let sets = KingRows::of(route.prey_kings);
        let prey = if takes_man { sets.all() } else { sets.holding(over) };
        for ((offers, prey), blocked) in row.iter_mut().zip(prey).zip(sets.holding(to)) {
            (0..N).for_each(|lane| offers[ANY][lane] |= prey & !blocked & is_free[lane]);
        }
        if takes_man {
            for (offers, after) in row.iter_mut().zip(after) {
                (0..2).for_each(|plane| (0..N).for_each(|n| offers[plane][n] |= after[plane][n]));
            }
            return Ok(());
        }
        for shift in sets.inserting(over) {
            let after = &after[usize::from(shift.from_word)];
            let offers = &mut row[usize::from(shift.to_word)];
            for plane in 0..2 {
                for lane in 0..N {
                    offers[plane][lane] |= shift.apply(after[plane][lane]);
                }
            }
        }
        Ok(())
    }

    /// Fills `row` for a piece that has just landed: it jumps on where it can, and stops elsewhere.
    #[inline(always)]
    fn land(
        &self,
        route: Route,
        is_free: &[u64; N],
        row: &mut [Offers<N>],
        room: &mut [Offers<N>],
    ) -> Result<(), B::Missing> {
        let survivors = Formation::new(route.prey_men, route.prey_kings);
        if survivors.pieces() == 0 {
            row[0] = [*is_free; 3];
            return Ok(());
        }
        let crowned =
            if self.jumper_is_king { route.at } else { route.at & Color::White.king_row() };
        let men = (route.our_men | route.at ^ crowned).rotated();
        let victor = Formation::new(men, self.kings + u8::from(crowned.any()));
        let planes = self.known.planes(survivors, victor)?;
        let may_go_on = self.landings(route).any();
        if may_go_on {
            self.jump(route, row, room)?;
        }
        let rows = self.rows(crowned);
        let sets = KingRows::of(route.prey_kings);
        for (nth, (offers, blocked)) in row.iter_mut().zip(sets.holding(route.at)).enumerate() {
            for (plane, bits) in planes.into_iter().enumerate() {
                let mut reach = [0; N];
                (0..N)
                    .for_each(|n| reach[n] = bits.word(rows[n] as usize * sets.sets + nth * WORD));
                if may_go_on {
                    (0..N).for_each(|n| reach[n] = reach[n] & !offers[ANY][n] | offers[plane][n]);
                }
                (0..N).for_each(|n| offers[plane][n] = reach[n] & !blocked & is_free[n]);
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn neighbours(squares: Bitboard) -> Bitboard {
    let [a, b, c, d] = Direction::ALL;
    squares.step(a) | squares.step(b) | squares.step(c) | squares.step(d)
}
