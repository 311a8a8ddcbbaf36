//! The engines that requests borrow. Their number bounds the searches that run at once.

use std::{
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use axum::http::StatusCode;

use super::refusal::Refusal;
use whilter_engine::{Engine, OptionError, Options, book::Book};
use whilter_tables::Tablebases;

/// A browser opens six connections to a server, and two should stay free for quick questions.
const MOST_SEARCHES: usize = 4;
/// A page stops one search just as it asks for the next, and that engine's table is worth a wait.
const HANDOVER: Duration = Duration::from_millis(20);
/// How long a request waits when every engine is busy.
const QUEUE: Duration = Duration::from_secs(1);

/// What a request needs of an engine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Role {
    pub(super) skill: u8,
    /// Keeps a weak level's misjudgements the same for a whole game.
    pub(super) seed: u32,
    /// Whether the position is a composed problem.
    pub(super) solves: bool,
}

impl Role {
    pub(super) const ANALYST: Self = Self { skill: 20, seed: 0, solves: false };

    fn over(self, options: &Options) -> Options {
        Options {
            skill: self.skill.into(),
            multi_pv: 1,
            seed: self.seed.into(),
            solve: self.solves || options.solve,
            ..options.clone()
        }
    }
}

pub(super) struct Engines {
    /// It never searches: the others are its siblings.
    model: Mutex<Engine>,
    pool: Mutex<Pool>,
    returned: Condvar,
}

#[derive(Default)]
struct Pool {
    idle: Vec<Engine>,
    lent: usize,
}

impl Engines {
    pub(super) fn new(model: Engine) -> Self {
        Self { model: Mutex::new(model), pool: Mutex::default(), returned: Condvar::new() }
    }

    pub(super) fn book(&self) -> Arc<Book> {
        self.model().book()
    }

    pub(super) fn tablebases(&self) -> Arc<Tablebases> {
        self.model().tablebases()
    }

    pub(super) fn options(&self) -> Options {
        self.model().options().clone()
    }

    /// Looks in the usual folder again. Every search from now on uses the tables that are there.
    pub(super) fn reopen_tablebases(&self) -> Result<(), OptionError> {
        self.model().set_option("TablebasePath", "")
    }

    /// Lends an engine to `work`.
    pub(super) fn lend<T>(
        &self,
        role: Role,
        work: impl FnOnce(&mut Engine) -> T,
    ) -> Result<T, Refusal> {
        let options = role.over(&self.options());
        let mut loan = self.reserve(&options)?;
        let engine = match &mut loan.engine {
            Some(idle) => idle,
            none => none.insert(self.model().sibling().map_err(Refusal::internal)?),
        };
        engine.configure(&options).map_err(Refusal::bad)?;
        if !Arc::ptr_eq(&engine.tablebases(), &self.tablebases()) {
            engine.set_tablebases(self.tablebases());
        }
        Ok(work(engine))
    }

    fn reserve(&self, options: &Options) -> Result<Loan<'_>, Refusal> {
        let wait = |pool, time, is_blocked: fn(&mut Pool) -> bool| {
            let waited = self.returned.wait_timeout_while(pool, time, is_blocked);
            waited.unwrap_or_else(PoisonError::into_inner).0
        };
        let pool = wait(self.pool(), HANDOVER, |pool| pool.idle.is_empty());
        let mut pool = wait(pool, QUEUE, |pool| pool.lent == MOST_SEARCHES);
        if pool.lent == MOST_SEARCHES {
            let cause = format!("{MOST_SEARCHES} searches are running already, which is the limit");
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause));
        }
        pool.lent += 1;
        // A change of options may empty the transposition table.
        let engine = match pool.idle.iter().rposition(|idle| idle.options() == options) {
            Some(suited) => Some(pool.idle.remove(suited)),
            None => pool.idle.pop(),
        };
        Ok(Loan { engines: self, engine })
    }

    fn model(&self) -> MutexGuard<'_, Engine> {
        self.model.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn pool(&self) -> MutexGuard<'_, Pool> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One of the places for a search, given back however the request ends.
struct Loan<'a> {
    engines: &'a Engines,
    engine: Option<Engine>,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut pool = self.engines.pool();
        pool.idle.extend(self.engine.take());
        pool.lent -= 1;
        self.engines.returned.notify_all();
    }
}
