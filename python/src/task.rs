//! Work on a thread of its own, which Python waits for without the GIL, and can interrupt.
//!
//! The thread has the stack that a search needs, which Python's own may lack. It never calls
//! Python, so it can be joined at any time.

use std::{
    num::NonZero,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Mutex,
    thread::{self, JoinHandle},
    time::Duration,
};

use crossbeam::channel::{Receiver, RecvTimeoutError, unbounded};
use pyo3::prelude::*;
use whilter::engine::{Cancel, SEARCH_STACK_BYTES};

use crate::{EngineError, fork::Threaded};

/// How long Ctrl-C may have to wait.
const PATIENCE: Duration = Duration::from_millis(50);

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Dropping it stops the work.
pub(crate) struct Task<T> {
    /// `None` stands for a panic.
    results: Receiver<Option<T>>,
    worker: Threaded<Worker>,
}

struct Worker {
    cancel: Cancel,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl<T: Send + 'static> Task<T> {
    /// Starts `work`, which hands its results to a function, and must end soon after `cancel`.
    pub(crate) fn start(
        cancel: Cancel,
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
        let worker = Threaded::new(Worker { cancel, thread: Mutex::new(Some(thread)) });
        Ok(Self { results, worker })
    }

    /// Waits for `work` that has one result.
    pub(crate) fn run(
        py: Python<'_>,
        cancel: Cancel,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> PyResult<T> {
        Self::start(cancel, |send| send(work()))?.next(py)?.ok_or_else(failure)
    }

    /// The next result, or `None` once the work has ended. An exception from a signal handler, such
    /// as `KeyboardInterrupt`, stops the work.
    pub(crate) fn next(&self, py: Python<'_>) -> PyResult<Option<T>> {
        if self.worker.is_inherited() {
            return Err(EngineError::new_err("this search belongs to the process that began it"));
        }
        loop {
            py.check_signals().inspect_err(|_| self.finish(py))?;
            match py.detach(|| self.results.recv_timeout(PATIENCE)) {
                Ok(result) => return result.ok_or_else(failure).map(Some),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    /// Stops the work, and waits until it has let go of its engine.
    pub(crate) fn stop(&self, py: Python<'_>) {
        if !self.worker.is_inherited() {
            py.detach(|| self.worker.get().stop());
        }
    }

    /// Stops the work, and drops the results that have not been taken.
    pub(crate) fn finish(&self, py: Python<'_>) {
        self.stop(py);
        self.results.try_iter().for_each(drop);
    }
}

impl Worker {
    fn stop(&self) {
        self.cancel.cancel();
        // The thread catches its own panics. The lock makes a second caller wait too.
        let _ = self.thread.lock().map(|mut thread| thread.take().map(JoinHandle::join));
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}

fn failure() -> PyErr {
    EngineError::new_err("Whilter has failed: please report it")
}
