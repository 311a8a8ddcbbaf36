//! What every long job has: its share of the work, a way to be called off, its progress, and a
//! pool of workers.

mod cancel;
mod pool;
mod shard;
#[cfg(feature = "terminal")]
pub mod terminal;

use std::sync::Arc;

pub use cancel::Cancel;
pub use cancel::Cancelled;
pub use pool::Pool;
pub use shard::Shard;

/// The stack that a thread needs in order to search, in bytes.
pub const SEARCH_STACK_BYTES: usize = 8 << 20;

/// A long job's ties to whoever started it. By default it is whole, silent and never cancelled.
#[derive(Clone)]
pub struct Job {
    /// Its share of the work.
    pub shard: Shard,
    /// What calls it off.
    pub cancel: Cancel,
    /// Who hears how far it is.
    pub progress: Arc<dyn Progress>,
}

impl Default for Job {
    fn default() -> Self {
        Self { shard: Shard::default(), cancel: Cancel::default(), progress: Arc::new(Silent) }
    }
}

impl Job {
    /// Lets `print` write to the terminal without tearing the progress that is shown there.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        let mut print = Some(print);
        let mut printed = None;
        self.progress.suspend(&mut || printed = print.take().map(|print| print()));
        printed.expect("`suspend` calls its function once")
    }
}

/// Hears how far a job is, from any of its threads.
pub trait Progress: Send + Sync {
    /// A stage of `total` steps begins, or one whose length is not known.
    fn begin(&self, _stage: &str, _total: Option<u64>) {}
    /// So many more steps are done.
    fn advance(&self, _steps: u64) {}
    /// Moves to a step without counting the way there as speed, as a resumed job does.
    fn set_done(&self, _steps: u64) {}
    /// What has been found so far, in one line.
    fn status(&self, _text: &str) {}
    /// The stage is over.
    fn end(&self) {}
    /// Calls `print` once, with nothing shown meanwhile.
    fn suspend(&self, print: &mut dyn FnMut()) {
        print();
    }
}

struct Silent;

impl Progress for Silent {}
