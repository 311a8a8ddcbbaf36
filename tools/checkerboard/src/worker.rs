//! Work on a thread of the library's own, since the caller's stack may be too small for an engine.

use std::{panic, thread};

use anyhow::Context;
use whilter::engine::{Priority, SEARCH_STACK_BYTES};

/// Runs `work` on a new thread and `meanwhile` on this one. The thread is joined before the
/// return, because the GUI may then unload the library.
pub(crate) fn run<R: Send>(
    work: impl FnOnce() -> anyhow::Result<R> + Send,
    meanwhile: impl FnOnce(),
) -> anyhow::Result<R> {
    // CheckerBoard's low-priority mode lowers the calling thread.
    let priority = Priority::current();
    let work = move || {
        priority.adopt();
        work()
    };
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("engine".into()).stack_size(SEARCH_STACK_BYTES);
        let worker = builder.spawn_scoped(scope, work).context("cannot start a thread")?;
        meanwhile();
        worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(windows)]
    #[test]
    fn the_work_has_its_callers_priority() {
        use windows_sys::Win32::System::Threading::{GetCurrentThread, SetThreadPriority};
        let normal = Priority::current();
        // SAFETY: a thread's handle on itself is always valid.
        unsafe { SetThreadPriority(GetCurrentThread(), -1) };
        let found = run(|| Ok(Priority::current()), || ()).unwrap();
        assert!(found == Priority::current() && found != normal);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn the_work_has_its_callers_priority() {
        // SAFETY: `nice` touches no memory, and on Linux it changes this thread alone.
        let nice = |step| unsafe { libc::nice(step) };
        let lowered = nice(1);
        assert_eq!(run(|| Ok(nice(0)), || ()).unwrap(), lowered);
    }
}
