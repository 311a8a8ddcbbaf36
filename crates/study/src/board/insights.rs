//! Why a position wins or draws, and which of its moves are hardest to answer.

use serde::Serialize;
use whilter_engine::{Control, Limits, Line, Traps};
use whilter_game::{
    notation::join_moves,
    rules::{Move, Position},
    score::Wdl,
};

use super::{Answer, Call, Path, Played, engines::Role};
use crate::prove::{AnnotatedLine, Proof, Prover, Try};

/// Someone is waiting, so a proof gets seconds.
const PROOF_NODES: u64 = 20_000_000;
/// For the moves of the position, and again for the replies to each.
const TRAP_NODES: u64 = 1_000_000;

/// A finding, with the lines that bear it out.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Insight {
    heading: String,
    lines: Vec<Illustration>,
}

/// A line from the position that was asked about.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Illustration {
    caption: String,
    pv: Vec<Played>,
    /// How many of the moves only lead up to it.
    lead: usize,
    /// The plies, counted from 1, that are only moves.
    only: Vec<usize>,
}

impl Illustration {
    fn new(caption: String, start: &Position, moves: &[Move]) -> Self {
        Self { caption, pv: Played::line(start, moves), lead: 0, only: Vec::new() }
    }
}

/// Answers again each time that the bounds narrow.
pub(super) fn prove(call: &Call, path: Path) -> Answer<Insight> {
    let position = *path.game()?.position();
    let (limits, control) = (Limits::nodes(PROOF_NODES), Control::under(&call.cancel));
    call.search(Role::ANALYST, |engine| {
        let mut prover = Prover::with_engine(engine)?;
        let proof = prover.prove_with(&position, &limits, &control, |proof| {
            let heading = format!("Proving: so far, {}…", proof.in_words());
            call.tell(Insight { heading, lines: Vec::new() });
        });
        Ok(explain(&proof, &prover.best_play(&proof, &limits, &control)))
    })?
}

fn explain(proof: &Proof, line: &AnnotatedLine) -> Insight {
    let (start, words) = (&proof.position, proof.in_words());
    let heading = match (proof.value(), proof.estimate) {
        (Some(_), _) => format!("Proven: {words}"),
        (None, Some(it)) => {
            format!("Unknown: {words}. Estimate: {}", it.score.in_words(start.turn()))
        }
        (None, None) => format!("Unknown: {words}"),
    };
    let caption = if line.estimated { "The likely play" } else { "Best play" };
    let best = Illustration {
        only: line.only.clone(),
        ..Illustration::new(caption.into(), start, &line.pv)
    };
    let tried = |&Try { ply, mv, value, refutation }: &Try| {
        let fate = if value == Wdl::Draw { "only draws" } else { "loses" };
        let doubt = if line.estimated { "probably " } else { "" };
        let caption = format!("Instead of {}, {mv} {doubt}{fate}", line.pv[ply - 1]);
        let moves = [&line.pv[..ply - 1], &[mv, refutation]].concat();
        Illustration { lead: ply - 1, ..Illustration::new(caption, start, &moves) }
    };
    let lines = [best].into_iter().chain(line.tries.iter().map(tried));
    Insight { heading, lines: lines.filter(|line| !line.pv.is_empty()).collect() }
}

/// The moves that keep the result and leave a wrong reply, the hardest to answer first.
pub(super) fn traps(call: &Call, path: Path) -> Answer<Insight> {
    let (game, limits) = (path.game()?, Limits::nodes(TRAP_NODES));
    let start = game.position();
    let mut found = call.search(Role::ANALYST, |engine| {
        let report = engine.search(&game, &Limits { lines: Some(usize::MAX), ..limits.clone() });
        let keeps = |line: &&Line| line.score.likely_result() == report.score().likely_result();
        let lines = report.lines.iter().filter(keeps);
        Vec::from_iter(lines.map(|line| (line.pv[0], engine.traps(&game, line.pv[0], &limits))))
    })?;
    found.sort_by(|one, other| other.1.pressure.total_cmp(&one.1.pressure));
    let illustrate = |(mv, Traps { pressure, holds, trap }): (Move, Traps)| {
        let trap = trap?;
        let (holds, after) = (join_moves(&holds, " or "), trap.value.in_words(start.turn()));
        let caption = format!(
            "{mv}: pressure {:.0}%. The answer is {holds}. After {}: {after}",
            100.0 * pressure,
            trap.mv
        );
        Some(Illustration::new(caption, start, &[&[mv, trap.mv], &trap.refutation[..]].concat()))
    };
    let lines = Vec::from_iter(found.into_iter().filter_map(illustrate));
    let heading =
        if lines.is_empty() { "No sound move sets a trap" } else { "Traps, the hardest first" };
    Ok(Insight { heading: heading.into(), lines })
}
