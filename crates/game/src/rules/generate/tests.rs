use proptest::prelude::*;

use crate::rules::{
    Bitboard, Color, Position, Square,
    moves::MAX_MOVES,
    testing::{any_position, seeded},
};

/// The square `distance` steps along a diagonal.
fn along(square: Square, (rows, columns): (i8, i8), distance: i8) -> Option<Square> {
    Square::at(
        square.row().checked_add_signed(rows * distance)?,
        square.column().checked_add_signed(columns * distance)?,
    )
}

fn diagonals(position: &Position, from: Square) -> Vec<(i8, i8)> {
    let forward = if position.turn() == Color::Black { 1 } else { -1 };
    let king = position.kings().contains(from);
    let all = [(1, -1), (1, 1), (-1, -1), (-1, 1)];
    all.into_iter().filter(|&(rows, _)| king || rows == forward).collect()
}

type Route = (Vec<Square>, Bitboard);

fn plain_captures(position: &Position, (route, taken): Route, found: &mut Vec<Route>) {
    let from = route[0];
    let at = route[route.len() - 1];
    let mut finished = taken.any();
    for diagonal in diagonals(position, from) {
        if let (Some(over), Some(to)) = (along(at, diagonal, 1), along(at, diagonal, 2))
            && position.piece_at(over).is_some_and(|piece| piece.color != position.turn())
            && !taken.contains(over)
            && (to == from || position.piece_at(to).is_none())
        {
            finished = false;
            plain_captures(position, ([&route[..], &[to]].concat(), taken | over.bit()), found);
        }
    }
    if finished {
        found.push((route, taken));
    }
}

/// The legal moves, found square by square with no shifts.
fn plain_moves(position: &Position) -> Vec<Route> {
    let mut found = Vec::new();
    for from in position.ours() {
        plain_captures(position, (vec![from], Bitboard::EMPTY), &mut found);
    }
    if found.is_empty() {
        for from in position.ours() {
            let targets = diagonals(position, from).into_iter().filter_map(|d| along(from, d, 1));
            let open = targets.filter(|&to| position.piece_at(to).is_none());
            found.extend(open.map(|to| (vec![from, to], Bitboard::EMPTY)));
        }
    }
    found.sort();
    found
}

fn generated_moves(position: &Position) -> Vec<Route> {
    let mut moves: Vec<Route> =
        position.legal_moves().iter().map(|mv| (mv.route().collect(), mv.captured())).collect();
    moves.sort();
    moves
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn agrees_with_a_plain_generator(position in any_position()) {
        let expected = plain_moves(&position);
        prop_assert_eq!(position.has_move(), !expected.is_empty());
        prop_assert_eq!(position.has_capture(), expected.iter().any(|(_, taken)| taken.any()));
        prop_assert!(position.simple_move_count().is_none_or(|count| count as usize == expected.len()));
        prop_assert_eq!(generated_moves(&position), expected);
    }

    #[test]
    fn offers_are_the_steps_whose_piece_can_be_jumped_first(position in any_position()) {
        let mut offers = Vec::new();
        let mut expected = Vec::new();
        position.for_each_offer(|mv| offers.push(mv));
        position.for_each_step(|mv| {
            assert!(position.allows_step(mv));
            let jumps_it = |route: &[Square]| {
                (route[0].row() + route[1].row(), route[0].column() + route[1].column())
                    == (2 * mv.to().row(), 2 * mv.to().column())
            };
            if plain_moves(&position.play(mv)).iter().any(|(route, taken)| taken.any() && jumps_it(route)) {
                expected.push(mv);
            }
        });
        prop_assert_eq!(offers, expected);
    }

    #[test]
    fn moves_lead_to_valid_positions(position in any_position()) {
        for mv in position.legal_moves() {
            let next = position.play(mv);
            let black = next.pieces(Color::Black);
            let white = next.pieces(Color::White);
            prop_assert_eq!(Position::new(black, white, next.kings(), next.turn()), Ok(next));
            prop_assert_eq!(next.piece_count(), position.piece_count() - mv.captured().count());
        }
    }
}

#[test]
fn nine_jumps_keep_their_route() {
    let position: Position = "B:W6,7,8,14,15,16,22,23,24:BK4".parse().unwrap();
    assert!(position.legal_moves().iter().any(|mv| mv.captured().count() == 9));
    assert_eq!(generated_moves(&position), plain_moves(&position));
}

/// A jumper stays on one of four lattices of eight squares, whose links are nine inner squares.
/// The worst case of each, added up, bounds the captures of any position.
#[test]
fn no_position_overflows_a_move_list() {
    let subsets = |set: Bitboard| {
        (0..1u32 << set.count()).map(move |mask| {
            let chosen = set.into_iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1);
            chosen.map(|(_, square)| square).collect::<Bitboard>()
        })
    };
    let lattice = |square: Square| (square.row() % 2, (square.row() + square.column()) % 4);
    let inner =
        |square: Square| (1..7).contains(&square.row()) && (1..7).contains(&square.column());
    let mut bound = 0;
    for wanted in [(0, 1), (0, 3), (1, 1), (1, 3)] {
        let all = Bitboard::FULL.into_iter();
        let stops = all.clone().filter(|&square| lattice(square) == wanted).collect();
        let links = all.filter(|&square| inner(square) && square.row() % 2 != wanted.0).collect();
        let boards = subsets(stops).flat_map(|kings| subsets(links).map(move |prey| (kings, prey)));
        let captures = boards
            .map(|(kings, prey)| Position::from_roles(kings, prey, kings, Color::Black))
            .filter(Position::has_capture)
            .map(|position| position.legal_moves().len());
        bound += captures.max().unwrap();
    }
    assert!((28..=MAX_MOVES).contains(&bound), "{bound}");
}
