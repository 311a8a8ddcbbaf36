//! The rules of English checkers: the board, legal moves, and how a game ends.

mod bitboard;
mod color;
mod game;
mod generate;
pub mod laws;
mod moves;
mod position;
mod square;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

pub use bitboard::{Bitboard, Squares};
pub use color::Color;
pub use game::{DrawRule, Game, IllegalMove, Outcome, QUIET_PLY_LIMIT};
pub use moves::MAX_MOVES;
pub use moves::{Move, MoveList};
pub use position::{MAX_PIECES_PER_SIDE, Piece, Position, PositionError};
pub use square::Direction;
pub use square::Square;
