//! Numbers the sets of squares of each size in the order of their bitboards.
//!
//! In that order a man's step always raises the number, and the sets that stay within the first
//! `n` squares come first.

use once_cell::sync::OnceCell;

use whilter_game::rules::Bitboard;

/// One more than the size of the largest set, which is in seven against one.
pub(super) const SIZES: usize = 8;

/// The ways to pick `size` of `squares`.
pub(super) const fn choose(squares: usize, size: usize) -> usize {
    if size == 0 {
        1
    } else if squares < size {
        0
    } else {
        choose(squares - 1, size - 1) * squares / size
    }
}

/// The number of the first set of so many kings that has one on the king row. All later ones have too.
#[inline(always)]
pub(crate) fn first_crowned(kings: u8) -> usize {
    const FIRST: [usize; 6] =
        [1, choose(28, 1), choose(28, 2), choose(28, 3), choose(28, 4), choose(28, 5)];
    FIRST.get(usize::from(kings)).copied().unwrap_or_else(|| choose(28, kings.into()))
}

/// The first cell of a block in which the waiter has such a set.
#[inline(always)]
pub(crate) fn first_crowned_cell(mover_kings: u8, waiter_kings: u8) -> usize {
    first_crowned(waiter_kings) * sets_of(mover_kings).len()
}

/// A set's size, and its number among the sets of that size.
#[derive(Clone, Copy)]
pub(crate) struct Rank {
    pub(crate) size: u8,
    pub(crate) number: usize,
}

/// What each byte of a set adds to `number * SIZES + size`, by the squares in the bytes below it.
static BYTE_TERMS: [[[u32; 256]; SIZES]; 4] = {
    let mut terms = [[[0; 256]; SIZES]; 4];
    let mut entry = 0;
    while entry < 4 * SIZES * 256 {
        let place = entry / (SIZES * 256);
        let below = entry / 256 % SIZES;
        let byte = entry % 256;
        let size = below + byte.count_ones() as usize;
        if byte > 0 && size < SIZES {
            // The n-th lowest square adds the number of n-sets that lie wholly below it.
            let top = byte.ilog2() as usize;
            let term = choose(8 * place + top, size) * SIZES + 1;
            terms[place][below][byte] = terms[place][below][byte ^ 1 << top] + term as u32;
        }
        entry += 1;
    }
    terms
};

/// Ranks a set of fewer than [`SIZES`] squares.
#[inline(always)]
pub(crate) fn rank(set: Bitboard) -> Rank {
    let mut sum = 0;
    for (terms, byte) in BYTE_TERMS.iter().zip(set.0.to_le_bytes()) {
        sum += terms[sum % SIZES][usize::from(byte)] as usize;
    }
    Rank { size: (sum % SIZES) as u8, number: sum / SIZES }
}

/// Every set of `size` squares, by number.
#[inline(always)]
pub(crate) fn sets_of(size: u8) -> &'static [Bitboard] {
    static SETS: [OnceCell<Vec<Bitboard>>; SIZES] = [const { OnceCell::new() }; SIZES];
    SETS[usize::from(size)].get_or_init(|| list_sets(size))
}

fn list_sets(size: u8) -> Vec<Bitboard> {
    let Some(less) = size.checked_sub(1) else { return vec![Bitboard::EMPTY] };
    let topped_by = |top: usize| {
        let below = &sets_of(less)[..choose(top, less.into())];
        below.iter().map(move |&set| set | Bitboard(1 << top))
    };
    (0..32).flat_map(topped_by).collect()
}
