//! A child process that is spoken to in lines, and that can neither block nor swamp its reader.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use crossbeam::channel::{Receiver, RecvTimeoutError, Sender, bounded, unbounded};

use super::{PlayerFault, engine_log::EngineLog, failure::after_saying, watchdog::Watchdog};
use whilter_sys::job::Cancel;

/// With `QUEUED_LINES`, this bounds the memory that a flood of output can take.
const LONGEST_LINE: u64 = 4096;
/// Room for all that an engine says while it ponders, when nobody listens.
const QUEUED_LINES: usize = 4096;
/// How long an engine has to end by itself.
const GRACE: Duration = Duration::from_millis(500);
/// How much later than its engines a match may get a signal that was sent to them all.
const SIGNAL_LAG: Duration = Duration::from_millis(250);
/// How often a wait looks whether the match is stopping.
const POLL: Duration = Duration::from_millis(50);

/// What all the processes of a match are subject to.
#[derive(Clone)]
pub struct Supervision {
    /// The longest wait for anything that no clock covers.
    pub timeout: Duration,
    /// Abandons every wait.
    pub cancel: Cancel,
    /// Hears every line.
    pub log: EngineLog,
}

/// An answer that is being waited for.
pub(super) struct Deadline {
    awaited: &'static str,
    patience: Duration,
    since: Instant,
}

pub(super) struct Process {
    child: Child,
    input: Option<Sender<String>>,
    output: Receiver<(String, Instant)>,
    /// Gets the last line of stderr when that closes.
    last_words: Receiver<String>,
    pub(super) supervision: Supervision,
    watchdog: Option<Watchdog>,
}

impl Process {
    pub(super) fn spawn(
        mut command: Command,
        name: &str,
        supervision: &Supervision,
    ) -> io::Result<Self> {
        let watchdog = Watchdog::attach(&mut command)?;
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::ErrorKind::NotConnected.into());
        };
        let (input, to_write) = unbounded::<String>();
        let (heard, output) = bounded(QUEUED_LINES);
        let (said_last, last_words) = bounded(1);
        let log = supervision.log.of_process(name);
        let supervision = supervision.clone();
        let process = Self {
            child,
            input: Some(input),
            output,
            last_words,
            supervision,
            watchdog: Some(watchdog),
        };

        // A thread for each pipe, since any of them can block for ever. Each ends with its pipe.
        let [input_log, output_log] = [log.clone(), log.clone()];
        thread::Builder::new().spawn(move || {
            let mut texts = to_write.iter().inspect(|text| input_log.note('>', text));
            texts.try_for_each(|text| stdin.write_all(text.as_bytes()))
        })?;
        thread::Builder::new().spawn(move || {
            lines(stdout).try_for_each(|line| {
                let arrival = Instant::now();
                output_log.note('<', &line);
                heard.send((line, arrival))
            })
        })?;
        thread::Builder::new().spawn(move || {
            let said = lines(stderr).inspect(|line| log.note('!', line));
            said.filter(|line| !line.is_empty()).last().map(|line| said_last.send(line))
        })?;
        Ok(process)
    }

    /// Sends a line. If the engine is gone, the next wait finds that out.
    pub(super) fn send(&self, mut line: String) {
        line.push('\n');
        if let Some(input) = &self.input {
            let _ = input.send(line);
        }
    }

    /// Sends a line that needs an answer, and starts the watch.
    pub(super) fn ask(&self, line: String, awaited: &'static str, patience: Duration) -> Deadline {
        let since = Instant::now();
        self.send(line);
        Deadline { awaited, patience, since }
    }

    /// Drops the output so far, so that it is not taken for the answer to the next question.
    pub(super) fn discard_output(&self) {
        self.output.try_iter().take(QUEUED_LINES).for_each(drop);
    }

    /// The next line, if it arrives in time, and how long after the start of the wait it did.
    pub(super) fn receive(&mut self, wait: &Deadline) -> Result<(String, Duration), PlayerFault> {
        let deadline = wait.since + wait.patience;
        while !self.supervision.cancel.is_cancelled() {
            let now = Instant::now();
            match self.output.recv_deadline(deadline.min(now + POLL)) {
                Ok((text, at)) if at <= deadline => return Ok((text, at - wait.since)),
                Err(RecvTimeoutError::Timeout) if now < deadline => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.end()),
                _ => {
                    return Err(PlayerFault::Silence {
                        awaited: wait.awaited,
                        waited: wait.patience,
                    });
                }
            }
        }
        Err(PlayerFault::Interrupted)
    }

    /// What to make of a process that closed its output. A scheduler or a shutdown signals every
    /// process, so an engine may die a moment before the match hears that it is to stop.
    fn end(&mut self) -> PlayerFault {
        let crash = PlayerFault::Crash(self.post_mortem());
        thread::sleep(SIGNAL_LAG);
        if self.supervision.cancel.is_cancelled() { PlayerFault::Interrupted } else { crash }
    }

    /// How a process that closed its output ended.
    fn post_mortem(&mut self) -> String {
        let status =
            self.await_exit(GRACE).map_or("it closed its output".into(), |s| s.to_string());
        let words = self.last_words.recv_timeout(POLL).ok().map(|words| printable(&words));
        status + &after_saying(words.as_deref())
    }

    /// Its status, if it ends in time.
    pub(super) fn await_exit(&mut self, patience: Duration) -> Option<std::process::ExitStatus> {
        let deadline = Instant::now() + patience;
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_millis(1)),
                ended => return ended.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.input = None;
        self.await_exit(GRACE);
        self.watchdog = None;
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The lines of a pipe, trimmed, and each cut to [`LONGEST_LINE`].
fn lines(pipe: impl Read) -> impl Iterator<Item = String> {
    let mut reader = BufReader::new(pipe);
    let mut bytes = Vec::new();
    std::iter::from_fn(move || {
        bytes.clear();
        reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).ok()?;
        if *bytes.last()? != b'\n' {
            reader.skip_until(b'\n').ok()?;
        }
        Some(String::from_utf8_lossy(&bytes).trim().to_owned())
    })
}

/// An engine's words, made fit for one line of a terminal or a tag.
pub(super) fn printable(words: &str) -> String {
    words.trim().chars().take(200).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
