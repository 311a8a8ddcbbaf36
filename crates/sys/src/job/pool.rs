//! Spreads tasks over workers, such as engines, each on a thread of its own.

use std::{
    io, iter, panic,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use crossbeam::channel::{Receiver, Sender, bounded, select_biased, unbounded};

use super::{Cancel, SEARCH_STACK_BYTES};

/// How far each worker of a stream may run ahead of one slow task. It also bounds the memory.
const TASKS_AHEAD: usize = 64;

/// At least one worker. None starts a task once the job is cancelled.
pub struct Pool<W> {
    workers: Vec<W>,
    cancel: Cancel,
}

impl<W: Send> Pool<W> {
    /// A pool of these workers, which `cancel` stops.
    pub fn new(workers: Vec<W>, cancel: &Cancel) -> Self {
        debug_assert!(!workers.is_empty());
        Self { workers, cancel: cancel.clone() }
    }

    /// What stops it.
    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    /// The workers, between tasks.
    pub fn workers(&mut self) -> &mut [W] {
        &mut self.workers
    }

    /// Runs `work` on every worker at once, or on as many as can be given a thread.
    pub fn each<A: Send>(&mut self, work: impl Fn(&mut W) -> A + Sync) -> Vec<A> {
        let answers: Vec<A> = thread::scope(|scope| {
            let start = |worker| search_thread().spawn_scoped(scope, || work(worker)).ok();
            let threads: Vec<_> = self.workers.iter_mut().filter_map(start).collect();
            let joined = threads.into_iter().map(|thread| thread.join());
            joined.map(|answer| answer.unwrap_or_else(|why| panic::resume_unwind(why))).collect()
        });
        if answers.is_empty() { vec![work(&mut self.workers[0])] } else { answers }
    }

    /// The answers in the order of the tasks. After a cancel, only those finished before it.
    pub fn map<T: Sync, A: Send>(
        &mut self,
        tasks: &[T],
        work: impl Fn(&mut W, &T) -> A + Sync,
    ) -> Vec<A> {
        let taken = AtomicUsize::new(0);
        let cancel = self.cancel.clone();
        let shares = self.each(|worker| {
            let answer_next = || {
                let index = taken.fetch_add(1, Relaxed);
                let task = tasks.get(index).filter(|_| !cancel.is_cancelled())?;
                let answer = work(worker, task);
                (!cancel.is_cancelled()).then_some((index, answer))
            };
            iter::from_fn(answer_next).collect::<Vec<_>>()
        });
        let mut answers: Vec<_> = shares.into_iter().flatten().collect();
        answers.sort_by_key(|&(index, _)| index);
        answers.into_iter().map(|(_, answer)| answer).collect()
    }

    /// Gives each answer as soon as it and all before it are ready, even while the next task is
    /// still awaited, as a program that drives this one line by line needs.
    ///
    /// After a cancel the answers end with those of the tasks that had begun, which `work` may have
    /// cut short. The threads end when the tasks do, or soon after the answers are dropped.
    pub fn stream<T: Send + 'static, A: Send + 'static>(
        self,
        tasks: impl Iterator<Item = T> + Send + 'static,
        work: impl Fn(&mut W, T) -> A + Send + Sync + 'static,
    ) -> io::Result<impl Iterator<Item = A>>
    where
        W: 'static,
    {
        let Self { workers, cancel } = self;
        // A task's answer, or `None` if it was not begun. `None` for a promise ends the tasks.
        let (promise, promised) =
            bounded::<Option<Receiver<Option<A>>>>(TASKS_AHEAD * workers.len());
        let (offer, offered) = unbounded::<(T, Sender<Option<A>>)>();
        let work = Arc::new(work);
        for mut worker in workers {
            let offered = offered.clone();
            let work = work.clone();
            let cancel = cancel.clone();
            search_thread().spawn(move || {
                offered.iter().try_for_each(|(task, reply)| {
                    reply.send((!cancel.is_cancelled()).then(|| work(&mut worker, task))).ok()
                })
            })?;
        }
        thread::Builder::new().spawn(move || {
            for task in tasks {
                let (reply, answer) = bounded(1);
                offer.send((task, reply)).ok()?;
                promise.send(Some(answer)).ok()?;
            }
            promise.send(None).ok()
        })?;

        let woken = cancel.signal();
        // A thread that panicked must not look like the end of the tasks.
        let next = move || {
            let _kept_open = &cancel;
            let answer = select_biased! {
                recv(promised) -> answer => answer.expect("the reader panicked")?,
                recv(woken) -> _ => return None,
            };
            answer.recv().expect("a worker panicked")
        };
        Ok(iter::from_fn(next).fuse())
    }
}

fn search_thread() -> thread::Builder {
    thread::Builder::new().stack_size(SEARCH_STACK_BYTES)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn answers_keep_their_order_when_early_tasks_are_slow() {
        let work = |task: u64| {
            thread::sleep(Duration::from_millis(20_u64.saturating_sub(10 * task)));
            task
        };
        let mut pool = Pool::new(vec![(); 3], &Cancel::default());
        let tasks: Vec<u64> = (0..1000).collect();
        assert_eq!(pool.map(&tasks, |(), &task| work(task)), tasks);
        assert!(pool.stream(0..1000, move |(), task| work(task)).unwrap().eq(0..1000));
    }

    #[test]
    fn neither_an_answer_nor_a_cancel_waits_for_the_next_task() {
        let cancel = Cancel::default();
        let (send, tasks) = unbounded();
        let pool = Pool::new(vec![(); 2], &cancel);
        let mut answers = pool.stream(tasks.into_iter(), |(), task: u32| task + 1).unwrap();
        for task in 0..3 {
            send.send(task).unwrap();
            assert_eq!(answers.next(), Some(task + 1));
        }
        cancel.cancel();
        assert_eq!(answers.next(), None);
    }

    #[test]
    fn a_task_that_a_cancel_cut_short_is_left_out() {
        let cancel = Cancel::default();
        let answers = Pool::new(vec![()], &cancel).map(&[0, 1, 2, 3], |(), &task| {
            if task == 2 {
                cancel.cancel();
            }
            task
        });
        assert_eq!(answers, [0, 1]);
    }
}
