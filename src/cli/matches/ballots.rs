//! The ballots that a user names: a deck, or a file in any form that `analyse` reads.

use std::{io::Read, path::Path};

use anyhow::{Result, ensure};

use crate::{
    analysis::{
        place::{Failure, Place, placed_games},
        question,
    },
    ballots::Deck,
    cli::files::{Found, Input, Tally, read_each},
    notation::{Text, pdn::Reader},
    rules::Game,
};

/// The ballots, each cut to at most `plies`, and whether any had to be reported and left out.
pub(super) fn load(source: &str, plies: Option<usize>) -> Result<(Vec<Game>, bool)> {
    let found: Found<Game> = match Deck::named(source) {
        Some(deck) => Box::new(deck.ballots().into_iter().map(|game| Ok((Place::default(), game)))),
        None => {
            let exists = source == "-" || Path::new(source).exists();
            ensure!(
                exists,
                "{source} is not three-move, three-move-all, two-move, eleven-man or a file"
            );
            read_each(&Input::list(&[source.into()])?, "opening", read)
        }
    };
    let (mut ballots, mut tally) = (Vec::new(), Tally::default());
    for ballot in found {
        match ballot.and_then(|(place, game)| playable(place, game, plies)) {
            Ok(game) => ballots.push(game),
            Err(failure) => tally.fail(&failure, None)?,
        }
    }
    ensure!(!ballots.is_empty(), "{source} holds no opening that can be played");
    Ok((ballots, tally.failed > 0))
}

fn read(input: &Input, source: Box<dyn Read + Send>) -> Found<Game> {
    let mut text = Text::new(source);
    if input.is_named_pdn() || question::looks_like_pdn(&mut text) {
        let records = placed_games(Reader::from_text(text));
        Box::new(records.map(|found| found.map(|(place, record)| (place, record.game()))))
    } else {
        let lines = question::from_lines(text);
        Box::new(lines.map(|found| found.map(|(place, question)| (place, question.game))))
    }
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
