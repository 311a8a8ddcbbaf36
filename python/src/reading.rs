//! Games and positions from files, read as they are asked for.

use std::{
    io::{self, Cursor, Read},
    path::{self, PathBuf},
    sync::{Arc, Mutex, PoisonError, mpsc},
};

use pyo3::{
    IntoPyObjectExt,
    exceptions::PyValueError,
    prelude::*,
    types::{PyBytes, PyString},
};
use whilter::{
    ballots::Opening,
    collection::{Filter, Selector},
    input::{Entry, Failure, Input, Reader, Unit, Warning},
};

use crate::{
    InputWarning,
    board::{Board, game_of, wrong_type},
    game::{Game, named_result},
    results::row,
    warn,
    writing::ReadGuard,
};

const CHUNK: usize = 1 << 16;

/// Reads the games of a file, a folder of PDN files or a file object, one at a time.
///
/// A faulty game gives an `InputWarning`, and the rest are read. The other arguments keep only the
/// games that reach a position (also with `either_colour`), of a `player` or two, with a `result`,
/// with all the words of `text` in their tags or comments, of a three-move `ballot`, with certain
/// `numbers` in their file, or whose moves are `unique` so far.
#[pyfunction]
#[pyo3(signature = (source, *, reaching = None, either_colour = false, player = None, result = None, text = None, ballot = None, numbers = None, unique = false))]
#[allow(clippy::too_many_arguments)]
pub(crate) fn read_games(
    source: &Bound<'_, PyAny>,
    reaching: Option<&Bound<'_, PyAny>>,
    either_colour: bool,
    player: Option<&Bound<'_, PyAny>>,
    result: Option<&str>,
    text: Option<String>,
    ballot: Option<usize>,
    numbers: Option<Vec<u64>>,
    unique: bool,
) -> PyResult<Reading> {
    if ballot.is_some_and(|number| Opening::numbered(number).is_none()) {
        return Err(PyValueError::new_err("a ballot's number is from 1 to 174"));
    }
    let players = |names: &Bound<'_, PyAny>| {
        names.extract().map(|name| vec![name]).or_else(|_| names.extract())
    };
    // No game has the number 0, so an empty list keeps none.
    let ranges =
        |numbers: Vec<u64>| numbers.into_iter().chain([0]).map(|number| number..=number).collect();
    let filter = Filter {
        reaching: Vec::from_iter(reaching.map(game_of).transpose()?.map(|game| *game.position())),
        either_colour,
        players: player.map(players).transpose()?.unwrap_or_default(),
        result: result.map(named_result).transpose()?,
        text,
        ballot,
        numbers: numbers.map(ranges).unwrap_or_default(),
        unique,
    };
    Reading::open(source, Some(filter.selector()))
}

/// Reads a file of positions in any form, such as FENs or a spreadsheet, and gives each `Entry`.
///
/// A game stands for its last position. A faulty line gives an `InputWarning`.
#[pyfunction]
pub(crate) fn read_positions(source: &Bound<'_, PyAny>) -> PyResult<Reading> {
    Reading::open(source, None)
}

/// The games or positions of a file.
#[pyclass(module = "whilter")]
pub(crate) struct Reading {
    /// Python asks that its objects be `Sync`, and a reader is not.
    source: Mutex<Source>,
    /// `None` if positions are wanted.
    selector: Option<Selector>,
    raised: Raised,
    guard: ReadGuard,
}

enum Source {
    Path(Box<dyn Iterator<Item = Result<Entry, Failure>> + Send>, mpsc::Receiver<Warning>),
    Object(Box<Reader<FileObject>>),
}

/// The exception with which a file object's `read` failed.
type Raised = Arc<Mutex<Option<PyErr>>>;

impl Reading {
    fn open(source: &Bound<'_, PyAny>, selector: Option<Selector>) -> PyResult<Self> {
        let unit = if selector.is_some() { Unit::Game } else { Unit::Position };
        let raised = Raised::default();
        let (source, paths) = if let Ok(path) = source.extract::<PathBuf>() {
            // Python's own errors name the file and the cause.
            if !path.is_dir() {
                source
                    .py()
                    .import("io")?
                    .call_method1("open", (source, "rb"))?
                    .call_method0("close")?;
            }
            let (input, (tell, told)) = (Input::new([path::absolute(path)?]), mpsc::channel());
            let entries = input.read(unit, move |warning| drop(tell.send(warning)));
            (Source::Path(Box::new(entries), told), input.paths())
        } else {
            let read = source
                .getattr("read")
                .map_err(|_| wrong_type(source, "a path or a file object"))?;
            let file = FileObject {
                read: read.unbind(),
                chunk: Cursor::default(),
                raised: raised.clone(),
            };
            let name = source.getattr("name").and_then(|name| name.extract::<PathBuf>()).ok();
            let path = name.and_then(|name| path::absolute(name).ok());
            (Source::Object(Box::new(Reader::new(file, unit))), Vec::from_iter(path))
        };
        Ok(Self { source: Mutex::new(source), selector, raised, guard: ReadGuard::new(paths) })
    }

    fn next_entry(&mut self, py: Python<'_>) -> PyResult<Option<Result<Entry, Failure>>> {
        let (read, warnings): (_, Vec<Warning>) =
            match self.source.get_mut().unwrap_or_else(PoisonError::into_inner) {
                Source::Path(entries, told) => (entries.next(), told.try_iter().collect()),
                Source::Object(reader) => (reader.next(), reader.warnings().to_vec()),
            };
        if let Some(error) = self.raised.lock().unwrap_or_else(PoisonError::into_inner).take() {
            return Err(error);
        }
        match &read {
            Some(Ok(_)) => {}
            Some(Err(failure)) => self.guard.note_fault(failure.place.file.as_deref()),
            None => self.guard = ReadGuard::default(),
        }
        warnings.iter().try_for_each(|warning| warn::<InputWarning>(py, warning))?;
        Ok(read)
    }
}

#[pymethods]
impl Reading {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        while let Some(read) = self.next_entry(py)? {
            py.check_signals()?;
            match (read, &mut self.selector) {
                (Ok(entry), None) => {
                    return row(py, "Entry", (Board(entry.record.game()), entry.note)).map(Some);
                }
                (Ok(entry), Some(selector)) => {
                    let number = entry.place.game;
                    let record = entry.into_record();
                    if selector.keeps(number.unwrap_or(1), &record) {
                        return Game::of(record, number).into_bound_py_any(py).map(Some);
                    }
                }
                (Err(failure), Some(selector))
                    if failure.place.game.is_some_and(|game| !selector.wants_number(game)) => {}
                (Err(failure), _) => warn::<InputWarning>(py, failure)?,
            }
        }
        Ok(None)
    }
}

/// A Python file that gives bytes or text.
struct FileObject {
    read: Py<PyAny>,
    chunk: Cursor<Vec<u8>>,
    raised: Raised,
}

impl FileObject {
    fn next_chunk(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let chunk = self.read.bind(py).call1((CHUNK,))?;
        match chunk.cast::<PyString>() {
            Ok(text) => Ok(text.to_string_lossy().into_owned().into_bytes()),
            Err(_) => Ok(chunk.cast::<PyBytes>()?.as_bytes().to_vec()),
        }
    }
}

impl Read for FileObject {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let chunk = Python::attach(|py| self.next_chunk(py)).map_err(|error| {
                *self.raised.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
                io::ErrorKind::Other
            })?;
            self.chunk = Cursor::new(chunk);
        }
        self.chunk.read(buffer)
    }
}
