//! How long a loser can put off the next capture or man's step.
//!
//! Distances count the plies to the end, so the quickest win may be one that the 80-ply rule cuts
//! short. This solves the other question for the positions near the root: it lists all that the
//! kings' steps can reach without losing the win, and works back from those that end the stretch.

use std::collections::{HashMap, VecDeque};

use crate::{
    rules::Position,
    tablebase::{
        Tablebases,
        value::{Cell, Detail, Wdl},
    },
};

/// The most positions that are listed, which bounds the time and the memory.
const MAX_POSITIONS: usize = 250_000;

/// The decided positions within reach of a root.
#[derive(Default)]
pub(in crate::tablebase) struct Stretch {
    /// The index of each position in `nodes`, or `None` if the winner has let the win slip there.
    indices: HashMap<Position, Option<u32>>,
    nodes: Vec<Node>,
    /// The positions that draw if they occur once more.
    barred: Vec<Position>,
    horizon: u32,
}

struct Node {
    position: Position,
    /// The fewest plies from the root.
    depth: u32,
    is_expanded: bool,
    /// The steps from here that must be settled before it is: one for the winner, all for the loser.
    open_steps: u32,
    /// The plies until the winner has forced progress, if it can.
    plies: Option<u32>,
}

impl Stretch {
    /// Solves the positions within `horizon` plies of `root`, unless they are too many or
    /// `must_stop` says so first.
    pub(super) fn solve(
        tables: &Tablebases,
        root: Position,
        value: Wdl,
        horizon: u32,
        barred: &[Position],
        must_stop: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let mut stretch = Self { horizon, barred: barred.to_vec(), ..Self::default() };
        let steps = stretch.explore(tables, root, value, must_stop)?;
        stretch.work_back(steps);
        Some(stretch)
    }

    /// Whether it already has the answers that [`Self::solve`] would give.
    pub(super) fn covers(&self, root: &Position, horizon: u32, barred: &[Position]) -> bool {
        let is_inside = |node: &Node| node.is_expanded && node.depth + horizon <= self.horizon;
        self.barred == barred && self.node(root).is_some_and(is_inside)
    }

    /// The plies in which the winner can force a capture, a man's step or the end, counting that.
    pub(super) fn plies(&self, position: &Position) -> Option<u32> {
        self.node(position)?.plies
    }

    fn node(&self, position: &Position) -> Option<&Node> {
        Some(&self.nodes[(*self.indices.get(position)?)? as usize])
    }

    /// Lists the positions breadth first, and gives the steps between them as (to, from).
    fn explore(
        &mut self,
        tables: &Tablebases,
        root: Position,
        value: Wdl,
        must_stop: &dyn Fn() -> bool,
    ) -> Option<Vec<(u32, u32)>> {
        let value_of =
            |position: &Position| tables.cell(position, Detail::Values).ok().map(Cell::wdl);
        let unexplored = |position, depth| Node {
            position,
            depth,
            is_expanded: false,
            open_steps: 0,
            plies: None,
        };
        self.indices.extend(self.barred.iter().map(|&position| (position, None)));
        self.indices.entry(root).or_insert(Some(0));
        self.nodes.push(unexplored(root, 0));
        let (mut steps, mut index) = (Vec::new(), 0);
        while let Some(&Node { position, depth, .. }) = self.nodes.get(index) {
            if self.nodes.len() > MAX_POSITIONS || index % 256 == 255 && must_stop() {
                return None;
            }
            let is_winner = (value == Wdl::Win) == (position.turn() == root.turn());
            let keeps_win = |next: &Position| !is_winner || value_of(next) == Some(Wdl::Loss);
            let moves = position.legal_moves();
            let king_steps = || moves.iter().filter(|&&mv| position.is_reversible(mv));
            let ends_here = if is_winner {
                moves.iter().any(|&mv| !position.is_reversible(mv) && keeps_win(&position.play(mv)))
            } else {
                king_steps().next().is_none()
            };
            let is_expanded = depth < self.horizon && (!ends_here || index == 0);
            let open_steps = if is_winner { 1 } else { king_steps().count() as u32 };
            let plies = ends_here.then_some(u32::from(!moves.is_empty()));
            self.nodes[index] = Node { position, depth, is_expanded, open_steps, plies };
            for next in king_steps().filter(|_| is_expanded).map(|&mv| position.play(mv)) {
                let to = *self.indices.entry(next).or_insert_with(|| {
                    keeps_win(&next).then(|| {
                        self.nodes.push(unexplored(next, depth + 1));
                        self.nodes.len() as u32 - 1
                    })
                });
                steps.extend(to.map(|to| (to, index as u32)));
            }
            index += 1;
        }
        Some(steps)
    }

    /// Settles the positions in the order of their plies, so the winner gets the first that one of
    /// its steps reaches, and the loser the last.
    fn work_back(&mut self, mut steps: Vec<(u32, u32)>) {
        steps.sort_unstable();
        let with_plies = |plies| {
            (0..)
                .zip(&self.nodes)
                .filter(move |(_, node)| node.plies == Some(plies))
                .map(move |(index, _)| (index, plies))
        };
        let mut settled: VecDeque<(u32, u32)> = with_plies(0).chain(with_plies(1)).collect();
        while let Some((to, plies)) = settled.pop_front() {
            let first = steps.partition_point(|step| step.0 < to);
            for &(_, from) in steps[first..].iter().take_while(|step| step.0 == to) {
                let node = &mut self.nodes[from as usize];
                if node.plies.is_none() {
                    node.open_steps -= 1;
                    if node.open_steps == 0 {
                        node.plies = Some(plies + 1);
                        settled.push_back((from, plies + 1));
                    }
                }
            }
        }
    }
}
