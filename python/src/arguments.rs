//! Keyword arguments as the library's options and limits.

use std::time::Duration;

use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    types::{PyBool, PyDict},
};
use whilter::{
    engine::{Limits, OptionError, Options},
    rules::Game,
};

use crate::{EngineError, values::legal_move};

/// As for `whilter analyse`: about a second.
const DEFAULT_NODES: u64 = 3_000_000;

/// `options`, with the keyword arguments set as the protocol would set them.
pub(crate) fn with_options(
    mut options: Options,
    given: Option<&Bound<'_, PyDict>>,
) -> PyResult<Options> {
    for (name, value) in given.into_iter().flatten() {
        let mut text = value.str()?.to_string();
        if value.is_instance_of::<PyBool>() {
            text.make_ascii_lowercase();
        }
        options.set(&name.extract::<String>()?, &text).map_err(option_error)?;
    }
    Ok(options)
}

pub(crate) fn option_error(error: OptionError) -> PyErr {
    match error {
        OptionError::Unavailable { .. } => EngineError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub(crate) fn limits(
    depth: Option<u32>,
    nodes: Option<u64>,
    movetime: Option<f64>,
) -> PyResult<Limits> {
    let move_time = movetime.map(duration).transpose()?;
    Ok(Limits { depth, nodes, move_time, ..Limits::default() })
}

pub(crate) fn bounded(limits: Limits) -> Limits {
    if limits.is_bounded() { limits } else { Limits::nodes(DEFAULT_NODES) }
}

pub(crate) fn among(
    game: &Game,
    moves: Option<Vec<Bound<'_, PyAny>>>,
    mut limits: Limits,
) -> PyResult<Limits> {
    let moves = moves.iter().flatten().map(|mv| legal_move(game.position(), mv));
    limits.search_moves = moves.collect::<PyResult<_>>()?;
    Ok(limits)
}

/// A clock that has run out is zero, as in the protocol.
pub(crate) fn duration(milliseconds: f64) -> PyResult<Duration> {
    /// A century, which no sum of times can overflow from.
    const LONGEST: f64 = 3e12;
    Duration::try_from_secs_f64(milliseconds.clamp(0.0, LONGEST) / 1000.0)
        .map_err(|_| PyValueError::new_err("a time must be a number of milliseconds"))
}
