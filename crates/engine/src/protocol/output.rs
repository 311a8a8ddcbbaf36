//! Replies, from whichever thread has one.

use std::{
    io::Write,
    sync::{
        Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use super::{Dialect, reply::Reply};

/// The stream to the client. Replies are written whole and flushed at once.
pub(super) struct Output {
    stream: Mutex<Box<dyn Write + Send>>,
    dialect: OnceLock<Dialect>,
    closed: AtomicBool,
}

impl Output {
    pub(super) fn new(stream: impl Write + Send + 'static) -> Self {
        Self {
            stream: Mutex::new(Box::new(stream)),
            dialect: OnceLock::new(),
            closed: AtomicBool::new(false),
        }
    }

    /// Fixes the dialect of all replies; a second call changes nothing.
    pub(super) fn speak(&self, dialect: Dialect) {
        let _ = self.dialect.set(dialect);
    }

    pub(super) fn send(&self, reply: &Reply<'_>) {
        let text = self.dialect.get().copied().unwrap_or_default().word(reply) + "\n";
        let mut stream = self.stream.lock().unwrap_or_else(PoisonError::into_inner);
        if stream.write_all(text.as_bytes()).and_then(|()| stream.flush()).is_err() {
            self.closed.store(true, Relaxed);
        }
    }

    /// Whether the client has stopped listening.
    pub(super) fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }
}
