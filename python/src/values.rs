//! Moves and scores as Python's objects, whose classes are in `whilter/_values.py`.

use std::{
    collections::HashMap,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
};

use pyo3::{intern, prelude::*, types::PyString};
use whilter::{
    notation::parse_move,
    rules::{self, Position, Square},
    score::{self, Assessment, Chances},
};

use crate::{
    MoveError,
    board::{game_of, wrong_type},
    results::{Row, class, name},
};

/// Becomes a `whilter.Move`.
#[derive(Clone, Copy)]
pub(crate) struct Move(pub(crate) rules::Move);

/// The board allows few moves in all, so each is made once, and known again by its address.
#[derive(Default)]
struct Interned {
    objects: HashMap<rules::Move, Py<PyAny>>,
    by_address: HashMap<usize, rules::Move>,
}

/// No Python code may run while this is held, since that could hand over the GIL.
fn interned() -> MutexGuard<'static, Interned> {
    static INTERNED: LazyLock<Mutex<Interned>> = LazyLock::new(Mutex::default);
    INTERNED.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Move {
    pub(crate) fn list(moves: &[rules::Move]) -> Vec<Self> {
        moves.iter().copied().map(Self).collect()
    }
}

impl<'py> IntoPyObject<'py> for Move {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> Row<'py> {
        let Self(mv) = self;
        if let Some(object) = interned().objects.get(&mv) {
            return Ok(object.bind(py).clone());
        }
        let number = |square: Square| u32::from(square.number());
        let route = Vec::from_iter(mv.route().map(number));
        let captured = Vec::from_iter(mv.captured().into_iter().map(number));
        let new = class(py, "Move")?.call_method1("_of", (mv.to_string(), route, captured))?;
        let mut interned = interned();
        let object = interned.objects.entry(mv).or_insert_with(|| new.clone().unbind());
        let object = object.bind(py).clone();
        interned.by_address.insert(object.as_ptr().addr(), mv);
        Ok(object)
    }
}

/// The move of `position` that a `Move` or a text stands for.
pub(crate) fn legal_move(position: &Position, given: &Bound<'_, PyAny>) -> PyResult<rules::Move> {
    let known = interned().by_address.get(&given.as_ptr().addr()).copied();
    if let Some(mv) = known.filter(|mv| position.legal_moves().contains(mv)) {
        return Ok(mv);
    }
    let text = given.cast::<PyString>().map_err(|_| wrong_type(given, "a Move or its text"))?;
    parse_move(position, &text.to_string_lossy())
        .map_err(|error| MoveError::new_err(error.to_string()))
}

/// What `Move(text, board)` gives.
#[pyfunction]
pub(crate) fn _read_move(text: &Bound<'_, PyAny>, board: &Bound<'_, PyAny>) -> PyResult<Move> {
    legal_move(game_of(board)?.position(), text).map(Move)
}

/// Becomes a `whilter.Score`.
pub(crate) struct Score(pub(crate) Assessment);

impl<'py> IntoPyObject<'py> for Score {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> Row<'py> {
        let fields = (self.0.score.to_bits(), self.0 == Assessment::DRAWN);
        class(py, "Score")?.call_method1(intern!(py, "_from_bits"), fields)
    }
}

type ScoreFacts = (Option<i32>, Option<i32>, Option<String>, (u32, u32, u32), f64);

/// The `cp`, `mate`, `proven`, `wdl` and `expectation` of a stored score.
#[pyfunction]
pub(crate) fn _describe_score(bits: i16, is_drawn: bool) -> ScoreFacts {
    let score = score::Score::from_bits(bits);
    let value = if is_drawn { Assessment::DRAWN } else { Assessment::of_score(score) };
    let chances @ Chances { win, draw, loss } = value.chances();
    (
        score.centimen(),
        score.mate(),
        value.proven.map(name),
        (win, draw, loss),
        chances.share_of_point(),
    )
}
