//! The job of a program that a user has started: signals cancel it, and its progress goes to stderr.

use std::{
    fmt::Display,
    io::{self, Write},
    process,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::{Cancel, Job, Progress};

/// Signals closer together than this are one: `timeout` and a closing terminal each send two.
const ONE_SIGNAL: Duration = Duration::from_secs(1);
/// A job with no terminal for its bar says how far it is, at first often and then less so.
const SHORTEST_LOG_PAUSE: Duration = Duration::from_secs(10);
const LONGEST_LOG_PAUSE: Duration = Duration::from_secs(60);
const REDRAW_INTERVAL: Duration = Duration::from_millis(250);

/// The one job of this process. Ctrl-C, SIGTERM and SIGHUP cancel it, and a second ends the process.
pub fn start() -> io::Result<Job> {
    let cancel = Cancel::default();
    let on_signal = {
        let cancel = cancel.clone();
        let mut first = None;
        move || {
            if first.get_or_insert_with(Instant::now).elapsed() > ONE_SIGNAL {
                process::exit(1);
            }
            cancel.cancel();
        }
    };
    sparing_nohup(|| ctrlc::set_handler(on_signal))
        .map_err(|error| io::Error::other(format!("cannot catch Ctrl-C: {error}")))?;
    Ok(Job { cancel, progress: Arc::new(Meter::default()), ..Job::default() })
}

/// Prints a line of progress or an error. If stderr is closed there is nobody left to tell.
pub fn warn(line: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{line}");
}

/// Endgame tables are mapped into memory, so the system ends the program if one is cut short while it is
/// open. This has it say why.
pub fn explain_bus_errors() {
    #[cfg(unix)]
    {
        extern "C" fn explain(_signal: libc::c_int) {
            let text = "error: an endgame table file was cut short, or its disk failed, while it \
                was open; `whilter tb verify` names the file\n";
            // SAFETY: both calls are allowed in a signal handler, and the text outlives them.
            unsafe {
                libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len());
                libc::_exit(1);
            }
        }
        // SAFETY: the handler has the type that `signal` expects.
        unsafe { libc::signal(libc::SIGBUS, explain as *const () as libc::sighandler_t) };
    }
}

/// A job that `nohup` started must outlive its terminal, whatever `catch` does about SIGHUP.
#[cfg(unix)]
fn sparing_nohup<T>(catch: impl FnOnce() -> T) -> T {
    // SAFETY: ignoring a signal runs no code of ours.
    let ignore_hangup = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore_hangup() == libc::SIG_IGN;
    let caught = catch();
    if was_ignored {
        ignore_hangup();
    }
    caught
}

#[cfg(not(unix))]
fn sparing_nohup<T>(catch: impl FnOnce() -> T) -> T {
    catch()
}

/// A bar on a terminal, and elsewhere a line now and then, as suits a log.
#[derive(Default)]
pub struct Meter(Mutex<Option<Stage>>);

struct Stage {
    bar: ProgressBar,
    last_logged: Instant,
}

impl Meter {
    fn stage(&self) -> MutexGuard<'_, Option<Stage>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn update(&self, change: impl FnOnce(&ProgressBar)) {
        let Some(Stage { bar, last_logged }) = &mut *self.stage() else { return };
        change(bar);
        let pause = (bar.elapsed() / 2).clamp(SHORTEST_LOG_PAUSE, LONGEST_LOG_PAUSE);
        if bar.is_hidden() && last_logged.elapsed() >= pause {
            *last_logged = Instant::now();
            warn(log_line(bar));
        }
    }
}

fn log_line(bar: &ProgressBar) -> String {
    let done = bar.position();
    let how_far = match bar.length() {
        Some(total) => {
            let percent = 100.0 * done as f64 / total.max(1) as f64;
            format!("{percent:.0}%, about {} left", HumanDuration(bar.eta()))
        }
        None => format!("{done} in {}", HumanDuration(bar.elapsed())),
    };
    format!("{} {how_far}  {}", bar.prefix(), bar.message()).trim_end().to_owned()
}

impl Progress for Meter {
    fn begin(&self, stage: &str, total: Option<u64>) {
        let (bar, template) = match total {
            Some(total) => {
                (ProgressBar::new(total), "{prefix} {bar:30} {percent}% {eta} left  {wide_msg}")
            }
            None => (ProgressBar::no_length(), "{prefix} {human_pos} in {elapsed}  {wide_msg}"),
        };
        let style = ProgressStyle::with_template(template).expect("both templates are valid");
        let bar = bar.with_style(style).with_prefix(stage.to_owned());
        if !bar.is_hidden() {
            bar.enable_steady_tick(REDRAW_INTERVAL);
        }
        *self.stage() = Some(Stage { bar, last_logged: Instant::now() });
    }

    fn advance(&self, steps: u64) {
        self.update(|bar| bar.inc(steps));
    }

    fn set_done(&self, steps: u64) {
        self.update(|bar| {
            let is_resumed = bar.position() == 0;
            bar.set_position(steps);
            if is_resumed {
                bar.reset_eta();
            }
        });
    }

    fn status(&self, text: &str) {
        self.update(|bar| bar.set_message(text.to_owned()));
    }

    fn end(&self) {
        *self.stage() = None;
    }

    fn suspend(&self, print: &mut dyn FnMut()) {
        let bar = self.stage().as_ref().map(|stage| stage.bar.clone());
        match bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
