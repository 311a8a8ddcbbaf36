//! How the sets of so many kings relate to each other, worked out when it is first needed.

use once_cell::sync::OnceCell;

use super::{rank, sets::SIZES, sets_of};
use crate::bits::WORD;
use whilter_game::rules::{Bitboard, Direction};

/// For each set of so many kings, the sets that are one step away on an empty board.
pub(crate) struct KingSteps {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl KingSteps {
    #[inline(always)]
    pub(crate) fn of(kings: u8) -> &'static Self {
        static ALL: [OnceCell<KingSteps>; SIZES] = [const { OnceCell::new() }; SIZES];
        ALL[usize::from(kings)].get_or_init(|| Self::list(sets_of(kings)))
    }

    fn list(sets: &[Bitboard]) -> Self {
        let mut starts = vec![0];
        let mut targets = Vec::new();
        for &kings in sets {
            for direction in Direction::ALL {
                for to in kings.step(direction) & !kings {
                    let from = to.bit().step(direction.opposite());
                    targets.push(rank(kings ^ from | to.bit()).number as u32);
                }
            }
            starts.push(targets.len() as u32);
        }
        Self { starts, targets }
    }

    #[inline(always)]
    pub(crate) fn from(&self, set: usize) -> &[u32] {
        &self.targets[self.starts[set] as usize..self.starts[set + 1] as usize]
    }
}

/// The sets in a [`Line`].
pub(crate) const LINE: usize = 8 * WORD;
/// A part of a row that is worked on at once.
pub(crate) type Line = [u64; LINE / WORD];

/// Rows with a bit for each set of so many kings.
pub(crate) struct KingRows {
    /// The bits in a row.
    pub(crate) sets: usize,
    /// The words in a row.
    pub(crate) words: usize,
    /// For each square, the row that marks the sets with a king there.
    holding: Vec<Line>,
    /// For each square, how a row for one king less becomes a row with a king there as well.
    insertions: [Vec<Shift>; 32],
    /// For each square, the number of each set once it has a king there as well.
    additions: [OnceCell<Vec<u32>>; 32],
    all: Vec<Line>,
    kings: u8,
}

/// Some bits of a word, and where they go.
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    pub(crate) from_word: u16,
    pub(crate) to_word: u16,
    rotation: u32,
    /// The bits after the rotation.
    mask: u64,
}

impl Shift {
    #[inline(always)]
    pub(crate) fn apply(&self, word: u64) -> u64 {
        word.rotate_left(self.rotation) & self.mask
    }
}

impl KingRows {
    #[inline(always)]
    pub(crate) fn of(kings: u8) -> &'static Self {
        static ALL: [OnceCell<KingRows>; SIZES] = [const { OnceCell::new() }; SIZES];
        ALL[usize::from(kings)].get_or_init(|| Self::list(kings))
    }

    fn list(kings: u8) -> Self {
        let sets = sets_of(kings);
        let words = sets.len().div_ceil(WORD);
        let lines = sets.len().div_ceil(LINE);
        let [mut all, mut holding] = [lines, 32 * lines].map(|it| vec![Line::default(); it]);
        let mut insertions = [const { Vec::<Shift>::new() }; 32];
        for (to, &kings) in sets.iter().enumerate() {
            all.as_flattened_mut()[to / WORD] |= 1 << (to % WORD);
            for king in kings {
                holding[king.index() * lines..].as_flattened_mut()[to / WORD] |= 1 << (to % WORD);
                let from = rank(kings ^ king.bit()).number;
                let shift = Shift {
                    from_word: (from / WORD) as u16,
                    to_word: (to / WORD) as u16,
                    rotation: (to.wrapping_sub(from) % WORD) as u32,
                    mask: 1 << (to % WORD),
                };
                // Adding a king keeps the sets in order, so neighbours often move together.
                let way = |shift: &Shift| (shift.from_word, shift.to_word, shift.rotation);
                match insertions[king.index()].last_mut() {
                    Some(last) if way(last) == way(&shift) => last.mask |= shift.mask,
                    _ => insertions[king.index()].push(shift),
                }
            }
        }
        let additions = Default::default();
        Self { sets: sets.len(), words, holding, insertions, additions, all, kings }
    }

    /// The row that marks every set.
    #[inline(always)]
    pub(crate) fn all(&self) -> &[u64] {
        &self.all.as_flattened()[..self.words]
    }

    /// The `nth` line of the row that marks the sets with a king on the square of this index.
    #[inline(always)]
    pub(crate) fn line_holding(&self, square: usize, nth: usize) -> &Line {
        &self.holding[square * self.all.len() + nth]
    }

    /// The `nth` line of the row that marks the sets with no king on any of `squares`.
    #[inline(always)]
    pub(crate) fn line_avoiding(&self, squares: Bitboard, nth: usize) -> Line {
        let mut line = self.all[nth];
        for square in squares {
            let holding = self.line_holding(square.index(), nth);
            (0..line.len()).for_each(|word| line[word] &= !holding[word]);
        }
        line
    }

    /// Each set's number with a king on the one square of `square`, or 0 if it has one already.
    #[inline(always)]
    pub(crate) fn adding(&self, square: Bitboard) -> &[u32] {
        let add =
            |&set: &Bitboard| if (set & square).any() { 0 } else { rank(set | square).number };
        self.additions[square.0.trailing_zeros() as usize]
            .get_or_init(|| sets_of(self.kings).iter().map(|set| add(set) as u32).collect())
    }

    /// The row that marks the sets with a king on the one square of `square`.
    #[inline(always)]
    pub(crate) fn holding(&self, square: Bitboard) -> &[u64] {
        let first = square.0.trailing_zeros() as usize * self.all.len();
        &self.holding[first..].as_flattened()[..self.words]
    }

    /// The shifts that add a king on the one square of `square`.
    #[inline(always)]
    pub(crate) fn inserting(&self, square: Bitboard) -> &[Shift] {
        &self.insertions[square.0.trailing_zeros() as usize]
    }
}
