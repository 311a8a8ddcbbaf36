//! The library beside the program.

use whilter::rules::{Color, Piece, Position, Square};

use crate::{
    computer::{Computer, last},
    gui::{NEW_GAME, position},
};

const DEPTH: u32 = 12;

fn hub_board(position: &Position) -> String {
    let letter = |piece: Option<Piece>| match piece.map(|piece| (piece.color, piece.king)) {
        Some((Color::Black, false)) => 'b',
        Some((Color::Black, true)) => 'B',
        Some((Color::White, false)) => 'w',
        Some((Color::White, true)) => 'W',
        None => 'e',
    };
    let squares = (1..=32).filter_map(Square::new).map(|square| position.piece_at(square));
    let turn = Some(Piece { color: position.turn(), king: true });
    [turn].into_iter().chain(squares).map(letter).collect()
}

#[test]
fn all_four_ways_in_give_the_same_move_after_the_same_nodes() {
    let computer = Computer::new();
    let gui = computer.load();
    gui.set(&[&format!("depth {DEPTH}")]);
    for fen in [
        "B:W21-32:B1-12",
        "W:W17,19,21,22,25,26,27,28,30,31:B1,2,3,5,6,7,9,10,11,12",
        "B:WK6,19,21,22,28,32:B3,9,11,12,13,K31",
        "W:WK2,13,20,22,28:B5,11,12,15,K31",
    ] {
        gui.ask("clearhash").unwrap();
        let (mv, _) = gui.play(&position(fen), NEW_GAME);
        let (mv, status) = (mv.to_string(), gui.status());
        let library = (mv.as_str(), last("nodes ", &status));
        for dialect in ["uci", "ugi"] {
            let said = computer
                .run_program(&[], &format!("{dialect}\nposition fen {fen}\ngo depth {DEPTH}\n"));
            assert_eq!((last("bestmove ", &said), last(" nodes ", &said)), library, "{dialect}");
        }
        let board = hub_board(&position(fen));
        let said = computer.run_program(
            &[],
            &format!(
                "hub\nset-param name=turned-board value=false\npos pos={board}\nlevel depth={DEPTH}\ngo think\n"
            ),
        );
        assert_eq!((last("done move=", &said), last(" nodes=", &said)), library, "hub");
    }
}
