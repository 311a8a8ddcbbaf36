//! The named tuples that results come in.

use pyo3::{call::PyCallArgs, intern, prelude::*, sync::PyOnceLock, types::PyDict};
use serde::Serialize;
use whilter::analysis::{AnalysedLine, Analysis, Assessment, Judgement, Puzzle, Review};

use crate::{
    board::side_name,
    values::{Move, Score},
};

pub(crate) type Row<'py> = PyResult<Bound<'py, PyAny>>;

/// A class of `whilter._results`.
pub(crate) fn class<'py>(py: Python<'py>, name: &str) -> Row<'py> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let module = MODULE.get_or_try_init(py, || py.import("whilter._results").map(Bound::unbind))?;
    module.bind(py).getattr(name)
}

pub(crate) fn row<'py>(py: Python<'py>, name: &str, fields: impl PyCallArgs<'py>) -> Row<'py> {
    class(py, name)?.call1(fields)
}

/// The name of a variant, as JSON has it.
pub(crate) fn name(variant: impl Serialize) -> String {
    serde_json::to_value(variant).and_then(serde_json::from_value).expect("it has only a name")
}

/// A dict, as in JSON, since a file such as Parquet cannot hold a tuple of mixed types.
fn line_cell<'py>(py: Python<'py>, line: &AnalysedLine) -> PyResult<Bound<'py, PyDict>> {
    let cell = PyDict::new(py);
    cell.set_item(intern!(py, "move"), Move(line.mv))?;
    cell.set_item(intern!(py, "score"), Score(line.value))?;
    cell.set_item(intern!(py, "proven"), line.value.proven.map(name))?;
    cell.set_item(intern!(py, "pv"), Move::list(&line.pv))?;
    Ok(cell)
}

pub(crate) fn analysis_row<'py>(py: Python<'py>, analysis: &Analysis) -> Row<'py> {
    let Analysis { fen, value, .. } = analysis;
    let lines = analysis.lines.iter().map(|line| line_cell(py, line));
    let fields = (
        fen.to_string(),
        analysis.best.map(Move),
        Score(*value),
        value.score.centimen(),
        value.score.mate(),
        value.chances().share_of_point(),
        value.proven.map(name),
        analysis.depth,
        analysis.nodes,
        analysis.time.as_secs_f64(),
        analysis.source.name(),
        lines.collect::<PyResult<Vec<_>>>()?,
    );
    row(py, "Analysis", fields)
}

pub(crate) fn review_row<'py>(py: Python<'py>, review: &Review, number: Option<u64>) -> Row<'py> {
    let summary = review.summary();
    let moves =
        review.judgements.iter().zip(1..).map(|(judged, ply)| judgement_row(py, judged, ply));
    let fields = (
        crate::game::Game::of(review.annotated(), number),
        summary.black.accuracy,
        summary.white.accuracy,
        summary.left_book_ply,
        summary.losing_ply,
        summary.losing_certainty.map(name),
        summary.suspect_plies,
        moves.collect::<PyResult<Vec<_>>>()?,
    );
    row(py, "Review", fields)
}

fn judgement_row<'py>(py: Python<'py>, judged: &Judgement, ply: usize) -> Row<'py> {
    let position = &judged.position;
    let fields = (
        ply,
        side_name(position.turn()),
        position.to_string(),
        Move(judged.played),
        Score(judged.assessment()),
        judged.assessment().chances().share_of_point(),
        Move(judged.best_line[0]),
        Score(Assessment { score: judged.best_score, proven: judged.best_proven }),
        f64::from(judged.loss()) / 1000.0,
        name(judged.verdict()),
        Move::list(&judged.best_line),
    );
    row(py, "Judgement", fields)
}

pub(crate) fn puzzle_row<'py>(py: Python<'py>, puzzle: &Puzzle, game: u64, pdn: &str) -> Row<'py> {
    let fields = (
        puzzle.position.to_string(),
        name(puzzle.goal),
        Move::list(&puzzle.solution),
        puzzle.proven,
        puzzle.difficulty,
        game,
        puzzle.ply,
        Move(puzzle.played),
        pdn,
    );
    row(py, "Puzzle", fields)
}
