//! Dividing the time. The engine and the proof searches take turns, in rounds that grow longer.
//!
//! The engine says which value to expect, and so which goals deserve most of the work. Its
//! transposition table then tells the proof searches which of the prover's moves to try first.

use super::{
    Estimate, Proof,
    estimate::Estimator,
    fortress::FortressSearch,
    goal::{Aim, Goal, ProofNumber},
    search::ProofSearch,
    task::ProofTask,
};
use whilter_engine::{Engine, Event};
use whilter_game::{
    rules::{Color, Game},
    score::Score,
};
use whilter_sys::job::{Cancel, Pool};

/// The nodes in one share of the first round.
const FIRST_SHARE: u64 = 8;
/// Below this share, a round is over before helper threads would have started.
const SMALLEST_SHARED: u64 = 256;
/// Above this share, a round is cut into several, so that progress is heard of.
const LARGEST_SHARE: u64 = 1 << 14;
/// A side that leads by this much is expected to win.
const WINNING_LEAD: Score = Score(30);

/// Works on a task until it is over, and gives what the engine's deepest search found.
pub(super) fn run(
    task: &ProofTask<'_>,
    engine: &mut Engine,
    estimators: &mut [Estimator],
    on_progress: &mut dyn FnMut(&Proof),
) -> Option<Estimate> {
    let threads = estimators.len() as u64;
    let workers = estimators.iter_mut().zip(0..).map(|(estimator, thread)| ProofWorker {
        task,
        estimator,
        thread,
        fortresses: Default::default(),
    });
    let mut pool = Pool::new(workers.collect(), &Cancel::default());
    let mut score = Score::DRAW;
    let (mut estimate, mut depth) = (None, 0);
    let mut share = FIRST_SHARE;
    while !task.is_over() {
        let limits = task.limits_within(share * threads * engine_shares(score));
        let report = engine.search_with(&Game::new(task.root), &limits, task.control, |event| {
            if let Event::Progress(report) = event {
                let proof = task.proof();
                on_progress(&Proof { nodes: proof.nodes + report.nodes, ..proof });
            }
        });
        task.add_nodes(report.nodes);
        score = report.score();
        if report.depth >= depth {
            (estimate, depth) = (report.best_move().map(|mv| Estimate { mv, score }), report.depth);
        }
        for _ in (0..share.div_ceil(LARGEST_SHARE)).take_while(|_| !task.is_over()) {
            let play = |worker: &mut ProofWorker<'_>| worker.play(score, share.min(LARGEST_SHARE));
            if share < SMALLEST_SHARED {
                play(&mut pool.workers()[0]);
            } else {
                pool.each(play);
            }
            on_progress(&task.proof());
        }
        share += share / 2;
    }
    estimate
}

/// Where a side leads, the proof search finds the way to the tables sooner than the engine does.
fn engine_shares(score: Score) -> u64 {
    if score.max(-score) >= WINNING_LEAD { 24 } else { 64 }
}

/// The shares of a goal whose prover has this `lead`. None goes without, as the engine can be wrong.
fn goal_shares(aim: Aim, lead: Score) -> u64 {
    match aim {
        Aim::Win if lead.is_decisive() && lead > Score::DRAW => 128,
        Aim::Win if lead >= WINNING_LEAD => 32,
        Aim::Win => 1,
        Aim::Hold if lead.is_decisive() => 1,
        Aim::Hold if lead.max(-lead) >= WINNING_LEAD => 8,
        Aim::Hold => 64,
    }
}

/// One thread's part in a task.
struct ProofWorker<'a> {
    task: &'a ProofTask<'a>,
    estimator: &'a mut Estimator,
    thread: u64,
    /// For each side. Only the first thread builds fortresses.
    fortresses: [FortressSearch; 2],
}

impl ProofWorker<'_> {
    /// Gives each open goal a turn. `score` is the engine's, for the side to move.
    fn play(&mut self, score: Score, share: u64) {
        for aim in [Aim::Win, Aim::Hold] {
            for prover in Color::ALL {
                let goal = Goal { prover, aim };
                let lead = if goal.prover_moves(&self.task.root) { score } else { -score };
                if self.task.wants(goal) {
                    self.take_turn(goal, share * goal_shares(aim, lead));
                }
            }
        }
    }

    fn take_turn(&mut self, goal: Goal, mut nodes: u64) {
        let task = self.task;
        let mut search = ProofSearch::new(task, goal, self.estimator, self.thread);
        if goal.aim == Aim::Hold && self.thread == 0 {
            nodes /= 2;
            self.fortresses[goal.prover.index()].resume(&mut search, nodes);
        }
        match search.run(&task.root, nodes) {
            ProofNumber::PROVEN => task.establish(goal, search.key_move),
            ProofNumber::REFUTED => task.establish(goal.opposite(), search.key_move),
            _ => {}
        }
    }
}
