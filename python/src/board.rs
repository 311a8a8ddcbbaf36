//! `Board`.

use std::collections::BTreeMap;

use pyo3::{
    exceptions::{PyIndexError, PyTypeError, PyValueError},
    prelude::*,
    types::PyType,
};
use whilter::{
    analysis::Svg,
    ballots::Opening,
    input,
    notation::{Diagram, pdn::GameResult},
    rules::{Color, DrawRule, Game, Outcome},
};

use crate::{
    MoveError, PositionError,
    arrays::{masks_of, planes_of, position_in},
    numbering,
    results::Row,
    values::{Move, legal_move},
};

/// A position with the moves that led to it, which the draw rules need.
///
/// `fen` is a FEN, a list of moves, the name of an opening or a classic ending, or a ballot's
/// number. Two boards are equal if their positions are, whatever their moves.
#[pyclass(module = "whilter")]
pub(crate) struct Board(pub(crate) Game);

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (fen = None))]
    fn new(fen: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        fen.map_or_else(|| Ok(Game::default()), game_of).map(Self)
    }

    /// The legal moves, as a new list.
    #[getter]
    fn legal_moves(&self) -> Vec<Move> {
        Move::list(&self.0.position().legal_moves())
    }

    /// The moves played so far, as a new list.
    #[getter]
    fn move_stack(&self) -> Vec<Move> {
        Move::list(self.0.moves())
    }

    /// The side to move: `"black"` or `"white"`.
    #[getter]
    fn turn(&self) -> &'static str {
        side_name(self.0.position().turn())
    }

    /// The traditional name of the opening, or None.
    #[getter]
    fn opening(&self) -> Option<&'static str> {
        Opening::of(&self.0).name
    }

    /// The number of the three-move ballot, or None.
    #[getter]
    fn ballot(&self) -> Option<usize> {
        Opening::of(&self.0).ballot
    }

    /// Plays a `Move` or its text, and returns it. `MoveError` says why one cannot be played.
    fn push(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<Move> {
        let mv = legal_move(self.0.position(), r#move)?;
        self.0.push(mv);
        Ok(Move(mv))
    }

    /// Takes back the last move, and returns it.
    fn pop(&mut self) -> PyResult<Move> {
        self.0.undo().map(Move).ok_or_else(|| PyIndexError::new_err("no move has been played"))
    }

    /// The position as a FEN, such as `B:W21,22,K30:B1,2,K9`.
    fn fen(&self) -> String {
        self.0.position().to_string()
    }

    /// Who has won, `"black"` or `"white"`, or `"draw"`. None while the game goes on.
    fn outcome(&self) -> Option<&'static str> {
        self.0.outcome().map(|outcome| GameResult::from(outcome).name())
    }

    /// The rule that has drawn the game, `"repetition"` or `"no progress"`, or None.
    fn draw_rule(&self) -> Option<&'static str> {
        match self.0.outcome()? {
            Outcome::Draw(DrawRule::Repetition) => Some("repetition"),
            Outcome::Draw(DrawRule::NoProgress) => Some("no progress"),
            Outcome::Win(_) => None,
        }
    }

    /// Each occupied square with its piece: `b` or `w` for a man, `B` or `W` for a king.
    fn pieces(&self) -> BTreeMap<u8, char> {
        let position = self.0.position();
        let letter = |square| Some(position.piece_at(square)?.letter());
        position
            .occupied()
            .into_iter()
            .filter_map(|square| Some((square.number(), letter(square)?)))
            .collect()
    }

    /// The position with the board turned and the colours swapped.
    fn mirrored(&self) -> Self {
        Self(Game::new(self.0.position().mirrored()))
    }

    /// A board with the same moves, which can be played on by itself.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// A numpy array of shape (4, 32), with a 1 for each of our men, our kings, their men and their
    /// kings. The side to move sees the board: square n is cell n - 1 for Black, 32 - n for White.
    fn to_array<'py>(&self, py: Python<'py>) -> Row<'py> {
        planes_of(py, &[*self.0.position()])?.get_item(0)
    }

    /// The board that `to_array` gave this array for, where `turn` was to move.
    #[staticmethod]
    #[pyo3(signature = (array, turn = "black"))]
    fn from_array(array: &Bound<'_, PyAny>, turn: &str) -> PyResult<Self> {
        let side = Color::ALL.into_iter().find(|&side| side_name(side).eq_ignore_ascii_case(turn));
        let unknown = || PyValueError::new_err(format!("turn is black or white, not {turn:?}"));
        Ok(Self(Game::new(position_in(array, side.ok_or_else(unknown)?)?)))
    }

    /// A numpy array of `MOVE_COUNT` booleans, true at the index of each legal move.
    fn legal_mask<'py>(&self, py: Python<'py>) -> Row<'py> {
        masks_of(py, &[*self.0.position()])?.get_item(0)
    }

    /// The fixed number of a legal move's route, as the side to move sees the board.
    fn move_index(&self, r#move: &Bound<'_, PyAny>) -> PyResult<usize> {
        let position = self.0.position();
        Ok(numbering::index(legal_move(position, r#move)?, position.turn()))
    }

    /// The legal move that has this `move_index`. `MoveError` if none has.
    fn move_at(&self, index: isize) -> PyResult<Move> {
        let position = self.0.position();
        let has_it = |&mv: &_| numbering::index(mv, position.turn()) as isize == index;
        let illegal = || MoveError::new_err(format!("no legal move has the index {index}"));
        position.legal_moves().into_iter().find(has_it).map(Move).ok_or_else(illegal)
    }

    /// A picture as SVG, with White's side at the top if `flipped`.
    #[pyo3(signature = (*, flipped = false, caption = None))]
    fn svg(&self, flipped: bool, caption: Option<String>) -> String {
        let picture = Svg::new(*self.0.position()).flipped(flipped);
        caption.into_iter().fold(picture, Svg::caption).to_string()
    }

    fn _repr_svg_(&self) -> String {
        self.svg(false, None)
    }

    fn __str__(&self) -> String {
        Diagram(self.0.position()).to_string()
    }

    fn __repr__(&self) -> String {
        format!("Board('{}')", self.0.position())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.position() == other.0.position()
    }

    fn __hash__(&self) -> u64 {
        self.0.position().key()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,), Vec<String>) {
        let moves = self.0.moves().iter().map(ToString::to_string).collect();
        (py.get_type::<Self>(), (self.0.start().to_string(),), moves)
    }

    fn __setstate__(&mut self, moves: Vec<Bound<'_, PyAny>>) -> PyResult<()> {
        moves.iter().try_for_each(|mv| self.push(mv).map(drop))
    }
}

/// A `Board`, or a position in any form that can be typed.
pub(crate) fn game_of(position: &Bound<'_, PyAny>) -> PyResult<Game> {
    if let Ok(board) = position.cast::<Board>() {
        return Ok(board.try_borrow()?.0.clone());
    }
    let text = match position.extract::<i64>() {
        Ok(number) => number.to_string(),
        Err(_) => {
            position.extract().map_err(|_| wrong_type(position, "a Board or a position as text"))?
        }
    };
    let entry = input::parse(&text).map_err(|error| PositionError::new_err(error.to_string()))?;
    Ok(entry.record.game())
}

pub(crate) fn wrong_type(given: &Bound<'_, PyAny>, wanted: &str) -> PyErr {
    match given.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("expected {wanted}, not {name}")),
        Err(error) => error,
    }
}

pub(crate) fn side_name(side: Color) -> &'static str {
    if side == Color::Black { "black" } else { "white" }
}
