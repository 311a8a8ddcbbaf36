//! Steering a running search from another thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use whilter_sys::{host::Instant, job::Cancel};

/// A handle on one search. Clones share it, and it may be used before the search begins.
#[derive(Clone, Debug, Default)]
pub struct Control {
    stop: Cancel,
    /// Holds the answer back until it is cancelled, by a stop or a ponder hit.
    hold: Option<Cancel>,
    mode: Arc<Mutex<Mode>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Mode {
    #[default]
    Normal,
    Infinite,
    Pondering,
    /// The opponent played the expected move at this instant.
    PonderHit(Instant),
}

impl Control {
    /// For a search that returns when it reaches a limit or is stopped.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a search that ignores time and does not return before [`stop`](Self::stop).
    pub fn infinite() -> Self {
        Self::holding(Mode::Infinite)
    }

    /// For a search on the opponent's time: like [`infinite`](Self::infinite) until
    /// [`ponder_hit`](Self::ponder_hit) starts its clock.
    pub fn pondering() -> Self {
        Self::holding(Mode::Pondering)
    }

    /// For a search that also ends with `parent`.
    pub fn under(parent: &Cancel) -> Self {
        Self { stop: parent.child(), ..Self::default() }
    }

    fn holding(mode: Mode) -> Self {
        let stop = Cancel::default();
        Self { hold: Some(stop.child()), stop, mode: Arc::new(Mutex::new(mode)) }
    }

    /// Ends the search as soon as it has a move.
    pub fn stop(&self) {
        self.stop.cancel();
    }

    /// Turns a pondering search into a normal one.
    pub fn ponder_hit(&self) {
        let mut mode = self.mode();
        if *mode == Mode::Pondering {
            *mode = Mode::PonderHit(Instant::now());
            self.hold.iter().for_each(Cancel::cancel);
        }
    }

    /// Whether the search has been told to end.
    pub fn is_stopped(&self) -> bool {
        self.stop.is_cancelled()
    }

    /// What [`stop`](Self::stop) cancels.
    pub fn token(&self) -> &Cancel {
        &self.stop
    }

    /// Whether the answer is held back for `stop` or `ponder_hit`.
    pub(crate) fn is_holding(&self) -> bool {
        self.hold.as_ref().is_some_and(|hold| !hold.is_cancelled())
    }

    pub(crate) fn wait_while_holding(&self) {
        self.hold.iter().for_each(Cancel::wait);
    }

    pub(super) fn mode(&self) -> MutexGuard<'_, Mode> {
        self.mode.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
