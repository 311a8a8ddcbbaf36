//! What was played from a position, and how those games ended.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use serde::Serialize;

use crate::{
    notation::pdn::{GameResult, Record},
    rules::{Move, Position},
};

/// The first time that the main line of a game reaches a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visit {
    /// The game's index in its collection, from 0.
    pub game: usize,
    /// The moves played before it.
    pub ply: usize,
    /// Whether the game has it with the colours reversed.
    pub reversed: bool,
    /// The move that followed, as it is played in the position that was asked about.
    pub next: Option<Move>,
}

impl Visit {
    /// Looks for `position` in one record, which counts as game 0.
    pub fn find(record: &Record, position: &Position, either_colour: bool) -> Option<Self> {
        let mirrored = either_colour.then(|| position.mirrored());
        let fits = |at: &Position| at == position || Some(*at) == mirrored;
        let (index, current) = record.positions().enumerate().find(|(_, at)| fits(at))?;
        let moves = || record.main.steps().map(|(_, item)| item.as_move());
        let (ply, reversed) = (moves().take(index).flatten().count(), current != *position);
        // Of two routes of one capture, the first counts for both.
        let next = moves().nth(index).flatten().and_then(|mv| {
            let after = if reversed { current.play(mv).mirrored() } else { current.play(mv) };
            position.legal_moves().into_iter().find(|&own| position.play(own) == after)
        });
        Some(Self { game: 0, ply, reversed, next })
    }
}

/// A number of games, and how many ended each way. The rest have no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Results {
    /// All of them.
    pub games: u64,
    /// Those that Black won.
    pub black: u64,
    /// Those that were drawn.
    pub draw: u64,
    /// Those that White won.
    pub white: u64,
}

impl Results {
    fn add(&mut self, result: GameResult, reversed: bool) {
        self.games += 1;
        match (result, reversed) {
            (GameResult::BlackWins, false) | (GameResult::WhiteWins, true) => self.black += 1,
            (GameResult::WhiteWins, false) | (GameResult::BlackWins, true) => self.white += 1,
            (GameResult::Draw, _) => self.draw += 1,
            (GameResult::Unknown, _) => {}
        }
    }
}

/// The games that reached a position. Each counts once, for the move that it played there first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exploration {
    /// All of them, also those that ended there.
    pub total: Results,
    /// Each move that was played, most played first.
    pub moves: Vec<(Move, Results)>,
}

impl Exploration {
    /// Counts one more game. If its colours are reversed, so is its result.
    pub fn add(&mut self, visit: &Visit, result: GameResult) {
        self.total.add(result, visit.reversed);
        let Some(next) = visit.next else { return };
        let index = self.moves.iter().position(|&(mv, _)| mv == next).unwrap_or_else(|| {
            self.moves.push((next, Results::default()));
            self.moves.len() - 1
        });
        self.moves[index].1.add(result, visit.reversed);
        self.moves.sort_by_key(|(mv, results)| (Reverse(results.games), mv.from(), mv.to()));
    }
}

/// Explores several positions as games go by, so that no game need be kept.
#[derive(Clone, Debug)]
pub struct Explorer {
    /// What the games so far have done in each position.
    pub found: HashMap<Position, Exploration>,
    either_colour: bool,
}

impl Explorer {
    /// With `either_colour`, a game that has a position with the colours reversed counts too.
    pub fn new(positions: impl Iterator<Item = Position>, either_colour: bool) -> Self {
        Self { found: positions.map(|at| (at, Exploration::default())).collect(), either_colour }
    }

    /// Counts a game in each position that it reaches.
    pub fn add(&mut self, record: &Record) {
        let views =
            record.positions().flat_map(|at| [Some(at), self.either_colour.then(|| at.mirrored())]);
        let reached: HashSet<_> =
            views.flatten().filter(|at| self.found.contains_key(at)).collect();
        for at in reached {
            let visit =
                Visit::find(record, &at, self.either_colour).expect("it is among the positions");
            self.found.entry(at).or_default().add(&visit, record.result());
        }
    }
}
