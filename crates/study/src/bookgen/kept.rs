//! Kept analysis: a book that grows from a few positions for as long as it is allowed to.

use super::{Builder, Ending, FULL_NODES, Goal};
use whilter_engine::book::Book;
use whilter_game::rules::Position;

/// About the most memory that a build takes for each position, as its tables double.
pub const BYTES_PER_POSITION: usize = 256;

impl Builder {
    /// Analyses `positions` until they are settled or the builder is stopped.
    ///
    /// Short searches give a first answer at once. The tree then grows to `most_positions`, and
    /// after that its leaves get ever longer searches. A step that is done costs no search, so a
    /// second call goes on where the first stopped.
    pub fn analyse<E>(
        &mut self,
        positions: &[Position],
        most_positions: usize,
        mut on_gain: impl FnMut(&Book) -> Result<(), E>,
    ) -> Result<(), E> {
        self.draft.add_roots(positions.iter().copied());
        let sketches = [FULL_NODES / 100, FULL_NODES / 10].map(|nodes| (nodes, 0));
        let longer = std::iter::successors(Some(FULL_NODES), |nodes| nodes.checked_mul(5));
        for (nodes, size) in sketches.into_iter().chain(longer.map(|it| (it, most_positions))) {
            let focus = positions.to_vec();
            let goal = Goal { nodes, focus, self_play: false, ..Goal::new(size, FULL_NODES) };
            let ending = self.build(&goal, &mut on_gain)?;
            if ending == Ending::Stopped || positions.iter().all(|&it| self.draft.settles(it)) {
                break;
            }
        }
        Ok(())
    }
}
