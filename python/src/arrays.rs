//! Positions as numpy arrays. They cross as bytes, so nothing here is built against numpy.
//!
//! An array has a plane for our men, our kings, their men and their kings, as the side to move sees
//! the board. One that comes without a side is a position with Black to move.

use pyo3::{
    prelude::*,
    types::{PyByteArray, PyBytes, PyString},
};
use whilter::rules::{self, Bitboard, Color, Position};

use crate::{
    PositionError,
    batch::at_index,
    board::{game_of, wrong_type},
    numbering,
    results::Row,
};

type Planes = [Bitboard; 4];
const CELLS: usize = 4 * 32;

/// An array of `items`, each of which `fill` writes into its own `size` bytes, all zero at first.
pub(crate) fn array_of<'py, T>(
    py: Python<'py>,
    items: &[T],
    (dtype, size): (&str, usize),
    fill: impl Fn(&T, &mut [u8]),
) -> Row<'py> {
    let numpy = py.import("numpy")?;
    let bytes = PyByteArray::new_with(py, items.len() * size, |bytes| {
        bytes.chunks_exact_mut(size).zip(items).for_each(|(bytes, item)| fill(item, bytes));
        Ok(())
    })?;
    numpy.call_method1("frombuffer", (bytes, dtype))
}

/// One number for each item, from its bytes.
pub(crate) fn column_of<'py, T, const SIZE: usize>(
    py: Python<'py>,
    items: &[T],
    dtype: &str,
    number: impl Fn(&T) -> [u8; SIZE],
) -> Row<'py> {
    array_of(py, items, (dtype, SIZE), |item, bytes| bytes.copy_from_slice(&number(item)))
}

pub(crate) fn planes_of<'py>(py: Python<'py>, positions: &[Position]) -> Row<'py> {
    let fill = |position: &Position, cells: &mut [u8]| {
        let seen = if position.turn() == Color::White { position.mirrored() } else { *position };
        let (ours, theirs, kings) = (seen.ours(), seen.theirs(), seen.kings());
        let planes: Planes = [ours & !kings, ours & kings, theirs & !kings, theirs & kings];
        for (plane, cells) in planes.into_iter().zip(cells.chunks_exact_mut(32)) {
            plane.into_iter().for_each(|square| cells[square.index()] = 1);
        }
    };
    // Signed, so that one plane can be taken from another.
    array_of(py, positions, ("int8", CELLS), fill)?.call_method1("reshape", (-1, 4, 32))
}

pub(crate) fn masks_of<'py>(py: Python<'py>, positions: &[Position]) -> Row<'py> {
    let fill = |position: &Position, mask: &mut [u8]| {
        for mv in position.legal_moves() {
            mask[numbering::index(mv, position.turn())] = 1;
        }
    };
    let count = numbering::count();
    array_of(py, positions, ("bool", count), fill)?.call_method1("reshape", (-1, count))
}

/// The position in an array of shape (4, 32).
pub(crate) fn position_in(array: &Bound<'_, PyAny>, turn: Color) -> PyResult<Position> {
    unpack(packed(array, 2)?.as_bytes(), turn)
}

/// The positions in an array of shape (n, 4, 32).
pub(crate) fn positions_in(arrays: &Bound<'_, PyAny>) -> PyResult<Vec<Position>> {
    let position = |(index, bytes)| {
        unpack(bytes, Color::Black).map_err(|error| at_index(arrays.py(), &error, index))
    };
    packed(arrays, 3)?.as_bytes().chunks_exact(CELLS / 8).enumerate().map(position).collect()
}

fn packed<'py>(array: &Bound<'py, PyAny>, dimensions: usize) -> PyResult<Bound<'py, PyBytes>> {
    let module = array.py().import("whilter._arrays")?;
    Ok(module.call_method1("packed", (array, dimensions))?.cast_into()?)
}

fn unpack(bytes: &[u8], turn: Color) -> PyResult<Position> {
    let planes: Planes = std::array::from_fn(|index| {
        let plane = Bitboard(u32::from_le_bytes(bytes.as_chunks().0[index]));
        if turn == Color::White { plane.rotated() } else { plane }
    });
    let [our_men, our_kings, their_men, their_kings] = planes;
    let (ours, theirs) = (our_men | our_kings, their_men | their_kings);
    let (black, white) = if turn == Color::Black { (ours, theirs) } else { (theirs, ours) };
    let position = match (our_men & our_kings | their_men & their_kings).first() {
        Some(square) => Err(rules::PositionError::SquareUsedTwice(square)),
        None => Position::new(black, white, our_kings | their_kings, turn),
    };
    position.map_err(|error| PositionError::new_err(error.to_string()))
}

/// `Board.to_array` for many boards, or positions in any form: an array of shape (n, 4, 32).
#[pyfunction]
pub(crate) fn to_arrays<'py>(boards: &Bound<'py, PyAny>) -> Row<'py> {
    let py = boards.py();
    if boards.is_instance_of::<PyString>() {
        return Err(wrong_type(boards, "an iterable of positions"));
    }
    let position = |(index, board): (usize, PyResult<Bound<'_, PyAny>>)| {
        py.check_signals()?;
        Ok(*game_of(&board?).map_err(|error| at_index(py, &error, index))?.position())
    };
    planes_of(py, &boards.try_iter()?.enumerate().map(position).collect::<PyResult<Vec<_>>>()?)
}

/// `Board.legal_mask` for an array of shape (n, 4, 32): booleans of shape (n, `MOVE_COUNT`).
#[pyfunction]
pub(crate) fn legal_masks<'py>(arrays: &Bound<'py, PyAny>) -> Row<'py> {
    masks_of(arrays.py(), &positions_in(arrays)?)
}
