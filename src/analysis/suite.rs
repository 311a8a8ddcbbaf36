//! Problems: positions with an expected move or value, and whether the engine finds it.

use std::{fmt, time::Duration};

use crate::{
    engine::{Control, Engine, Event, Limits, Report},
    input::{self, Query},
    notation::{
        join_moves, parse_move,
        pdn::{GameResult, Record},
    },
    rules::{Color, Game, Move, Position},
    score::Score,
};

/// The result of best play for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Value {
    Win,
    Draw,
    Loss,
}

impl Value {
    const ALL: [Self; 3] = [Self::Win, Self::Draw, Self::Loss];

    fn name(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Draw => "draw",
            Self::Loss => "loss",
        }
    }

    /// The result that `score` makes more likely than not, or else a draw.
    fn of(score: Score) -> Self {
        match score.chances() {
            chances if chances.win > 500 => Self::Win,
            chances if chances.loss > 500 => Self::Loss,
            _ => Self::Draw,
        }
    }
}

/// All that an answer must meet. It prints as it is written in a file.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Expected {
    /// One of these must be chosen, unless there are none.
    best: Vec<Move>,
    avoid: Vec<Move>,
    value: Option<Value>,
}

impl Expected {
    /// Finds `bm MOVE...`, `am MOVE...`, `win`, `draw` or `loss` after a position. A value among
    /// other words, as in `Payne's draw`, is part of a name.
    pub(crate) fn parse(query: &Query) -> Result<Self, String> {
        let mut expected = Self::default();
        let unquoted = query.claims.split('"').step_by(2);
        for clause in unquoted.flat_map(|text| text.split(';')) {
            let words = clause.split([' ', '\t', ',']).filter(|word| !word.is_empty());
            expected.read_clause(query.game.position(), words)?;
        }
        if expected == Self::default() {
            return Err("nothing is expected: add bm MOVE, am MOVE, win, draw or loss".to_owned());
        }
        Ok(expected)
    }

    fn read_clause<'a>(
        &mut self,
        position: &Position,
        words: impl Iterator<Item = &'a str>,
    ) -> Result<(), String> {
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
                    moves.push(parse_move(position, word).map_err(|error| error.to_string())?);
                }
                _ => {
                    list = None;
                    let begins_claim = words[..index].last().is_none_or(|before| is_number(before));
                    let named = Value::ALL.into_iter().find(|value| value.name() == word);
                    self.value = self.value.or(named.filter(|_| begins_claim && ends_claim));
                }
            }
        }
        Ok(())
    }

    /// A problem in PDN expects the first move of its solution, or without one, its result.
    pub(crate) fn of_record(record: &Record) -> Result<(Query, Self), String> {
        let first = input::queries(record).next().unwrap_or_default();
        let value = match (record.result(), record.start().turn()) {
            _ if first.played.is_some() => None,
            (GameResult::Unknown, _) => return Err("no move or result to expect".to_owned()),
            (GameResult::Draw, _) => Some(Value::Draw),
            (GameResult::BlackWins, Color::Black) | (GameResult::WhiteWins, Color::White) => {
                Some(Value::Win)
            }
            _ => Some(Value::Loss),
        };
        let expected = Self { best: first.played.into_iter().collect(), avoid: Vec::new(), value };
        let note = record.tag("Event").unwrap_or_default().to_owned();
        Ok((Query { note, played: None, ..first }, expected))
    }

    fn is_met(&self, position: &Position, report: &Report) -> bool {
        // Two routes of one capture are the same answer.
        let reached = report.best_move().map(|mv| position.play(mv));
        let chosen = |&mv: &Move| Some(position.play(mv)) == reached;
        (self.best.is_empty() || self.best.iter().any(chosen))
            && !self.avoid.iter().any(chosen)
            && self.value.is_none_or(|value| value == Value::of(report.score()))
    }

    /// Searches, and if the answer is right, also tells since when it has been.
    pub(crate) fn attempt(
        &self,
        engine: &mut Engine,
        game: &Game,
        limits: &Limits,
    ) -> (Report, Option<Duration>) {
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
        (report, since)
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |name, moves: &[Move]| {
            (!moves.is_empty()).then(|| format!("{name} {}", join_moves(moves, " ")))
        };
        let value = self.value.map(|value| value.name().to_owned());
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
        Expected::parse(&query).map_or_else(|error| error, |expected| expected.to_string())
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
