//! All that lasts from one call to the next, for callers on any thread.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use anyhow::Context;
use whilter::engine::Engine;

use crate::{
    history::History,
    options::{Options, Setting},
    options_file, player, system,
};

/// Only `engine` stays locked during a search, so no command has to wait for one.
pub(crate) struct Session {
    engine: Mutex<Option<Engine>>,
    options: Mutex<Option<Options>>,
    history: Mutex<Option<History>>,
    /// A fault for the next status line, since CheckerBoard's dialogs show no replies.
    complaint: Mutex<Option<String>>,
}

static SESSION: Session = Session {
    engine: Mutex::new(None),
    options: Mutex::new(None),
    history: Mutex::new(None),
    complaint: Mutex::new(None),
};

/// After a panic the value may be half changed, so it starts afresh.
fn lock<T>(mutex: &Mutex<Option<T>>) -> MutexGuard<'_, Option<T>> {
    let mut value = mutex.lock().unwrap_or_else(PoisonError::into_inner);
    if mutex.is_poisoned() {
        *value = None;
        mutex.clear_poison();
    }
    value
}

/// Nothing drops a static, so without this each unloading would strand a hash table.
extern "C" fn release_memory() {
    if let Ok(mut engine) = SESSION.engine.try_lock() {
        *engine = None;
    }
}

impl Session {
    pub(crate) fn get() -> &'static Self {
        static FIRST_CALL: Once = Once::new();
        FIRST_CALL.call_once(|| system::at_unload(release_memory));
        &SESSION
    }

    /// Waits for any other search to end.
    pub(crate) fn seat(&self) -> MutexGuard<'_, Option<Engine>> {
        lock(&self.engine)
    }

    pub(crate) fn clear_hash(&self) -> anyhow::Result<()> {
        let mut seat = self.engine.try_lock().ok().context("the engine is searching")?;
        seat.iter_mut().for_each(Engine::new_game);
        Ok(())
    }

    pub(crate) fn with_history<R>(&self, work: impl FnOnce(&mut History) -> R) -> R {
        work(lock(&self.history).get_or_insert_default())
    }

    pub(crate) fn take_complaint(&self) -> Option<String> {
        lock(&self.complaint).take()
    }

    fn complain(&self, error: &anyhow::Error) {
        *lock(&self.complaint) = Some(format!("{error:#}"));
    }

    fn saved_options(&self) -> Options {
        let saved = options_file::load().context("the saved options are not used");
        saved.inspect_err(|error| self.complain(error)).unwrap_or_default()
    }

    pub(crate) fn options(&self) -> Options {
        lock(&self.options).get_or_insert_with(|| self.saved_options()).clone()
    }

    /// Changes an option and gives the reply. If it is refused, nothing has changed.
    pub(crate) fn set(&self, setting: Setting, text: &str) -> anyhow::Result<String> {
        let mut options = lock(&self.options);
        let options = options.get_or_insert_with(|| self.saved_options());
        *options =
            self.try_out(options, setting, text).inspect_err(|error| self.complain(error))?;

        let value = options.get(setting);
        let saved = if setting.is_saved() { options_file::save(setting, &value) } else { Ok(()) };
        Ok(match saved.with_context(|| format!("{} is set but not saved", setting.name())) {
            Ok(()) => format!("{} set to {value}", setting.name()),
            Err(error) => {
                self.complain(&error);
                format!("{error:#}")
            }
        })
    }

    /// `old` with one change, if the engine takes it. A busy engine is asked before its next move.
    fn try_out(&self, old: &Options, setting: Setting, text: &str) -> anyhow::Result<Options> {
        let mut new = old.clone();
        new.set(setting, text)?;
        if let Ok(mut seat) = self.engine.try_lock() {
            player::change(player::seated(&mut seat)?, &old.for_engine()?, &new.for_engine()?)?;
        }
        Ok(new)
    }
}
