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

/// The decided words that a sweep of any block may list before it writes them down.
const SHORT_LIST: usize = 1 << 16;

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
    /// For each section, what the last scan has decided. Those cells lie in a few rows of `values`.
    decided: Vec<Vec<Decided>>,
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
        self.decided.resize_with(((width - 1) >> section_shift(width)) + 1, Vec::new);
    }

    /// Lets go of all but the values, once nothing more can change.
    pub(crate) fn end(&mut self) {
        self.open.release();
        if self.longest_list() > SHORT_LIST {
            self.decided.clear();
        }
    }

    /// Each writing crosses the whole plane, which may be on the disk, so the list is as long as can
    /// be spared: an eighth of the plane's bytes, up to 128 MiB.
    fn longest_list(&self) -> usize {
        (self.width * self.height() / 1024).clamp(SHORT_LIST, 1 << 23)
    }

    fn height(&self) -> usize {
        self.stale.len()
    }

    /// One ply of minimax for the cells that have not seen the `opponent`'s latest values.
    pub(crate) fn scan_changes(&mut self, opponent: &mut Self) {
        self.notice_changes(opponent);
        self.scan(0, usize::MAX, opponent.values.view(), &mut |_, _| {});
    }

    /// One ply of minimax for every open cell.
    pub(crate) fn scan_all(&mut self, replies: BitSlice) {
        self.stale.fill(u64::MAX);
        self.scan(0, usize::MAX, replies, &mut |_, _| {});
        self.stale.fill(u64::MAX);
    }

    /// Scans the stale cells and writes down what `replies` decide. Gives `visit` each word of such
    /// cells in order, after the [`Self::scan_index`] of its start, and says whether there was any.
    #[inline(always)]
    pub(crate) fn sweep(&mut self, replies: BitSlice, mut visit: impl FnMut(usize, u64)) -> bool {
        let (mut row, mut any) = (0, false);
        while row < self.height() {
            row = self.scan(row, self.longest_list(), replies, &mut visit);
            any |= self.has_decided();
            self.apply_some(usize::MAX, |_, _| {});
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

    /// Closes and lists the stale cells that `replies` decide, from the `first` row on, until it has
    /// listed about so many `words`. Gives the row that it has come to.
    fn scan(
        &mut self,
        first: usize,
        words: usize,
        replies: BitSlice,
        visit: &mut impl FnMut(usize, u64),
    ) -> usize {
        at_full_speed(
            #[inline(always)]
            || match self.width {
                ..CHUNK => self.scan_rows::<1>(first, words, replies, visit),
                _ => self.scan_rows::<{ CHUNK / WORD }>(first, words, replies, visit),
            },
        )
    }

    #[inline(always)]
    fn scan_rows<const WORDS: usize>(
        &mut self,
        first: usize,
        words: usize,
        replies: BitSlice,
        visit: &mut impl FnMut(usize, u64),
    ) -> usize {
        let steps = KingSteps::of(self.kings);
        let (width, height) = (self.width, self.height());
        let shift = section_shift(width);
        let sections = low_bits(self.decided.len());
        let (mut still_open, mut listed) = (self.open.edit(), 0);
        // A cell is lost when no reply is left to it, and won as soon as it has one.
        let without = if self.plane == LOST { u64::MAX } else { 0 };
        for row in first..height {
            if listed >= words {
                return row;
            }
            for section in ones(mem::take(&mut self.stale[row]) & sections) {
                for column in (section << shift..width.min((section + 1) << shift)).step_by(CHUNK) {
                    let mut open = still_open.view().words::<WORDS>(row * width + column);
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
                            let column = column + nth * WORD;
                            still_open.clear_word(row * width + column, cells);
                            visit(row * width + column, cells);
                            let [row, column] = [row as u32, column as u32];
                            self.decided[section].push(Decided { row, column, cells });
                            listed += 1;
                        }
                    }
                }
            }
        }
        height
    }

    pub(crate) fn has_decided(&self) -> bool {
        self.decided.iter().any(|section| !section.is_empty())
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
    pub(crate) fn apply_some(&mut self, mut words: usize, mut visit: impl FnMut(usize, usize)) {
        let height = self.height();
        let shift = section_shift(height);
        let mut values = self.values.edit();
        for section in &mut self.decided {
            let taken = words.min(section.len());
            words -= taken;
            for Decided { row, column, cells } in section.drain(section.len() - taken..) {
                let row = row as usize;
                for column in ones(cells).map(|bit| column as usize + bit) {
                    values.flip(column * height + row);
                    self.changed[column] |= 1 << (row >> shift);
                    visit(column * height + row, row * self.width + column);
                }
            }
        }
    }
}
