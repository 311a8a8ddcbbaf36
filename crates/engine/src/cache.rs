//! Recent scores of positions. Transpositions and repeated searches meet the same positions again soon.

use whilter_game::score::Score;

/// The high 48 bits of a position's key over its score, in the slot that the low bits choose.
/// With 62 bits or more compared, a stale cache is as good as an empty one and never needs clearing.
pub(crate) struct Cache(Box<[u64]>);

impl Cache {
    /// One that is quick to make, and stays in a core's own cache.
    pub(crate) fn small() -> Self {
        Self(bytemuck::zeroed_slice_box(1 << 14))
    }

    /// One that saves a long search a fifth more of its evaluations. A larger one saves more
    /// still, but loses that time in waiting for memory.
    pub(crate) fn large() -> Self {
        Self(bytemuck::zeroed_slice_box(1 << 17))
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> usize {
        key as usize & (self.0.len() - 1)
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        whilter_sys::cpu::prefetch(&self.0[self.slot(key)]);
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: u64) -> Option<Score> {
        let slot = self.0[self.slot(key)];
        ((slot ^ key) >> 16 == 0).then_some(Score((slot as i16).into()))
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, key: u64, score: Score) {
        self.0[self.slot(key)] = key & !0xFFFF | u64::from(score.0 as u16);
    }
}
