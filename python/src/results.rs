//! `Score`, and the named tuples that results come in.

use std::fmt::Debug;

use pyo3::{call::PyCallArgs, prelude::*, sync::PyOnceLock, types::PyType};
use whilter::{
    analysis::{Analysis, Judgement, Review},
    score::{self, Chances},
};

use crate::board::{Move, side_name};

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
fn name(variant: impl Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

/// How good a position is for the side to move. Scores compare, and print as `cp 35` or `mate 3`.
#[pyclass(module = "whilter", frozen, eq, ord, hash)]
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Score(pub(crate) score::Score);

#[pymethods]
impl Score {
    /// Hundredths of a man, or None if `mate` applies. Beyond 3000, a proven win or loss.
    #[getter]
    fn cp(&self) -> Option<i32> {
        self.0.centimen()
    }

    /// The side's own moves to a forced win, negative for a loss; or None.
    #[getter]
    fn mate(&self) -> Option<i32> {
        self.0.mate()
    }

    /// The chances of a win, a draw and a loss between equals, in thousandths.
    #[getter]
    fn wdl(&self) -> (u32, u32, u32) {
        let Chances { win, draw, loss } = self.0.chances();
        (win, draw, loss)
    }

    /// The share of the point that the side can expect, from 0 to 1.
    #[getter]
    fn expectation(&self) -> f64 {
        expectation(self.0.chances())
    }

    fn __neg__(&self) -> Self {
        Self(-self.0)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Score {}>", self.0)
    }

    #[classmethod]
    fn _from_bits(_class: &Bound<'_, PyType>, bits: i16) -> Self {
        Self(score::Score::from_bits(bits))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (i16,))> {
        Ok((py.get_type::<Self>().getattr("_from_bits")?, (self.0.to_bits(),)))
    }
}

fn expectation(chances: Chances) -> f64 {
    f64::from(2 * chances.win + chances.draw) / 2000.0
}

pub(crate) fn analysis_row<'py>(py: Python<'py>, analysis: &Analysis) -> Row<'py> {
    let Analysis { fen, value, .. } = analysis;
    let lines = analysis.lines.iter().map(|line| {
        row(
            py,
            "Line",
            (Move::of(fen, line.mv), Score(line.value.score), Move::line(fen, &line.pv)),
        )
    });
    let fields = (
        fen.to_string(),
        analysis.best.map(|mv| Move::of(fen, mv)),
        Score(value.score),
        value.score.centimen(),
        value.score.mate(),
        expectation(value.chances()),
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
        Move::of(position, judged.played),
        Score(judged.score),
        expectation(judged.assessment().chances()),
        Move::of(position, judged.best_line[0]),
        Score(judged.best_score),
        f64::from(judged.loss()) / 1000.0,
        name(judged.verdict()),
        Move::line(position, &judged.best_line),
    );
    row(py, "Judgement", fields)
}
