//! The flags that choose games.

use std::{ffi::OsString, iter, ops::RangeInclusive, path::PathBuf};

use super::{
    common::{usage, warn},
    positions,
};
use whilter_game::{
    collection::Filter,
    input::{Entry, Failure, Input, Place, Unit},
    notation::pdn::{GameResult, Record},
};

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Choosing games")]
pub(super) struct FilterArgs {
    /// Only games that reach this position, by any order of moves; or any of those in a file
    #[arg(long, value_name = "POSITION")]
    reaching: Vec<OsString>,
    /// Also find the position with the colours reversed
    #[arg(long, alias = "either-color")]
    pub(super) either_colour: bool,
    /// Only games of a player with these whole words in the name; twice for the games between two
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
    /// Only games with this result: black, white, draw or unknown
    #[arg(long, value_name = "R", value_parser = result)]
    result: Option<GameResult>,
    /// Only games with all these words in their tags or comments
    #[arg(long, value_name = "WORDS")]
    text: Option<String>,
    /// Only games of this three-move ballot
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=174))]
    ballot: Option<u8>,
    /// Only the games with these numbers in their file, such as 7 or 1-10,15
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = numbers)]
    game: Vec<RangeInclusive<u64>>,
    /// Leave out a game that has the start and the moves of an earlier one
    #[arg(long)]
    unique: bool,
}

impl FilterArgs {
    /// The files that `input` and the filter read.
    pub(super) fn paths(&self, input: &Input) -> Vec<PathBuf> {
        let reaching = self.reaching.iter().flat_map(|position| Input::new([position]).paths());
        input.paths().into_iter().chain(reaching).collect()
    }

    /// The entries that fit, and the failures that might have.
    pub(super) fn entries(
        &self,
        input: &Input,
        unit: Unit,
    ) -> anyhow::Result<impl Iterator<Item = Result<Entry, Failure>> + Send + use<>> {
        let mut selector = self.filter()?.selector();
        let mut kept = positions::entries(input, unit).filter(move |read| selector.wants(read));
        let first = iter::once_with(move || {
            let first = kept.next();
            if first.is_none() {
                warn("warning: no game fits");
            }
            first.into_iter().chain(kept)
        });
        Ok(first.flatten())
    }

    /// The games that fit. A position is a game of the moves that lead to it.
    pub(super) fn games(
        &self,
        input: &Input,
    ) -> anyhow::Result<impl Iterator<Item = Result<(Place, Record), Failure>> + Send + use<>> {
        let entries = self.entries(input, Unit::Game)?;
        Ok(entries.map(|read| read.map(|entry| (entry.place.clone(), entry.into_record()))))
    }

    fn filter(&self) -> anyhow::Result<Filter> {
        let inputs = self.reaching.iter().map(|position| Input::new([position]));
        let entries = inputs.flat_map(|input| positions::entries(&input, Unit::Position));
        let reaching = entries.map(|read| read.map(|entry| *entry.record.game().position()));
        Ok(Filter {
            reaching: reaching
                .collect::<Result<_, _>>()
                .map_err(|error| usage(format_args!("--reaching: {error}")))?,
            either_colour: self.either_colour,
            players: self.player.clone(),
            result: self.result,
            text: self.text.clone(),
            ballot: self.ballot.map(usize::from),
            numbers: self.game.clone(),
            unique: self.unique,
        })
    }
}

fn result(text: &str) -> Result<GameResult, &'static str> {
    GameResult::named(text).ok_or("expected black, white, draw or unknown, or a result such as 1-0")
}

fn numbers(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let number = |text: &str| text.trim().parse().ok().filter(|&number: &u64| number > 0);
    let range = number(first).zip(number(last)).map(|(first, last)| first..=last);
    range
        .filter(|range| !range.is_empty())
        .ok_or("expected a number from 1, or a range such as 1-10")
}
