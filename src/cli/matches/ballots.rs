//! The ballots that a user names: a deck, or positions in any form.

use anyhow::{Result, ensure};

use crate::cli::{files::Tally, positions};
use whilter_game::{
    ballots::Deck,
    input::{Failure, Input, Place, Unit},
    rules::Game,
};

/// The ballots, each cut to at most `plies`, and whether any had to be reported and left out.
pub(super) fn load(source: &str, plies: Option<usize>) -> Result<(Vec<Game>, bool)> {
    let found: Vec<_> = match Deck::named(source) {
        Some(deck) => deck.ballots().into_iter().map(|game| Ok((Place::default(), game))).collect(),
        None => positions::entries(&Input::new([source]), Unit::Position)
            .map(|read| read.map(|entry| (entry.place, entry.record.game())))
            .collect(),
    };
    let (mut ballots, mut tally) = (Vec::new(), Tally::default());
    for ballot in found {
        match ballot.and_then(|(place, game)| playable(place, game, plies)) {
            Ok(game) => ballots.push(game),
            Err(failure) => tally.fail(&failure, None)?,
        }
    }
    ensure!(
        !ballots.is_empty(),
        "{source} is not {}, and holds no opening that can be played",
        Deck::NAMES
    );
    Ok((ballots, tally.failed > 0))
}

fn playable(place: Place, mut game: Game, plies: Option<usize>) -> Result<Game, Failure> {
    while plies.is_some_and(|plies| game.moves().len() > plies) {
        game.undo();
    }
    match game.outcome() {
        None => Ok(game),
        Some(_) => Err(Failure { place, error: "the game is already over".into() }),
    }
}
