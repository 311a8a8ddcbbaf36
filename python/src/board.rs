//! `Board` and `Move`.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use pyo3::{
    exceptions::{PyIndexError, PyTypeError},
    prelude::*,
    types::{PyString, PyType},
};
use whilter::{
    analysis::Svg,
    ballots::Opening,
    input,
    notation::{Diagram, parse_move, pdn::GameResult},
    rules::{self, Color, DrawRule, Game, Outcome, Position},
};

use crate::{MoveError, PositionError};

/// A legal move of some position. `str(move)` is its notation, such as `11-15` or `2x11x18`.
#[pyclass(module = "whilter", frozen)]
pub(crate) struct Move {
    mv: rules::Move,
    /// Where it was played, which gives its text a meaning when it is unpickled.
    position: Position,
}

impl Move {
    pub(crate) fn of(position: &Position, mv: rules::Move) -> Self {
        Self { mv, position: *position }
    }

    /// `moves`, played one after another from `start`.
    pub(crate) fn line(start: &Position, moves: &[rules::Move]) -> Vec<Self> {
        let play = |position: &mut Position, &mv| {
            Some(Self::of(&std::mem::replace(position, position.play(mv)), mv))
        };
        moves.iter().scan(*start, play).collect()
    }
}

#[pymethods]
impl Move {
    #[new]
    fn new(text: &Bound<'_, PyAny>, board: &Bound<'_, PyAny>) -> PyResult<Self> {
        let position = *game_of(board)?.position();
        Ok(Self::of(&position, legal_move(&position, text)?))
    }

    /// The square that the piece leaves, and then each one that it lands on.
    #[getter]
    fn route(&self) -> Vec<u32> {
        self.mv.route().map(|square| square.number().into()).collect()
    }

    /// The squares of the pieces that it takes, in ascending order.
    #[getter]
    fn captured(&self) -> Vec<u32> {
        self.mv.captured().into_iter().map(|square| square.number().into()).collect()
    }

    /// Whether it takes a piece.
    #[getter]
    fn is_capture(&self) -> bool {
        self.mv.is_capture()
    }

    fn __str__(&self) -> String {
        self.mv.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Move {}>", self.mv)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.mv == other.mv
    }

    fn __hash__(&self) -> u64 {
        hash((self.mv.from().number(), self.mv.to().number()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String, String)) {
        (py.get_type::<Self>(), (self.mv.to_string(), self.position.to_string()))
    }
}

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
        let position = self.0.position();
        position.legal_moves().into_iter().map(|mv| Move::of(position, mv)).collect()
    }

    /// The moves played so far, as a new list.
    #[getter]
    fn move_stack(&self) -> Vec<Move> {
        Move::line(self.0.start(), self.0.moves())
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
    fn push<'py>(&mut self, r#move: &Bound<'py, PyAny>) -> PyResult<Bound<'py, Move>> {
        let position = *self.0.position();
        let mv = legal_move(&position, r#move)?;
        self.0.play(mv).map_err(|error| MoveError::new_err(error.to_string()))?;
        // Making a new object would take as long as the move.
        match r#move.cast::<Move>() {
            Ok(own) if own.get().position == position => Ok(own.clone()),
            _ => Bound::new(r#move.py(), Move::of(&position, mv)),
        }
    }

    /// Takes back the last move, and returns it.
    fn pop(&mut self) -> PyResult<Move> {
        let mv = self.0.undo().ok_or_else(|| PyIndexError::new_err("no move has been played"))?;
        Ok(Move::of(self.0.position(), mv))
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
        hash(self.0.position())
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

/// The move of `position` that a `Move` or a text stands for.
pub(crate) fn legal_move(position: &Position, given: &Bound<'_, PyAny>) -> PyResult<rules::Move> {
    let text = match given.cast::<Move>().map(Bound::get) {
        Ok(own) if own.position == *position => return Ok(own.mv),
        Ok(other) => other.mv.to_string(),
        Err(_) => given
            .cast::<PyString>()
            .map_err(|_| wrong_type(given, "a Move or its text"))?
            .to_string(),
    };
    parse_move(position, &text).map_err(|error| MoveError::new_err(error.to_string()))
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

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
