//! One fixed numbering of all moves, for the outputs of a model.
//!
//! A move is its route as its player sees the board, so White's are turned round. Routes are in
//! order of their length and then of their squares. Models depend on that order: never change it.

use std::sync::LazyLock;

use whilter::rules::{Color, Move, Square};

/// The squares' numbers as the digits of one number, which sorts as routes are to be sorted.
type Route = u64;
const BASE: Route = 64;

/// Every route that a piece can take on some board, in order.
static ROUTES: LazyLock<Vec<Route>> = LazyLock::new(|| {
    let mut routes = Vec::new();
    for from in (0..32).map(Square::from_index) {
        let start = extended(0, from);
        routes.extend(diagonals(from).map(|(to, _)| extended(start, to)));
        add_captures(start, from, &mut Vec::new(), &mut routes);
    }
    routes.sort_unstable();
    routes
});

fn extended(route: Route, square: Square) -> Route {
    route * BASE + Route::from(square.number())
}

/// Each neighbour of a square, and the square beyond it.
fn diagonals(from: Square) -> impl Iterator<Item = (Square, Option<Square>)> {
    [(-1, -1), (-1, 1), (1, -1), (1, 1)].into_iter().filter_map(move |(down, right): (i8, i8)| {
        let at = |steps: i8| {
            let row = from.row().checked_add_signed(steps * down)?;
            Square::at(row, from.column().checked_add_signed(steps * right)?)
        };
        Some((at(1)?, at(2)))
    })
}

fn add_captures(route: Route, from: Square, taken: &mut Vec<Square>, routes: &mut Vec<Route>) {
    for (over, to) in diagonals(from) {
        if let Some(to) = to.filter(|_| !taken.contains(&over)) {
            routes.push(extended(route, to));
            taken.push(over);
            add_captures(extended(route, to), to, taken, routes);
            taken.pop();
        }
    }
}

/// How many numbers there are.
pub(crate) fn count() -> usize {
    ROUTES.len()
}

/// The number of a move that `mover` makes.
pub(crate) fn index(mv: Move, mover: Color) -> usize {
    let turn_round = if mover == Color::White { 31 } else { 0 };
    let seen = |square: Square| Square::from_index(square.index() as u32 ^ turn_round);
    let route = mv.route().map(seen).fold(0, extended);
    ROUTES.binary_search(&route).expect("every move's route is numbered")
}
