//! Proofs: the true value of a position, or the bounds on it that could be established.
//!
//! ```
//! use whilter_engine::{Limits, Options};
//! use whilter_study::prove::Prover;
//! use whilter_tables::Wdl;
//!
//! let mut prover = Prover::new(&Options::default())?;
//! let proof = prover.prove(&"W:W10,18,24:BK1,K4,K21,K32".parse()?, &Limits::nodes(5_000_000));
//! assert_eq!(proof.value(), Some(Wdl::Loss));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A value is settled by `goal`s, such as "White holds". `search` proves those whose every line
//! ends in the tables, and `fortress` those that rest on cycles. Neither leaves out a move of the
//! opponent. The engine and the network only choose what to try first: see `schedule` and `estimate`.

mod audit;
mod endings;
mod estimate;
mod fortress;
mod goal;
mod schedule;
mod search;
mod table;
mod task;
#[cfg(test)]
mod tests;

use std::{
    ops::RangeInclusive,
    sync::Mutex,
    time::{Duration, Instant},
};

pub use audit::{Alternative, Audit, Kind, Problem, Verdict};
use endings::Endings;
use estimate::Estimator;
use table::Table;
use task::Task;

use whilter_engine::{Control, Engine, Limits, OptionError, Options};
use whilter_game::rules::{Move, Position};
use whilter_sys::memory;
use whilter_tables::Wdl;

/// About how many nodes it takes to fill a slot of the table.
const NODES_PER_SLOT: u64 = 16;

/// What is proven of a position, for the side to move. Like the tables, it ignores the 80-ply rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// The side to move can force this result, or a better one.
    pub at_least: Wdl,
    /// Its opponent can keep it from any better result than this.
    pub at_most: Wdl,
    /// A move that is sure of `at_least`. Of a loss, only the tables name one: the longest defence.
    pub best: Option<Move>,
    /// The positions visited by all threads, the guiding engine's included.
    pub nodes: u64,
    /// The time that it took.
    pub time: Duration,
}

impl Proof {
    const NOTHING: Self =
        Self { at_least: Wdl::Loss, at_most: Wdl::Win, best: None, nodes: 0, time: Duration::ZERO };

    /// The result with best play, if the bounds meet.
    pub fn value(&self) -> Option<Wdl> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }
}

/// Why there is no prover.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProverError {
    /// An option is wrong, or what it names cannot be had.
    #[error(transparent)]
    Option(#[from] OptionError),
    /// There is not as much memory as `Hash` asks for.
    #[error("cannot set Hash: {0} MiB cannot be had")]
    Memory(usize),
}

/// A solver with its own memory. What it has proven helps with the next position.
pub struct Prover {
    engine: Engine,
    table: Table,
    /// The nodes searched since the table was empty.
    table_nodes: u64,
    most_posts: usize,
    endings: Endings,
    /// One for each thread.
    estimators: Vec<Estimator>,
}

impl Prover {
    /// A prover with the threads, tables and network of `options`. All its memory is within `hash`:
    /// a half for the engine that guides it, a quarter for proofs and a quarter for fortresses.
    pub fn new(options: &Options) -> Result<Self, ProverError> {
        let no_memory = || ProverError::Memory(options.hash);
        let bytes = options.hash.checked_mul(1 << 20).ok_or_else(no_memory)?;
        if memory::free_bytes().is_some_and(|free| bytes as u64 > free) {
            return Err(no_memory());
        }
        let engine = Engine::with_options(&Options {
            hash: options.hash.div_ceil(2),
            own_book: false,
            multi_pv: 1,
            skill: Options::default().skill,
            ..options.clone()
        })?;
        let most_pieces = options.tablebase_pieces as u32;
        Ok(Self {
            table: Table::new(bytes / 4).map_err(|_| no_memory())?,
            table_nodes: 0,
            // Each side may have a fortress.
            most_posts: bytes / 8 / fortress::BYTES_PER_POST,
            endings: Endings { tablebases: engine.tablebases(), most_pieces },
            estimators: (0..options.threads).map(|_| Estimator::new(engine.evaluation())).collect(),
            engine,
        })
    }

    /// Has the warnings of damaged tables go to `log`.
    pub fn log_warnings(&mut self, log: fn(&str)) {
        self.engine.log_warnings(log);
    }

    /// Works until the value is proven, or until the `nodes` or the `move_time` of `limits`.
    pub fn prove(&mut self, position: &Position, limits: &Limits) -> Proof {
        self.prove_with(position, limits, &Control::new(), |_| {})
    }

    /// Like [`prove`](Self::prove), but a [`Control::new`] can stop it, and `on_progress` hears of
    /// the bounds so far.
    pub fn prove_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        control: &Control,
        mut on_progress: impl FnMut(&Proof),
    ) -> Proof {
        if let Some((value, best)) = self.endings.solve(position) {
            return Proof { at_least: value, at_most: value, best, ..Proof::NOTHING };
        }
        self.narrow(position, Wdl::Loss..=Wdl::Win, limits, control, &mut on_progress)
    }

    /// Whether the side to move gets at least `result`; `None` if that is not proven either way.
    /// It is one question of the two that a value takes, and so often much quicker.
    pub fn reaches(
        &mut self,
        position: &Position,
        result: Wdl,
        limits: &Limits,
        control: &Control,
    ) -> Option<bool> {
        let window = match result {
            Wdl::Loss => return Some(true),
            Wdl::Draw => Wdl::Loss..=Wdl::Draw,
            Wdl::Win => Wdl::Draw..=Wdl::Win,
        };
        let value = self.endings.value(position).or_else(|| {
            let probe = self.endings.probe(position).map(|probe| probe.value);
            probe.or_else(|| self.narrow(position, window, limits, control, &mut |_| {}).value())
        });
        value.map(|value| value >= result)
    }

    /// Searches for the value as if it were known to lie in `window`.
    fn narrow(
        &mut self,
        position: &Position,
        window: RangeInclusive<Wdl>,
        limits: &Limits,
        control: &Control,
        on_progress: &mut dyn FnMut(&Proof),
    ) -> Proof {
        let start = Instant::now();
        if self.table_nodes > NODES_PER_SLOT * self.table.capacity() {
            self.table.clear();
            self.table_nodes = 0;
        }
        let (at_least, at_most) = window.into_inner();
        let task = Task {
            root: *position,
            table: &self.table,
            endings: &self.endings,
            hints: self.engine.hints(),
            limits,
            control,
            most_posts: self.most_posts,
            start,
            nodes: 0.into(),
            found: Mutex::new(Proof { at_least, at_most, ..Proof::NOTHING }),
        };
        schedule::run(&task, &mut self.engine, &mut self.estimators, on_progress);
        let proof = task.proof();
        self.table_nodes += proof.nodes;
        proof
    }
}
