//! The cells of one plane that the kings' steps have yet to decide.

use std::{mem, ops::Range};

use super::LOST;
use crate::{
    at_full_speed,
    bits::{BitSlice, Bits, WORD, low_bits, ones},
    index::{KingSteps, sets_of},
};

/// The cells of a long row that are scanned together.
const CHUNK: usize = 4 * WORD;

/// About so many cells are scanned before what they decide is written down, to keep that list short.
const BAND_CELLS: usize = 1 << 22;

/// A row this long has 64 sections at most, of two to this power cells each.
#[inline(always)]
fn section_shift(width: usize) -> u32 {
    width.div_ceil(WORD).max(CHUNK).next_power_of_two().ilog2()
}

/// One plane of one side to move, while it is being solved.
///
/// Few cells change in a round, so a scan visits only the sections whose replies have changed, and
/// the changes are written one by one, with no transposition of the whole.
#[derive(Default)]
pub(crate) struct Front {
    /// [`LOST`], which only grows, or the other plane, which only shrinks.
    plane: usize,
    kings: u8,
    width: usize,
    /// The cells that may still change, with a row for each set of the mover's kings.
    pub(super) open: Bits,
    /// For each row of `open`, a bit for each section that is to be scanned.
    stale: Vec<u64>,
    /// What the last scan has decided.
    decided: Vec<Decided>,
    /// The plane so far, with a row for each set of the waiter's kings.
    pub(crate) values: Bits,
    /// For each row of `values`, the sections that the opponent has not seen since they changed.
    changed: Vec<u64>,
}

/// Cells of one word.
struct Decided {
    row: u32,
    column: u32,
    cells: u64,
}

impl Front {
    /// Starts on a block, once `open` and `values` are filled in.
    pub(super) fn begin(&mut self, plane: usize, kings: u8, width: usize) {
        self.plane = plane;
        self.kings = kings;
        self.width = width;
        self.stale.clear();
        self.stale.resize(sets_of(kings).len(), u64::MAX);
        self.changed.clear();
        self.changed.resize(width, 0);
    }

    /// Lets go of all but the values, once nothing more can change.
    #[cfg(feature = "generate")]
    pub(crate) fn end(&mut self) {
        self.open.release();
    }

    fn height(&self) -> usize {
        self.stale.len()
    }

    /// One ply of minimax for the cells that have not seen the `opponent`'s latest values.
    pub(crate) fn scan_changes(&mut self, opponent: &mut Self) {
        self.notice_changes(opponent);
        self.scan(0..self.height(), opponent.values.view());
    }

    /// One ply of minimax for every open cell.
    pub(crate) fn scan_all(&mut self, replies: BitSlice) {
        self.stale.fill(u64::MAX);
        self.scan(0..self.height(), replies);
        self.stale.fill(u64::MAX);
    }

    /// Scans the stale cells and writes down what `replies` decide. Gives `visit` the
    /// [`Self::scan_index`] of each such cell, in order, and says whether there was any.
    #[inline(always)]
    pub(crate) fn sweep(&mut self, replies: BitSlice, mut visit: impl FnMut(usize)) -> bool {
        let (height, mut first, mut any) = (self.height(), 0, false);
        let rows = (BAND_CELLS >> self.width.ilog2()).max(1);
        while first < height {
            self.scan(first..height.min(first + rows), replies);
            any |= self.has_decided();
            self.apply_some(usize::MAX, |_, index| visit(index));
            first += rows;
        }
        any
    }

    /// Marks as stale the cells that have not seen the `opponent`'s latest values.
    pub(crate) fn notice_changes(&mut self, opponent: &mut Self) {
        let steps = KingSteps::of(self.kings);
        for (row, changed) in opponent.changed.iter_mut().enumerate().filter(|(_, c)| **c != 0) {
            // Every step can be taken back, so these are also the rows that lead here.
            let changed = mem::take(changed);
            steps.from(row).iter().for_each(|&before| self.stale[before as usize] |= changed);
        }
    }

    /// Lists the stale cells that `replies` decide.
    fn scan(&mut self, rows: Range<usize>, replies: BitSlice) {
        at_full_speed(
            #[inline(always)]
            || match self.width {
                ..CHUNK => self.scan_rows::<1>(rows, replies),
                _ => self.scan_rows::<{ CHUNK / WORD }>(rows, replies),
            },
        );
    }

    #[inline(always)]
    fn scan_rows<const WORDS: usize>(&mut self, rows: Range<usize>, replies: BitSlice) {
        let steps = KingSteps::of(self.kings);
        let width = self.width;
        let shift = section_shift(width);
        let sections = low_bits(((width - 1) >> shift) + 1);
        let still_open = self.open.view();
        // A cell is lost when no reply is left to it, and won as soon as it has one.
        let without = if self.plane == LOST { u64::MAX } else { 0 };
        for row in rows {
            for section in ones(mem::take(&mut self.stale[row]) & sections) {
                for column in (section << shift..width.min((section + 1) << shift)).step_by(CHUNK) {
                    let mut open = still_open.words::<WORDS>(row * width + column);
                    if width - column < CHUNK {
                        for (nth, open) in open.iter_mut().enumerate() {
                            *open &= low_bits((width - column).saturating_sub(nth * WORD));
                        }
                    }
                    if open == [0; WORDS] {
                        continue;
                    }
                    let mut reached = [0; WORDS];
                    for &next in steps.from(row) {
                        let replies = replies.words::<WORDS>(next as usize * width + column);
                        (0..WORDS).for_each(|nth| reached[nth] |= replies[nth]);
                    }
                    for nth in 0..WORDS {
                        let cells = open[nth] & (reached[nth] ^ without);
                        if cells != 0 {
                            let column = (column + nth * WORD) as u32;
                            self.decided.push(Decided { row: row as u32, column, cells });
                        }
                    }
                }
            }
        }
    }

    pub(crate) fn has_decided(&self) -> bool {
        !self.decided.is_empty()
    }

    /// Where a cell of the table lies in the order of the scans.
    pub(crate) fn scan_index(&self, cell: usize) -> usize {
        cell % self.height() * self.width + cell / self.height()
    }

    /// Makes a cell of the table a draw for good.
    pub(crate) fn bar(&mut self, cell: usize) {
        let index = self.scan_index(cell);
        self.open.edit().clear_word(index, 1);
        if self.values.view().get(cell) == (self.plane == LOST) {
            self.values.edit().flip(cell);
        }
    }

    /// Writes down at most so many words of what has been decided. Tells `visit` each such cell of
    /// the table, and its [`Self::scan_index`].
    #[inline(always)]
    pub(crate) fn apply_some(&mut self, words: usize, mut visit: impl FnMut(usize, usize)) {
        let height = self.height();
        let shift = section_shift(height);
        let (mut open, mut values) = (self.open.edit(), self.values.edit());
        let rest = self.decided.len().saturating_sub(words);
        for Decided { row, column, cells } in self.decided.drain(rest..) {
            let row = row as usize;
            let column = column as usize;
            open.clear_word(row * self.width + column, cells);
            for column in ones(cells).map(|bit| column + bit) {
                values.flip(column * height + row);
                self.changed[column] |= 1 << (row >> shift);
                visit(column * height + row, row * self.width + column);
            }
        }
    }
}
