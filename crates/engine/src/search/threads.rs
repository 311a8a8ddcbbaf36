//! Every thread searches the whole tree. They share the transposition table and the
//! [`deepest`](super::deepest) result, and [`claims`](super::claims) keep them out of each other's
//! way. One that another has [overtaken](super::overtaking) gives its subtree up.

use std::{
    io,
    sync::{Arc, atomic::Ordering::Relaxed},
    thread::{self, JoinHandle},
};

use crossbeam::channel::{self, Receiver, Sender};

use super::{
    Control, Limits, Priority, Report, Settings,
    claims::Claims,
    root::Role,
    solve::Problem,
    time::Budget,
    worker::{Job, Memory, Worker},
};
use whilter_game::rules::{Game, Move};
use whilter_sys::cpu::{Simd, dispatch};

enum Order {
    Search(Arc<Job>),
    Forget,
}

/// A thread that sleeps between searches.
struct Helper {
    orders: Sender<Order>,
    done: Receiver<()>,
    thread: JoinHandle<()>,
}

impl Helper {
    fn spawn() -> io::Result<Self> {
        let (orders, inbox) = channel::unbounded();
        let (outbox, done) = channel::unbounded();
        let priority = Priority::current();
        let builder = thread::Builder::new().stack_size(whilter_sys::job::SEARCH_STACK_BYTES);
        let thread = builder.name("search helper".into()).spawn(move || {
            priority.adopt();
            let mut memory = Memory::new();
            for order in inbox {
                match order {
                    Order::Forget => memory.history.clear(),
                    Order::Search(job) => {
                        work(&job, &mut memory, Role::Helper);
                        let _ = outbox.send(());
                    }
                }
            }
        })?;
        Ok(Self { orders, done, thread })
    }
}

/// Searches on this thread.
fn work(job: &Job, memory: &mut Memory, role: Role<'_>) -> Report {
    dispatch!(Simd::chosen(), kernel => Worker::new(kernel, job, memory).deepen(role))
}

/// The caller's thread and its helpers.
pub(crate) struct Searcher {
    memory: Memory,
    helpers: Vec<Helper>,
    last_problem: Option<Problem>,
}

impl Searcher {
    pub(crate) fn new() -> Self {
        Self { memory: Memory::new(), helpers: Vec::new(), last_problem: None }
    }

    /// Starts or joins helpers. If one cannot be started, the number stays as it was.
    pub(crate) fn set_threads(&mut self, threads: usize) -> io::Result<()> {
        let before = self.helpers.len();
        let wanted = threads.saturating_sub(1);
        self.keep_helpers(wanted);
        while self.helpers.len() < wanted {
            let helper = Helper::spawn().inspect_err(|_| self.keep_helpers(before))?;
            self.helpers.push(helper);
        }
        Ok(())
    }

    fn keep_helpers(&mut self, count: usize) {
        for Helper { orders, thread, .. } in self.helpers.drain(count.min(self.helpers.len())..) {
            drop(orders);
            let _ = thread.join();
        }
    }

    /// Forgets what earlier searches taught about move order.
    pub(crate) fn forget(&mut self) {
        self.memory.history.clear();
        for helper in &self.helpers {
            let _ = helper.orders.send(Order::Forget);
        }
    }

    /// Finds the best of `candidates`, of which there must be at least one.
    pub(crate) fn search(
        &mut self,
        settings: &Settings,
        game: &Game,
        candidates: Vec<Move>,
        limits: &Limits,
        timing: (&Budget, &Control),
        on_iteration: &mut dyn FnMut(&Report),
    ) -> Report {
        let problem = Problem::of(settings, limits, game.position());
        if problem.is_some() && problem != self.last_problem {
            settings.tt.clear();
        }
        self.last_problem = problem;
        settings.tt.begin_search();
        let claims = (!self.helpers.is_empty()).then(Claims::new);
        let job = Arc::new(Job { claims, ..Job::new(settings, game, candidates, limits, timing) });
        for helper in &self.helpers {
            let _ = helper.orders.send(Order::Search(job.clone()));
        }
        let mut best = work(&job, &mut self.memory, Role::Main(on_iteration));
        job.finished.store(true, Relaxed);
        self.helpers.iter().for_each(|helper| _ = helper.done.recv());
        // A helper may have finished an iteration since this thread last looked.
        if let Some((depth, lines)) = job.deepest.finish(best.depth as i32 + 1, None) {
            (best.depth, best.lines) = (depth as u32, lines);
        }
        Report {
            nodes: job.totals.nodes.load(Relaxed),
            table_hits: job.totals.tablebase_hits.load(Relaxed),
            time: job.budget.elapsed(),
            ..best
        }
    }
}

impl Drop for Searcher {
    fn drop(&mut self) {
        self.keep_helpers(0);
    }
}

#[cfg(test)]
mod tests {
    use std::{thread, time::Duration};

    use crate::engine::{Control, Engine, Limits, Options};
    use whilter_game::rules::Game;

    #[test]
    fn a_slow_listener_does_not_end_the_search_early() {
        let mut engine =
            Engine::with_options(&Options { threads: 3, ..Options::default() }).unwrap();
        let pause = |_: crate::engine::Event| thread::sleep(Duration::from_millis(2));
        let report =
            engine.search_with(&Game::default(), &Limits::depth(20), &Control::new(), pause);
        assert_eq!(report.depth, 20);
    }
}
