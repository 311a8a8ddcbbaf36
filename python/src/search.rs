//! A search that is watched as it runs.

use pyo3::{prelude::*, types::PyTuple};
use whilter::analysis::Analysis;

use crate::{EngineError, TableWarning, results::analysis_row, task::Task, warn};

pub(crate) enum Message {
    Warning(String),
    Found(Analysis),
}

/// A running search, which is an iterator of `Analysis`.
#[pyclass(module = "whilter", frozen)]
pub(crate) struct Search(pub(crate) Task<Message>);

impl Search {
    fn next_answer(&self, py: Python<'_>) -> PyResult<Option<Analysis>> {
        loop {
            match self.0.next(py)? {
                Some(Message::Warning(cause)) => warn::<TableWarning>(py, cause)?,
                Some(Message::Found(answer)) => return Ok(Some(answer)),
                None => return Ok(None),
            }
        }
    }

    pub(crate) fn answer(self, py: Python<'_>) -> PyResult<Analysis> {
        self.next_answer(py)?.ok_or_else(|| EngineError::new_err("the search gave no answer"))
    }
}

#[pymethods]
impl Search {
    /// Ends the search. The iterator still gives what was found, and then the final result.
    fn stop(&self) {
        self.0.stop();
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.next_answer(py)?.map(|answer| analysis_row(py, &answer)).transpose()
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<'_, PyTuple>) {
        self.0.finish(_exception.py());
    }
}
