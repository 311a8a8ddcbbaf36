//! The log of all that is said to the engines and by them.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use crate::{
    archive::{grow, open_to_grow},
    event::MatchError,
};
use whilter_sys::storage::{Fault, Outputs};

/// One file for all the processes of a match, or none. It is written as it comes, since it is
/// wanted most when a run has to be killed.
#[derive(Clone, Default)]
pub struct EngineLog {
    shared: Option<Arc<Mutex<LogFile>>>,
    /// Whose lines this handle writes.
    process: String,
}

struct LogFile {
    path: PathBuf,
    file: File,
    failure: Option<io::Error>,
    start: Instant,
    processes: u64,
}

impl EngineLog {
    /// Begins the log at `path`, or goes on with it.
    pub fn open(
        path: Option<&Path>,
        outputs: &mut Outputs,
        resume: bool,
    ) -> Result<Self, MatchError> {
        let Some(path) = path else { return Ok(Self::default()) };
        drop(grow(path, outputs)?);
        (!resume).then(|| outputs.check_vacant(path)).transpose()?;
        let file = open_to_grow(path, resume).map_err(|error| Fault::Io(error).in_file(path))?;
        let log =
            LogFile { path: path.into(), file, failure: None, start: Instant::now(), processes: 0 };
        Ok(Self { shared: Some(Arc::new(log.into())), process: String::new() })
    }

    /// Fails if a line could not be written. That is no reason to spoil a game, so it waits for this.
    pub fn finish(&self) -> Result<(), MatchError> {
        let failure =
            self.lock().and_then(|mut log| Some(Fault::Io(log.failure.take()?).in_file(&log.path)));
        failure.map_or(Ok(()), |failure| Err(failure.into()))
    }

    fn lock(&self) -> Option<MutexGuard<'_, LogFile>> {
        Some(self.shared.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// A handle for a new process. Each is numbered, since several of one engine may run at once.
    pub(super) fn of_process(&self, engine: &str) -> Self {
        let number = self.lock().map_or(0, |mut log| {
            log.processes += 1;
            log.processes
        });
        Self { shared: self.shared.clone(), process: format!("{engine} #{number}") }
    }

    /// Notes what went to the engine (`>`), or came from its stdout (`<`) or its stderr (`!`).
    pub(super) fn note(&self, mark: char, text: &str) {
        let Some(mut log) = self.lock() else { return };
        let seconds = log.start.elapsed().as_secs_f64();
        for line in text.lines().map(|line| line.replace(char::is_control, " ")) {
            let entry = format!("{seconds:10.4} {} {mark} {line}\n", self.process);
            log.failure = log.file.write_all(entry.as_bytes()).err().or(log.failure.take());
        }
    }
}
