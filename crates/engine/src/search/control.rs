//! Steering a running search from another thread.

use std::{
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Instant,
};

/// A handle on one search. Clones share it, and it may be used before the search begins.
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<Signals>);

#[derive(Debug, Default)]
struct Signals {
    stop: AtomicBool,
    is_analysis: bool,
    mode: Mutex<Mode>,
    changed: Condvar,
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
        Self::in_mode(Mode::Infinite)
    }

    /// For a search on the opponent's time: like [`infinite`](Self::infinite) until
    /// [`ponder_hit`](Self::ponder_hit) starts its clock.
    pub fn pondering() -> Self {
        Self::in_mode(Mode::Pondering)
    }

    /// For a search that keeps to its limits, but whose point is the analysis and not the move.
    pub(crate) fn analysing() -> Self {
        Self(Arc::new(Signals { is_analysis: true, ..Signals::default() }))
    }

    fn in_mode(mode: Mode) -> Self {
        Self(Arc::new(Signals { mode: Mutex::new(mode), ..Signals::default() }))
    }

    /// Ends the search as soon as it has a move.
    pub fn stop(&self) {
        // Under the lock, so that a waiter cannot miss it between its check and its sleep.
        let _mode = self.mode();
        self.0.stop.store(true, Relaxed);
        self.0.changed.notify_all();
    }

    /// Turns a pondering search into a normal one.
    pub fn ponder_hit(&self) {
        let mut mode = self.mode();
        if *mode == Mode::Pondering {
            *mode = Mode::PonderHit(Instant::now());
            self.0.changed.notify_all();
        }
    }

    /// Whether the answer is held back for `stop` or `ponder_hit`.
    pub(crate) fn is_holding(&self) -> bool {
        self.holds(*self.mode())
    }

    pub(crate) fn is_analysis(&self) -> bool {
        self.0.is_analysis || *self.mode() == Mode::Infinite
    }

    pub(crate) fn wait_while_holding(&self) {
        drop(self.0.changed.wait_while(self.mode(), |mode| self.holds(*mode)));
    }

    fn holds(&self, mode: Mode) -> bool {
        matches!(mode, Mode::Infinite | Mode::Pondering) && !self.is_stopped()
    }

    pub fn is_stopped(&self) -> bool {
        self.0.stop.load(Relaxed)
    }

    pub(crate) fn stop_flag(&self) -> &AtomicBool {
        &self.0.stop
    }

    pub(super) fn mode(&self) -> MutexGuard<'_, Mode> {
        self.0.mode.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
