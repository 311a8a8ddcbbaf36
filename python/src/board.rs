//! `Board`.

use std::collections::BTreeMap;

use pyo3::{
    exceptions::{PyIndexError, PyTypeError},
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
    PositionError,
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
