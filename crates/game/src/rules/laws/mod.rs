//! The Standard Laws: the old code for play over the board, with touch-and-move and the huff.
//!
//! A [`Referee`] watches one game and rules on each [`Act`] of its players. `docs/laws.md` goes
//! through the laws one by one. Everywhere else in the crate, a capture is compulsory.
//!
//! ```
//! use whilter_game::rules::{Color, Game, Square, laws::{Act, Choice, Referee, Ruling}};
//!
//! let square = |number| Square::new(number).unwrap();
//! let mut referee = Referee::new(Game::new("B:W18,32:B1,15".parse()?));
//! // Black could take on 18, and plays something else.
//! let ruling = referee.rule(Color::Black, Act::Play(vec![square(1), square(5)]))?;
//! assert_eq!(ruling, Ruling::Lapse);
//! referee.rule(Color::White, Act::Choose(Choice::Huff(square(15))))?;
//! assert_eq!(referee.position().to_string(), "W:W18,32:B5");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod lapse;
mod referee;
#[cfg(test)]
mod tests;

use std::{fmt, time::Duration};

pub use lapse::lapses;
pub use referee::Referee;
pub(crate) use referee::{Entry, Forfeit};

use super::{Color, Move, Outcome, Square};

/// The time that is left to complete a move once time has been called.
pub const GRACE: Duration = Duration::from_secs(60);
const TIME_FOR_A_MOVE: Duration = Duration::from_secs(5 * 60);
const TIME_FOR_AN_ONLY_CAPTURE: Duration = Duration::from_secs(60);

/// How long a player who has these moves may think before time is called.
pub fn time_to_choose(moves: &[Move]) -> Duration {
    match moves {
        [only] if only.is_capture() => TIME_FOR_AN_ONLY_CAPTURE,
        _ => TIME_FOR_A_MOVE,
    }
}

/// A player's colour in a match: by the `lot`, any random number, in the first game, and then
/// each in turn.
pub fn color_by_lot(lot: u32, games_played: u32) -> Color {
    if (lot ^ games_played) & 1 == 0 { Color::Black } else { Color::White }
}

/// Something that a player does at the board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Act {
    /// Gives notice of arranging the pieces, so that a touch means nothing.
    BeginArranging,
    /// Ends that notice, as the player's next move also does.
    EndArranging,
    /// Touches the piece on this square.
    Touch(Square),
    /// Carries a piece from the first square through the others, and lets go of it.
    Play(Vec<Square>),
    /// Answers the opponent's [`Ruling::Lapse`].
    Choose(Choice),
    /// Has by now spent this long on the turn.
    Delay(Duration),
}

/// What may be done about a capture that was missed or left unfinished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Remove the piece on this square, which should have taken, and then move.
    Huff(Square),
    /// Have the move taken back and the capture made.
    Compel,
    /// Play on.
    LetStand,
}

/// What the referee makes of an act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ruling {
    /// There is nothing to say.
    InOrder,
    /// The piece on this square has been touched, and must be moved.
    MustMove(Square),
    /// A piece that cannot be played was touched. The next such touch forfeits the game.
    Caution,
    /// Time is called, and [`GRACE`] is left.
    Time,
    /// A capture was missed or left unfinished, and the opponent has [`Referee::choices`].
    Lapse,
    /// The player has lost.
    Forfeit(Offence),
}

/// What forfeits a game. It prints as words that can follow "for".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Offence {
    /// The move was not completed in time.
    Delay,
    /// A piece that cannot be played was touched after a caution.
    Touching,
    /// One piece was touched and another was played.
    TouchedPieceLeft,
    /// No piece can move like that, or a compelled capture was not made.
    ImproperMove,
}

impl fmt::Display for Offence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Delay => "not moving within a minute of the call of time",
            Self::Touching => "touching an unplayable piece after a caution",
            Self::TouchedPieceLeft => "not moving the piece touched",
            Self::ImproperMove => "an improper move",
        })
    }
}

/// How a game under the laws ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// As any game can.
    Played(Outcome),
    /// This side forfeited it.
    Forfeit(Color, Offence),
}

/// An act that makes no sense at this point. It has no penalty and changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OutOfOrder {
    /// The game has an [`Ending`].
    #[error("the game is over")]
    GameOver,
    /// Only the other side can do this now.
    #[error("it is not {0}'s turn")]
    NotTheirTurn(Color),
    /// A lapse has not been answered yet.
    #[error("the choice between huffing, compelling and letting stand comes first")]
    ChoiceAwaited,
    /// It is not one of [`Referee::choices`].
    #[error("that choice is not open")]
    NoSuchChoice,
    /// There is nothing to touch.
    #[error("there is no piece on square {0}")]
    EmptySquare(Square),
    /// The route has fewer than two squares.
    #[error("a move needs at least two squares")]
    NoRoute,
}
