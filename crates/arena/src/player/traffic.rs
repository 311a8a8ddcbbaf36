//! The log of all that is said to the engines and by them.

use std::{
    fs::File,
    io::{self, Write},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Instant,
};

/// One file for all the processes of a match.
pub struct Traffic {
    /// After a failed write, its error.
    file: Mutex<io::Result<File>>,
    start: Instant,
    processes: AtomicU64,
}

/// One process's way into the log, if there is one.
#[derive(Clone)]
pub(super) struct Tap(Option<(Arc<Traffic>, String)>);

#[derive(Clone, Copy)]
pub(super) enum Pipe {
    Stdin,
    Stdout,
    Stderr,
}

impl Traffic {
    pub fn new(file: File) -> Self {
        Self { file: Mutex::new(Ok(file)), start: Instant::now(), processes: 0.into() }
    }

    /// Fails if a line could not be written. That is no reason to spoil a game, so it waits for this.
    pub fn finish(&self) -> io::Result<()> {
        std::mem::replace(&mut *self.file(), Err(io::ErrorKind::NotConnected.into())).map(drop)
    }

    fn file(&self) -> MutexGuard<'_, io::Result<File>> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tap {
    /// Each process is numbered, since several of one engine may run at once.
    pub(super) fn new(traffic: Option<&Arc<Traffic>>, engine: &str) -> Self {
        Self(traffic.map(|traffic| {
            let number = traffic.processes.fetch_add(1, Relaxed) + 1;
            (Arc::clone(traffic), format!("{engine} #{number}"))
        }))
    }

    pub(super) fn note(&self, pipe: Pipe, text: &str) {
        let Some((traffic, process)) = &self.0 else { return };
        let mark = match pipe {
            Pipe::Stdin => '>',
            Pipe::Stdout => '<',
            Pipe::Stderr => '!',
        };
        let mut file = traffic.file();
        let seconds = traffic.start.elapsed().as_secs_f64();
        for line in text.lines() {
            let line = line.replace(char::is_control, " ");
            let entry = format!("{seconds:10.4} {process} {mark} {line}\n");
            if let Ok(Err(error)) = file.as_mut().map(|file| file.write_all(entry.as_bytes())) {
                *file = Err(error);
            }
        }
    }
}
