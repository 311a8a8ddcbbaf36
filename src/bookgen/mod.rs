//! Making an opening book from the engine's own searches, and looking one over.
//!
//! A build goes round three steps. [`graph`] backs the scores of the leaves up to the roots,
//! [`dropout`] picks the leaves most worth expanding, and [`plan`] lists the searches that the
//! new and the newly important leaves need. All its state is the book itself, so it resumes from
//! any saved file.

pub(crate) mod audit;
mod draft;
mod dropout;
pub(crate) mod export;
mod graph;
mod plan;
pub(crate) mod stats;
#[cfg(test)]
mod tests;

pub(crate) use draft::Draft;
use plan::Task;

use crate::{
    book::{Effort, Entry, Key, Link, Signature},
    engine::{Engine, Limits, OptionError},
    job::{Pool, Shard},
    rules::{Game, Position},
};

/// The most leaves expanded at once. Each batch is chosen knowing the scores of the last.
const LARGEST_BATCH: usize = 256;
/// About how many new positions one expansion brings.
const POSITIONS_PER_EXPANSION: usize = 6;
/// The searches for each engine between two saves: all that a kill can cost.
const SEARCHES_PER_SAVE: usize = 128;

/// What a build is to reach.
pub(crate) struct Goal {
    /// The size at which no more leaves are expanded.
    pub(crate) positions: usize,
    /// The nodes of a full search.
    pub(crate) nodes: u64,
    /// The share of the roots to grow from.
    pub(crate) shard: Shard,
}

/// Grows `draft` to its goal, and hands it to `save` whenever it has gained.
///
/// Each search starts from an empty table, so the result does not depend on the number of engines.
pub(crate) fn build<E>(
    draft: &mut Draft,
    goal: &Goal,
    engines: &mut Pool<Engine>,
    mut save: impl FnMut(&Draft) -> Result<(), E>,
) -> Result<(), E> {
    draft.distrust_leaves_below(Effort::of(goal.nodes));
    loop {
        let graph = draft.back_up();
        let tasks = plan::searches(&graph, goal);
        // A few searches that are left over wait for the next batch, to keep every core busy.
        let batch = (draft.len() / 32).clamp(4, LARGEST_BATCH);
        let room = goal.positions.saturating_sub(draft.len()).div_ceil(POSITIONS_PER_EXPANSION);
        let has_new = tasks.iter().any(|task| !draft.has(&task.position));
        if tasks.len() <= batch / 4 && !has_new {
            let leaves = dropout::leaves_to_expand(&graph, goal.shard, batch.min(room));
            if !leaves.is_empty() {
                leaves.into_iter().for_each(|leaf| draft.expand(leaf));
                continue;
            }
        }
        if tasks.is_empty() {
            return save(draft);
        }
        for tasks in tasks.chunks(SEARCHES_PER_SAVE * engines.workers().len()) {
            for (key, entry) in engines.map(tasks, search_leaf) {
                draft.insert(key, entry);
            }
            draft.back_up();
            save(draft)?;
        }
    }
}

fn search_leaf(engine: &mut Engine, task: &Task) -> (Key, Entry) {
    engine.new_game();
    let report = engine.search(&Game::new(task.position), &Limits::nodes(task.nodes));
    let favourite = report.best_move().filter(|_| task.is_full);
    let entry = Entry {
        score: report.score(),
        effort: Effort::of(task.nodes),
        expanded: false,
        trusted: task.is_full,
        favourite: favourite
            .map(|mv| Key::of(&Link::after(&task.position, mv).position).nickname()),
    };
    (Key::of(&task.position), entry)
}

/// What tells this engine from one with another network or search.
pub(crate) fn signature(mut engine: Engine) -> Result<Signature, OptionError> {
    // More threads would give another count each time.
    engine.set_option("Threads", "1")?;
    let report = engine.search(&Game::new(Position::START), &Limits::depth(12));
    Ok(Signature(crc32fast::hash(format!("{} {}", report.nodes, report.score()).as_bytes())))
}
