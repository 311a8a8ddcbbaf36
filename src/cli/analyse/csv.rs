//! `analyse`'s answers for spreadsheets: the values of its JSON, with a row for each line.

use std::io;

use serde_json::{Value, json};

use super::Answer;

#[rustfmt::skip]
const COLUMNS: &[&str] = &[
    "fen", "rank", "move", "cp", "mate", "depth", "nodes", "source", "pv", "played", "note",
    "file", "game", "ply", "line", "error", "expected", "solved", "solved_after",
    "proven", "wdl", "legal", "outcome", "flaw", "second_key", "expectation", "pressure", "holds",
];
const OF_SUITES: &[&str] = &["expected", "solved", "solved_after", "flaw", "second_key"];
const OF_TRAPS: &[&str] = &["pressure", "holds"];

/// The columns of one run.
#[derive(Clone)]
pub(super) struct Columns(Vec<&'static str>);

impl Columns {
    pub(super) fn new(is_suite: bool, has_traps: bool) -> Self {
        let is_wanted = |it: &&str| {
            (is_suite || !OF_SUITES.contains(it)) && (has_traps || !OF_TRAPS.contains(it))
        };
        Self(COLUMNS.iter().copied().filter(is_wanted).collect())
    }

    pub(super) fn header(&self) -> String {
        self.0.join(",") + "\n"
    }

    /// A row for each line, or one row with no move if the position has none.
    pub(super) fn rows(&self, answer: &Answer) -> io::Result<String> {
        let Answer { place, analysis, .. } = answer;
        let whole = serde_json::to_value(answer)?;
        let row = |index: usize| {
            let line = &whole["lines"][index];
            // The first row speaks for the position.
            let [first, second] = if index == 0 { [&whole, line] } else { [line, &whole] };
            let value = if index == 0 { analysis.value } else { analysis.lines[index].value };
            let expectation = value.chances().share_of_point();
            let own = json!({ "rank": index + 1, "line": place.line, "expectation": expectation });
            self.row(&[&own, &first["score"], first, second])
        };
        (0..analysis.lines.len().max(1)).map(row).collect()
    }

    /// Each cell comes from the first of `objects` that has its key.
    pub(super) fn row(&self, objects: &[&Value]) -> io::Result<String> {
        let value = |key| objects.iter().find_map(|object| object.get(key));
        let mut row = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
        row.write_record(self.0.iter().map(|key| value(key).map(cell).unwrap_or_default()))?;
        String::from_utf8(row.into_inner().map_err(|it| it.into_error())?).map_err(io::Error::other)
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        // A spreadsheet would run text that begins like a formula.
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{text}")
        }
        Value::String(text) => text.clone(),
        Value::Array(parts) => Vec::from_iter(parts.iter().map(cell)).join(" "),
        other => other.to_string(),
    }
}
