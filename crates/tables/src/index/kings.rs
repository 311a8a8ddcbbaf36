//! How the sets of so many kings relate to each other, worked out when it is first needed.

use once_cell::sync::OnceCell;

use super::{MAX_PIECES, rank, sets_of};
use crate::bits::{WORD, low_bits};
use whilter_game::rules::{Bitboard, Direction};

/// For each set of so many kings, the sets that are one step away on an empty board.
pub(crate) struct KingSteps {
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl KingSteps {
    #[inline(always)]
    pub(crate) fn of(kings: u8) -> &'static Self {
        static ALL: [OnceCell<KingSteps>; MAX_PIECES as usize] =
            [const { OnceCell::new() }; MAX_PIECES as usize];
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

/// Rows with a bit for each set of so many kings.
pub(crate) struct KingRows {
    /// The bits in a row.
    pub(crate) sets: usize,
    /// The words in a row.
    pub(crate) words: usize,
    /// For each square, the row that marks the sets with a king there.
    holding: Vec<u64>,
    /// For each square, how a row for one king less becomes a row with a king there as well.
    insertions: [Vec<Shift>; 32],
    /// For each square, the number of each set once it has a king there as well.
    additions: [OnceCell<Vec<u32>>; 32],
    all: Vec<u64>,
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
        static ALL: [OnceCell<KingRows>; MAX_PIECES as usize] =
            [const { OnceCell::new() }; MAX_PIECES as usize];
        ALL[usize::from(kings)].get_or_init(|| Self::list(kings))
    }

    fn list(kings: u8) -> Self {
        let sets = sets_of(kings);
        let words = sets.len().div_ceil(WORD);
        let mut holding = vec![0; 32 * words];
        let mut insertions = [const { Vec::<Shift>::new() }; 32];
        for (to, &kings) in sets.iter().enumerate() {
            for king in kings {
                holding[king.index() * words + to / WORD] |= 1 << (to % WORD);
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
        let all = (0..words).map(|nth| low_bits(sets.len() - nth * WORD)).collect();
        let additions = Default::default();
        Self { sets: sets.len(), words, holding, insertions, additions, all, kings }
    }

    /// The row that marks every set.
    #[inline(always)]
    pub(crate) fn all(&self) -> &[u64] {
        &self.all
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
        &self.holding[square.0.trailing_zeros() as usize * self.words..][..self.words]
    }

    /// The shifts that add a king on the one square of `square`.
    #[inline(always)]
    pub(crate) fn inserting(&self, square: Bitboard) -> &[Shift] {
        &self.insertions[square.0.trailing_zeros() as usize]
    }
}
