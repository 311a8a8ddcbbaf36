//! CheckerBoard's board: an array of piece codes.

use std::ffi::c_int;

use anyhow::{Context, bail, ensure};
use whilter::rules::{Bitboard, Color, Piece, Position, Square};

/// Indexed `[x][y]`, from Black's left corner.
pub(crate) type Board = [[c_int; 8]; 8];

const WHITE: c_int = 1;
const BLACK: c_int = 2;
const MAN: c_int = 4;
const KING: c_int = 8;
const EMPTY: c_int = 0;

/// Each place in the array, with its square if it is a dark one.
fn places() -> impl Iterator<Item = (usize, usize, Option<Square>)> {
    (0..8).flat_map(|x| (0..8).map(move |y| (x.into(), y.into(), Square::at(y, 7 - x))))
}

fn color(code: c_int) -> Option<Color> {
    match code {
        WHITE => Some(Color::White),
        BLACK => Some(Color::Black),
        _ => None,
    }
}

fn piece(code: c_int) -> Option<Piece> {
    let kind = code & !(WHITE | BLACK);
    let color = color(code & (WHITE | BLACK))?;
    [MAN, KING].contains(&kind).then_some(Piece { color, king: kind == KING })
}

fn code(Piece { color, king }: Piece) -> c_int {
    (if color == Color::White { WHITE } else { BLACK }) | (if king { KING } else { MAN })
}

/// The position on `board`, with the side whose code is `turn` to move.
pub(crate) fn read(board: &Board, turn: c_int) -> anyhow::Result<Position> {
    let Some(turn) = color(turn) else {
        bail!("the side to move must be 1 (White) or 2 (Black), not {turn}");
    };
    let [mut black, mut white, mut kings] = [Bitboard::EMPTY; 3];
    for (x, y, square) in places() {
        let code = board[x][y];
        let Some(square) = square.filter(|_| code != EMPTY) else {
            ensure!(code == EMPTY, "the light square [{x}][{y}] is not empty");
            continue;
        };
        let piece =
            piece(code).with_context(|| format!("{code} on square {square} is no piece"))?;
        *(if piece.color == Color::Black { &mut black } else { &mut white }) |= square.bit();
        if piece.king {
            kings |= square.bit();
        }
    }
    Ok(Position::new(black, white, kings, turn)?)
}

pub(crate) fn write(position: &Position) -> Board {
    let mut board = Board::default();
    for (x, y, square) in places() {
        board[x][y] = square.and_then(|square| position.piece_at(square)).map_or(EMPTY, code);
    }
    board
}
