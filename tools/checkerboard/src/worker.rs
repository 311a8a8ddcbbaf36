//! Work on a thread of the library's own, since the caller's stack may be too small for an engine.

use std::{panic, thread};

use anyhow::Context;
use whilter::engine::SEARCH_STACK_BYTES;

/// Runs `work` on a new thread and `meanwhile` on this one. The thread is joined before the
/// return, because the GUI may then unload the library.
pub(crate) fn run<R: Send>(
    work: impl FnOnce() -> anyhow::Result<R> + Send,
    meanwhile: impl FnOnce(),
) -> anyhow::Result<R> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("engine".into()).stack_size(SEARCH_STACK_BYTES);
        let worker = builder.spawn_scoped(scope, work).context("cannot start a thread")?;
        meanwhile();
        worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
