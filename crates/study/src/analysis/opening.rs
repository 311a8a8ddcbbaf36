//! What a game's opening is called.

use std::collections::HashMap;

use once_cell::sync::Lazy;
use serde::Serialize;

use whilter_game::{
    ballots::{self, Deck, Opening},
    notation::pdn::{Item, Record},
    rules::{Game, Position},
};

/// No ballot has more plies.
const BALLOT_PLIES: usize = 3;

static BALLOTS: Lazy<HashMap<Position, String>> = Lazy::new(|| {
    let decks = [
        (Deck::TwoMove, "Two-move"),
        (Deck::ThreeMoveAll, "Three-move"),
        (Deck::ElevenMan, "Eleven-man"),
    ];
    let named = decks.into_iter().flat_map(|(deck, kind)| {
        deck.ballots().into_iter().map(move |ballot| {
            (*ballot.position(), format!("{kind} ballot {}", ballots::name(&ballot)))
        })
    });
    named.collect()
});

/// The ways in which players refer to an opening. The fields are keys of the JSON.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub(super) struct Naming {
    /// The longest ballot that the game's first positions reach, in whatever order of moves.
    opening: Option<&'static str>,
    opening_name: Option<&'static str>,
    /// Its number among the three-move ballots.
    ballot: Option<usize>,
}

impl Naming {
    pub(super) fn of(record: &Record) -> Self {
        // What follows a fresh set-up is another game.
        let items = record.main.items.iter().take_while(|item| !matches!(item, Item::Setup(_)));
        let mut game = Game::new(*record.start());
        items.for_each(|item| item.apply_to(&mut game));
        let early = game.positions().iter().take(BALLOT_PLIES + 1);
        let Opening { ballot, name } = Opening::of(&game);
        Self {
            opening: early.rev().find_map(|position| BALLOTS.get(position)).map(String::as_str),
            opening_name: name,
            ballot,
        }
    }

    /// The name has a tag of its own, since collections and matches often fill `Opening` already.
    pub(super) fn tags(&self) -> [(&'static str, Option<&'static str>); 2] {
        [("Opening", self.opening), ("OpeningName", self.opening_name)]
    }
}
