//! The line that CheckerBoard shows under the board.

use whilter::{
    engine::{Report, Source},
    score::Score,
};

/// About as many moves as the window has room for.
const SHOWN_PLIES: usize = 12;

/// The best line with the search's figures, or each move with its score if there are several.
pub(crate) fn describe(report: &Report) -> String {
    let Some(best) = report.lines.first() else {
        return "there is no move: the game is lost".into();
    };
    let origin = match report.source {
        Source::Book => "opening book".into(),
        Source::Tablebase => "endgame tables".into(),
        _ => format!("depth {}/{}", report.depth, report.selective_depth),
    };
    if report.lines.len() > 1 {
        let scored =
            report.lines.iter().map(|line| format!("{} {}", line.pv[0], value(line.score)));
        return format!("{origin}  {}", Vec::from_iter(scored).join(", "));
    }
    let pv = Vec::from_iter(best.pv.iter().take(SHOWN_PLIES).map(ToString::to_string)).join(" ");
    let verdict = format!("value {}  {origin}", value(best.score));
    if report.source != Source::Search {
        return format!("{verdict}  pv {pv}");
    }
    // A narrow window cuts off the end, so the nodes come last.
    let seconds = report.time.as_secs_f64();
    let speed = report.nodes_per_second() / 1000;
    format!("{verdict}  {seconds:.2} s  {speed} kN/s  pv {pv}  nodes {}", report.nodes)
}

/// Hundredths of a man for the side to move, or its moves to the end.
fn value(score: Score) -> String {
    match score.mate() {
        Some(moves @ 1..) => format!("win in {moves}"),
        Some(moves) => format!("loss in {}", -moves),
        None => score.centimen().unwrap_or_default().to_string(),
    }
}
