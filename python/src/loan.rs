//! Lends an engine to one search at a time, on whatever thread that runs.

use std::{
    mem,
    ops::{Deref, DerefMut},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use pyo3::PyResult;
use whilter::engine::{Control, Engine};

use crate::EngineError;

#[derive(Clone)]
pub(crate) struct Lender(Arc<Mutex<State>>);

enum State {
    Ready(Box<Engine>),
    Busy(Control),
    Closed,
}

/// The sole use of an engine, until this is dropped.
pub(crate) struct Loan {
    engine: Option<Box<Engine>>,
    lender: Lender,
}

impl Lender {
    pub(crate) fn new(engine: Engine) -> Self {
        Self(Arc::new(Mutex::new(State::Ready(Box::new(engine)))))
    }

    /// `control` is stopped if the engine is closed meanwhile.
    pub(crate) fn lend(&self, control: &Control) -> PyResult<Loan> {
        let mut state = self.state();
        match mem::replace(&mut *state, State::Busy(control.clone())) {
            State::Ready(engine) => Ok(Loan { engine: Some(engine), lender: self.clone() }),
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
        if let State::Busy(control) = mem::replace(&mut *self.state(), State::Closed) {
            control.stop();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Deref for Loan {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        self.engine.as_ref().expect("a loan holds its engine until it is dropped")
    }
}

impl DerefMut for Loan {
    fn deref_mut(&mut self) -> &mut Engine {
        self.engine.as_mut().expect("a loan holds its engine until it is dropped")
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let mut state = self.lender.state();
        if let (State::Busy(_), Some(engine)) = (&*state, self.engine.take()) {
            *state = State::Ready(engine);
        }
    }
}
