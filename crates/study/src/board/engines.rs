//! The engines that questions borrow.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use whilter_engine::{Engine, Options};

use super::{Answer, Board, Call, RefusalKind::Failed};

/// What a question needs of an engine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Role {
    pub(super) skill: i32,
    /// Keeps a weak level's misjudgements the same for a whole game.
    pub(super) seed: u32,
    /// Whether the position is a composed problem.
    pub(super) solves: bool,
}

impl Role {
    pub(super) const ANALYST: Self = Self { skill: 20, seed: 0, solves: false };
}

impl Board {
    /// The engine whose options, book and tables every search from now on has.
    pub fn model(&self) -> MutexGuard<'_, Engine> {
        locked(&self.model)
    }

    fn engine_for(&self, Role { skill, seed, solves }: Role) -> Answer<Engine> {
        let (model, mut idle) = (self.model(), locked(&self.idle));
        let usual = Options { hash: self.hash, ..model.options().clone() };
        let solve = solves || usual.solve;
        let options = Options { skill, multi_pv: 1, seed: seed.into(), solve, ..usual };
        // A change of options may empty the transposition table.
        let fitting = idle.iter().rposition(|engine| *engine.options() == options);
        let engine = fitting.map(|at| idle.remove(at)).or_else(|| idle.pop());
        let engine = engine.map_or_else(|| model.sibling(), Ok);
        let mut engine = engine.map_err(|error| Failed.because(error))?;
        engine.configure(&options)?;
        if !Arc::ptr_eq(&engine.tablebases(), &model.tablebases()) {
            engine.set_tablebases(model.tablebases());
        }
        Ok(engine)
    }
}

impl Call {
    /// Lends an engine to `work`, whose searches end with the call.
    pub(super) fn search<T>(&self, role: Role, work: impl FnOnce(&mut Engine) -> T) -> Answer<T> {
        let mut engine = self.board.engine_for(role)?;
        (self.listener)(String::new());
        engine.obey(&self.cancel);
        let found = work(&mut engine);
        locked(&self.board.idle).push(engine);
        Ok(found)
    }
}

/// One question's panic must not end the answers to all later ones.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
