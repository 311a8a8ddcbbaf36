//! The engines that requests borrow. Their number bounds the searches that run at once.

use std::{
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use hyper::StatusCode;

use super::refusal::Refusal;
use crate::{
    book::Book,
    engine::{Engine, OptionError},
    tablebase::Tablebases,
};

/// A browser opens six connections to a server, and two should stay free for quick questions.
const MOST_SEARCHES: usize = 4;
/// A page stops one search just as it asks for the next, and that engine's table is worth a wait.
const HANDOVER: Duration = Duration::from_millis(20);
/// How long a request waits when every engine is busy.
const QUEUE: Duration = Duration::from_secs(1);

type Factory = Box<dyn Fn() -> anyhow::Result<Engine> + Send + Sync>;

/// What a request needs of an engine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Role {
    pub(super) skill: u8,
    pub(super) lines: u8,
    /// Keeps a weak level's misjudgements the same for a whole game.
    pub(super) seed: u32,
}

impl Role {
    pub(super) const ANALYST: Self = Self { skill: 20, lines: 1, seed: 0 };

    /// Sets only what differs from the `last` role, since most options empty the hash table.
    fn apply(self, engine: &mut Engine, last: Option<Self>) -> Result<(), OptionError> {
        let options = |Self { skill, lines, seed }| {
            [("Skill", skill.into()), ("MultiPV", lines.into()), ("Seed", seed)]
        };
        let is_new = |option: &_| last.is_none_or(|last| !options(last).contains(option));
        let mut changes = options(self).into_iter().filter(is_new);
        changes.try_for_each(|(name, value)| engine.set_option(name, &value.to_string()))
    }
}

pub(crate) struct Engines {
    make: Factory,
    pool: Mutex<Pool>,
    returned: Condvar,
    pub(super) book: Arc<Book>,
    pub(super) tablebases: Arc<Tablebases>,
}

struct Pool {
    /// Each with its last role, if that is known.
    idle: Vec<(Engine, Option<Role>)>,
    lent: usize,
}

impl Engines {
    /// Makes one engine now, so that a wrong option is found at once, and the rest when needed.
    pub(crate) fn new(
        make: impl Fn() -> anyhow::Result<Engine> + Send + Sync + 'static,
    ) -> anyhow::Result<Self> {
        let first = make()?;
        Ok(Self {
            make: Box::new(make),
            book: first.book(),
            tablebases: first.tablebases(),
            pool: Mutex::new(Pool { idle: vec![(first, None)], lent: 0 }),
            returned: Condvar::new(),
        })
    }

    /// Lends an engine to `work`.
    pub(super) fn lend<T>(
        &self,
        role: Role,
        work: impl FnOnce(&mut Engine) -> T,
    ) -> Result<T, Refusal> {
        let mut loan = self.reserve(role)?;
        let (engine, last) = match &mut loan.engine {
            Some(idle) => idle,
            none => {
                let made = (self.make)().map_err(|error| Refusal::internal(format!("{error:#}")));
                none.insert((made?, None))
            }
        };
        role.apply(engine, last.take()).map_err(Refusal::bad)?;
        *last = Some(role);
        Ok(work(engine))
    }

    fn reserve(&self, role: Role) -> Result<Loan<'_>, Refusal> {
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
        let engine = match pool.idle.iter().rposition(|idle| idle.1 == Some(role)) {
            Some(suited) => Some(pool.idle.remove(suited)),
            None => pool.idle.pop(),
        };
        Ok(Loan { engines: self, engine })
    }

    fn pool(&self) -> MutexGuard<'_, Pool> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One of the places for a search, given back however the request ends.
struct Loan<'a> {
    engines: &'a Engines,
    engine: Option<(Engine, Option<Role>)>,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut pool = self.engines.pool();
        pool.idle.extend(self.engine.take());
        pool.lent -= 1;
        self.engines.returned.notify_all();
    }
}
