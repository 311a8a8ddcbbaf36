//! `Game`: a record with its tags, comments and variations.

use pyo3::{
    exceptions::{PyIndexError, PyValueError},
    prelude::*,
    sync::PyOnceLock,
    types::{PyDict, PyString, PyTuple, PyType},
};
use whilter::{
    input::{self, Reader, Unit},
    notation::pdn::{GameResult, InvalidLine, Item, Line, Record},
    rules,
};

use crate::{
    MoveError, PositionError,
    board::{Board, game_of},
    items,
    values::Move,
};

/// A recorded game. `str(game)` is its PDN.
///
/// `source` is the PDN of one game, a position in any form, or a `Board`, whose moves are taken.
#[pyclass(module = "whilter")]
pub(crate) struct Game {
    record: Record,
    /// Once Python has seen the tags, this holds them, so that `game.tags[name] = value` works.
    tags: PyOnceLock<Py<PyDict>>,
    /// Its number in the file that it was read from, from 1; or None.
    #[pyo3(get)]
    number: Option<u64>,
}

impl Game {
    pub(crate) fn of(record: Record, number: Option<u64>) -> Self {
        Self { record, tags: PyOnceLock::new(), number }
    }

    /// The record, with the tags as they are now.
    fn current(&self, py: Python<'_>) -> PyResult<Record> {
        let mut record = self.record.clone();
        if let Some(tags) = self.tags.get(py) {
            let texts = tags.bind(py).items().iter().map(|item| {
                let (name, value): (String, Bound<'_, PyAny>) = item.extract()?;
                Ok((name, value.str()?.extract::<String>()?))
            });
            let texts = texts.collect::<PyResult<Vec<_>>>()?;
            record.set_tags(texts.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        }
        Ok(record)
    }

    fn add_note(&mut self, ply: usize, note: Item) -> PyResult<()> {
        self.record.add_note(ply, note).map_err(invalid)
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (source = None))]
    fn new(source: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let empty = || Ok((Record::from(&rules::Game::default()), None));
        let (record, number) = source.map_or_else(empty, record_of)?;
        Ok(Self::of(record, number))
    }

    /// The tags, as a dict that may be changed. `FEN` always follows the starting position.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyDict>> {
        let tags = self.tags.get_or_try_init(py, || {
            let tags = PyDict::new(py);
            self.record.tags().try_for_each(|(name, value)| tags.set_item(name, value))?;
            PyResult::Ok(tags.unbind())
        })?;
        Ok(tags.bind(py))
    }

    /// The moves of the main line, as a new list.
    #[getter]
    fn moves(&self) -> Vec<Move> {
        self.record.moves().map(Move).collect()
    }

    /// `"black"` or `"white"` for the winner, `"draw"` or `"unknown"`. It is kept in the tags.
    #[getter]
    fn result(&self, py: Python<'_>) -> PyResult<&'static str> {
        let Some(tags) = self.tags.get(py) else { return Ok(self.record.result().name()) };
        let tag = tags.bind(py).get_item("Result")?.map(|tag| tag.to_string());
        Ok(tag.as_deref().and_then(GameResult::parse).unwrap_or(GameResult::Unknown).name())
    }

    #[setter]
    fn set_result(&self, py: Python<'_>, result: &str) -> PyResult<()> {
        self.tags(py)?.set_item("Result", named_result(result)?.as_pdn())
    }

    /// The main line as it is written: each `Move`, `Mark`, `Glyph`, `Comment`, `Variation` and
    /// `Setup`. Assign to it to change any of them. A move may be given as text.
    #[getter]
    fn line<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        items::to_python(py, self.record.main_line())
    }

    #[setter]
    fn set_line(&mut self, line: &Bound<'_, PyAny>) -> PyResult<()> {
        let line = items::from_python(*self.record.start(), line, 0)?;
        self.record.set_main_line(line).map_err(invalid)
    }

    /// The board after `ply` moves: the start, unless one is given. -1 is the end.
    #[pyo3(signature = (ply = 0))]
    fn board(&self, ply: isize) -> PyResult<Board> {
        let plies = self.record.moves().count();
        let ply =
            if ply < 0 { (plies + 1).checked_add_signed(ply) } else { Some(ply.unsigned_abs()) };
        let game = ply.and_then(|ply| self.record.game_after(ply));
        game.map(Board).ok_or_else(|| PyIndexError::new_err(format!("the game has {plies} plies")))
    }

    /// The board before each move of the main line, and the last one.
    fn boards(&self) -> Vec<Board> {
        input::queries(&self.record).map(|query| Board(query.game)).collect()
    }

    /// Adds a comment after the move of `ply`, counted from 1. 0 is before the first move.
    fn add_comment(&mut self, ply: usize, text: String) -> PyResult<()> {
        self.add_note(ply, Item::Comment(text))
    }

    /// Adds `line` as an alternative to the move of `ply`, counted from 1.
    fn add_variation(&mut self, ply: usize, line: &Bound<'_, PyAny>) -> PyResult<()> {
        let before = ply.checked_sub(1).and_then(|ply| self.record.game_after(ply));
        let start = *before.ok_or_else(|| invalid(InvalidLine::NoSuchPly(ply)))?.position();
        let line: Line = items::from_python(start, line, 1)?;
        self.add_note(ply, Item::Variation(line))
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.current(py)?.to_string())
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let record = self.current(py)?;
        let [black, white] = ["Black", "White"].map(|side| record.tag(side).unwrap_or("?"));
        Ok(format!(
            "<Game {black} v {white}, {} plies, {}>",
            record.moves().count(),
            record.result().as_pdn()
        ))
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        Ok(self.__str__(py)? == other.__str__(py)?)
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, (String,), Option<u64>)> {
        Ok((py.get_type::<Self>(), (self.__str__(py)?,), self.number))
    }

    fn __setstate__(&mut self, number: u64) {
        self.number = Some(number);
    }
}

/// The record of a `Game`, a `Board` or a text, and its number in its file.
pub(crate) fn record_of(source: &Bound<'_, PyAny>) -> PyResult<(Record, Option<u64>)> {
    if let Ok(game) = source.cast::<Game>() {
        let game = game.try_borrow()?;
        return Ok((game.current(source.py())?, game.number));
    }
    let Ok(text) = source.cast::<PyString>() else {
        let game = game_of(source)?;
        let mut record = Record::from(&game);
        if let Some(outcome) = game.outcome() {
            record.set_tag("Result", GameResult::from(outcome).as_pdn());
        }
        return Ok((record, None));
    };
    let text = text.to_cow()?;
    let mut entries = Reader::new(text.as_bytes(), Unit::Game);
    match (entries.next(), entries.next()) {
        (Some(Ok(entry)), None) => Ok((entry.into_record(), None)),
        (Some(Err(failure)), _) => Err(PositionError::new_err(failure.error.to_string())),
        (Some(_), Some(_)) => {
            Err(PositionError::new_err("the text holds several games: use read_games"))
        }
        (None, _) => Err(PositionError::new_err("the text holds no game")),
    }
}

pub(crate) fn named_result(text: &str) -> PyResult<GameResult> {
    GameResult::named(text).ok_or_else(|| {
        PyValueError::new_err(format!("a result is black, white, draw or unknown, not {text:?}"))
    })
}

pub(crate) fn invalid(error: InvalidLine) -> PyErr {
    match error {
        InvalidLine::Illegal(..) => MoveError::new_err(error.to_string()),
        InvalidLine::NoSuchPly(_) => PyIndexError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}
