//! `analyse`'s answers for spreadsheets.

use super::Answer;
use whilter_game::{
    input::{Failure, Place},
    notation::{join_moves, pdn::GameResult},
};
use whilter_study::analysis::suite::Flaw;

// Scripts count columns, so a new one goes at the end of the row.
const ANSWER: &[&str] =
    &["fen", "rank", "move", "cp", "mate", "depth", "nodes", "source", "pv", "played", "note"];
const PLACE: &[&str] = &["file", "game", "ply", "line", "error"];
const ATTEMPT: &[&str] = &["expected", "solved", "solved_after"];
const PROOF: &[&str] = &["proven", "wdl", "legal", "outcome"];
const FLAW: &[&str] = &["flaw", "second_key"];

/// The columns after `error`.
fn last_columns(is_suite: bool) -> Vec<&'static str> {
    if is_suite { [ATTEMPT, PROOF, FLAW].concat() } else { PROOF.to_vec() }
}

pub(super) fn header(is_suite: bool) -> String {
    [ANSWER, PLACE, &last_columns(is_suite)].concat().join(",") + "\n"
}

/// A row for each line, or one row with no move if the position has none.
pub(super) fn answer(answer: &Answer) -> String {
    (0..answer.analysis.lines.len().max(1)).map(|rank| row(answer, rank)).collect()
}

fn row(answer: &Answer, rank: usize) -> String {
    let Answer { query, analysis, problem, .. } = answer;
    let pv = analysis.lines.get(rank).map_or(&[][..], |line| &line.pv);
    // The first row speaks for the position.
    let value = if rank == 0 { analysis.value } else { analysis.lines[rank].value };
    let mut cells = vec![
        text(&analysis.fen.to_string()),
        (rank + 1).to_string(),
        optional(pv.first()),
        optional(value.score.centimen()),
        optional(value.score.mate()),
        analysis.depth.to_string(),
        analysis.nodes.to_string(),
        analysis.source.name().to_owned(),
        join_moves(pv, " "),
        optional(query.played),
        text(&query.note),
        place_cells(&query.place),
        String::new(),
    ];
    if let Some(attempt) = problem {
        let seconds = optional(attempt.solved_after.map(|time| time.as_secs_f64()));
        cells.extend([
            attempt.expected.to_string(),
            attempt.solved_after.is_some().to_string(),
            seconds,
        ]);
    }
    let chances = value.chances();
    cells.extend([
        optional(value.proven),
        format!("{} {} {}", chances.win, chances.draw, chances.loss),
        join_moves(&analysis.legal, " "),
        optional(analysis.outcome.map(|outcome| GameResult::from(outcome).name())),
    ]);
    if let Some(attempt) = problem {
        cells.push(optional(attempt.flaw.map(Flaw::name)));
        cells.push(optional(attempt.flaw.and_then(Flaw::second_key)));
    }
    cells.join(",") + "\n"
}

pub(super) fn failure(failure: &Failure, is_suite: bool) -> String {
    let before = ",".repeat(ANSWER.len());
    let after = ",".repeat(last_columns(is_suite).len());
    format!("{before}{},{}{after}\n", place_cells(&failure.place), text(&failure.error.to_string()))
}

fn place_cells(place: &Place) -> String {
    let [game, ply, line] = [place.game, place.ply, place.line].map(optional);
    format!("{},{game},{ply},{line}", optional(place.file.as_deref().map(text)))
}

fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A cell that stays text: a spreadsheet would run one that begins like a formula.
fn text(cell: &str) -> String {
    if cell.is_empty() {
        return String::new();
    }
    let guard = if cell.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", cell.replace('"', "\"\""))
}
