//! The ballots that a user names: a deck, or a file.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::{
    ballots::{Deck, read_ballots},
    cli::common::warn,
    rules::Game,
};

/// A deck, or the good ballots of a file and whether it has bad ones, which are reported.
pub(super) fn load(source: &str) -> Result<(Vec<Game>, bool)> {
    if let Some(deck) = Deck::named(source) {
        return Ok((deck.ballots(), false));
    }
    let file = fs::read(source).with_context(|| {
        format!(
            "{source} is not three-move, three-move-all, two-move, eleven-man or a readable file"
        )
    })?;
    let read = read_ballots(&file);
    let count = read.len();
    let report = |cause: String| warn(format_args!("error: {source}: {cause}"));
    let ballots: Vec<_> =
        read.into_iter().filter_map(|ballot| ballot.map_err(report).ok()).collect();
    ensure!(!ballots.is_empty(), "{source} holds no opening that can be played");
    let any_refused = ballots.len() < count;
    Ok((ballots, any_refused))
}
