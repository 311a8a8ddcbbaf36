//! Work on a thread of its own, which Python waits for without the GIL, and can interrupt.
//!
//! The thread has the stack that a search needs, which Python's own may lack. It never calls
//! Python, so it can be joined at any time.

use std::{
    num::NonZero,
    panic::{AssertUnwindSafe, catch_unwind},
    thread::{self, JoinHandle},
    time::Duration,
};

use crossbeam::channel::{Receiver, RecvTimeoutError, unbounded};
use pyo3::prelude::*;
use whilter::engine::SEARCH_STACK_BYTES;

use crate::EngineError;

/// How long Ctrl-C may have to wait.
const PATIENCE: Duration = Duration::from_millis(50);

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Dropping it stops the work.
pub(crate) struct Task<T> {
    /// `None` stands for a panic.
    results: Receiver<Option<T>>,
    stop: Box<dyn Fn() + Send + Sync>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Task<T> {
    /// Starts `work`, which hands its results to a function, and must end soon after `stop`.
    pub(crate) fn start(
        stop: impl Fn() + Send + Sync + 'static,
        work: impl FnOnce(&dyn Fn(T)) + Send + 'static,
    ) -> PyResult<Self> {
        let (sender, results) = unbounded();
        let thread = thread::Builder::new().stack_size(SEARCH_STACK_BYTES).spawn(move || {
            // Nobody listens to a task that has been dropped.
            let send = |result| drop(sender.send(result));
            if catch_unwind(AssertUnwindSafe(|| work(&|result| send(Some(result))))).is_err() {
                send(None);
            }
        })?;
        Ok(Self { results, stop: Box::new(stop), thread: Some(thread) })
    }

    /// The next result, or `None` once the work has ended. An exception from a signal handler, such
    /// as `KeyboardInterrupt`, stops the work.
    pub(crate) fn next(&self, py: Python<'_>) -> PyResult<Option<T>> {
        loop {
            py.check_signals().inspect_err(|_| self.finish(py))?;
            match py.detach(|| self.results.recv_timeout(PATIENCE)) {
                Ok(Some(result)) => return Ok(Some(result)),
                Ok(None) => {
                    return Err(EngineError::new_err("Whilter has failed: please report it"));
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    pub(crate) fn stop(&self) {
        (self.stop)();
    }

    /// Stops the work, and drops the results that are still to come.
    pub(crate) fn finish(&self, py: Python<'_>) {
        self.stop();
        py.detach(|| self.results.iter().for_each(drop));
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        (self.stop)();
        // The thread catches its own panics.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
