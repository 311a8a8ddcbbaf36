//! The ballots of a deck, to choose from.

use serde::{Deserialize, Serialize};

use super::{Answer, Call, Path, Refusal, position::opening_in_words};
use whilter_game::{
    ballots::{self, Deck},
    notation::excerpt,
    rules::Game,
};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct DeckName {
    deck: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Ballot {
    name: String,
    opening: String,
    path: Path,
}

pub(super) fn list(_: &Call, DeckName { deck }: DeckName) -> Answer<Vec<Ballot>> {
    let unknown = || Refusal::bad(format!("there is no deck called '{}'", excerpt(&deck)));
    let describe = |ballot: &Game| Ballot {
        name: ballots::eleven_man_name(ballot.position()).unwrap_or_else(|| ballots::name(ballot)),
        opening: opening_in_words(ballot),
        path: Path {
            start: ballot.start().to_string(),
            moves: ballot.moves().iter().map(ToString::to_string).collect(),
        },
    };
    Ok(Deck::named(&deck).ok_or_else(unknown)?.ballots().iter().map(describe).collect())
}
