//! The traps that a move sets: its pressure, with the replies behind it.

use serde::Serialize;
use whilter_game::{
    rules::{Game, Move, Position},
    score::{Assessment, Score},
};

use super::{Engine, Limits, Line, Purpose, ShallowSearch};
use crate::{book::Book, search::holds};

/// The plies of a refutation that are worth reading.
const REFUTATION_PLIES: usize = 7;

/// What a move leaves the opponent to find.
///
/// ```
/// use whilter_engine::{Engine, Limits};
/// use whilter_game::{notation::parse_move, rules::Game};
///
/// let game = Game::new("W:WK22,K27:B13,K14,K15".parse()?);
/// let mv = parse_move(game.position(), "27-23")?;
/// let traps = Engine::new()?.traps(&game, mv, &Limits::depth(8));
/// assert!(!traps.holds.is_empty() && (0.0..1.0).contains(&traps.pressure));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Traps {
    /// The chance that a fallible opponent goes wrong at once, from 0 to 1.
    pub pressure: f64,
    /// The replies that keep the opponent's result, best first.
    pub holds: Vec<Move>,
    /// The likeliest of the others, if there are any.
    pub trap: Option<WrongReply>,
}

/// A reply that gives away the opponent's result.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WrongReply {
    /// The reply.
    #[serde(rename = "move")]
    pub mv: Move,
    /// What it leaves to the side that set the trap.
    #[serde(flatten)]
    pub value: Assessment,
    /// The play that punishes it.
    pub refutation: Vec<Move>,
}

impl Traps {
    /// From a line for each reply, best first, and the [`odds`](ShallowSearch::odds) of each.
    pub fn new(replies: &[Line], odds: &[(Move, f64)]) -> Self {
        let best = replies.first().map_or(Score::DRAW, |line| line.score);
        let (good, wrong): (Vec<_>, Vec<_>) =
            replies.iter().partition(|line| holds(line.score, best));
        let chance = |line: &Line| odds.iter().find(|it| it.0 == line.pv[0]).map_or(0.0, |it| it.1);
        let likeliest = wrong.iter().copied().max_by(|a, b| chance(a).total_cmp(&chance(b)));
        Self {
            // Rounded, since `exp` differs in its last bits between systems.
            pressure: (1000.0 * wrong.iter().fold(0.0, |sum, line| sum + chance(line))).round()
                / 1000.0,
            holds: good.iter().map(|line| line.pv[0]).collect(),
            trap: likeliest.map(|line| WrongReply {
                mv: line.pv[0],
                value: Assessment { score: -line.score, proven: line.proven.map(|it| -it) },
                refutation: line.pv[1..].iter().copied().take(REFUTATION_PLIES).collect(),
            }),
        }
    }
}

impl Book {
    /// The traps of the move that led to `position`, by the book's scores. Out of book it sets none.
    pub fn traps(&self, position: &Position, opponent: &mut ShallowSearch) -> Traps {
        let line = |it| Line::valued(self.value(position, it), self.line(position, it.mv));
        Traps::new(&Vec::from_iter(self.moves(position).iter().map(line)), &opponent.odds(position))
    }
}

impl Engine {
    /// Searches every reply to `mv` within `limits`. A move that ends the game sets no traps.
    pub fn traps(&mut self, game: &Game, mv: Move, limits: &Limits) -> Traps {
        let mut after = game.clone();
        after.push(mv);
        if after.outcome().is_some() {
            return Traps::default();
        }
        let search_moves = after.position().distinct_moves().to_vec();
        let (purpose, lines) = (Purpose::Analysis, Some(search_moves.len()));
        let report =
            self.search(&after, &Limits { purpose, lines, search_moves, ..limits.clone() });
        Traps::new(&report.lines, &ShallowSearch::new(self.evaluation()).odds(after.position()))
    }
}
