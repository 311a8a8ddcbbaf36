//! Positions that the endgame tables cover at the root.

use super::{Control, Limits, Line, Report, Source};
use crate::search::{Budget, MAX_DEPTH, Settings};
use whilter_game::{
    rules::{Game, Move, Position},
    score::Score,
};
use whilter_tables::{Conversions, LARGE_PIECES, Probe, Wdl};

/// The tables' answer, if they have every line that is wanted. If they know only which moves keep
/// the value and make progress, `candidates` is narrowed to those for the search to choose among.
pub(super) fn consult(
    settings: &Settings,
    game: &Game,
    limits: &Limits,
    (budget, control): (&Budget, &Control),
    conversions: &mut Conversions,
    candidates: &mut Vec<Move>,
) -> Option<Report> {
    if game.position().piece_count() > settings.tablebase_pieces_within(limits) {
        return None;
    }
    // The work on a large ending seldom ends within a move, so it must not starve the search.
    let is_large = game.position().piece_count() >= LARGE_PIECES;
    let fits = if is_large { Budget::can_spare } else { Budget::has_time_for };
    let has_time = |time| !control.is_stopped() && fits(budget, time, control);
    let ranking = settings.tablebases.rank_moves_in(game, conversions, &has_time)?;
    let leaders: Vec<Move> =
        ranking.moves[..ranking.candidates].iter().map(|ranked| ranked.mv).collect();
    let allowed = ranking.moves.iter().filter(|ranked| candidates.contains(&ranked.mv));
    let scored: Option<Vec<(Move, Score)>> = allowed
        .take(settings.lines)
        .map(|ranked| Some((ranked.mv, exact_score(ranked.probe())?)))
        .collect();
    let Some(scored) = scored else {
        if settings.lines == 1 && leaders.iter().any(|mv| candidates.contains(mv)) {
            candidates.retain(|mv| leaders.contains(mv));
        }
        return None;
    };

    // A whole line may unpack hundreds of pages, which a clock has no time for.
    let timed = limits.clock.is_some() || limits.move_time.is_some();
    let line = |&(mv, score): &(Move, Score)| {
        let plies = if timed { 1 } else { score.plies_to_end().unwrap_or(2) as usize };
        Line { score, pv: best_play(settings, *game.position(), mv).take(plies).collect() }
    };
    let lines: Vec<Line> = scored.iter().map(line).collect();
    let probes = ranking.moves.len() as u64;
    Some(Report {
        // An exact answer holds at any depth that was asked for.
        depth: limits.depth.unwrap_or(1).clamp(1, MAX_DEPTH),
        selective_depth: lines[0].pv.len() as u32,
        lines,
        nodes: probes,
        table_hits: probes,
        time: budget.elapsed(),
        source: Source::Tablebase,
        ..Report::default()
    })
}

fn exact_score(probe: Probe) -> Option<Score> {
    Some(match probe.value {
        Wdl::Draw => Score::DRAW,
        Wdl::Win => Score::win_in(probe.plies? as usize),
        Wdl::Loss => Score::loss_in(probe.plies? as usize),
    })
}

/// `first`, and then the tables' best moves, each looked up only when it is asked for.
fn best_play(
    settings: &Settings,
    mut position: Position,
    first: Move,
) -> impl Iterator<Item = Move> {
    let mut last = first;
    std::iter::once(first).chain(std::iter::from_fn(move || {
        position = position.play(last);
        last = settings.tablebases.best_move(&position).ok()??;
        Some(last)
    }))
}
