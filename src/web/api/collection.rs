//! Lists to choose from: the games of a file, and the ballots of a deck.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Answered, Call, position::opening_in_words};
use crate::{
    analysis::json::{AsText, TagsJson, moves_as_text},
    ballots::{self, Deck},
    input::{Entry, Reader, Unit},
    notation::{excerpt, pdn::Record},
    rules::{Game, Position},
    web::refusal::Refusal,
};

/// A file with more games than these is listed in part, and the page says so.
const MOST_GAMES: usize = 20_000;

#[derive(Serialize)]
#[serde(untagged)]
enum Listed<'a> {
    Game { tags: TagsJson<'a>, last: AsText<Position>, plies: usize, pdn: AsText<&'a Record> },
    Fault { fault: &'a str },
}

impl<'a> From<&'a Result<Record, String>> for Listed<'a> {
    fn from(read: &'a Result<Record, String>) -> Self {
        match read {
            Ok(record) => Self::Game {
                tags: TagsJson(record),
                last: AsText(record.positions().last().unwrap_or(*record.start())),
                plies: record.moves().count(),
                pdn: AsText(record),
            },
            Err(fault) => Self::Fault { fault },
        }
    }
}

/// The body is a file as it lies on the user's disk: PDN, or a position on each line.
pub(super) fn list_games(call: &Call) -> Answered {
    #[derive(Serialize)]
    struct Listing<'a> {
        games: Vec<Listed<'a>>,
        more: bool,
    }

    let mut found = Reader::new(&call.body[..], Unit::Game)
        .map(|read| read.map(Entry::into_record).map_err(|failure| failure.to_string()));
    let games: Vec<_> = found.by_ref().take(MOST_GAMES).collect();
    call.answer(Listing {
        games: games.iter().map(Listed::from).collect(),
        more: found.next().is_some(),
    })
}

pub(super) fn list_ballots(call: &Call) -> Answered {
    #[derive(Deserialize)]
    struct Question {
        deck: String,
    }

    let Question { deck } = call.read()?;
    let unknown = || Refusal::bad(format!("there is no deck called '{}'", excerpt(&deck)));
    let describe = |ballot: &Game| {
        let (start, moves) = (AsText(ballot.start()), moves_as_text(ballot.moves()));
        let name = ballots::name(ballot);
        let opening =
            ballots::eleven_man_name(ballot.position()).unwrap_or_else(|| opening_in_words(ballot));
        json!({ "name": name, "opening": opening, "start": start, "moves": moves })
    };
    let ballots = Deck::named(&deck).ok_or_else(unknown)?.ballots();
    call.answer(Vec::from_iter(ballots.iter().map(describe)))
}
