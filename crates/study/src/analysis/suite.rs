//! Problems: positions with an expected move or value, and whether the engine finds it.

use std::{fmt, time::Duration};

use whilter_engine::{Control, Engine, Event, Limits, Report};
use whilter_game::{
    input::{self, Query},
    notation::{
        MoveError, join_moves, parse_move,
        pdn::{GameResult, Record},
    },
    rules::{Color, Game, Move, Position},
    score::Score,
};
use whilter_tables::Wdl;

/// The result that `score` makes more likely than not, or else a draw.
fn likely_result(score: Score) -> Wdl {
    match score.chances() {
        chances if chances.win > 500 => Wdl::Win,
        chances if chances.loss > 500 => Wdl::Loss,
        _ => Wdl::Draw,
    }
}

/// Why a position is no problem.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum ProblemError {
    #[error("nothing is expected: add bm MOVE, am MOVE, win, draw or loss")]
    NoClaim,
    #[error("no move or result to expect")]
    NoSolution,
    #[error(transparent)]
    Move(#[from] MoveError),
}

/// How a problem went.
#[derive(Debug)]
pub struct Attempt {
    /// Since when the answer has been right, if it is.
    pub solved_after: Option<Duration>,
    pub flaw: Option<Flaw>,
}

/// What is proven to be wrong with the problem itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The stated result is not the true one, or the key does not keep it.
    Refuted,
    /// This move keeps the result too.
    SecondKey(Move),
}

impl Flaw {
    pub fn name(self) -> &'static str {
        match self {
            Self::Refuted => "refuted",
            Self::SecondKey(_) => "second_key",
        }
    }

    pub fn second_key(self) -> Option<Move> {
        if let Self::SecondKey(mv) = self { Some(mv) } else { None }
    }
}

/// All that an answer must meet. It prints as it is written in a file.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Expected {
    /// One of these must be chosen, unless there are none.
    best: Vec<Move>,
    avoid: Vec<Move>,
    value: Option<Wdl>,
    /// The result that a problem states beside its solution, which the search need not show.
    stated: Option<Wdl>,
}

impl Expected {
    /// Finds `bm MOVE...`, `am MOVE...`, `win`, `draw` or `loss` after a position. A value among
    /// other words, as in `Payne's draw`, is part of a name.
    pub fn parse(query: &Query) -> Result<Self, ProblemError> {
        let mut expected = Self::default();
        let unquoted = query.claims.split('"').step_by(2);
        for clause in unquoted.flat_map(|text| text.split(';')) {
            let words = clause.split([' ', '\t', ',']).filter(|word| !word.is_empty());
            expected.read_clause(query.game.position(), words)?;
        }
        if expected == Self::default() {
            return Err(ProblemError::NoClaim);
        }
        Ok(expected)
    }

    fn read_clause<'a>(
        &mut self,
        position: &Position,
        words: impl Iterator<Item = &'a str>,
    ) -> Result<(), MoveError> {
        let words =
            Vec::from_iter(words.map(|word| word.trim_end_matches(['.', '!', '?']).to_lowercase()));
        let words = Vec::from_iter(words.iter().map(String::as_str));
        let mover = position.turn().to_string().to_lowercase();
        let words = match &words[..] {
            [side, "to", "play" | "move", "and", terms @ ..]
                if side.replace("red", "black") == mover =>
            {
                terms
            }
            all => all,
        };
        let is_number = |word: &str| word.starts_with(char::is_numeric);
        let mut list = None;
        for (index, &word) in words.iter().enumerate() {
            let ends_claim = words
                .get(index + 1)
                .is_none_or(|&next| is_number(next) || ["bm", "am", "in", "by"].contains(&next));
            match (word, &mut list) {
                ("bm", _) => list = Some(&mut self.best),
                ("am", _) => list = Some(&mut self.avoid),
                (_, Some(moves)) if moves.is_empty() || is_number(word) => {
                    moves.push(parse_move(position, word)?);
                }
                _ => {
                    list = None;
                    let begins_claim = words[..index].last().is_none_or(|before| is_number(before));
                    let named = [Wdl::Win, Wdl::Draw, Wdl::Loss]
                        .into_iter()
                        .find(|it| it.to_string() == word);
                    self.value = self.value.or(named.filter(|_| begins_claim && ends_claim));
                }
            }
        }
        Ok(())
    }

    /// A problem in PDN expects the first move of its solution, or without one, its result.
    pub fn of_record(record: &Record) -> Result<(Query, Self), ProblemError> {
        let first = input::queries(record).next().unwrap_or_default();
        let stated = match (record.result(), record.start().turn()) {
            (GameResult::Unknown, _) if first.played.is_none() => {
                return Err(ProblemError::NoSolution);
            }
            (GameResult::Unknown, _) => None,
            (GameResult::Draw, _) => Some(Wdl::Draw),
            (GameResult::BlackWins, Color::Black) | (GameResult::WhiteWins, Color::White) => {
                Some(Wdl::Win)
            }
            _ => Some(Wdl::Loss),
        };
        let value = stated.filter(|_| first.played.is_none());
        let expected =
            Self { best: Vec::from_iter(first.played), avoid: Vec::new(), value, stated };
        let note = record.tag("Event").unwrap_or_default().to_owned();
        Ok((Query { note, played: None, ..first }, expected))
    }

    fn is_met(&self, position: &Position, report: &Report) -> bool {
        // Two routes of one capture are the same answer.
        let reached = report.best_move().map(|mv| position.play(mv));
        let chosen = |&mv: &Move| Some(position.play(mv)) == reached;
        (self.best.is_empty() || self.best.iter().any(chosen))
            && !self.avoid.iter().any(chosen)
            && self.value.is_none_or(|value| value == likely_result(report.score()))
    }

    /// Searches, and holds the problem itself against whatever that proves.
    pub fn attempt(&self, engine: &mut Engine, game: &Game, limits: &Limits) -> (Report, Attempt) {
        let mut since = None;
        let mut note = |report: &Report| {
            since = self.is_met(game.position(), report).then(|| since.unwrap_or(report.time));
        };
        let report = engine.search_with(game, limits, &Control::new(), |event| {
            if let Event::Progress(report) = event {
                note(report);
            }
        });
        note(&report);
        let flaw = self.flaw(engine, game, limits, &report);
        let solved_after = match flaw {
            Some(Flaw::Refuted) => None,
            // The engine's move is as good as the key, unless the problem rules it out.
            Some(Flaw::SecondKey(mv))
                if report.best_move() == Some(mv) && !self.avoid.contains(&mv) =>
            {
                since.or(Some(report.time))
            }
            _ => since,
        };
        (report, Attempt { solved_after, flaw })
    }

    fn flaw(
        &self,
        engine: &mut Engine,
        game: &Game,
        limits: &Limits,
        report: &Report,
    ) -> Option<Flaw> {
        let truth = report.proven?;
        if self.value.or(self.stated).is_some_and(|stated| stated != truth) {
            return Some(Flaw::Refuted);
        }
        let position = game.position();
        let chosen = report.best_move().filter(|_| truth != Wdl::Loss)?;
        let keys = if self.best.is_empty() { vec![chosen] } else { self.best.clone() };
        let is_key = |mv: &Move| keys.iter().any(|&key| position.play(key) == position.play(*mv));
        let mut best_of = |search_moves: Vec<Move>| {
            let limits = Limits { search_moves, ..limits.clone() };
            let report = engine.search(game, &limits);
            report.best_move().zip(report.proven)
        };
        if !is_key(&chosen) {
            let (_, of_key) = best_of(keys.clone())?;
            return Some(if of_key == truth { Flaw::SecondKey(chosen) } else { Flaw::Refuted });
        }
        let others: Vec<Move> =
            position.legal_moves().into_iter().filter(|mv| !is_key(mv)).collect();
        let (other, of_other) = (!others.is_empty()).then(|| best_of(others))??;
        (of_other == truth).then_some(Flaw::SecondKey(other))
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |name, moves: &[Move]| {
            (!moves.is_empty()).then(|| format!("{name} {}", join_moves(moves, " ")))
        };
        let value = self.value.map(|value| value.to_string());
        let parts = [list("bm", &self.best), list("am", &self.avoid), value];
        f.pad(&parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expected(note: &str) -> String {
        let line = format!("Draw study\tB:W21-32:B1-12\t{note}");
        let mut entries = input::Reader::new(line.as_bytes(), input::Unit::Position);
        let query = entries.next().unwrap().unwrap().queries().next().unwrap();
        Expected::parse(&query)
            .map_or_else(|error| error.to_string(), |expected| expected.to_string())
    }

    #[test]
    fn expectations_are_found_among_other_words() {
        assert_eq!(expected("24 Draw."), "draw");
        assert_eq!(expected("bm 11-15, 9-14! am 9-13; id \"a win\""), "bm 11-15 9-14; am 9-13");
        assert_eq!(expected("bm 11-15 win 1946"), "bm 11-15; win");
        assert_eq!(expected("Black to play and win"), "win");
        for name in ["Payne's draw", "Draw study", "# draw"] {
            assert_eq!(expected(&format!("bm 11-15\t{name}")), "bm 11-15");
        }
        assert!(expected("bm 11-14").contains("11-14 is illegal"));
        assert!(expected("bm e4 draw").contains("'e4' is not a move"));
        assert!(expected("by Wyllie").starts_with("nothing is expected"));
    }
}
