//! What players call an opening: its ballot's number and its traditional name.

use std::fmt;

use once_cell::sync::Lazy;

use super::{Deck, from_the_start};
use crate::{
    notation::join_moves,
    rules::{Game, Position},
};

static BALLOTS: Lazy<Vec<Game>> = Lazy::new(|| Deck::ThreeMoveAll.ballots());
static NAMED: Lazy<Vec<(Game, &str)>> = Lazy::new(|| {
    let lines = include_str!("../../book/names.txt").lines().filter(|line| !line.starts_with('#'));
    let pairs = lines.filter_map(|line| line.split_once(':'));
    pairs.map(|(moves, name)| (from_the_start(moves.split_whitespace()), name.trim())).collect()
});

/// The opening of a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Opening {
    /// Its place among the 174 three-move ballots, from 1.
    pub(crate) ballot: Option<usize>,
    /// The last traditional name that it has had.
    pub(crate) name: Option<&'static str>,
}

impl Opening {
    pub(crate) fn of(game: &Game) -> Self {
        // A game that is set up at a known opening is taken to have come by that opening's moves.
        let mut known = NAMED.iter().map(|(line, _)| line).chain(BALLOTS.iter());
        let lead_in = known.find(|line| line.position() == game.start());
        let positions = || lead_in.into_iter().chain([game]).flat_map(Game::positions);
        let ballot = |position: &Position| BALLOTS.iter().position(|it| it.position() == position);
        let name = |position: &Position| NAMED.iter().find(|(it, _)| it.position() == position);
        Self {
            ballot: positions().find_map(ballot).map(|index| index + 1),
            name: positions().rev().find_map(name).map(|&(_, name)| name),
        }
    }

    /// The moves of the ballot with this number, or of the opening with this name.
    pub(crate) fn find(number_or_name: &str) -> Option<Game> {
        if let Ok(number) = number_or_name.trim().parse::<usize>() {
            return BALLOTS.get(number.checked_sub(1)?).cloned();
        }
        let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let wanted = letters(number_or_name);
        NAMED.iter().find(|(_, name)| letters(name) == wanted).map(|(game, _)| game.clone())
    }
}

impl fmt::Display for Opening {
    /// Such as `ballot 120 (11-15 22-18 15x22), Single Corner`, or nothing.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ballot = self.ballot.map(|number| {
            format!("ballot {number} ({})", join_moves(BALLOTS[number - 1].moves(), " "))
        });
        f.write_str(&Vec::from_iter(ballot.as_deref().into_iter().chain(self.name)).join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_leads_to_a_position_of_that_name() {
        for (_, name) in NAMED.iter() {
            let set_up = Game::new(*Opening::find(&name.to_uppercase()).unwrap().position());
            assert_eq!(Opening::of(&set_up).name, Some(*name));
        }
    }

    #[test]
    fn a_ballot_has_a_number_and_the_name_of_its_family() {
        let first = Opening::of(&Game::new(*Opening::find("1").unwrap().position()));
        assert_eq!(first.to_string(), "ballot 1 (9-13 21-17 5-9), Edinburgh");
        assert_eq!(Opening::of(&Game::default()), Opening::default());
        assert!(
            ["0", "175", "", "Sicilian", "Cross 8-11"]
                .iter()
                .all(|text| Opening::find(text).is_none())
        );
    }
}
