//! Ballots from a user's file.

use crate::{
    notation::{FenReader, pdn},
    rules::Game,
};

/// The ballots of a file of FENs or of PDN games, with a message in place of each faulty one.
pub(crate) fn read_ballots(file: &[u8]) -> Vec<Result<Game, String>> {
    let playable = |game: Game, place: String| match game.outcome() {
        None => Ok(game),
        Some(_) => Err(format!("{place}: the game is already over")),
    };
    let positions: Vec<_> = FenReader::new(file)
        .map(|line| {
            let line = line.map_err(|error| error.to_string())?;
            playable(Game::new(line.position), format!("line {}", line.line))
        })
        .collect();
    let games: Vec<_> = pdn::Reader::new(file)
        .zip(1..)
        .map(|(record, number)| {
            playable(record.map_err(|error| error.to_string())?.game(), format!("game {number}"))
        })
        .collect();
    let read = |ballots: &[Result<Game, String>]| ballots.iter().flatten().count();
    if read(&games) >= read(&positions).max(1) { games } else { positions }
}
