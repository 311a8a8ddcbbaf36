//! The three forms of `analyse`'s output, and its JSON.

use std::{
    io::{self, Write},
    time::Duration,
};

use serde::Serialize;
use serde_json::json;

use super::{Answer, csv, table};
use crate::{
    analysis::{
        json::{AsText, ScoreJson, moves_as_text, source_name},
        suite::Expected,
    },
    cli::{common::warn, files::write_json},
    engine::Line,
    input::Place,
    rules::{Move, Position},
};

#[derive(Clone, Copy)]
pub(super) enum Format {
    Table,
    Json,
    Csv,
}

impl Format {
    pub(super) fn write_start(self, out: &mut dyn Write, suite: bool) -> io::Result<()> {
        if let Self::Csv = self {
            csv::write_header(out, suite)?;
        }
        out.flush()
    }

    pub(super) fn write_answer(self, out: &mut dyn Write, answer: &Answer) -> io::Result<()> {
        match self {
            Self::Table => table::write_answer(out, answer),
            Self::Json => write_json(out, &AnswerJson::new(answer)),
            Self::Csv => csv::write_answer(out, answer),
        }
    }

    pub(super) fn write_suite_score(
        self,
        out: &mut dyn Write,
        solved: u64,
        positions: u64,
        time: Duration,
    ) -> io::Result<()> {
        let seconds = time.as_secs_f64();
        let words = format!("solved {solved} of {positions} in {seconds:.2} s");
        match self {
            Self::Table => writeln!(out, "{words}"),
            Self::Json => {
                let score = json!({ "solved": solved, "positions": positions, "seconds": seconds });
                write_json(out, &score)
            }
            Self::Csv => {
                warn(words);
                Ok(())
            }
        }
    }
}

/// It holds no time and no line number, so that the same question gets the same bytes.
#[derive(Serialize)]
struct AnswerJson<'a> {
    #[serde(flatten)]
    place: Place,
    fen: AsText<Position>,
    #[serde(skip_serializing_if = "str::is_empty")]
    note: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<AsText<Move>>,
    best: Option<AsText<Move>>,
    score: ScoreJson,
    depth: u32,
    nodes: u64,
    lines: Vec<LineJson>,
    source: &'static str,
    #[serde(flatten)]
    attempt: Option<AttemptJson<'a>>,
}

#[derive(Serialize)]
struct LineJson {
    r#move: AsText<Move>,
    score: ScoreJson,
    pv: Vec<AsText<Move>>,
}

#[derive(Serialize)]
struct AttemptJson<'a> {
    expected: AsText<&'a Expected>,
    solved: bool,
    solved_after: Option<f64>,
}

impl<'a> AnswerJson<'a> {
    fn new(Answer { place, question, report, attempt }: &'a Answer) -> Self {
        let line = |line: &Line| LineJson {
            r#move: AsText(line.pv[0]),
            score: line.score.into(),
            pv: moves_as_text(&line.pv),
        };
        Self {
            place: Place { line: None, ..place.clone() },
            fen: AsText(*question.game.position()),
            note: &question.note,
            played: question.played.map(AsText),
            best: report.best_move().map(AsText),
            score: report.score().into(),
            depth: report.depth,
            nodes: report.nodes,
            lines: report.lines.iter().map(line).collect(),
            source: source_name(report.source),
            attempt: attempt.as_ref().map(|attempt| AttemptJson {
                expected: AsText(&attempt.expected),
                solved: attempt.solved_after.is_some(),
                solved_after: attempt.solved_after.map(|time| time.as_secs_f64()),
            }),
        }
    }
}
