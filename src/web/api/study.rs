//! A game with its notes and variations: from text to the page, back to PDN, and reviewed.

use serde::{Deserialize, Serialize};

use super::{Answer, Call, Refusal};
use crate::{
    report::json::Game,
    web::{engines::Role, shelf::GameFile},
};
use whilter_study::analysis::review::Review;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Typed {
    text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Saved {
    pub(super) pdn: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Reviewing {
    /// The share of the work.
    done: f64,
    /// In the last answer only.
    game: Option<Game>,
}

/// One game or position, in any form.
pub(super) fn read(_: &Call<Game>, Typed { text }: Typed) -> Answer<Game> {
    let file = GameFile::read(text.into())?;
    match file.game(1) {
        Some(only) if file.len() == 1 => Ok(Game::new(only.clone())),
        _ => Err(Refusal::bad(format!("that is {} games or positions, not one", file.len()))),
    }
}

pub(super) fn save(_: &Call<Saved>, game: Game) -> Answer<Saved> {
    Ok(Saved { pdn: game.into_record().map_err(Refusal::bad)?.to_string() })
}

pub(super) fn review(call: &Call<Reviewing>, game: Game) -> Answer<Reviewing> {
    let record = game.into_record().map_err(Refusal::bad)?;
    let go_on = |done| {
        call.tell(Reviewing { done, game: None });
        !call.cancel.is_cancelled()
    };
    let review =
        call.search(Role::ANALYST, |engine| Review::watched(engine, record, None, go_on))?;
    Ok(Reviewing { done: 1.0, game: review.as_ref().map(Game::reviewed) })
}
