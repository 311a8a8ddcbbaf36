//! Calling a job off from another thread.

use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError,
    atomic::{AtomicBool, Ordering::SeqCst},
};

type Reaction = Arc<dyn Fn() + Send + Sync>;

/// Whether a job has been called off. Clones share it.
#[derive(Clone, Default)]
pub struct Cancel(Arc<Shared>);

#[derive(Default)]
struct Shared {
    flag: AtomicBool,
    reactions: Mutex<Vec<Reaction>>,
}

/// The job was called off before its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Cancelled;

/// Keeps a reaction to a cancel in force.
#[must_use]
pub struct Watch {
    cancel: Cancel,
    reaction: Reaction,
}

impl Cancel {
    /// Calls the job off, for good.
    pub fn cancel(&self) {
        self.0.flag.store(true, SeqCst);
        self.reactions().iter().for_each(|react| react());
    }

    /// Whether any clone has called it off.
    pub fn is_cancelled(&self) -> bool {
        self.flag().load(SeqCst)
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    pub(crate) fn flag(&self) -> &AtomicBool {
        &self.0.flag
    }

    /// Calls `reaction` at least once if the job is cancelled, or has been, while the watch lives.
    pub fn watch(&self, reaction: impl Fn() + Send + Sync + 'static) -> Watch {
        let reaction: Reaction = Arc::new(reaction);
        self.reactions().push(reaction.clone());
        if self.is_cancelled() {
            reaction();
        }
        Watch { cancel: self.clone(), reaction }
    }

    fn reactions(&self) -> MutexGuard<'_, Vec<Reaction>> {
        self.0.reactions.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.cancel.reactions().retain(|other| !Arc::ptr_eq(other, &self.reaction));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_watch_reacts_while_it_lives_however_late_it_began() {
        let cancel = Cancel::default();
        let (tell, told) = crossbeam::channel::unbounded();
        let watch = |name: &'static str| {
            let tell = tell.clone();
            cancel.watch(move || tell.send(name).unwrap())
        };
        drop(watch("dropped"));
        let _early = watch("early");
        cancel.cancel();
        let _late = watch("late");
        assert_eq!(told.try_iter().collect::<Vec<_>>(), ["early", "late"]);
    }
}
