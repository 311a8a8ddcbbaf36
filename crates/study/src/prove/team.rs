//! The threads of one proof.

use whilter_sys::job::{Cancel, Pool};

use super::{estimate::Estimator, goal::Goal, search::ProofSearch, task::ProofTask};

/// Fewer items than this are done before other threads would have started.
const FEWEST_SHARED: usize = 64;

pub(super) struct Team<'a> {
    pub(super) task: &'a ProofTask<'a>,
    /// Each thread's estimator, and its number.
    pool: Pool<(&'a mut Estimator, u64)>,
}

impl<'a> Team<'a> {
    /// A thread for each of the `estimators`.
    pub(super) fn new(task: &'a ProofTask<'a>, estimators: &'a mut [Estimator]) -> Self {
        Self { task, pool: Pool::new(estimators.iter_mut().zip(0..).collect(), &Cancel::default()) }
    }

    /// Runs `work` on the caller's thread.
    pub(super) fn alone<A>(
        &mut self,
        goal: Goal,
        work: impl FnOnce(&mut ProofSearch<'_>) -> A,
    ) -> A {
        work(&mut ProofSearch::new(self.task, goal, self.pool.workers()[0].0, 0))
    }

    /// Runs `work` on every thread.
    pub(super) fn each(&mut self, goal: Goal, work: impl Fn(&mut ProofSearch<'_>) + Sync) {
        if self.pool.workers().len() == 1 {
            return self.alone(goal, work);
        }
        let task = self.task;
        self.pool.each(|(estimator, thread)| {
            work(&mut ProofSearch::new(task, goal, estimator, *thread))
        });
    }

    /// Shares out `items`, and gives the answers in their order.
    pub(super) fn map<T: Sync, A: Send>(
        &mut self,
        goal: Goal,
        items: &[T],
        work: impl Fn(&mut ProofSearch<'_>, &T) -> A + Sync,
    ) -> Vec<A> {
        let work = |search: &mut ProofSearch<'_>, items: &[T]| {
            Vec::from_iter(items.iter().map(|item| work(search, item)))
        };
        if items.len() < FEWEST_SHARED || self.pool.workers().len() == 1 {
            return self.alone(goal, |search| work(search, items));
        }
        let (task, parts) = (self.task, Vec::from_iter(items.chunks(FEWEST_SHARED / 4)));
        let answers = self.pool.map(&parts, |(estimator, thread), part| {
            work(&mut ProofSearch::new(task, goal, estimator, *thread), part)
        });
        answers.into_iter().flatten().collect()
    }
}
