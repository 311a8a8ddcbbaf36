//! Proofs: the true value of a position, or the bounds on it that could be established.
//!
//! A value is settled by `goal`s, such as "White holds". `search` proves those whose every line
//! ends in the tables, and `fortress` those that rest on cycles. Neither leaves out a move of the
//! opponent. The engine and the network only choose what to try first: see `schedule`, `estimate`
//! and `defence`.

mod audit;
mod best_play;
mod defence;
mod detour;
mod estimate;
mod formation;
mod fortress;
mod goal;
mod line;
mod proof;
mod schedule;
mod search;
mod table;
mod task;
mod team;
#[cfg(test)]
mod tests;

use std::{
    borrow::BorrowMut,
    sync::{Arc, Mutex},
};

pub use audit::{Alternative, Audit, Slip, Soundness};
pub use detour::Detour;
use estimate::Estimator;
pub use line::{AnnotatedLine, Try};
pub use proof::{Estimate, Proof};
use table::ProofTable;
use task::ProofTask;
use whilter_engine::{Control, Engine, Limits, OptionError, Options};
use whilter_game::rules::Position;
use whilter_sys::host::Instant;
use whilter_tables::{Conversions, Tablebases, Wdl};

/// About how many nodes it takes to fill a slot of the table.
const NODES_PER_SLOT: u64 = 16;

/// A solver, with an engine to guide it. What it has proven helps with the next position.
///
/// ```
/// use whilter_engine::{Limits, Options};
/// use whilter_study::prove::Prover;
/// use whilter_tables::Wdl;
///
/// let mut prover = Prover::new(&Options::default())?;
/// let proof = prover.prove(&"W:W10,18,24:BK1,K4,K21,K32".parse()?, &Limits::nodes(5_000_000));
/// assert_eq!(proof.value(), Some(Wdl::Loss));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Prover<E = Engine> {
    engine: E,
    table: ProofTable,
    fortress_bytes: usize,
    /// The nodes of all its proofs, and how many there had been when the table was last empty.
    nodes: u64,
    emptied_at: u64,
    conversions: Conversions,
    /// One for each thread.
    estimators: Vec<Estimator>,
}

impl Prover {
    /// A prover with the threads, tables and network of `options`. All its memory is within `hash`:
    /// a quarter for the engine that guides it, a quarter for proofs and a half for fortresses.
    pub fn new(options: &Options) -> Result<Self, OptionError> {
        let (hash, skill) = (options.hash.div_ceil(4), Options::default().skill);
        let engine = Engine::with_options(&Options { hash, skill, ..options.clone() })?;
        Self::with_memory(engine, 3 * (options.hash << 18))
    }
}

impl<E: BorrowMut<Engine>> Prover<E> {
    /// A prover that owns or borrows `engine`, and takes as much memory again as its `Hash`.
    pub fn with_engine(engine: E) -> Result<Self, OptionError> {
        let guide: &Engine = engine.borrow();
        let bytes = guide.options().hash << 20;
        Self::with_memory(engine, bytes)
    }

    fn with_memory(engine: E, bytes: usize) -> Result<Self, OptionError> {
        let guide: &Engine = engine.borrow();
        let table = ProofTable::new(bytes / 3)
            .map_err(|cause| OptionError::Unavailable { option: "Hash", cause: cause.into() })?;
        let estimators =
            (0..guide.options().threads).map(|_| Estimator::new(guide.evaluation())).collect();
        Ok(Self {
            engine,
            table,
            fortress_bytes: bytes / 3 * 2,
            nodes: 0,
            emptied_at: 0,
            conversions: Conversions::default(),
            estimators,
        })
    }

    /// Has the warnings of damaged tables go to `log`.
    pub fn log_warnings(&mut self, log: fn(&str)) {
        self.engine.borrow_mut().log_warnings(log);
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
        let tables = self.tables_for(position);
        let known =
            tables.and_then(|it| Proof::from_tables(&it, position, &mut self.conversions).ok());
        let open = Proof::between(*position, Wdl::Loss, Wdl::Win);
        known.unwrap_or_else(|| self.narrow(open, limits, control, &mut on_progress))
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
        let below = match result {
            Wdl::Loss => return Some(true),
            Wdl::Draw => Wdl::Loss,
            Wdl::Win => Wdl::Draw,
        };
        let known = self.tables_for(position).and_then(|tables| tables.result(position).ok());
        let window = Proof::between(*position, below, result);
        let value = known.or_else(|| self.narrow(window, limits, control, &mut |_| {}).value());
        value.map(|value| value >= result)
    }

    /// Whether the side that has moved to `position` still gets a win or a draw, as `result` says.
    fn keeps(
        &mut self,
        position: &Position,
        result: Wdl,
        limits: &Limits,
        control: &Control,
    ) -> Option<bool> {
        debug_assert!(result != Wdl::Loss);
        let rescue = if result == Wdl::Win { Wdl::Draw } else { Wdl::Win };
        self.reaches(position, rescue, limits, control).map(|is_saved| !is_saved)
    }

    /// The tables, if `TablebasePieces` lets them be asked about `position`.
    fn tables_for(&self, position: &Position) -> Option<Arc<Tablebases>> {
        let engine: &Engine = self.engine.borrow();
        let is_allowed = position.piece_count() as usize <= engine.options().tablebase_pieces;
        is_allowed.then(|| engine.tablebases())
    }

    /// Searches for the value as if it were known to lie within `bounds`.
    fn narrow(
        &mut self,
        bounds: Proof,
        limits: &Limits,
        control: &Control,
        on_progress: &mut dyn FnMut(&Proof),
    ) -> Proof {
        let start = Instant::now();
        if self.nodes - self.emptied_at > NODES_PER_SLOT * self.table.capacity() {
            self.table.clear();
            self.estimators.iter_mut().for_each(|it| it.formations = Default::default());
            self.emptied_at = self.nodes;
        }
        let engine: &mut Engine = self.engine.borrow_mut();
        let task = ProofTask {
            root: bounds.position,
            table: &self.table,
            tablebases: &engine.tablebases(),
            tablebase_pieces: engine.options().tablebase_pieces as u32,
            hints: engine.hints(),
            limits,
            control,
            fortress_bytes: self.fortress_bytes,
            start,
            nodes: 0.into(),
            found: Mutex::new(bounds),
        };
        let estimate = schedule::run(&task, engine, &mut self.estimators, on_progress);
        let proof = task.proof();
        self.nodes += proof.nodes;
        estimate.map_or(proof, |estimate| proof.estimated(estimate))
    }
}

/// One of `parts` equal shares of the nodes and the time, which are all that limits a proof.
fn share_of(limits: &Limits, parts: u32) -> Limits {
    let nodes = limits.nodes.map(|nodes| nodes / u64::from(parts));
    Limits { nodes, move_time: limits.move_time.map(|time| time / parts), ..Limits::default() }
}
