//! `analyse`'s answers for spreadsheets: the values of its JSON, with a row for each line.

use std::{
    fmt::Display,
    io::{self, Write},
};

use serde_json::Value;

use super::Answer;
use whilter_game::{
    input::Failure,
    notation::{join_moves, pdn::GameResult},
    rules::Move,
    score::Chances,
};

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
        let Answer { place, note, played, analysis, attempt, .. } = answer;
        let attempt = serde_json::to_value(attempt)?;
        self.table(analysis.lines.len().max(1), |index, column, cell| {
            let line = analysis.lines.get(index);
            let traps = line.and_then(|line| line.traps.as_ref());
            // The first row speaks for the position.
            let value = line.filter(|_| index > 0).map_or(analysis.value, |line| line.value);
            match column {
                "fen" => cell.show(Some(analysis.fen)),
                "rank" => cell.show(Some(index + 1)),
                "move" => cell.show(line.map(|line| line.mv)),
                "cp" => cell.show(value.score.centimen()),
                "mate" => cell.show(value.score.mate()),
                "depth" => cell.show(Some(analysis.depth)),
                "nodes" => cell.show(Some(analysis.nodes)),
                "source" => cell.text(analysis.source.name()),
                "pv" => cell.moves(line.map_or(&[], |line| &line.pv)),
                "played" => cell.show(*played),
                "note" => cell.text(note),
                "file" => cell.text(place.file.as_deref().unwrap_or_default()),
                "game" => cell.show(place.game),
                "ply" => cell.show(place.ply),
                "line" => cell.show(place.line),
                "proven" => cell.show(value.proven),
                "wdl" => {
                    let Chances { win, draw, loss } = value.chances();
                    write!(cell.0, "{win} {draw} {loss}")
                }
                "legal" => cell.moves(&analysis.legal),
                "outcome" => cell.show(analysis.outcome.map(|it| GameResult::from(it).name())),
                "expectation" => cell.json(&value.chances().share_of_point().into()),
                "pressure" => cell.json(&traps.map(|traps| traps.pressure).into()),
                "holds" => cell.moves(traps.map_or(&[], |traps| &traps.holds)),
                _ => cell.json(&attempt[column]),
            }
        })
    }

    pub(super) fn failure(&self, failure: &Failure) -> io::Result<String> {
        let object = serde_json::to_value(failure)?;
        self.table(1, |_, column, cell| cell.json(&object[column]))
    }

    /// So many rows, whose cells `fill` writes, given the row's index and the column's name.
    fn table(
        &self,
        rows: usize,
        fill: impl Fn(usize, &str, &mut Cell) -> io::Result<()>,
    ) -> io::Result<String> {
        let mut table = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
        let mut cell = Cell(Vec::with_capacity(128));
        for index in 0..rows {
            for column in &self.0 {
                cell.0.clear();
                fill(index, column, &mut cell)?;
                table.write_field(&cell.0)?;
            }
            table.write_record(None::<&str>)?;
        }
        String::from_utf8(table.into_inner().map_err(|it| it.into_error())?)
            .map_err(io::Error::other)
    }
}

/// A cell's text, before any quotes.
struct Cell(Vec<u8>);

impl Cell {
    fn show(&mut self, value: Option<impl Display>) -> io::Result<()> {
        value.map_or(Ok(()), |value| write!(self.0, "{value}"))
    }

    fn moves(&mut self, moves: &[Move]) -> io::Result<()> {
        self.text(&join_moves(moves, " "))
    }

    fn text(&mut self, text: &str) -> io::Result<()> {
        // A spreadsheet would run text that begins like a formula.
        if text.trim_start().starts_with(['=', '+', '-', '@']) {
            self.0.push(b'\'');
        }
        self.0.write_all(text.as_bytes())
    }

    fn json(&mut self, value: &Value) -> io::Result<()> {
        match value {
            Value::Null => Ok(()),
            Value::String(text) => self.text(text),
            other => self.show(Some(other)),
        }
    }
}
