//! The positions that a `probe` command is asked about.

use std::{iter, path::PathBuf};

use super::files::{Found, Input, read_each};
use crate::{
    analysis::{
        place::{Failure, Place},
        question::{self, Question},
    },
    notation::{Text, resembles_position},
    rules::Game,
};

/// The position that `input` spells, or those in the file that it names, with their moves.
pub(super) fn read(input: PathBuf) -> anyhow::Result<Found<Game>> {
    let text = input.to_string_lossy();
    if !input.exists() && resembles_position(&text) {
        let place = Place::line(1);
        return Ok(Box::new(iter::once(match Question::parse_argument(&text) {
            Ok(question) => Ok((place, question.game)),
            Err(error) => Err(Failure { place, error }),
        })));
    }
    anyhow::ensure!(!input.is_dir(), "{text} is a folder, not a file of positions");
    Ok(read_each(&Input::list(&[input])?, "position", |_, source| {
        let questions = question::from_lines(Text::new(source));
        Box::new(questions.map(|found| found.map(|(place, asked)| (place, asked.game))))
    }))
}
