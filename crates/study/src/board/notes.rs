//! A game with its notes and variations: from text to the page, back to PDN, and reviewed.

use serde::{Deserialize, Serialize};

use super::{Answer, Call, GameTree, Refusal, engines::Role, files::GameFile};
use crate::analysis::Review;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Typed {
    text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Saved {
    pdn: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Reviewing {
    /// The share of the work.
    done: f64,
    /// In the last answer only.
    game: Option<GameTree>,
}

/// One game or position, in any form.
pub(super) fn read(_: &Call, Typed { text }: Typed) -> Answer<GameTree> {
    let file = GameFile::read(text.as_bytes())?;
    match file.game(1) {
        Some(only) if file.len() == 1 => Ok(GameTree::new(only.clone())),
        _ => Err(Refusal::bad(format!("that is {} games or positions, not one", file.len()))),
    }
}

pub(super) fn save(_: &Call, game: GameTree) -> Answer<Saved> {
    Ok(Saved { pdn: game.into_record()?.to_string() })
}

pub(super) fn review(call: &Call, game: GameTree) -> Answer<Reviewing> {
    let record = game.into_record()?;
    let go_on = |done| {
        call.tell(Reviewing { done, game: None });
        !call.cancel.is_cancelled()
    };
    let review = call
        .search(Role::ANALYST, |engine| Review::new(engine, record, &Default::default(), &go_on))?;
    Ok(Reviewing { done: 1.0, game: review.as_ref().map(GameTree::reviewed) })
}
