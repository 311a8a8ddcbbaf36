//! The depth to conversion: how soon the winner can force a capture, a man's step or the end.
//!
//! Knowing that a game is won does not win it, and even the quickest win may be one that the
//! 40-move rule cuts short. The files [list](super::listed) the long depths of the large blocks, and
//! a [search](super::near) finds the short ones. Any other block is solved again, as the generator
//! did, and the round that decides each cell is its depth. The work can stop at any step, and goes
//! on at the next move.

use super::{
    Halt, HasTime,
    listed::Lists,
    loader::{Block, Draft, Loader, step_time},
    near::Near,
};
use crate::{
    Tablebases,
    bits::Bits,
    index::{Place, Shape, Slice},
    retrograde::{Front, LOST, UNWON},
};
use whilter_game::rules::{Color, Position};

/// The decided words that are written down between looks at the clock.
const WORDS_A_STEP: usize = 256;

/// What has been worked out for the last game, which its next move will usually want.
#[derive(Default)]
pub struct Conversions {
    /// One for each colour as the winner.
    solvers: [Option<Box<Solver>>; 2],
    pub(super) lists: Lists,
    pub(super) near: Near,
}

impl Conversions {
    /// Solves as much as there is time for of the positions that `root`'s kings can reach.
    /// The `barred` positions count as draws.
    ///
    /// A newly barred position costs all the work so far. So if `is_hurried`, when only the
    /// soonest conversion is wanted, it is ignored unless that could lead through it.
    pub(super) fn solve(
        &mut self,
        tables: &Tablebases,
        root: &Position,
        winner: Color,
        (barred, is_hurried): (&[Position], bool),
        horizon: u32,
        has_time: HasTime,
    ) -> Option<&Solver> {
        let turned = if root.turn() == winner { *root } else { root.passed() };
        let block = Place::within(&turned, tables.files.max_pieces())?.block();
        let fits = |it: &Solver| {
            (it.block, it.winner) == (block, winner)
                && (it.barred == barred || is_hurried && it.can_ignore(barred, root))
        };
        for kept in &mut self.solvers {
            kept.take_if(|it| it.block != block && it.block != [block[1], block[0]]);
        }
        let kept = &mut self.solvers[winner.index()];
        // The work itself may show that a position cannot be ignored.
        loop {
            if !kept.as_deref().is_some_and(fits) {
                *kept = Solver::new(block, winner, barred).ok().map(Box::new);
            }
            let solver = kept.as_deref_mut()?;
            if !solver.is_beyond {
                solver.is_beyond = solver.run(tables, horizon, has_time) == Err(Halt::Beyond);
            }
            if fits(solver) {
                break;
            }
        }
        let solver = kept.as_deref()?;
        (solver.depth > 0).then_some(solver)
    }
}

/// One block, with the winner to move and with the loser.
pub(super) struct Solver {
    block: Block,
    winner: Color,
    barred: Vec<Position>,
    loader: Loader,
    drafts: [Draft; 2],
    /// How many of the drafts are ready.
    prepared: usize,
    /// For each side to move, the depth of each decided cell, or 0 if it converts at once. They
    /// are in the order of the scans, which spares a cache miss for each.
    depths: [Vec<u8>; 2],
    /// The depth of the cells that are being written down.
    depth: u32,
    is_written: bool,
    is_final: bool,
    is_beyond: bool,
}

impl Solver {
    fn new(block @ [us, them]: Block, winner: Color, barred: &[Position]) -> Result<Self, Halt> {
        Ok(Self {
            block,
            winner,
            barred: barred.to_vec(),
            loader: Loader::default(),
            drafts: [Draft::new(block)?, Draft::new([them, us])?],
            prepared: 0,
            depths: Default::default(),
            depth: 0,
            is_written: false,
            is_final: false,
            is_beyond: false,
        })
    }

    /// The plies in which the winner forces conversion, counting that move, if that is known.
    pub(super) fn plies(&self, position: &Position) -> Option<u32> {
        let (side, cell) = self.locate(position);
        let front = &self.drafts[side].side.fronts[[UNWON, LOST][side]];
        let is_won = front.values.view().get(cell) == (side == 1);
        let depth = || u32::from(self.depths[side][front.scan_index(cell)]);
        is_won.then(|| depth().max(position.has_move().into()))
    }

    /// Whether, for all that is known yet, the soonest conversion from `root` would be the same
    /// with these positions barred.
    fn can_ignore(&self, barred: &[Position], root: &Position) -> bool {
        let known = |position| (self.depth > 0).then(|| self.plies(position)).flatten();
        let is_ahead =
            |position| known(position).is_some_and(|it| known(root).is_none_or(|root| it < root));
        self.barred.iter().all(|old| barred.contains(old))
            && !barred.iter().any(|new| !self.barred.contains(new) && is_ahead(new))
    }

    /// Whether every position that converts within `plies` is known.
    pub(super) fn is_sure_of(&self, plies: u32) -> bool {
        self.is_final || self.depth + u32::from(self.is_written) > plies
    }

    fn locate(&self, position: &Position) -> (usize, usize) {
        let side = usize::from(position.turn() != self.winner);
        debug_assert_eq!(Place::of(position).block(), [self.block[side], self.block[1 - side]]);
        (side, Place::of(position).cell_in_block())
    }

    fn fronts(drafts: &mut [Draft; 2]) -> [&mut Front; 2] {
        let [winner, loser] = drafts;
        [&mut winner.side.fronts[UNWON], &mut loser.side.fronts[LOST]]
    }

    fn run(&mut self, tables: &Tablebases, horizon: u32, has_time: HasTime) -> Result<(), Halt> {
        let step = step_time(self.block);
        let ensure = |time| has_time(time).then_some(()).ok_or(Halt::OutOfTime);
        while let Some(draft) = self.drafts.get_mut(self.prepared) {
            self.loader.prepare(tables, draft, has_time)?;
            self.prepared += 1;
        }
        if self.depth == 0 {
            ensure(step)?;
            self.begin();
        }
        while !self.is_sure_of(horizon) {
            if self.is_written {
                ensure(step / 2)?;
                // Both sides see only the last round, so that a round is exactly one ply.
                let [winner, loser] = Self::fronts(&mut self.drafts);
                winner.scan_changes(loser);
                loser.scan_changes(winner);
                self.is_final = !winner.has_decided() && !loser.has_decided();
                self.depth += 1;
            }
            self.is_written = false;
            for (front, depths) in Self::fronts(&mut self.drafts).into_iter().zip(&mut self.depths)
            {
                while front.has_decided() {
                    ensure(step / 8)?;
                    front.apply_some(WORDS_A_STEP, |_, index| depths[index] = self.depth as u8);
                }
            }
            self.is_written = true;
        }
        Ok(())
    }

    /// Takes out the barred positions, and settles depths 0 and 1 where no capture or man's step
    /// has: the loser has no king that can move, or the winner leaves it no move at all.
    fn begin(&mut self) {
        self.loader = Loader::default();
        let cells = self.drafts[0].side.cells();
        self.depths = [vec![0; cells], vec![0; cells]];
        for nth in 0..self.barred.len() {
            let (side, cell) = self.locate(&self.barred[nth]);
            Self::fronts(&mut self.drafts)[side].bar(cell);
        }
        let positions = self.drafts[0].side.positions();
        let [winner, loser] = Self::fronts(&mut self.drafts);
        let shape = Shape::of(Slice::holding(self.block[1], self.block[0]));
        let first = shape.block(self.block[1], self.block[0]).start;
        let mut ended = Bits::new(cells);
        loser.scan_all(positions.view());
        loser.apply_some(usize::MAX, |cell, _| {
            if shape.position(first + cell).is_some_and(|position| !position.has_move()) {
                ended.edit().flip(cell);
            }
        });
        winner.scan_all(ended.view());
        winner.apply_some(usize::MAX, |_, _| {});
        self.depth = 1;
        self.is_written = true;
    }
}
