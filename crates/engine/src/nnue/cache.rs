//! Recent evaluations. Transpositions and repeated searches meet the same positions again soon.

use whilter_game::score::Score;

/// Few enough to stay in a core's own cache.
const SLOTS: usize = 1 << 14;

/// The high 48 bits of a position's key over its score, in the slot that the low bits choose.
/// With 62 bits compared, a stale cache is as good as an empty one and never needs clearing.
pub(super) struct Cache(Box<[u64; SLOTS]>);

impl Cache {
    pub(super) fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        whilter_sys::cpu::prefetch(&self.0[key as usize % SLOTS]);
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> Option<Score> {
        let slot = self.0[key as usize % SLOTS];
        ((slot ^ key) >> 16 == 0).then_some(Score((slot as i16).into()))
    }

    #[inline(always)]
    pub(super) fn put(&mut self, key: u64, score: Score) {
        self.0[key as usize % SLOTS] = key & !0xFFFF | u64::from(score.0 as u16);
    }
}
