//! `analyse`'s answers for programs.

use std::ops::Not;

use serde::Serialize;

use super::Answer;
use whilter_engine::Line;
use whilter_game::{
    input::Place,
    notation::pdn::GameResult,
    rules::{Move, Position},
};
use whilter_study::analysis::{
    json::{AsText, ScoreJson, moves_as_text, source_name},
    proof::Assessment,
    suite::{Expected, Flaw},
};
use whilter_tables::Wdl;

/// It holds no time and no line number, so that the same question gets the same bytes.
#[derive(Serialize)]
pub(super) struct AnswerJson<'a> {
    #[serde(flatten)]
    place: Place,
    fen: AsText<Position>,
    #[serde(skip_serializing_if = "str::is_empty")]
    note: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<AsText<Move>>,
    best: Option<AsText<Move>>,
    #[serde(flatten)]
    value: ValueJson,
    depth: u32,
    nodes: u64,
    lines: Vec<LineJson>,
    source: &'static str,
    legal: Vec<AsText<Move>>,
    outcome: Option<&'static str>,
    #[serde(skip_serializing_if = "Not::not")]
    interrupted: bool,
    #[serde(flatten)]
    attempt: Option<AttemptJson<'a>>,
}

#[derive(Serialize)]
struct ValueJson {
    score: ScoreJson,
    proven: Option<AsText<Wdl>>,
    wdl: [u32; 3],
}

impl From<Assessment> for ValueJson {
    fn from(value: Assessment) -> Self {
        let chances = value.chances();
        let wdl = [chances.win, chances.draw, chances.loss];
        Self { score: value.score.into(), proven: value.proven.map(AsText), wdl }
    }
}

#[derive(Serialize)]
struct LineJson {
    r#move: AsText<Move>,
    #[serde(flatten)]
    value: ValueJson,
    pv: Vec<AsText<Move>>,
}

#[derive(Serialize)]
struct AttemptJson<'a> {
    expected: AsText<&'a Expected>,
    solved: bool,
    solved_after: Option<f64>,
    flaw: Option<&'static str>,
    second_key: Option<AsText<Move>>,
}

impl<'a> AnswerJson<'a> {
    pub(super) fn new(answer: &'a Answer) -> Self {
        let Answer { query, report, .. } = answer;
        let line = |(line, &value): (&Line, &Assessment)| LineJson {
            r#move: AsText(line.pv[0]),
            value: value.into(),
            pv: moves_as_text(&line.pv),
        };
        Self {
            place: Place { line: None, ..query.place.clone() },
            fen: AsText(*query.game.position()),
            note: &query.note,
            played: query.played.map(AsText),
            best: report.best_move().map(AsText),
            value: answer.value.into(),
            depth: report.depth,
            nodes: report.nodes,
            lines: report.lines.iter().zip(&answer.line_values).map(line).collect(),
            source: source_name(report.source),
            legal: moves_as_text(&query.game.position().legal_moves()),
            outcome: query.game.outcome().map(|outcome| GameResult::from(outcome).name()),
            interrupted: answer.is_interrupted,
            attempt: answer.problem.as_ref().map(|(expected, attempt)| AttemptJson {
                expected: AsText(expected),
                solved: attempt.solved_after.is_some(),
                solved_after: attempt.solved_after.map(|time| time.as_secs_f64()),
                flaw: attempt.flaw.map(Flaw::name),
                second_key: attempt.flaw.and_then(Flaw::second_key).map(AsText),
            }),
        }
    }
}
