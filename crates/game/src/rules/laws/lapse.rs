//! Moves that miss a capture or leave one unfinished, and what they lay open.

use crate::rules::{Bitboard, Direction, Move, Position, Square};

/// Every move that would be a lapse here: none unless there is a capture.
pub fn lapses(position: &Position) -> Vec<Move> {
    let mut moves = Vec::new();
    if position.has_capture() {
        position.for_each_step(|step| moves.push(step));
        for part in position.legal_moves().into_iter().flat_map(beginnings) {
            if !moves.contains(&part) {
                moves.push(part);
            }
        }
    }
    moves
}

/// The capture as far as each of its landing squares but the last.
fn beginnings(capture: Move) -> impl Iterator<Item = Move> {
    let stops = capture.route().skip(1).take(capture.captured().count() as usize - 1);
    stops.scan(Move::step(capture.from(), capture.from()), |part, stop| {
        let way = Direction::ALL.into_iter().find(|&way| part.to().jump(way) == stop)?;
        *part = part.then_jump(part.to().bit().step(way), stop, way);
        Some(*part)
    })
}

/// The captures that should have been played in place of `lapse`.
///
/// A player is free to choose among captures, so one that was begun need only be finished.
pub(super) fn captures_owed(before: &Position, lapse: Move) -> Vec<Move> {
    let is_owed = |&capture: &Move| !lapse.is_capture() || beginnings(capture).any(|p| p == lapse);
    before.legal_moves().into_iter().filter(is_owed).collect()
}

/// Where the pieces that should have taken stand after `lapse`.
pub(super) fn huffable(before: &Position, lapse: Move) -> Bitboard {
    let now_on = |square| if square == lapse.from() { lapse.to() } else { square };
    captures_owed(before, lapse).into_iter().map(|capture| now_on(capture.from())).collect()
}

/// The position without the waiting side's piece on `square`. A huff is not a move.
pub(super) fn huffed(position: &Position, square: Square) -> Position {
    let theirs = position.theirs() & !square.bit();
    let kings = position.kings() & !square.bit();
    Position::from_roles(position.ours(), theirs, kings, position.turn())
}
