//! `analyse`'s answers for programs.

use std::ops::Not;

use serde::Serialize;
use whilter_game::{input::Place, rules::Move};
use whilter_study::analysis::{Analysis, suite::Attempt};

use super::Answer;

/// It holds no line number, so that the same question gets the same bytes.
#[derive(Serialize)]
pub(super) struct AnswerJson<'a> {
    #[serde(flatten)]
    place: Place,
    #[serde(skip_serializing_if = "str::is_empty")]
    note: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<Move>,
    #[serde(flatten)]
    analysis: &'a Analysis,
    #[serde(skip_serializing_if = "Not::not")]
    interrupted: bool,
    #[serde(flatten)]
    attempt: Option<&'a Attempt>,
}

impl<'a> AnswerJson<'a> {
    pub(super) fn new(answer: &'a Answer) -> Self {
        let Answer { query, analysis, .. } = answer;
        Self {
            place: Place { line: None, ..query.place.clone() },
            note: &query.note,
            played: query.played,
            analysis,
            interrupted: answer.is_interrupted,
            attempt: answer.problem.as_ref(),
        }
    }
}
