//! The items of a line of play, to and from Python's objects.

use pyo3::{
    prelude::*,
    types::{PyString, PyTuple},
};
use whilter::{
    notation::pdn::{InvalidLine, Item, Line, MAX_NESTING},
    rules::Position,
};

use crate::{
    board::{game_of, wrong_type},
    game::invalid,
    results::{class, row},
    values::{Move, legal_move},
};

pub(crate) fn to_python<'py>(py: Python<'py>, line: &Line) -> PyResult<Bound<'py, PyTuple>> {
    let mut items = Vec::new();
    for item in &line.items {
        items.push(match item {
            Item::Move(mv) => Move(*mv).into_pyobject(py)?,
            Item::Setup(setup) => row(py, "Setup", (setup.to_string(),))?,
            Item::Mark(mark) => row(py, "Mark", (mark,))?,
            Item::Glyph(glyph) => row(py, "Glyph", (glyph,))?,
            Item::Comment(text) => row(py, "Comment", (text,))?,
            Item::Variation(other) => {
                row(py, "Variation", (to_python(py, other)?, other.start.to_string()))?
            }
        });
    }
    PyTuple::new(py, items)
}

pub(crate) fn from_python(
    start: Position,
    given: &Bound<'_, PyAny>,
    depth: usize,
) -> PyResult<Line> {
    if depth > MAX_NESTING {
        return Err(invalid(InvalidLine::TooDeep));
    } else if given.is_instance_of::<PyString>() {
        return Err(wrong_type(given, "a list of moves and notes"));
    }
    let mut before = start;
    let mut position = start;
    let mut items = Vec::new();
    for item in given.try_iter()? {
        let item = item?;
        let is = |name| item.is_instance(&class(item.py(), name)?);
        let fen = || PyResult::Ok(*game_of(&item.getattr("fen")?)?.position());
        items.push(if is("Comment")? {
            Item::Comment(item.getattr("text")?.extract()?)
        } else if is("Mark")? {
            Item::Mark(item.getattr("text")?.extract()?)
        } else if is("Glyph")? {
            Item::Glyph(item.getattr("number")?.extract()?)
        } else if is("Variation")? {
            let start = if item.getattr("fen")?.is_none() { before } else { fen()? };
            Item::Variation(from_python(start, &item.getattr("line")?, depth + 1)?)
        } else if is("Setup")? {
            position = fen()?;
            before = position;
            Item::Setup(position)
        } else {
            let mv = legal_move(&position, &item)?;
            before = position;
            position = position.play(mv);
            Item::Move(mv)
        });
    }
    Ok(Line { start, items })
}
