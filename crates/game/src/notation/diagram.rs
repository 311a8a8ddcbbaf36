//! The board as plain text.

use std::fmt;

use arrayvec::ArrayString;

use super::moves::push_square;
use crate::rules::{Color, Piece, Position, Square};

/// Prints a position beside a key to the square numbers. Kings are capitals.
///
/// ```
/// use whilter_game::{notation::Diagram, rules::Position};
///
/// let text = Diagram(&Position::START).to_string();
/// assert_eq!(text.lines().next(), Some("   b   b   b   b       1   2   3   4"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Diagram<'a>(pub &'a Position);

impl fmt::Display for Diagram<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..8 {
            let mut line = ArrayString::<40>::new();
            for square in (0..8).map(|column| Square::at(row, column)) {
                let letter = |square| self.0.piece_at(square).map_or('.', Piece::letter);
                line.push(' ');
                line.push(square.map_or(' ', letter));
            }
            line.push_str("    ");
            for square in (0..8).map(|column| Square::at(row, column)) {
                let Some(square) = square else {
                    line.push_str("  ");
                    continue;
                };
                line.push_str(if square.number() < 10 { " " } else { "" });
                push_square(&mut line, square);
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        write!(f, "{} to move", self.0.turn())
    }
}

impl Piece {
    /// `b` or `w` for a man, and a capital for a king.
    pub fn letter(self) -> char {
        let letter = if self.color == Color::Black { 'b' } else { 'w' };
        if self.king { letter.to_ascii_uppercase() } else { letter }
    }
}
