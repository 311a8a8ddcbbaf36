//! The cells of one plane that the kings' steps have yet to decide.

use std::mem;

use super::LOST;
use crate::{
    at_full_speed,
    bits::{BitSlice, Bits, WORD, low_bits, ones},
    index::{KingSteps, sets_of},
};

/// The cells of a long row that are scanned together.
const CHUNK: usize = 4 * WORD;

/// One plane of one side to move, while it is being solved.
///
/// Few cells change in a round, so a scan visits only the chunks whose replies have changed, and
/// the changes are written one by one, with no transposition of the whole.
#[derive(Default)]
pub(crate) struct Front {
    /// [`LOST`], which only grows, or the other plane, which only shrinks.
    plane: usize,
    kings: u8,
    width: usize,
    /// The cells that may still change, with a row for each set of the mover's kings.
    open: Bits,
    /// For each row of `open`, the chunks to be scanned: bit `n` stands for every 64th from `n`.
    stale: Vec<u64>,
    /// What the last scan has decided.
    decided: Vec<Decided>,
    /// The plane so far, with a row for each set of the waiter's kings.
    pub(crate) values: Bits,
    /// For each row of `values`, the chunks that the opponent has not seen since they changed.
    changed: Vec<u64>,
}

/// Cells of one word.
struct Decided {
    row: u32,
    column: u32,
    cells: u64,
}

impl Front {
    /// A copy of `bits` in the memory of the last block's open cells.
    pub(super) fn take_memory(&mut self, bits: &Bits) -> Bits {
        self.open.clone_from_bits(bits);
        mem::take(&mut self.open)
    }

    pub(super) fn open(&mut self, plane: usize, kings: u8, width: usize, open: Bits, known: &Bits) {
        let height = sets_of(kings).len();
        self.plane = plane;
        self.kings = kings;
        self.width = width;
        self.open = open;
        self.stale.clear();
        self.stale.resize(height, u64::MAX);
        self.changed.clear();
        self.changed.resize(width, 0);
        at_full_speed(
            #[inline(always)]
            || self.values.transpose(known, height, width),
        );
    }

    fn height(&self) -> usize {
        self.stale.len()
    }

    /// One ply of minimax for the cells that have not seen the `opponent`'s latest values.
    pub(crate) fn scan_changes(&mut self, opponent: &mut Self) {
        self.notice_changes(opponent);
        self.scan(opponent.values.view());
    }

    /// One ply of minimax for every open cell.
    pub(crate) fn scan_all(&mut self, replies: BitSlice) {
        self.stale.fill(u64::MAX);
        self.scan(replies);
        self.stale.fill(u64::MAX);
    }

    fn notice_changes(&mut self, opponent: &mut Self) {
        let steps = KingSteps::of(self.kings);
        for (row, changed) in opponent.changed.iter_mut().enumerate().filter(|(_, c)| **c != 0) {
            // Every step can be taken back, so these are also the rows that lead here.
            let changed = mem::take(changed);
            steps.from(row).iter().for_each(|&before| self.stale[before as usize] |= changed);
        }
    }

    /// Lists the stale cells that `replies` decide.
    fn scan(&mut self, replies: BitSlice) {
        at_full_speed(
            #[inline(always)]
            || match self.width {
                ..CHUNK => self.scan_rows::<1>(replies),
                _ => self.scan_rows::<{ CHUNK / WORD }>(replies),
            },
        );
    }

    #[inline(always)]
    fn scan_rows<const WORDS: usize>(&mut self, replies: BitSlice) {
        let steps = KingSteps::of(self.kings);
        let width = self.width;
        let chunks = width.div_ceil(CHUNK);
        // A cell is lost when no reply is left to it, and won as soon as it has one.
        let without = if self.plane == LOST { u64::MAX } else { 0 };
        for row in 0..self.height() {
            let stale = mem::take(&mut self.stale[row]) & low_bits(chunks);
            for first in ones(stale) {
                for column in (first * CHUNK..width).step_by(WORD * CHUNK) {
                    let mut open = self.open.view().words::<WORDS>(row * width + column);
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

    /// Writes down what has been decided, tells `visit` each such cell of the table, and says
    /// whether there was any.
    #[inline(always)]
    pub(crate) fn apply(&mut self, mut visit: impl FnMut(usize)) -> bool {
        let any = self.has_decided();
        self.apply_some(usize::MAX, |cell, _| visit(cell));
        any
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
        self.open.clear_word(self.scan_index(cell), 1);
        if self.values.view().get(cell) == (self.plane == LOST) {
            self.values.flip(cell);
        }
    }

    /// [`Self::apply`] for at most so many words. `visit` also gets the [`Self::scan_index`].
    #[inline(always)]
    pub(crate) fn apply_some(&mut self, words: usize, mut visit: impl FnMut(usize, usize)) {
        let height = self.height();
        let rest = self.decided.len().saturating_sub(words);
        for Decided { row, column, cells } in self.decided.drain(rest..) {
            let row = row as usize;
            let column = column as usize;
            self.open.clear_word(row * self.width + column, cells);
            for column in ones(cells).map(|bit| column + bit) {
                self.values.flip(column * height + row);
                self.changed[column] |= 1 << (row / CHUNK % WORD);
                visit(column * height + row, row * self.width + column);
            }
        }
    }
}
