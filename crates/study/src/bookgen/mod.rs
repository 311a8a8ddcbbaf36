//! Making an opening book from the engine's own searches, and looking one over.
//!
//! A build goes in rounds. [`graph`] backs the scores of the leaves up to the roots, and [`plan`]
//! lists the work that is due: the leaves that [`dropout`] picks, the games of [`selfplay`], and
//! the searches that [`looks`] asks for. The engines then take a [`task`] each. All the state is
//! the book itself, so a build resumes from any saved file.

pub mod audit;
mod draft;
mod dropout;
mod graph;
pub mod kept;
mod looks;
mod plan;
pub mod repertoire;
mod selfplay;
pub mod stats;
mod task;
#[cfg(test)]
mod tests;

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

pub use draft::Draft;
use looks::Standard;
use plan::Plan;
use task::Task;

use whilter_engine::{
    Engine, Limits, OptionError,
    book::{Book, Signature},
};
use whilter_game::rules::{Game, Position};
use whilter_sys::job::{Pool, Shard};

/// The usual size of a full search.
pub const FULL_NODES: u64 = 2_000_000;
/// A long round hands over what it has found this often.
const STINT: Duration = Duration::from_secs(25);

/// What a build is to reach.
pub struct Goal {
    /// The size at which the book stops growing.
    pub positions: usize,
    /// The time at which it does. The searches that are due are still made.
    pub until: Option<Instant>,
    /// The nodes of a full search.
    pub nodes: u64,
    /// The nodes that a leaf must have had for the book to play toward it.
    pub trusted_nodes: u64,
    /// The roots to grow from, or none for all.
    pub focus: Vec<Position>,
    /// The share of those that falls to this build.
    pub shard: Shard,
    pub self_play: bool,
}

impl Goal {
    /// A book of this size from all roots, with full searches of `nodes`.
    pub fn new(positions: usize, nodes: u64) -> Self {
        Self {
            positions,
            until: None,
            nodes,
            trusted_nodes: nodes,
            focus: Vec::new(),
            shard: Shard::default(),
            self_play: true,
        }
    }

    fn is_late(&self) -> bool {
        self.until.is_some_and(|until| Instant::now() >= until)
    }
}

/// How a build ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// No search is due.
    Finished,
    /// The engines were cancelled, or the nodes ran out.
    Stopped,
}

/// A book, and the engines that grow it.
pub struct Builder {
    pub draft: Draft,
    engines: Pool<Engine>,
    /// The nodes searched so far.
    pub nodes: u64,
    /// No task begins after so many.
    pub most_nodes: u64,
}

impl Builder {
    pub fn new(draft: Draft, engines: Pool<Engine>) -> Self {
        Self { draft, engines, nodes: 0, most_nodes: u64::MAX }
    }

    /// Grows the draft to its goal. `on_gain` is handed the book after each round, in the course of
    /// a long one, and at the end.
    pub fn build<E>(
        &mut self,
        goal: &Goal,
        mut on_gain: impl FnMut(&Book) -> Result<(), E>,
    ) -> Result<Ending, E> {
        let mut plan = Plan::new(&self.draft, goal);
        self.draft.review_trust(&plan.focus, Standard::new(goal.trusted_nodes));
        loop {
            let mut tasks = plan.next_round(&mut self.draft);
            let book = self.draft.to_book();
            on_gain(&book)?;
            if tasks.is_empty() {
                return Ok(Ending::Finished);
            }
            loop {
                let ending = self.work(&mut tasks, &book, goal);
                if ending == Ending::Finished && tasks.is_empty() {
                    break;
                }
                self.draft.back_up(&[]);
                on_gain(&self.draft.to_book())?;
                if ending == Ending::Stopped {
                    return Ok(ending);
                }
            }
        }
    }

    /// Works on `tasks` for a stint, and leaves those that are still to be done.
    fn work(&mut self, tasks: &mut Vec<Task>, book: &Book, goal: &Goal) -> Ending {
        let start = Instant::now();
        let nodes = AtomicU64::new(self.nodes);
        let answers = self.engines.map(tasks, |engine, &task| {
            let is_due = !(task.is_growth() && goal.is_late());
            if !is_due || start.elapsed() > STINT || nodes.load(Relaxed) >= self.most_nodes {
                return Err(is_due.then_some(task));
            }
            let findings = task.run(engine, book, goal);
            nodes.fetch_add(findings.nodes, Relaxed);
            Ok(findings.entries)
        });
        self.nodes = nodes.into_inner();
        let is_stopped = answers.len() < tasks.len() || self.nodes >= self.most_nodes;
        tasks.clear();
        for answer in answers {
            match answer {
                Ok(entries) => entries.into_iter().for_each(|(key, it)| self.draft.learn(key, it)),
                Err(put_off) => tasks.extend(put_off),
            }
        }
        if is_stopped { Ending::Stopped } else { Ending::Finished }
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
