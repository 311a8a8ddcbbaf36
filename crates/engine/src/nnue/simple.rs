//! The starting evaluation, which plays the games that the first network learns from.

use whilter_game::rules::{Bitboard, Position};

/// Squares 1 to 3, which keep the opponent from crowning.
const BACK_ROW: Bitboard = Bitboard(0x0000_0007);
/// Squares 10, 11, 14, 15, 18, 19, 22 and 23.
const CENTRE: Bitboard = Bitboard(0x0066_6600);

/// Material, the back row and the centre, in hundredths of a man for the side to move.
#[inline(always)]
pub(super) fn evaluate(position: &Position) -> i32 {
    let worth = |color, back_row: Bitboard| {
        let pieces = position.pieces(color);
        let kings = pieces & position.kings();
        100 * pieces.count()
            + 30 * kings.count()
            + 6 * (pieces & !kings & back_row).count()
            + 3 * (pieces & CENTRE).count()
    };
    let [black, white] = whilter_game::rules::Color::ALL;
    let lead = worth(black, BACK_ROW) as i32 - worth(white, BACK_ROW.rotated()) as i32;
    // A lead counts for more as the board empties, so the side ahead trades.
    let lead = lead * 40 / (20 + position.piece_count() as i32);
    if position.turn() == black { lead } else { -lead }
}
