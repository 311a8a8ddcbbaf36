//! Making an opening book from the engine's own searches, and looking one over.
//!
//! A build goes in rounds. `graph` backs the scores of the leaves up to the roots, and `plan`
//! lists the work that is due: the leaves that `dropout` picks, the games of `selfplay`, and the
//! searches that `budget` or an `audit` asks for. The engines then take a `task` each. All the state
//! is the book itself, so a build resumes from any saved file.

pub mod audit;
mod budget;
mod draft;
mod dropout;
mod goal;
mod graph;
mod openings;
mod page;
mod plan;
mod reach;
pub mod repertoire;
mod selfplay;
pub mod stats;
mod task;
#[cfg(test)]
mod tests;
mod trim;

use std::{
    sync::{
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError::Timeout},
    },
    thread,
    time::{Duration, Instant},
};

use budget::Standard;
pub use draft::Draft;
pub use goal::{BYTES_PER_POSITION, FULL_NODES, Goal};
use plan::Plan;
use task::Task;

use whilter_engine::{
    Engine, Limits, OptionError,
    book::{Book, Signature},
};
use whilter_game::rules::{Game, Position};
use whilter_sys::job::Pool;

/// A long round hands over what it has found this often.
const TIME_SLICE: Duration = Duration::from_secs(25);

/// How far a build got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completion {
    /// No search is due.
    Finished,
    /// The engines were cancelled, or the time or the nodes ran out.
    Stopped,
}

/// A book, and the engines that grow it.
pub struct Builder {
    /// The book so far.
    pub draft: Draft,
    engines: Pool<Engine>,
    /// The nodes searched so far.
    pub nodes: u64,
    /// The longest that it has taken to back the scores up and hand the book over.
    handover: Duration,
}

impl Builder {
    /// It cancels the engines when a goal's time is up.
    pub fn new(draft: Draft, engines: Pool<Engine>) -> Self {
        Self { draft, engines, nodes: 0, handover: Duration::ZERO }
    }

    /// Grows the draft to its goal. `on_gain` is handed the book after each round, in the course of
    /// a long one, and at the end.
    pub fn build<E>(
        &mut self,
        goal: &Goal,
        mut on_gain: impl FnMut(&Book) -> Result<(), E>,
    ) -> Result<Completion, E> {
        self.draft.add_roots(goal.focus.iter().copied());
        for stage in goal.stages() {
            if self.reach(&stage, &mut on_gain)? == Completion::Stopped {
                return Ok(Completion::Stopped);
            } else if goal.focus.iter().all(|&root| self.draft.settles(root)) {
                break;
            }
        }
        Ok(Completion::Finished)
    }

    fn reach<E>(
        &mut self,
        goal: &Goal,
        mut on_gain: impl FnMut(&Book) -> Result<(), E>,
    ) -> Result<Completion, E> {
        let mut plan = Plan::new(&self.draft, goal);
        if goal.audit.is_none() {
            self.draft.review_trust(&plan.focus, Standard::new(goal.trusted_nodes()));
        }
        loop {
            let start = Instant::now();
            let mut tasks = plan.next_round(&mut self.draft);
            let book = self.draft.to_book();
            on_gain(&book)?;
            self.handover = self.handover.max(start.elapsed());
            if tasks.is_empty() {
                return Ok(Completion::Finished);
            }
            while !tasks.is_empty() {
                let (completion, has_gained) = self.work(&mut tasks, &book, goal);
                if has_gained && (completion == Completion::Stopped || !tasks.is_empty()) {
                    self.draft.back_up(&[]);
                    on_gain(&self.draft.to_book())?;
                }
                if completion == Completion::Stopped {
                    return Ok(completion);
                }
            }
        }
    }

    /// Works on `tasks` for a time slice, and leaves those that are still to be done. Also tells
    /// whether the draft has gained anything.
    fn work(&mut self, tasks: &mut Vec<Task>, book: &Book, goal: &Goal) -> (Completion, bool) {
        let start = Instant::now();
        let nodes = AtomicU64::new(self.nodes);
        let run = |engine: &mut Engine, &task: &Task| {
            let is_due = !(task.is_growth() && goal.is_late());
            if !is_due || start.elapsed() > TIME_SLICE || nodes.load(Relaxed) >= goal.most_nodes {
                return Err(is_due.then_some(task));
            }
            let findings = task.run(engine, book, goal);
            nodes.fetch_add(findings.nodes, Relaxed);
            Ok(findings.entries)
        };
        // The caller's last save comes after the last handover, and takes less than half as long.
        let time_left = goal.time_left(self.handover * 3 / 2).unwrap_or(Duration::MAX);
        let cancel = self.engines.cancel().clone();
        let answers = thread::scope(|scope| {
            let (_working, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                (ended.recv_timeout(time_left) == Err(Timeout)).then(|| cancel.cancel())
            });
            self.engines.map(tasks, run)
        });
        self.nodes = nodes.into_inner();
        let is_stopped = answers.len() < tasks.len() || self.nodes >= goal.most_nodes;
        let has_gained = answers.iter().any(Result::is_ok);
        tasks.clear();
        for answer in answers {
            match answer {
                Ok(entries) => entries.into_iter().for_each(|(key, it)| self.draft.learn(key, it)),
                Err(put_off) => tasks.extend(put_off),
            }
        }
        (if is_stopped { Completion::Stopped } else { Completion::Finished }, has_gained)
    }
}

/// What tells this engine from one with another network or search.
pub fn signature(mut engine: Engine) -> Result<Signature, OptionError> {
    // More threads would give another count each time.
    engine.set_option("Threads", "1")?;
    let report = engine.search(&Game::new(Position::START), &Limits::depth(12));
    let search = crc32fast::hash(format!("{} {}", report.nodes, report.score()).as_bytes());
    Ok(Signature { network: engine.evaluation().checksum() as u16, search: search as u16 })
}
