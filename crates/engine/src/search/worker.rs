//! What one search thread owns and shares, and its checks on the limits.

use std::{
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use crossbeam::utils::CachePadded;

use super::{
    Control, Limits, Noise, TranspositionTable, Tuning,
    claims::{Agenda, Claims},
    deepest::Deepest,
    endgame::Probing,
    history::History,
    node::Node,
    overtaking::Overtaking,
    path::Path,
    pruning::Reductions,
    solve::Problem,
    time::Budget,
};
use crate::{
    cache::Cache,
    nnue::{Evaluation, Evaluator, Kernel},
};
use whilter_game::rules::{Game, Move, Position};
use whilter_sys::host::Instant;
use whilter_tables::Tablebases;

/// What outlasts a search: the engine's options, in the form that the search uses.
#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) tt: Arc<TranspositionTable>,
    pub(crate) evaluation: Evaluation,
    pub(crate) tablebases: Arc<Tablebases>,
    /// The most pieces to probe for; never more than the tables have.
    pub(crate) tablebase_pieces: u32,
    pub(crate) noise: Noise,
    pub(crate) move_overhead: Duration,
    /// Follow sacrifices to their end.
    pub(crate) solve: bool,
    /// The most that a move is preferred for its pressure, in hundredths of a man.
    pub(crate) contempt: i32,
    pub(crate) tuning: Tuning,
}

/// One search, as all of its threads see it.
pub(super) struct Job {
    pub(super) settings: Settings,
    pub(super) game: Game,
    /// The moves to choose among; never empty.
    pub(super) candidates: Vec<Move>,
    pub(super) limits: Limits,
    pub(super) control: Control,
    pub(super) budget: Budget,
    pub(super) probing: Probing,
    /// There are none for a thread that searches alone.
    pub(super) claims: Option<Claims>,
    pub(super) deepest: Deepest,
    /// Raised by the main thread when it is done.
    pub(super) finished: AtomicBool,
    pub(super) totals: CachePadded<Totals>,
}

impl Job {
    /// For a thread that searches alone.
    pub(super) fn new(
        settings: &Settings,
        game: &Game,
        candidates: Vec<Move>,
        limits: &Limits,
        (budget, control): (&Budget, &Control),
    ) -> Self {
        Self {
            budget: *budget,
            probing: settings.probing_below(game.position()),
            settings: settings.clone(),
            game: game.clone(),
            candidates,
            limits: limits.clone(),
            control: control.clone(),
            claims: None,
            deepest: Default::default(),
            finished: false.into(),
            totals: Default::default(),
        }
    }
}

/// The counts of all threads, which each adds to in batches.
#[derive(Default)]
pub(super) struct Totals {
    pub(super) nodes: AtomicU64,
    pub(super) tablebase_hits: AtomicU64,
}

/// What a thread keeps from one search to the next.
pub(super) struct Memory {
    pub(super) history: Box<History>,
    path: Box<Path>,
    evaluator: Option<Evaluator>,
    large_values: Cache,
    /// The tables that gave them.
    tablebases: Weak<Tablebases>,
}

impl Memory {
    pub(super) fn new() -> Self {
        Self {
            history: bytemuck::zeroed_box(),
            path: Box::new(Path::new()),
            evaluator: None,
            large_values: Cache::large(),
            tablebases: Weak::new(),
        }
    }
}

/// The nodes between looks at the clock: about a tenth of a millisecond.
const CHECK_INTERVAL: u64 = 1024;

/// One thread during one search, compiled for the instruction set `K`.
pub(super) struct Worker<'a, K> {
    pub(super) kernel: K,
    pub(super) job: &'a Job,
    pub(super) tt: &'a TranspositionTable,
    pub(super) history: &'a mut History,
    pub(super) path: &'a mut Path,
    pub(super) tuning: Tuning,
    pub(super) reductions: Reductions,
    pub(super) evaluator: &'a mut Evaluator,
    pub(super) noise: Noise,
    pub(super) solve: bool,
    pub(super) probing: Probing,
    /// What the large tables have said, which each iteration asks again.
    pub(super) large_values: &'a mut Cache,
    /// After a wait for the disk, no large table is probed until then.
    pub(super) disk_rests_until: Instant,
    unshared_tablebase_hits: u64,
    pub(super) nodes: u64,
    nodes_shared: u64,
    next_check: u64,
    pub(super) overtaking: Overtaking,
    pub(super) iteration: i32,
    pub(super) deepest_ply: usize,
    /// False until there is a move to play.
    pub(super) may_stop: bool,
    /// Whether deeper search is worth no more of our time. Pondering goes on until the hit.
    pub(super) satisfied: bool,
    /// Once this is set, the scores that come back mean nothing.
    pub(super) stopped: bool,
}

impl<'a, K: Kernel> Worker<'a, K> {
    pub(super) fn new(kernel: K, job: &'a Job, memory: &'a mut Memory) -> Self {
        let settings = &job.settings;
        memory.evaluator.take_if(|it| !it.uses(&settings.evaluation));
        let new_evaluator = || Evaluator::for_search(settings.evaluation.clone());
        if memory.tablebases.as_ptr() != Arc::as_ptr(&settings.tablebases) {
            memory.tablebases = Arc::downgrade(&settings.tablebases);
            memory.large_values = Cache::large();
        }
        memory.path.start_from(&job.game);
        Self {
            kernel,
            job,
            tt: &settings.tt,
            history: &mut memory.history,
            path: &mut memory.path,
            tuning: settings.tuning,
            reductions: Reductions::new(),
            evaluator: memory.evaluator.get_or_insert_with(new_evaluator),
            noise: settings.noise,
            solve: Problem::of(settings, &job.limits, job.game.position()).is_some(),
            probing: job.probing,
            large_values: &mut memory.large_values,
            disk_rests_until: Instant::now(),
            unshared_tablebase_hits: 0,
            nodes: 0,
            nodes_shared: 0,
            next_check: 0,
            overtaking: Overtaking::default(),
            iteration: 0,
            deepest_ply: 0,
            may_stop: false,
            satisfied: false,
            stopped: false,
        }
    }

    /// For the moves of `node`. Near the horizon a claim would cost more than it saves.
    #[inline(always)]
    pub(super) fn agenda(&self, node: Node) -> Agenda<'a> {
        Agenda::new(self.job.claims.as_ref().filter(|_| node.depth >= self.tuning.claim_depth))
    }

    /// Plays `mv` at `ply`. Each move played counts as one node.
    #[inline(always)]
    pub(super) fn play(&mut self, position: &Position, mv: Move, ply: usize) -> Position {
        let child = self.play_forcing(position, mv, ply);
        self.evaluator.prefetch(self.path.key(ply + 1));
        child
    }

    /// The same, where the position that it leads to will seldom be evaluated.
    #[inline(always)]
    pub(super) fn play_forcing(&mut self, position: &Position, mv: Move, ply: usize) -> Position {
        self.nodes += 1;
        self.path.play(position, mv, ply)
    }

    /// A probe may have had to wait for the disk, so it brings the next look at the clock nearer.
    #[inline(always)]
    pub(super) fn count_tablebase_hit(&mut self) {
        self.unshared_tablebase_hits += 1;
        self.next_check = self.next_check.saturating_sub(CHECK_INTERVAL / 32);
    }

    #[inline(always)]
    pub(super) fn should_stop(&mut self) -> bool {
        if self.nodes >= self.next_check {
            self.check_limits();
        }
        self.stopped
    }

    /// Stops this thread if the search is over, or if another has done what it is doing.
    #[cold]
    pub(super) fn check_limits(&mut self) {
        self.stopped |= self.is_over() || self.job.deepest.has_reached(self.iteration);
        self.stopped = self.stopped || self.is_overtaken();
    }

    /// Whether a limit is reached. It also decides when to look again.
    pub(super) fn is_over(&mut self) -> bool {
        let job = self.job;
        let total = self.share_counts();
        let nodes_left = job.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(total));
        // Early nodes may be slow: each can be the first to touch a page of the TT.
        let interval = (self.nodes / 64).clamp(CHECK_INTERVAL / 16, CHECK_INTERVAL);
        self.next_check = self.nodes + nodes_left.min(interval);
        self.may_stop
            && (nodes_left == 0
                || job.finished.load(Relaxed)
                || job.control.is_stopped()
                || self.satisfied && !job.control.is_holding()
                || job.budget.is_spent(&job.control))
    }

    /// Adds this thread's new counts to the totals, and gives the nodes of all threads.
    pub(super) fn share_counts(&mut self) -> u64 {
        self.job
            .totals
            .tablebase_hits
            .fetch_add(std::mem::take(&mut self.unshared_tablebase_hits), Relaxed);
        let new_nodes = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.job.totals.nodes.fetch_add(new_nodes, Relaxed) + new_nodes
    }
}
