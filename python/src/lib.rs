//! Whilter's library as the Python module `whilter._native`. It holds no rule of checkers.
//!
//! Doc comments here are the docstrings, and `whilter/_native.pyi` has the types. Results are the
//! named tuples of `whilter/_results.py`, which pandas makes into columns.

mod arguments;
mod arrays;
mod batch;
mod board;
mod collection;
mod engine;
mod fork;
mod game;
mod items;
mod knowledge;
mod labels;
mod lock;
mod numbering;
mod rating;
mod reading;
mod results;
mod search;
mod task;
mod values;
mod writing;

use std::{ffi::CString, fmt::Display};

use pyo3::{
    create_exception,
    exceptions::{PyRuntimeError, PyUserWarning, PyValueError},
    prelude::*,
};

create_exception!(whilter, PositionError, PyValueError, "A text is no position, or no game.");
create_exception!(whilter, MoveError, PyValueError, "A move cannot be read, or is not legal.");
create_exception!(whilter, EngineError, PyRuntimeError, "An engine is busy, closed or broken.");
create_exception!(whilter, InputWarning, PyUserWarning, "A game is faulty, or text is ambiguous.");
create_exception!(whilter, TableWarning, PyUserWarning, "An endgame table is missing or damaged.");

fn warn<Category: pyo3::PyTypeInfo>(py: Python<'_>, message: impl Display) -> PyResult<()> {
    let message = CString::new(message.to_string().replace('\0', " "))?;
    PyErr::warn(py, &py.get_type::<Category>(), &message, 1)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        EngineError, InputWarning, MoveError, PositionError, TableWarning,
        arrays::{legal_masks, to_arrays},
        board::Board,
        collection::Collection,
        engine::Engine,
        game::Game,
        knowledge::{Book, Tablebase, ballots, prove},
        rating::{levels, rate},
        reading::{read_games, read_positions},
        search::Search,
        values::{_describe_score, _read_move},
        writing::write_games,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        pyo3::types::PyModuleMethods::add(module, "MOVE_COUNT", super::numbering::count())
    }
}
