//! Calling work off from another thread.

use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError, Weak,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use crossbeam::channel::{Receiver, Sender, bounded};

use crate::host;

/// Whether some work has been called off. Clones share it, and it passes on to its children.
///
/// ```
/// let job = whilter_sys::job::Cancel::default();
/// let (first, second) = (job.child(), job.child());
/// first.cancel();
/// assert!(!job.is_cancelled() && !second.is_cancelled());
/// job.cancel();
/// assert!(second.is_cancelled());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    flag: AtomicBool,
    followers: Mutex<Followers>,
}

#[derive(Debug, Default)]
struct Followers {
    children: Vec<Weak<Shared>>,
    /// Nothing is ever sent: dropping these wakes whoever waits.
    wakers: Vec<Sender<()>>,
}

/// The job was called off before its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Cancelled;

impl Cancel {
    /// Calls the work off for good, with that of every child.
    pub fn cancel(&self) {
        self.0.flag.store(true, SeqCst);
        let followers = std::mem::take(&mut *self.followers());
        followers.children.iter().filter_map(Weak::upgrade).for_each(|child| Self(child).cancel());
    }

    /// Whether any clone or parent has called it off.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        host::poll();
        self.0.flag.load(SeqCst)
    }

    /// The same, for `?`.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// A token for part of the work, which can also be called off alone.
    pub fn child(&self) -> Self {
        let child = Self::default();
        self.adopt(&child);
        child
    }

    /// Makes `child` end with this one too.
    pub fn adopt(&self, child: &Self) {
        let mut followers = self.followers();
        let link = Arc::downgrade(&child.0);
        followers.children.retain(|other| other.strong_count() > 0 && !other.ptr_eq(&link));
        followers.children.push(link);
        drop(followers);
        if self.is_cancelled() {
            child.cancel();
        }
    }

    /// A channel that closes at the cancel, to wait or to select on.
    pub fn signal(&self) -> Receiver<()> {
        let (waker, signal) = bounded(0);
        let mut followers = self.followers();
        followers.wakers.extend((!self.0.flag.load(SeqCst)).then_some(waker));
        signal
    }

    /// Returns once it is cancelled.
    pub fn wait(&self) {
        host::wait_until_closed(&self.signal());
    }

    fn followers(&self) -> MutexGuard<'_, Followers> {
        self.0.followers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use crossbeam::channel::TryRecvError::{Disconnected, Empty};

    use super::*;

    #[test]
    fn a_cancel_reaches_children_and_signals_however_late_they_began() {
        let cancel = Cancel::default();
        let child = cancel.child();
        let (grandchild, early) = (child.child(), child.signal());
        assert_eq!(early.try_recv(), Err(Empty));
        cancel.cancel();
        assert!(grandchild.is_cancelled() && cancel.child().is_cancelled());
        assert_eq!([early, child.signal()].map(|it| it.try_recv()), [Err(Disconnected); 2]);
    }
}
