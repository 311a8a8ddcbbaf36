//! What players call an opening: its ballot's number and its traditional name.

use std::{collections::HashMap, fmt};

use once_cell::sync::Lazy;

use super::{Deck, from_the_start};
use crate::{
    notation::join_moves,
    rules::{Game, Position},
};

static BALLOTS: Lazy<Vec<Game>> = Lazy::new(|| Deck::ThreeMoveAll.ballots());
static NAMED: Lazy<Vec<(Game, &str)>> = Lazy::new(|| {
    let pairs = listed(include_str!("../../data/names.txt"));
    pairs.map(|(moves, names)| (from_the_start(moves.split_whitespace()), names)).collect()
});
/// Every opening and classic ending, under each of its names.
static BY_NAME: Lazy<HashMap<String, Game>> = Lazy::new(|| {
    let endings = listed(include_str!("../../data/endings.txt"))
        .map(|(fen, names)| (Game::new(fen.parse().expect("the tests read the list")), names));
    let all = NAMED.iter().cloned().chain(endings);
    all.flat_map(|(game, names)| names.split(" = ").map(move |name| (key(name), game.clone())))
        .collect()
});

/// Each line of a list in `book/`: how a position arises, and its names.
fn listed(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "))
}

/// A name without its letter case, punctuation and article.
fn key(name: &str) -> String {
    let name = name.trim().to_lowercase().replace('&', "and");
    name.trim_start_matches("the ").replace(|c: char| !c.is_alphanumeric(), "")
}

/// The opening of a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Opening {
    /// Its place among the 174 three-move ballots, from 1.
    pub ballot: Option<usize>,
    /// The last traditional name that it has had.
    pub name: Option<&'static str>,
}

impl Opening {
    /// The ballot and the name that a game's positions have.
    pub fn of(game: &Game) -> Self {
        // A game that is set up at a known opening is taken to have come by that opening's moves.
        let mut known = NAMED.iter().map(|(line, _)| line).chain(BALLOTS.iter());
        let lead_in = known.find(|line| line.position() == game.start());
        let positions = || lead_in.into_iter().chain([game]).flat_map(Game::positions);
        let ballot = |position: &Position| BALLOTS.iter().position(|it| it.position() == position);
        let name = |position: &Position| NAMED.iter().find(|(it, _)| it.position() == position);
        Self {
            ballot: positions().find_map(ballot).map(|index| index + 1),
            name: positions().rev().find_map(name).and_then(|(_, names)| names.split(" = ").next()),
        }
    }

    /// Whether tournaments do not draw its ballot.
    pub fn is_barred(&self) -> bool {
        static PLAYED: Lazy<Vec<Game>> = Lazy::new(|| Deck::ThreeMove.ballots());
        self.ballot.and_then(Self::numbered).is_some_and(|ballot| !PLAYED.contains(&ballot))
    }

    /// The moves of the three-move ballot with this number.
    pub fn numbered(number: usize) -> Option<Game> {
        BALLOTS.get(number.checked_sub(1)?).cloned()
    }

    /// The moves of every opening that has a name.
    pub fn named_lines() -> impl Iterator<Item = &'static Game> {
        NAMED.iter().map(|(line, _)| line)
    }

    /// The opening or the classic ending with this name.
    pub(crate) fn named(name: &str) -> Option<Game> {
        BY_NAME.get(&key(name)).cloned()
    }
}

impl fmt::Display for Opening {
    /// Such as `ballot 120 (11-15 22-18 15x22), Single Corner`, or nothing.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ballot = self.ballot.map(|number| {
            let barred = if self.is_barred() { "barred " } else { "" };
            format!("{barred}ballot {number} ({})", join_moves(BALLOTS[number - 1].moves(), " "))
        });
        f.write_str(&Vec::from_iter(ballot.as_deref().into_iter().chain(self.name)).join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_leads_to_a_position_of_that_name() {
        for (game, names) in NAMED.iter() {
            for name in names.split(" = ") {
                assert_eq!(Opening::named(&name.to_uppercase()).as_ref(), Some(game), "{name}");
            }
            let set_up = Game::new(*game.position());
            assert_eq!(Opening::of(&set_up).name, names.split(" = ").next());
        }
    }

    #[test]
    fn a_ballot_has_a_number_and_the_name_of_its_family() {
        let first = Opening::of(&Game::new(*Opening::numbered(1).unwrap().position()));
        assert_eq!(first.to_string(), "ballot 1 (9-13 21-17 5-9), Edinburgh");
        assert_eq!(Opening::of(&Game::default()), Opening::default());
        assert_eq!([0, 175].map(Opening::numbered), [None, None]);
        assert_eq!(["", "Sicilian", "Cross 8-11"].map(Opening::named), [None, None, None]);
    }

    #[test]
    fn the_named_ballots_have_their_usual_numbers() {
        for (name, number) in
            [("Twilight Zone", 34), ("the black hole", 60), ("Gemini I", 62), ("Skunk", 174)]
        {
            assert_eq!(Opening::named(name), Opening::numbered(number), "{name}");
        }
    }
}
