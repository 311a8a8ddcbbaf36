//! One search, which is waited for or watched as it runs.

use pyo3::{prelude::*, types::PyTuple};
use whilter::{
    analysis::Analysis,
    engine::{Control, Event, Limits},
    rules::Game,
};

use crate::{
    TableWarning,
    arguments::option_error,
    lock::{EngineGuard, EngineLock},
    results::analysis_row,
    task::Task,
    warn,
};

/// A search within either of these takes a millisecond at most, and little stack.
const BRIEF_DEPTH: u32 = 6;
const BRIEF_NODES: u64 = 2000;

/// A search that has its engine, and has not begun.
pub(crate) struct Request {
    engine: EngineGuard,
    game: Game,
    limits: Limits,
    control: Control,
}

/// What a search has found so far, and what it has had to warn of since its last answer.
struct Answer {
    analysis: Analysis,
    warnings: Vec<String>,
}

impl Request {
    pub(crate) fn new(engine: &EngineLock, game: Game, limits: Limits) -> PyResult<Self> {
        limits.check().map_err(option_error)?;
        let control = Control::new();
        Ok(Self { engine: engine.try_lock(control.token())?, game, limits, control })
    }

    pub(crate) fn answer(self, py: Python<'_>) -> PyResult<Analysis> {
        let answer = if self.is_brief() {
            py.detach(|| self.run(None))
        } else {
            Task::run(py, self.control.token().clone(), || self.run(None))?
        };
        answer.take(py)
    }

    pub(crate) fn watch(self) -> PyResult<Search> {
        Task::start(self.control.token().clone(), |send| send(self.run(Some(send)))).map(Search)
    }

    /// Whether a thread would take longer to start than the search. No limit bounds the work on
    /// sacrifices, or on the draw rules in a position of the tables.
    fn is_brief(&self) -> bool {
        let Self { engine, game, limits, .. } = self;
        let is_small = limits.depth.is_some_and(|depth| depth <= BRIEF_DEPTH)
            || limits.nodes.is_some_and(|nodes| nodes <= BRIEF_NODES);
        let in_tables = game.position().piece_count() <= engine.tablebases().max_pieces();
        is_small && !engine.options().solve && !in_tables
    }

    /// The engine is free again by the time that the last answer is given.
    fn run(mut self, watcher: Option<&dyn Fn(Answer)>) -> Answer {
        let mut warnings = Vec::new();
        let listener = |event: Event<'_>| match (event, watcher) {
            (Event::Progress(report), Some(watcher)) => watcher(Answer {
                analysis: Analysis::new(&self.game, report.clone()),
                warnings: std::mem::take(&mut warnings),
            }),
            (Event::Warning(cause), _) => warnings.push(cause.to_owned()),
            _ => {}
        };
        let report = self.engine.search_with(&self.game, &self.limits, &self.control, listener);
        Answer { analysis: Analysis::new(&self.game, report), warnings }
    }
}

impl Answer {
    fn take(self, py: Python<'_>) -> PyResult<Analysis> {
        self.warnings.iter().try_for_each(|cause| warn::<TableWarning>(py, cause))?;
        Ok(self.analysis)
    }
}

/// A running search, which is an iterator of `Analysis`.
#[pyclass(module = "whilter", frozen)]
pub(crate) struct Search(Task<Answer>);

#[pymethods]
impl Search {
    /// Ends the search and frees its engine. The iterator still gives what was found, and then the
    /// final result.
    fn stop(&self, py: Python<'_>) {
        self.0.stop(py);
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.next(py)?.map(|answer| analysis_row(py, &answer.take(py)?)).transpose()
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<'_, PyTuple>) {
        self.0.finish(_exception.py());
    }
}
