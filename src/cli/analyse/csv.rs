//! `analyse`'s answers for spreadsheets.

use std::io::{self, Write};

use super::Answer;
use crate::{
    analysis::json::source_name,
    input::{Failure, Place},
    notation::join_moves,
};

const COLUMNS: &str =
    "fen,rank,move,cp,mate,depth,nodes,source,pv,played,note,file,game,ply,line,error";
const SUITE_COLUMNS: &str = ",expected,solved,solved_after";
/// The columns before `file`, which a failure leaves empty.
const ANSWER_COLUMNS: usize = 11;

pub(super) fn write_header(out: &mut dyn Write, suite: bool) -> io::Result<()> {
    writeln!(out, "{COLUMNS}{}", if suite { SUITE_COLUMNS } else { "" })
}

/// A row for each line, or one row with no move if the position has none.
pub(super) fn write_answer(out: &mut dyn Write, answer: &Answer) -> io::Result<()> {
    let Answer { place, question, report, attempt } = answer;
    let attempt = attempt.as_ref().map(|attempt| {
        let seconds = optional(attempt.solved_after.map(|time| time.as_secs_f64()));
        format!(",{},{},{seconds}", attempt.expected, attempt.solved_after.is_some())
    });
    for rank in 0..report.lines.len().max(1) {
        let line = report.lines.get(rank);
        let (score, pv) = line.map_or((report.score(), &[][..]), |line| (line.score, &line.pv));
        let cells: [String; ANSWER_COLUMNS] = [
            text(&question.game.position().to_string()),
            (rank + 1).to_string(),
            optional(pv.first()),
            optional(score.centimen()),
            optional(score.mate()),
            report.depth.to_string(),
            report.nodes.to_string(),
            source_name(report.source).to_owned(),
            join_moves(pv, " "),
            optional(question.played),
            text(&question.note),
        ];
        writeln!(out, "{},{},{}", cells.join(","), place_cells(place), optional(attempt.as_ref()))?;
    }
    Ok(())
}

pub(super) fn write_failure(out: &mut dyn Write, failure: &Failure, suite: bool) -> io::Result<()> {
    let (before, after) = (",".repeat(ANSWER_COLUMNS), if suite { ",,," } else { "" });
    writeln!(
        out,
        "{before}{},{}{after}",
        place_cells(&failure.place),
        text(&failure.error.to_string())
    )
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
