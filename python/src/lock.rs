//! Gives an engine to one search at a time, on whatever thread that runs.

use std::{
    mem,
    ops::{Deref, DerefMut},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use pyo3::PyResult;
use whilter::engine::{Cancel, Engine};

use crate::{EngineError, arguments::option_error, fork::Threaded};

/// A lock that never waits, and whose guard may go to another thread.
#[derive(Clone)]
pub(crate) struct EngineLock(Arc<Mutex<State>>);

enum State {
    Ready(Threaded<Box<Engine>>),
    Busy(Cancel),
    Closed,
}

/// The sole use of an engine, until this is dropped.
pub(crate) struct EngineGuard {
    engine: Option<Threaded<Box<Engine>>>,
    lock: EngineLock,
}

impl EngineLock {
    pub(crate) fn new(engine: Engine) -> Self {
        Self(Arc::new(Mutex::new(State::Ready(Threaded::new(Box::new(engine))))))
    }

    /// `cancel` is cancelled if the engine is closed meanwhile. A forked child gets an engine of its
    /// own, with the same options.
    pub(crate) fn try_lock(&self, cancel: &Cancel) -> PyResult<EngineGuard> {
        let mut state = self.state();
        if let State::Ready(engine) = &mut *state
            && engine.is_inherited()
        {
            *engine = Threaded::new(Box::new(engine.get().sibling().map_err(option_error)?));
        }
        match mem::replace(&mut *state, State::Busy(cancel.clone())) {
            State::Ready(engine) => Ok(EngineGuard { engine: Some(engine), lock: self.clone() }),
            State::Closed => {
                *state = State::Closed;
                Err(EngineError::new_err("the engine is closed"))
            }
            busy => {
                *state = busy;
                Err(EngineError::new_err(
                    "the engine is searching: stop that search, or use another engine",
                ))
            }
        }
    }

    pub(crate) fn close(&self) {
        if let State::Busy(cancel) = mem::replace(&mut *self.state(), State::Closed) {
            cancel.cancel();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Deref for EngineGuard {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        self.engine.as_ref().expect("a guard holds its engine until it is dropped").get()
    }
}

impl DerefMut for EngineGuard {
    fn deref_mut(&mut self) -> &mut Engine {
        self.engine.as_mut().expect("a guard holds its engine until it is dropped").get_mut()
    }
}

impl Drop for EngineGuard {
    fn drop(&mut self) {
        let mut state = self.lock.state();
        if let (State::Busy(_), Some(engine)) = (&*state, self.engine.take()) {
            *state = State::Ready(engine);
        }
    }
}
