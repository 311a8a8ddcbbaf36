//! The pieces on the board and the side to move.

use super::{Bitboard, Color, Move, Square};

/// The most pieces that a side can have.
pub const MAX_PIECES_PER_SIDE: u32 = 12;

/// A man or king of either side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Its owner.
    pub color: Color,
    /// Whether it is crowned.
    pub king: bool,
}

/// Why pieces do not make a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// Two pieces share a square.
    #[error("square {0} is used twice")]
    SquareUsedTwice(Square),
    /// A square is marked as a king's but holds no piece.
    #[error("square {0} has a crown but no piece")]
    CrownWithoutPiece(Square),
    /// A man stands where it would have been crowned.
    #[error("a {0} man cannot stand on square {1}, its king row (a king is written K{1})")]
    UncrownedMan(Color, Square),
    /// A side has more than [`MAX_PIECES_PER_SIDE`].
    #[error("{0} has {1} pieces, more than {MAX_PIECES_PER_SIDE}")]
    TooManyPieces(Color, u32),
}

/// A board and the side to move, in 16 bytes. It parses from and prints as PDN FEN.
///
/// ```
/// use whilter_game::rules::{Color, Position};
///
/// let position: Position = "B:W26,27:B22".parse()?;
/// let after = position.play(position.legal_moves()[0]);
/// assert_eq!(after.to_string(), "W:W27:BK31");
/// assert_eq!(after.turn(), Color::White);
/// # Ok::<(), whilter_game::notation::FenError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    // Kept by role rather than by colour, so that one body of code serves both sides.
    ours: Bitboard,
    theirs: Bitboard,
    kings: Bitboard,
    turn: Color,
}

impl Position {
    /// The position at the start of a game.
    pub const START: Self =
        Self::from_roles(Bitboard(0x0000_0FFF), Bitboard(0xFFF0_0000), Bitboard(0), Color::Black);

    /// A position from each side's pieces and the squares that hold kings.
    pub fn new(
        black: Bitboard,
        white: Bitboard,
        kings: Bitboard,
        turn: Color,
    ) -> Result<Self, PositionError> {
        if let Some(square) = (black & white).first() {
            return Err(PositionError::SquareUsedTwice(square));
        }
        if let Some(square) = (kings & !(black | white)).first() {
            return Err(PositionError::CrownWithoutPiece(square));
        }
        for (color, pieces) in [(Color::Black, black), (Color::White, white)] {
            if let Some(square) = (pieces & !kings & color.king_row()).first() {
                return Err(PositionError::UncrownedMan(color, square));
            }
            if pieces.count() > MAX_PIECES_PER_SIDE {
                return Err(PositionError::TooManyPieces(color, pieces.count()));
            }
        }
        Ok(match turn {
            Color::Black => Self::from_roles(black, white, kings, turn),
            Color::White => Self::from_roles(white, black, kings, turn),
        })
    }

    /// A position from pieces that are known to be valid; `ours` belong to `turn`.
    #[inline(always)]
    pub const fn from_roles(
        ours: Bitboard,
        theirs: Bitboard,
        kings: Bitboard,
        turn: Color,
    ) -> Self {
        Self { ours, theirs, kings, turn }
    }

    /// The side to move.
    #[inline(always)]
    pub const fn turn(&self) -> Color {
        self.turn
    }

    /// The pieces of the side to move.
    #[inline(always)]
    pub const fn ours(&self) -> Bitboard {
        self.ours
    }

    /// The pieces of the side that waits.
    #[inline(always)]
    pub const fn theirs(&self) -> Bitboard {
        self.theirs
    }

    /// The men and kings of one side.
    #[inline(always)]
    pub fn pieces(&self, color: Color) -> Bitboard {
        if color == self.turn { self.ours } else { self.theirs }
    }

    /// The kings of both sides.
    #[inline(always)]
    pub const fn kings(&self) -> Bitboard {
        self.kings
    }

    /// The men of both sides.
    #[inline(always)]
    pub fn men(&self) -> Bitboard {
        self.occupied() & !self.kings
    }

    /// Every square that holds a piece.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.ours | self.theirs
    }

    /// The number of pieces of both sides.
    #[inline(always)]
    pub fn piece_count(&self) -> u32 {
        self.occupied().count()
    }

    /// The piece on a square.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let color = Color::ALL.into_iter().find(|&color| self.pieces(color).contains(square))?;
        Some(Piece { color, king: self.kings.contains(square) })
    }

    /// The position after `mv`, which must be one of [`legal_moves`](Self::legal_moves).
    /// [`Game::play`](super::Game::play) checks that; this does not.
    #[inline(always)]
    #[must_use]
    pub fn play(&self, mv: Move) -> Self {
        let from = mv.from().bit();
        let to = mv.to().bit();
        debug_assert!((self.ours & from).any(), "the piece is not ours");
        debug_assert!((self.occupied() & !from & to).is_empty(), "it lands on another");
        debug_assert!((mv.captured() & !self.theirs).is_empty(), "it takes what is not theirs");
        let crowned = if (self.kings & from).any() { to } else { to & self.turn.king_row() };
        Self {
            ours: self.theirs & !mv.captured(),
            theirs: self.ours & !from | to,
            kings: self.kings & !(from | mv.captured()) | crowned,
            turn: !self.turn,
        }
    }

    /// Whether `mv` is a king's step: the only kind that can be taken back, and that counts
    /// toward a draw.
    #[inline(always)]
    pub fn is_reversible(&self, mv: Move) -> bool {
        !mv.is_capture() && self.kings.contains(mv.from())
    }

    /// The same game seen from the other chair: the board turned and the colours swapped.
    #[inline(always)]
    #[must_use]
    pub fn mirrored(&self) -> Self {
        Self::from_roles(
            self.ours.rotated(),
            self.theirs.rotated(),
            self.kings.rotated(),
            !self.turn,
        )
    }

    /// The same board with the other side to move.
    #[inline(always)]
    pub fn passed(&self) -> Self {
        Self::from_roles(self.theirs, self.ours, self.kings, !self.turn)
    }

    /// A well-mixed hash. The position is so small that two multiplications beat keeping a
    /// Zobrist key up to date.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        let fold = |word: u64, factor: u64| {
            let product = u128::from(word) * u128::from(factor);
            product as u64 ^ (product >> 64) as u64
        };
        let pieces = u64::from(self.ours.0) | u64::from(self.theirs.0) << 32;
        let rest = u64::from(self.kings.0) << 1 | self.turn as u64;
        let mixed = fold(pieces, 0x9E37_79B9_7F4A_7C15) ^ rest.wrapping_mul(0xD6E8_FEB8_6659_FD93);
        fold(mixed, 0xA076_1D64_78BD_642F)
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::START
    }
}
