//! What is known of a position besides a search's estimate: tables, the book, ballots and proofs.

use std::{path::PathBuf, sync::Arc, time::Duration};

use pyo3::{
    exceptions::{PyOSError, PyValueError},
    prelude::*,
    types::PyDict,
};
use whilter::{
    ballots::Deck,
    book,
    engine::{Control, Limits, Options},
    prove::Prover,
    tablebase::Tablebases,
};

use crate::{
    EngineError, TableWarning,
    arguments::{limits, with_options},
    board::{Board, game_of},
    results::{Row, row},
    task::{Task, cores},
    values::{Move, Score},
    warn,
};

/// As for `whilter prove`.
const PROOF_TIME: Duration = Duration::from_secs(10);
const PROOF_HASH: usize = 256;

/// The endgame tables in a folder, by default the user's, and the small ones that are built in.
#[pyclass(module = "whilter", frozen)]
pub(crate) struct Tablebase(Tablebases);

#[pymethods]
impl Tablebase {
    #[new]
    #[pyo3(signature = (folder = None))]
    fn new(folder: Option<PathBuf>) -> PyResult<Self> {
        let tables = folder.map_or_else(Tablebases::open_default, Tablebases::open);
        tables.map(Self).map_err(|error| PyOSError::new_err(error.to_string()))
    }

    /// The most pieces of any table.
    #[getter]
    fn max_pieces(&self) -> u32 {
        self.0.max_pieces()
    }

    /// The value for the side to move, ignoring the 40-move rule; None if no table has it.
    fn probe<'py>(&self, board: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let py = board.py();
        let position = *game_of(board)?.position();
        let found = py.detach(|| self.0.probe_with_move(&position));
        self.0.take_errors().iter().try_for_each(|error| warn::<TableWarning>(py, error))?;
        let Some((probe, best)) = found else { return Ok(None) };
        let best = best.map(Move);
        row(py, "Probe", (position.to_string(), probe.value.to_string(), probe.plies, best))
            .map(Some)
    }
}

/// An opening book: a file, or by default the one that is built in.
#[pyclass(module = "whilter", frozen)]
pub(crate) struct Book(Arc<book::Book>);

#[pymethods]
impl Book {
    #[new]
    #[pyo3(signature = (path = None))]
    fn new(path: Option<PathBuf>) -> PyResult<Self> {
        let book = path.map_or_else(
            || Ok(book::Book::built_in()),
            |path| book::Book::load(&path).map(Arc::new),
        );
        book.map(Self).map_err(|error| PyOSError::new_err(error.to_string()))
    }

    /// Every legal move with its score, best first; or an empty list out of book.
    fn moves<'py>(&self, board: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let position = *game_of(board)?.position();
        let describe = |found: book::BookMove| {
            let score = Score(self.0.value(&position, &found));
            row(
                board.py(),
                "BookMove",
                (Move(found.mv), score, found.score.centimen(), found.trusted),
            )
        };
        self.0.moves(&position).into_iter().map(describe).collect()
    }
}

/// The openings of a deck: `three-move`, `three-move-all`, `two-move`, `eleven-man` or
/// `eleven-man-playable`.
#[pyfunction]
#[pyo3(signature = (deck = "three-move"))]
pub(crate) fn ballots(deck: &str) -> PyResult<Vec<Board>> {
    let unknown = || PyValueError::new_err(format!("{deck:?} is not {}", Deck::NAMES));
    Ok(Deck::named(deck).ok_or_else(unknown)?.ballots().into_iter().map(Board).collect())
}

/// Proves a position's value, or the bounds on it that `nodes` or `movetime` allow.
///
/// The default is ten seconds, on all cores and in 256 MiB. It takes the options of `Engine`. Like
/// the tables, a proof ignores the 40-move rule.
#[pyfunction]
#[pyo3(signature = (board, *, nodes = None, movetime = None, **options))]
pub(crate) fn prove<'py>(
    board: &Bound<'py, PyAny>,
    nodes: Option<u64>,
    movetime: Option<f64>,
    options: Option<&Bound<'py, PyDict>>,
) -> Row<'py> {
    let py = board.py();
    let position = *game_of(board)?.position();
    let limits = Some(limits(None, nodes, movetime)?).filter(Limits::is_bounded);
    let limits = limits.unwrap_or(Limits::move_time(PROOF_TIME));
    let defaults = Options { threads: cores(), hash: PROOF_HASH, ..Options::default() };
    let options = with_options(defaults, options)?;
    let mut prover = py
        .detach(|| Prover::new(&options))
        .map_err(|error| EngineError::new_err(error.to_string()))?;
    let control = Control::new();
    let proof = Task::run(py, control.token().clone(), move || {
        prover.prove_with(&position, &limits, &control, |_| {})
    })?;
    let fields = (
        position.to_string(),
        proof.value().map_or("unknown".to_owned(), |value| value.to_string()),
        proof.at_least.to_string(),
        proof.at_most.to_string(),
        proof.best.map(Move),
        proof.nodes,
    );
    row(py, "Proof", fields)
}
