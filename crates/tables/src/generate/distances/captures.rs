//! The distances of positions with a capture, which follow at once from smaller endings.
//!
//! A row of a block fixes every piece but the waiter's kings. Rather than look for captures in each
//! cell, this supposes a king wherever one could be jumped, and then gives each route's value to
//! all the cells in which that route is legal. The board is seen from the waiter's chair.

use arrayvec::ArrayVec;

use crate::{
    at_full_speed,
    generate::known::{Failure, Known},
    index::{Formation, rank, sets_of},
    value::Cell,
};
use whilter_game::rules::{Bitboard, Color, Direction};

/// Fills a matrix with a row for each set of the mover's kings: [`Cell::ILLEGAL`] where pieces
/// overlap, the value where the mover must capture, and [`Cell::BLANK`] elsewhere.
pub(super) fn fill_forced(
    known: &Known,
    mover: Formation,
    waiter: Formation,
    out: &mut [Cell],
) -> Result<(), Failure> {
    let their_kings = sets_of(waiter.kings);
    let men = mover.men.rotated();
    at_full_speed(
        #[inline(always)]
        || {
            for (cells, kings) in out.chunks_mut(their_kings.len()).zip(sets_of(mover.kings)) {
                Row { known, men, kings: kings.rotated(), waiter }.fill(their_kings, cells)?;
            }
            Ok(())
        },
    )
}

/// What the cells of a row have in common.
struct Row<'a> {
    known: &'a Known<'a>,
    men: Bitboard,
    kings: Bitboard,
    waiter: Formation,
}

/// A capture under way, and what it supposes about the waiter's kings.
#[derive(Clone, Copy)]
struct RowRoute {
    at: Bitboard,
    men_left: Bitboard,
    kings_left: u8,
    kings_taken: Bitboard,
    landings: Bitboard,
}

/// The square jumped and the square landed on, for each way to go on; unused ways are empty.
type Jumps = [(Bitboard, Bitboard); 4];

impl Row<'_> {
    #[inline(always)]
    fn fill(&self, their_kings: &[Bitboard], cells: &mut [Cell]) -> Result<(), Failure> {
        let ours = self.men | self.kings;
        if (self.men & self.kings | ours & self.waiter.men).any() {
            cells.fill(Cell::ILLEGAL);
            return Ok(());
        }
        let taken = ours | self.waiter.men;
        for (cell, &kings) in cells.iter_mut().zip(their_kings) {
            *cell = if (kings & taken).any() { Cell::ILLEGAL } else { Cell::BLANK };
        }
        let mut jumpers = ours;
        if self.waiter.kings == 0 {
            let near = |direction| self.waiter.men.step(direction);
            let [a, b, c, d] = Direction::ALL;
            jumpers &= near(a) | near(b) | near(c) | near(d);
        }
        for from in jumpers {
            self.follow_routes(from.bit(), cells)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn follow_routes(&self, from: Bitboard, cells: &mut [Cell]) -> Result<(), Failure> {
        let friends = (self.men | self.kings) ^ from;
        let is_king = (self.kings & from).any();
        let mut routes = ArrayVec::<RowRoute, 32>::new();
        routes.push(RowRoute {
            at: from,
            men_left: self.waiter.men,
            kings_left: self.waiter.kings,
            kings_taken: Bitboard::EMPTY,
            landings: Bitboard::EMPTY,
        });
        while let Some(route) = routes.pop() {
            let open = !(friends | route.men_left);
            let may_hold_king = open & !(self.waiter.men | route.kings_taken);
            let prey =
                route.men_left | Bitboard(if route.kings_left > 0 { may_hold_king.0 } else { 0 });
            let mut jumps = Jumps::default();
            for direction in Direction::ALL {
                let over = route.at.step(direction) & prey;
                let to = over.step(direction) & open;
                if to.any() && (is_king || !direction.is_down()) {
                    jumps[direction as usize] = (over, to);
                    let king = over & !route.men_left;
                    routes.push(RowRoute {
                        at: to,
                        men_left: route.men_left & !over,
                        kings_left: route.kings_left - u8::from(king.any()),
                        kings_taken: route.kings_taken | king,
                        landings: route.landings | to,
                    });
                }
            }
            if route.landings.any() {
                let crowned = if is_king { route.at } else { route.at & Color::White.king_row() };
                let men = self.men & !from | route.at ^ crowned;
                let kings = self.kings & !from | crowned;
                self.end_route(route, &jumps, men, kings, cells)?;
            }
        }
        Ok(())
    }

    /// Offers the route's value to each cell in which it is open and cannot go on.
    #[inline(always)]
    fn end_route(
        &self,
        route: RowRoute,
        jumps: &Jumps,
        men: Bitboard,
        kings: Bitboard,
        cells: &mut [Cell],
    ) -> Result<(), Failure> {
        let survivors = Formation::new(route.men_left, route.kings_left);
        let king_sets = sets_of(survivors.kings);
        let outcomes = if survivors.pieces() == 0 {
            &[Cell::NO_MOVE][..]
        } else {
            let kings = rank(kings.rotated());
            let block = self.known.block(survivors, Formation::new(men.rotated(), kings.size))?;
            &block[kings.number * king_sets.len()..][..king_sets.len()]
        };
        let offer = Offer { route, jumps: *jumps };
        if route.kings_taken.is_empty() {
            for ((cell, &kings), &outcome) in cells.iter_mut().zip(king_sets).zip(outcomes) {
                cell.0 = cell.0.max(offer.value(kings, outcome).0);
            }
        } else {
            for (&kings, &outcome) in king_sets.iter().zip(outcomes) {
                let cell = &mut cells[rank(kings | route.kings_taken).number];
                cell.0 = cell.0.max(offer.value(kings, outcome).0);
            }
        }
        Ok(())
    }
}

/// A route that may be a whole move.
struct Offer {
    route: RowRoute,
    jumps: Jumps,
}

impl Offer {
    /// Its value if the surviving `kings` make it a legal move, and otherwise [`Cell::BLANK`].
    #[inline(always)]
    fn value(&self, kings: Bitboard, outcome: Cell) -> Cell {
        let theirs = kings | self.route.men_left;
        let mut refused = (kings & (self.route.landings | self.route.kings_taken)).any();
        for (over, to) in self.jumps {
            refused |= (theirs & over).any() & (theirs & to).is_empty();
        }
        Cell(outcome.before().0.min(Cell::WIN_IN_ONE.0) * u8::from(!refused))
    }
}
