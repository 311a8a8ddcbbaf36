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
    team::Team,
};
use whilter_engine::{Engine, Event};
use whilter_game::{
    rules::{Color, Game},
    score::Score,
};

/// The nodes in one share of the first round.
const FIRST_SHARE: u64 = 8;
/// A search of fewer nodes is over before helper threads would have started.
const FEWEST_SHARED: u64 = 4096;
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
    let mut team = Team::new(task, estimators);
    let mut fortresses: [FortressSearch; 2] = Default::default();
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
            play(&mut team, &mut fortresses, score, share.min(LARGEST_SHARE), threads);
            on_progress(&task.proof());
        }
        share += share / 2;
    }
    estimate
}

/// Where a side leads, the proof search finds the way to the tables sooner than the engine does.
fn engine_shares(score: Score) -> u64 {
    if score.max(-score) >= WINNING_LEAD { 4 } else { 12 }
}

/// The shares of a goal whose prover has this `lead`. None goes without, as the engine can be wrong.
fn goal_shares(aim: Aim, lead: Score) -> u64 {
    match aim {
        Aim::Win if lead.is_decisive() && lead > Score::DRAW => 128,
        Aim::Win if lead >= WINNING_LEAD => 32,
        Aim::Win => 1,
        Aim::Hold if lead.max(-lead) >= WINNING_LEAD => 1,
        Aim::Hold => 64,
    }
}

/// Gives each open goal a turn. `score` is the engine's, for the side to move.
fn play(
    team: &mut Team<'_>,
    fortresses: &mut [FortressSearch; 2],
    score: Score,
    share: u64,
    threads: u64,
) {
    let task = team.task;
    for aim in [Aim::Win, Aim::Hold] {
        for prover in Color::ALL {
            let goal = Goal { prover, aim };
            let lead = if goal.prover_moves(&task.root) { score } else { -score };
            let mut nodes = share * goal_shares(aim, lead);
            if aim == Aim::Hold {
                let bytes =
                    task.fortress_bytes.saturating_sub(fortresses[(!prover).index()].bytes());
                let fortress = &mut fortresses[prover.index()];
                if task.wants(goal) {
                    // A side that can force an exchange soon shows it, and the others need a fortress.
                    let building = nodes - nodes / if share < LARGEST_SHARE { 2 } else { 8 };
                    fortress.resume(team, goal, building * threads, bytes);
                    nodes -= building;
                } else {
                    *fortress = FortressSearch::default();
                }
            }
            let search = |search: &mut ProofSearch<'_>| match search.run(&task.root, nodes) {
                ProofNumber::PROVEN => task.establish(goal, search.key_move),
                ProofNumber::REFUTED => task.establish(goal.opposite(), search.key_move),
                _ => {}
            };
            match task.wants(goal) {
                true if nodes < FEWEST_SHARED => team.alone(goal, search),
                true => team.each(goal, search),
                false => {}
            }
        }
    }
}
