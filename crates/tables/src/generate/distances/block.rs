//! Solves one block in distances, for both sides to move.
//!
//! Captures and men's steps leave the block, so their values are looked up once. What remains is
//! the kings' steps. A step changes the mover's row and keeps the column, so one vector minimum of
//! a few rows is a ply of minimax for a whole row of positions. The sides take turns, with a
//! transposition between them, until nothing changes; what is still undecided is drawn.

use wide::u8x16;

use super::{
    captures::fill_forced,
    matrix::{TILE, keep_least, load, store, transpose},
};
use crate::{
    at_full_speed,
    bits::cover,
    generate::known::{Failure, Known},
    index::{Formation, KingSteps, first_crowned, rank, sets_of},
    value::Cell,
};
use whilter_game::rules::{Color, Direction};

/// Working memory for one side to move: matrices with a row for each set of its kings.
#[derive(Default)]
pub(super) struct DistanceSide {
    kings: u8,
    width: usize,
    /// The cells that no step can change; the others are blank.
    forced: Vec<Cell>,
    /// The worst that a man's step can leave the opponent.
    exits: Vec<Cell>,
    values: Vec<Cell>,
}

/// Solves the block of two formations, and writes it with each of them to move.
pub(super) fn solve(
    known: &Known,
    formations: [Formation; 2],
    sides: &mut [DistanceSide; 2],
    out: [&mut [Cell]; 2],
) -> Result<(), Failure> {
    let [mut us, mut them] = sides.each_mut();
    let [mut ours, mut theirs] = out;
    us.prepare(known, formations[0], formations[1])?;
    them.prepare(known, formations[1], formations[0])?;
    // A side without kings always leaves the block, so it is settled first, and the other next.
    let settles_at_once = us.kings == 0 || them.kings == 0;
    if them.kings == 0 {
        (us, them, ours, theirs) = (them, us, theirs, ours);
    }
    if !settles_at_once {
        transpose(&them.values, them.width, theirs);
    }
    for ply in 0.. {
        let changed = us.back_up(theirs);
        if changed || ply == 0 || settles_at_once {
            transpose(&us.values, us.width, ours);
        }
        if ply > 0 && (settles_at_once || !changed) {
            break;
        }
        (us, them, ours, theirs) = (them, us, theirs, ours);
    }
    Ok(())
}

impl DistanceSide {
    fn prepare(
        &mut self,
        known: &Known,
        mover: Formation,
        waiter: Formation,
    ) -> Result<(), Failure> {
        (self.kings, self.width) = (mover.kings, sets_of(waiter.kings).len());
        let cells = sets_of(mover.kings).len() * self.width;
        self.forced.resize(cells, Cell::BLANK);
        fill_forced(known, mover, waiter, &mut self.forced)?;
        at_full_speed(
            #[inline(always)]
            || {
                let first_guess = |&cell| if cell == Cell::BLANK { Cell::DRAW } else { cell };
                self.values.clear();
                self.values.extend(self.forced.iter().map(first_guess));
                self.exits.clear();
                self.exits.resize(cells, Cell::ILLEGAL);
                self.find_exits(known, mover, waiter)
            },
        )
    }

    #[inline(always)]
    fn find_exits(
        &mut self,
        known: &Known,
        mover: Formation,
        waiter: Formation,
    ) -> Result<(), Failure> {
        let open = !(mover.men | waiter.men.rotated());
        for direction in [Direction::DownLeft, Direction::DownRight] {
            for to in mover.men.step(direction) & open {
                let (to, others) = (to.bit(), mover.men ^ to.bit().step(direction.opposite()));
                if (to & Color::Black.king_row()).is_empty() {
                    let after = known.block(waiter, Formation::new(others | to, mover.kings))?;
                    keep_least(&mut self.exits, after);
                    continue;
                }
                let after = known.crowned_rows(waiter, Formation::new(others, mover.kings + 1))?;
                let first = first_crowned(mover.kings + 1);
                for (exits, &kings) in self.exits.chunks_mut(self.width).zip(sets_of(mover.kings)) {
                    if (kings & to).is_empty() {
                        keep_least(exits, &after[(rank(kings | to).number - first) * self.width..]);
                    }
                }
            }
        }
        Ok(())
    }

    /// One ply of minimax from the opponent's `replies`. Says whether any value changed.
    fn back_up(&mut self, replies: &[Cell]) -> bool {
        let width = self.width;
        let steps = KingSteps::of(self.kings);
        let ply = Ply { steps, width, forced: &self.forced, exits: &self.exits, replies };
        at_full_speed(
            #[inline(always)]
            || match width {
                ..32 => ply.single_cells(&mut self.values),
                32..128 => ply.rows::<2>(&mut self.values),
                _ => ply.rows::<8>(&mut self.values),
            },
        )
    }
}

/// What one ply of minimax reads.
struct Ply<'a> {
    steps: &'a KingSteps,
    width: usize,
    forced: &'a [Cell],
    exits: &'a [Cell],
    replies: &'a [Cell],
}

impl Ply<'_> {
    /// Updates rows of a single cell, as when the opponent has no king.
    #[inline(always)]
    fn single_cells(&self, all: &mut [Cell]) -> bool {
        let mut changed = false;
        for (value, row) in all.iter_mut().zip(0..) {
            if self.forced[row] == Cell::BLANK {
                let replies = self.steps.from(row).iter().map(|&next| self.replies[next as usize]);
                let best = replies.fold(self.exits[row], Cell::min).before();
                changed |= std::mem::replace(value, best) != best;
            }
        }
        changed
    }

    /// The same for longer rows, `VECTORS` vectors at a time.
    #[inline(always)]
    fn rows<const VECTORS: usize>(&self, all: &mut [Cell]) -> bool {
        let mut changes = u8x16::ZERO;
        for (values, row) in all.chunks_mut(self.width).zip(0..) {
            let steps = self.steps.from(row);
            for column in cover(self.width, VECTORS * TILE) {
                let start = |row: usize| row * self.width + column;
                let mut cells = load::<VECTORS>(&self.exits[start(row)..]);
                for &next in steps {
                    let replies = load::<VECTORS>(&self.replies[start(next as usize)..]);
                    for nth in 0..VECTORS {
                        cells[nth] = cells[nth].min(replies[nth]);
                    }
                }
                let forced = load::<VECTORS>(&self.forced[start(row)..]);
                let old = load::<VECTORS>(&values[column..]);
                for nth in 0..VECTORS {
                    let best = Self::before(cells[nth]);
                    cells[nth] = forced[nth] | best & forced[nth].simd_eq(u8x16::ZERO);
                    changes |= cells[nth] ^ old[nth];
                }
                store(cells, &mut values[column..]);
            }
        }
        changes != u8x16::ZERO
    }

    /// [`Cell::before`] for a vector.
    #[inline(always)]
    fn before(cells: u8x16) -> u8x16 {
        // A true lane is all ones, so adding it takes one away.
        let is_counted_loss = cells.min(u8x16::splat(Cell::LOSS.0 - 1)).simd_eq(cells);
        (is_counted_loss - cells)
            .max(u8x16::splat(Cell::NO_MOVE.0))
            .min(u8x16::splat(Cell::WIN_IN_ONE.0))
    }
}
