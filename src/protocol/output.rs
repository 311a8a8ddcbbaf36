//! Replies, from whichever thread has one.

use std::{
    fmt::Display,
    io::Write,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

/// The stream to the client. Replies are written whole and flushed at once.
pub(super) struct Output {
    stream: Mutex<Box<dyn Write + Send>>,
    closed: AtomicBool,
}

impl Output {
    pub(super) fn new(stream: impl Write + Send + 'static) -> Self {
        Self { stream: Mutex::new(Box::new(stream)), closed: AtomicBool::new(false) }
    }

    pub(super) fn send(&self, reply: impl Display) {
        let text = format!("{reply}\n");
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
