//! `analyse`'s answers for people.

use std::io::{self, Write};

use super::{Answer, Attempt};
use crate::{
    analysis::evaluation,
    engine::Source,
    notation::{Diagram, join_moves},
};

/// The plies of a line that fit beside its move and score in a terminal.
const SHOWN_PLIES: usize = 9;

pub(super) fn write_answer(out: &mut dyn Write, answer: &Answer) -> io::Result<()> {
    if let Some(attempt) = &answer.attempt {
        return write_attempt(out, answer, attempt);
    }
    let Answer { question, report, .. } = answer;
    let position = question.game.position();
    let heading = heading(answer);
    if !heading.is_empty() {
        writeln!(out, "{heading}")?;
    }
    writeln!(out, "{position}\n\n{}\n", Diagram(position))?;
    if report.lines.is_empty() {
        return writeln!(
            out,
            "{}: there is no move\n",
            evaluation(report.score(), position.turn())
        );
    }
    writeln!(out, "{:<10} {:<17} then", "move", "score")?;
    for line in &report.lines {
        let score = evaluation(line.score, position.turn());
        let then = join_moves(&line.pv[1..line.pv.len().min(1 + SHOWN_PLIES)], " ");
        writeln!(out, "{}", format!("{:<10} {score:<17} {then}", line.pv[0]).trim_end())?;
    }
    if report.source == Source::Tablebase {
        write!(out, "from the endgame tables")?;
    } else {
        let seconds = report.time.as_secs_f64();
        write!(out, "depth {}, {} nodes, {seconds:.2} s", report.depth, report.nodes)?;
    }
    match question.played {
        Some(played) => writeln!(out, "; the game went on {played}\n"),
        None => writeln!(out, "\n"),
    }
}

fn write_attempt(out: &mut dyn Write, answer: &Answer, attempt: &Attempt) -> io::Result<()> {
    let Answer { question, report, .. } = answer;
    let outcome = match attempt.solved_after {
        Some(time) => format!("solved {:7.3} s", time.as_secs_f64()),
        None => "missed".to_owned(),
    };
    let best = report.best_move().map_or("none".to_owned(), |mv| mv.to_string());
    let score = evaluation(report.score(), question.game.position().turn());
    let expected = &attempt.expected;
    writeln!(out, "{outcome:<16}  {best:<8} {score:<17} expected {expected:<9} {}", heading(answer))
}

fn heading(answer: &Answer) -> String {
    let parts = [&answer.place.to_string(), &answer.question.note].map(String::clone);
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}
