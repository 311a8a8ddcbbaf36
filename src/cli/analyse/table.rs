//! `analyse`'s answers for people.

use super::Answer;
use whilter_engine::{Source, Traps, WrongReply};
use whilter_game::{
    notation::{Diagram, join_moves},
    rules::{DrawRule, Move, Outcome, Position},
};
use whilter_study::analysis::suite::{Attempt, Flaw};
use whilter_tables::Wdl;

/// The plies of a line that fit beside its move and score in a terminal.
const SHOWN_PLIES: usize = 9;

pub(super) fn start_of(line: &[Move]) -> String {
    join_moves(&line[..line.len().min(SHOWN_PLIES)], " ")
}

pub(super) fn answer(answer: &Answer) -> String {
    if let Some(attempt) = &answer.attempt {
        return problem(answer, attempt);
    }
    let position = &answer.analysis.fen;
    let mut lines = Vec::from_iter(Some(heading(answer)).filter(|heading| !heading.is_empty()));
    lines.push(format!("{position}\n\n{}\n", Diagram(position)));
    if let Some(Outcome::Draw(rule)) = answer.analysis.outcome {
        let rule = if rule == DrawRule::Repetition { "repetition" } else { "the 40-move rule" };
        lines.push(format!("The game is drawn by {rule}. If it went on:"));
    }
    if answer.analysis.lines.is_empty() {
        lines
            .push(format!("{}: there is no move", answer.analysis.value.in_words(position.turn())));
    } else {
        lines.push(format!("{:<10} {:<17} then", "move", "score"));
        for line in &answer.analysis.lines {
            let score = line.value.in_words(position.turn());
            let then = start_of(&line.pv[1..]);
            lines.push(format!("{:<10} {score:<17} {then}", line.pv[0]).trim_end().to_owned());
            lines.extend(line.traps.as_ref().map(|it| traps(it, &position.play(line.mv))));
        }
        lines.push(origin(answer));
        lines.extend(answer.remark.clone());
    }
    lines.join("\n") + "\n\n"
}

/// What goes under a move that leads to `position`.
fn traps(Traps { pressure, holds, trap }: &Traps, position: &Position) -> String {
    let finding = match trap {
        Some(WrongReply { mv, value, refutation }) => format!(
            "{} of {} replies hold: {}\n{:11}{mv}? {} ({})",
            holds.len(),
            position.distinct_moves().len(),
            join_moves(holds, " "),
            "",
            join_moves(refutation, " "),
            value.in_words(!position.turn())
        ),
        None if holds.is_empty() => "the game is over".to_owned(),
        None if holds.len() == 1 => "the reply is forced".to_owned(),
        None => "no reply makes it worse".to_owned(),
    };
    format!("{:11}pressure {pressure:.2}, {finding}", "")
}

fn origin(Answer { played, analysis, interrupted, .. }: &Answer) -> String {
    let seconds = analysis.time.as_secs_f64();
    let source = match analysis.source {
        Source::Tablebase => "from the endgame tables".to_owned(),
        Source::Book if analysis.nodes > 0 => {
            format!(
                "known to depth {}, after {} more nodes in {seconds:.2} s",
                analysis.depth, analysis.nodes
            )
        }
        Source::Book => "from the book".to_owned(),
        Source::Search => {
            format!("depth {}, {} nodes, {seconds:.2} s", analysis.depth, analysis.nodes)
        }
    };
    let interrupted = if *interrupted { ", interrupted" } else { "" };
    let played = played.map(|mv| format!("; the game went on {mv}")).unwrap_or_default();
    format!("{source}{interrupted}{played}")
}

fn problem(answer: &Answer, attempt: &Attempt) -> String {
    let outcome = match (attempt.solved_after, attempt.flaw) {
        (Some(time), _) => format!("solved {:7.3} s", time.as_secs_f64()),
        (None, Some(Flaw::Refuted)) => "refuted".to_owned(),
        (None, _) => "missed".to_owned(),
    };
    let (best, expected) = (answer.analysis.best, &attempt.expected);
    let score = answer.analysis.value.in_words(answer.analysis.fen.turn());
    let keeps = if answer.analysis.value.proven == Some(Wdl::Win) { "wins" } else { "draws" };
    let remark = match attempt.flaw.and_then(Flaw::second_key) {
        Some(mv) if Some(mv) == best => format!(" (the key {keeps} too; {mv} is a second key)"),
        Some(mv) => format!(" (a second key: {mv} {keeps} too)"),
        None => String::new(),
    };
    let best = best.map_or("none".to_owned(), |mv| mv.to_string());
    format!(
        "{outcome:<16}  {best:<8} {score:<17} expected {expected:<9}  {}{remark}\n",
        heading(answer)
    )
}

fn heading(answer: &Answer) -> String {
    let parts = [answer.place.to_string(), answer.note.clone()];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}

pub(super) fn suite_score(total: impl Fn(&'static str) -> u64, seconds: f64) -> String {
    let (solved, positions) = (total("solved"), total("positions"));
    let others = [
        (total("refuted"), "refuted"),
        (total("second_key"), "with a second key"),
        (total("skipped"), "skipped as whole games"),
    ];
    let others =
        others.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("; {count} {what}"));
    format!("solved {solved} of {positions} in {seconds:.2} s{}", others.collect::<String>())
}
