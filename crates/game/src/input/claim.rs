//! What a problem's author claims: its result, the moves to find or avoid, and its solution.

use std::fmt;

use serde::Serialize;

use crate::{
    notation::{
        MoveError, join_moves, parse_move,
        pdn::{GameResult, Item, Record},
    },
    rules::{Color, Move, Position},
    score::Wdl,
};

/// What is claimed of a position. It prints as it is written in a list, without its solution.
///
/// ```
/// use whilter_game::{input::Claim, score::Wdl};
///
/// let position = "B:WK19,K27:B12,K28".parse()?;
/// let claim = Claim::parse(&position, "Black to play, White to win")?;
/// assert_eq!(claim.value, Some(Wdl::Loss));
/// assert_eq!(Claim::parse(&position, "Draw study")?, Claim::default());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Claim {
    /// The stated result, for the side to move.
    pub value: Option<Wdl>,
    /// The keys: each `bm`, or the first move of the solution.
    pub best: Vec<Move>,
    /// Each `am`: a move that is said to be wrong.
    pub avoid: Vec<Move>,
    /// The moves of both sides, if the problem is a game.
    pub solution: Vec<Move>,
}

/// Why the words beside a position cannot be claimed of it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClaimError {
    /// A move after `bm` or `am` is wrong.
    #[error(transparent)]
    Move(#[from] MoveError),
    /// The words give the move to this side, and the position gives it to the other.
    #[error("the words say that {0} is to play, but in the position it is the other side's turn")]
    Turn(Color),
    /// Two results are stated.
    #[error("both a {0} and a {1} are stated for the side to move")]
    Contradiction(Wdl, Wdl),
}

impl Claim {
    /// Finds `bm MOVE...`, `am MOVE...`, `win`, `draw`, `loss`, `White wins`, `Black to play and
    /// draw` and the like. A result among other words, as in `Payne's draw`, is part of a name.
    pub fn parse(position: &Position, text: &str) -> Result<Self, ClaimError> {
        let unquoted = Vec::from_iter(text.split('"').step_by(2)).join(";").to_lowercase();
        let spaced = unquoted
            .replace([',', '(', ')'], " , ")
            .replace(": ", " , ")
            .replace([';', '|'], " ; ");
        let words = spaced.split_whitespace().map(|word| word.trim_end_matches(['.', '!', '?']));
        let words = Vec::from_iter(words);
        let is_number = |word: &str| word.starts_with(char::is_numeric);
        let is_stop = |word: &str| is_number(word) || [",", ";", "-", "–"].contains(&word);

        let mut claim = Self::default();
        let mut list = None;
        for (index, &word) in words.iter().enumerate() {
            let (before, after) = (&words[..index], &words[index + 1..]);
            match (word, &mut list) {
                ("bm", _) => list = Some(&mut claim.best),
                ("am", _) if before.last() != Some(&"i") => list = Some(&mut claim.avoid),
                (",", _) => {}
                (_, Some(moves)) if word != ";" && (moves.is_empty() || is_number(word)) => {
                    moves.push(parse_move(position, word)?);
                }
                _ => list = None,
            }
            if let (Some(side), ["to", "play" | "move", ..]) = (side_named(word), after)
                && side != position.turn()
            {
                return Err(ClaimError::Turn(side));
            }
            let side = match before {
                [.., "play" | "plays" | "move" | "moves", "and"] => Some(position.turn()),
                [.., last] if is_stop(last) => Some(position.turn()),
                [.., side, "to"] | [.., side] => side_named(side),
                [] => Some(position.turn()),
            };
            let ends_claim = after.first().is_none_or(|&next| {
                is_stop(next) || ["bm", "am", "in", "by", "with"].contains(&next)
            });
            if let (Some(side), Some(value), true) = (side, value_named(word), ends_claim) {
                let value = if side == position.turn() { value } else { -value };
                if let Some(other) = claim.value.replace(value).filter(|&other| other != value) {
                    return Err(ClaimError::Contradiction(other, value));
                }
            }
        }
        Ok(claim)
    }

    /// Whether nothing is claimed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

fn side_named(word: &str) -> Option<Color> {
    match word {
        "black" | "red" => Some(Color::Black),
        "white" => Some(Color::White),
        _ => None,
    }
}

fn value_named(word: &str) -> Option<Wdl> {
    match word {
        "win" | "wins" => Some(Wdl::Win),
        "draw" | "draws" | "drawn" => Some(Wdl::Draw),
        "loss" | "lose" | "loses" => Some(Wdl::Loss),
        _ => None,
    }
}

impl From<&Record> for Claim {
    /// The main line is the solution, up to any new set-up. The `Result` is the stated result, and
    /// a set-up position without one may state it in the words of its `Event`.
    fn from(record: &Record) -> Self {
        let start = record.start();
        let title = record.tag("Event").filter(|_| *start != Position::START);
        let worded = title.and_then(|title| Self::parse(start, title).ok()).unwrap_or_default();
        let items = record.main.items.iter().take_while(|item| !matches!(item, Item::Setup(_)));
        let solution = Vec::from_iter(items.filter_map(Item::as_move));
        let won_by = |side| Some(if side == start.turn() { Wdl::Win } else { Wdl::Loss });
        let value = match record.result() {
            GameResult::BlackWins => won_by(Color::Black),
            GameResult::WhiteWins => won_by(Color::White),
            GameResult::Draw => Some(Wdl::Draw),
            GameResult::Unknown => worded.value,
        };
        let best = solution.first().map_or(worded.best, |&key| vec![key]);
        Self { value, best, avoid: worded.avoid, solution }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |name, moves: &[Move]| {
            (!moves.is_empty()).then(|| format!("{name} {}", join_moves(moves, " ")))
        };
        let value = self.value.map(|value| value.to_string());
        let parts = [list("bm", &self.best), list("am", &self.avoid), value];
        f.pad(&Vec::from_iter(parts.into_iter().flatten()).join("; "))
    }
}

#[cfg(test)]
mod tests {
    use crate::input::{Reader, Unit};

    fn claimed(file: &str) -> String {
        let entry = Reader::new(file.as_bytes(), Unit::Position).next().unwrap().unwrap();
        entry.problem().map_or_else(|error| error.to_string(), |problem| problem.claim.to_string())
    }

    #[test]
    fn claims_are_found_among_other_words() {
        for (note, claim) in [
            ("24 Draw.", "draw"),
            ("bm 11-15, 9-14! am 9-13; id \"a win\"", "bm 11-15 9-14; am 9-13"),
            ("bm 11-15 win 1946", "bm 11-15; win"),
            ("bm 11-15; win", "bm 11-15; win"),
            ("Black to play and win", "win"),
            ("Gould 12, Red to move and draw", "draw"),
            ("Black to play, White to win", "loss"),
            ("(Black to play; White wins)", "loss"),
            ("Black wins", "win"),
            ("White loses in 5", "win"),
            ("White to draw", "draw"),
            ("Payne's draw", ""),
            ("Draw study", ""),
            ("Black wins a piece", ""),
            ("bm 11-15 # draw", "bm 11-15"),
            ("by Wyllie", ""),
        ] {
            assert_eq!(claimed(&format!("Draw study\tB:W21-32:B1-12\t{note}")), claim, "{note}");
        }
    }

    #[test]
    fn a_claim_that_cannot_hold_is_refused() {
        for (note, cause) in [
            ("bm 11-14", "11-14 is illegal"),
            ("bm e4 draw", "'e4' is not a move"),
            ("White to play and win", "White is to play"),
            ("win; White wins", "both a win and a loss"),
        ] {
            assert!(claimed(&format!("B:W21-32:B1-12 {note}")).contains(cause), "{note}");
        }
    }

    #[test]
    fn a_game_claims_its_result_and_its_first_move() {
        let fen = "[FEN \"W:WK19,K23:B12,K28\"]";
        assert_eq!(claimed(&format!("{fen} 1... 23-27 28-32 0-1")), "bm 23-27; win");
        assert_eq!(claimed(&format!("[Result \"1-0\"]{fen} *")), "loss");
        assert_eq!(claimed(&format!("[Event \"White to play and win\"]{fen} *")), "win");
        assert_eq!(claimed(&format!("[Event \"Draw study\"]{fen} *")), "");
    }
}
