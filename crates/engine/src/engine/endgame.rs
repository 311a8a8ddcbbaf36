//! Positions that the endgame tables cover at the root.

use std::iter;

use whilter_game::{
    rules::{Game, Move, Position},
    score::Assessment,
};
use whilter_tables::{Conversions, RankedMove, Ranking};

use super::{Control, Limits, Line, Purpose, Report, Source};
use crate::search::{Budget, MAX_DEPTH, Settings};

/// The candidates in the tables' order, if the tables cover the position.
pub(super) fn rank(
    settings: &Settings,
    game: &Game,
    candidates: &[Move],
    limits: &Limits,
    (budget, control): (&Budget, &Control),
    conversions: &mut Conversions,
) -> Option<Ranking> {
    if game.position().piece_count() > settings.tablebase_pieces {
        return None;
    }
    let has_time = |time| !control.is_stopped() && budget.has_time_for(time, control);
    settings.tablebases.rank_among(game, candidates, limits.line_count(), conversions, &has_time)
}

/// The tables' answer, if they leave a search nothing to add to any line that is wanted.
pub(super) fn answer(
    settings: &Settings,
    position: &Position,
    ranking: &Ranking,
    limits: &Limits,
    (budget, control): (&Budget, &Control),
) -> Option<Report> {
    let line = |ranked: &RankedMove| {
        let value = Assessment::from(ranked.probe());
        let plies = if value == Assessment::DRAWN { 2 } else { ranked.probe().plies.unwrap_or(1) };
        let mut replies = settings.tablebases.best_play(position.play(ranked.mv));
        // A whole line may unpack hundreds of pages, which play has no use for.
        let goes_on = || limits.purpose == Purpose::Analysis && !budget.is_spent(control);
        let replies = iter::from_fn(|| goes_on().then(|| replies.next())?);
        Line::valued(value, iter::once(ranked.mv).chain(replies).take(plies as usize).collect())
    };
    let wanted = &ranking.moves[..limits.line_count().min(ranking.moves.len())];
    let lines =
        wanted.iter().all(RankedMove::is_final).then(|| Vec::from_iter(wanted.iter().map(line)))?;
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

/// Keeps the moves that can be among the best `lines`, for a search to put in order. A single line
/// must also make progress.
pub(super) fn narrow(candidates: &mut Vec<Move>, ranking: &Ranking, lines: usize) {
    debug_assert_eq!(ranking.moves.len(), candidates.len(), "the candidates were ranked");
    let best = ranking.moves[0].probe().value;
    let equals = ranking.moves.iter().take_while(|ranked| ranked.probe().value == best).count();
    let kept = if lines == 1 { ranking.candidates } else { equals.max(lines) };
    candidates.retain(|&mv| ranking.moves.iter().take(kept).any(|ranked| ranked.mv == mv));
}
