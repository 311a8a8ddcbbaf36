//! Where a game was lost, how sure that is, and what to search next in order to be surer.

use std::cmp::Reverse;

use serde::Serialize;

use super::{evaluated::Turn, judge::FAULT};
use whilter_game::{notation::pdn::GameResult, rules::Color};

/// A side that can expect this many thousandths of the point is holding the game.
const HOLDING: u32 = 430;
/// A side that can expect fewer is more likely to lose than not.
const LOSING: u32 = 250;
/// A side that can expect fewer has lost beyond much doubt.
const LOST: u32 = 100;
/// A move that gives away less is not suspected.
const LEAST_SUSPECT_LOSS: u32 = 30;
const MOST_SUSPECTS: usize = 3;
/// No shorter search is believed to show that a position holds.
const CONVINCING_NODES: u64 = 3_000_000;

/// How sure it is that a move lost the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    /// Another move is proven not to lose, and this one is proven to.
    Proven,
    /// A deep search finds a good game before it, and a lost one after it.
    Clear,
    /// The search did not show which move it was.
    Unsettled,
}

/// What is known of where a game was lost.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct TurningPoint {
    pub(super) loser: Color,
    /// The turns that may have lost it, likeliest first; none if the loser still held at the end.
    pub(super) suspects: Vec<usize>,
    pub(super) certainty: Certainty,
}

fn share(turn: &Turn, side: Color) -> u32 {
    let score = turn.best().value.score;
    if turn.game.position().turn() == side { score } else { -score }.expectation()
}

impl TurningPoint {
    /// There is none in a game that was drawn, is still open, or was lost from its first position.
    pub(super) fn find(turns: &[Turn], result: GameResult) -> Option<Self> {
        let end = turns.last().filter(|_| turns.len() > 1)?;
        let loser = match result {
            GameResult::BlackWins => Color::White,
            GameResult::WhiteWins => Color::Black,
            GameResult::Unknown => Color::ALL.into_iter().find(|&it| share(end, it) < LOSING)?,
            GameResult::Draw => return None,
        };
        let unsettled = |suspects| Self { loser, suspects, certainty: Certainty::Unsettled };
        let holding = turns.iter().rposition(|turn| share(turn, loser) >= HOLDING);
        let mut suspects: Vec<usize> = (holding.unwrap_or(0)..turns.len())
            .filter(|&index| turns[index].game.position().turn() == loser)
            .filter(|&index| turns[index].loss() >= LEAST_SUSPECT_LOSS)
            .collect();
        // What is given away in a position that is lost already decides nothing.
        let decisive = |turn: &Turn| turn.loss().min(share(turn, loser).saturating_sub(LOSING));
        suspects.sort_by_key(|&index| Reverse((decisive(&turns[index]), turns[index].loss())));
        let are_decisive = suspects.iter().take_while(|&&index| decisive(&turns[index]) > 0);
        suspects.truncate(are_decisive.count().clamp(1, MOST_SUSPECTS));
        let Some(&likeliest) = suspects.first() else {
            return (share(&turns[0], loser) >= LOSING).then(|| unsettled(suspects));
        };

        let judged = turns[likeliest].judgement()?;
        let stays_lost = turns[likeliest + 1..].iter().all(|turn| share(turn, loser) < LOST);
        let certainty = if Some(likeliest) != holding || !stays_lost {
            Certainty::Unsettled
        } else if judged.proven.and(judged.best_proven).is_some() {
            Certainty::Proven
        } else if turns[likeliest].effort >= CONVINCING_NODES {
            Certainty::Clear
        } else {
            Certainty::Unsettled
        };
        Some(Self { certainty, ..unsettled(suspects) })
    }

    /// The suspects that are worth naming.
    pub(super) fn named(&self, turns: &[Turn]) -> Vec<usize> {
        let is_open = self.certainty == Certainty::Unsettled;
        let rivals = self.suspects.iter().skip(1);
        let rivals = rivals.filter(|&&index| is_open && turns[index].loss() >= FAULT / 2);
        self.suspects.first().into_iter().chain(rivals).copied().collect()
    }
}

/// The turn to search again and its nodes, as shares of a `budget`; `None` once all is checked.
///
/// A short search makes the moves that were not played look too good, since only the game itself
/// has been followed to its end. So each fault is in doubt until a longer search bears it out, and
/// as suspects are cleared the turning point moves back.
pub(super) fn next_search(turns: &[Turn], result: GameResult, budget: u64) -> Option<(usize, u64)> {
    let [check, deep, deepest] = [budget / 48, budget / 12, budget / 2];
    let end = turns.len() - 1;
    let faults: Vec<usize> = (0..end).rev().filter(|&index| turns[index].is_fault()).collect();
    let turning = TurningPoint::find(turns, result);
    let suspects = turning.as_ref().map_or(&[][..], |turning| &turning.suspects);
    let likeliest = &suspects[..suspects.len().min(1)];
    // A game may be given up long before a short search sees why.
    let open_end = turning.iter().filter(|it| share(&turns[end], it.loser) >= LOST).map(|_| end);
    let open_end: Vec<usize> = open_end.collect();
    let is_open = turning.as_ref().is_some_and(|it| it.certainty == Certainty::Unsettled);
    // The winner may have had better than the game's own reply.
    let replies: Vec<usize> = suspects.iter().filter(|_| is_open).map(|index| index + 1).collect();
    let queue: [(&[usize], u64); 9] = [
        (&open_end, deep),
        (suspects, check),
        (&faults, check),
        (likeliest, deep),
        (likeliest, deepest),
        (suspects, deep),
        (&replies, deep),
        (&open_end, deepest),
        (&faults, deep),
    ];
    let doubt = queue.into_iter().find_map(|(wanted, nodes)| {
        wanted.iter().find(|&&index| turns[index].effort < nodes).map(|&index| (index, nodes))
    });
    doubt.or_else(|| next_rival(turns, budget / 6))
}

/// A move that seems sound may have had a better rival, which a short search does not see. So the
/// nodes that are left go to every turn in proportion to its promise, and to none beyond `most`.
fn next_rival(turns: &[Turn], most: u64) -> Option<(usize, u64)> {
    let open = turns.iter().enumerate().filter(|(_, it)| it.effort < most && it.promise() > 0);
    let (index, turn) = open.rev().min_by_key(|(_, it)| it.effort / it.promise())?;
    let nodes = turn.effort.max(1).saturating_mul(4);
    Some((index, if nodes > most / 2 { most } else { nodes }))
}
