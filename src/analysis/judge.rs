//! Judges one move by the winning chances that it gives away.

use serde::Serialize;

use crate::{
    engine::{Engine, Limits, Source},
    rules::{Game, Move, Position},
    score::Score,
};

/// The share of the point that a side can expect, in thousandths: a draw counts half.
pub(crate) fn expectation(score: Score) -> u32 {
    let chances = score.chances();
    chances.win + chances.draw / 2
}

/// What is said of a move, from harmless to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Forced,
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Verdict {
    /// The mark and the name of a fault.
    pub(crate) fn fault(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Forced | Self::Best | Self::Good => None,
            Self::Inaccuracy => Some(("?!", "An inaccuracy")),
            Self::Mistake => Some(("?", "A mistake")),
            Self::Blunder => Some(("??", "A blunder")),
        }
    }
}

/// A move that was played, beside the best one. Both scores are for the side that moved.
#[derive(Clone, Debug)]
pub(crate) struct Judgement {
    pub(crate) position: Position,
    pub(crate) played: Move,
    pub(crate) score: Score,
    /// The best move and the play after it.
    pub(crate) best_line: Vec<Move>,
    pub(crate) best_score: Score,
    pub(crate) source: Source,
}

impl Judgement {
    /// Searches the position, and then `played` alone if that was not the engine's choice.
    pub(crate) fn new(engine: &mut Engine, game: &Game, played: Move, limits: &Limits) -> Self {
        let position = *game.position();
        let mut best = engine.search(game, limits);
        let mut score = best.score();
        if best.best_move().map(|mv| position.play(mv)) != Some(position.play(played)) {
            // To the same depth, or the two scores would not be comparable.
            let depth = Some(best.depth).filter(|_| best.source == Source::Search);
            let alone = Limits {
                search_moves: vec![played],
                depth: depth.or(limits.depth),
                ..limits.clone()
            };
            let report = engine.search(game, &alone);
            score = report.score();
            if score >= best.score() {
                best = report;
            }
        }
        let (best_score, source) = (best.score(), best.source);
        let best_line = best.lines.into_iter().next().map_or_else(|| vec![played], |line| line.pv);
        Self { position, played, score, best_line, best_score, source }
    }

    /// The expectation given away, in thousandths. Turning a draw into a loss costs 500.
    pub(crate) fn loss(&self) -> u32 {
        expectation(self.best_score).saturating_sub(expectation(self.score))
    }

    pub(crate) fn verdict(&self) -> Verdict {
        match self.loss() {
            _ if self.position.legal_moves().len() == 1 => Verdict::Forced,
            _ if self.score == self.best_score => Verdict::Best,
            ..100 => Verdict::Good,
            100..200 => Verdict::Inaccuracy,
            200..300 => Verdict::Mistake,
            300.. => Verdict::Blunder,
        }
    }
}
