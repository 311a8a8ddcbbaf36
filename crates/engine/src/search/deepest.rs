//! The deepest iteration that any thread has finished. The others give that iteration up, take its
//! lines, and go on from there together.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicI32, Ordering::Relaxed},
};

use super::Line;

#[derive(Default)]
pub(super) struct Deepest {
    /// Written only under the lock of `lines`.
    depth: AtomicI32,
    lines: Mutex<Vec<Line>>,
}

impl Deepest {
    pub(super) fn has_reached(&self, depth: i32) -> bool {
        self.depth.load(Relaxed) >= depth
    }

    /// Ends a thread's iteration, with its lines unless it was cut short. Gives the deepest result,
    /// unless no thread has got that far.
    pub(super) fn finish(&self, depth: i32, own: Option<Vec<Line>>) -> Option<(i32, Vec<Line>)> {
        let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.has_reached(depth) {
            *lines = own?;
            self.depth.store(depth, Relaxed);
        }
        Some((self.depth.load(Relaxed), lines.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use whilter_game::{rules::Position, score::Score};

    #[test]
    fn the_first_to_finish_a_depth_answers_for_all() {
        let lines = |score| vec![Line::new(Score(score), vec![Position::START.legal_moves()[0]])];
        let deepest = Deepest::default();
        let finish = |depth, own| deepest.finish(depth, own).map(|(at, it)| (at, it[0].score.0));
        assert_eq!(finish(1, None), None);
        assert_eq!(finish(2, Some(lines(5))), Some((2, 5)));
        assert_eq!([finish(2, Some(lines(9))), finish(1, None)], [Some((2, 5)); 2]);
        assert_eq!(finish(3, None), None);
    }
}
