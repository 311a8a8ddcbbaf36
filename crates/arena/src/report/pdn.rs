//! A game of a match as PDN.

use std::fmt::Write;

use super::text::program;
use crate::{
    record::{GameRecord, PlayedMove, Winner, replay},
    setup::Setup,
};
use whilter_game::notation::pdn::{GameResult, Item, Record};

/// The game's text, with the blank line that ends it. `None` only from a forged journal.
pub(crate) fn game(record: &GameRecord, setup: &Setup) -> Option<String> {
    let chosen = record.moves.iter().map(|played| &played.text);
    let game = replay(&record.start, record.ballot.iter().chain(chosen))?;
    let comments =
        record.ballot.iter().map(|_| "ballot".into()).chain(record.moves.iter().map(comment));
    let mut pdn = Record::from(&game);
    let moves = game.moves().iter().zip(comments);
    pdn.main.items = moves.flat_map(|(&mv, note)| [Item::Move(mv), Item::Comment(note)]).collect();

    let result = match record.result {
        Winner::Black => GameResult::BlackWins,
        Winner::White => GameResult::WhiteWins,
        Winner::Draw => GameResult::Draw,
    };
    let round =
        format!("{}.{}", record.game.pair() + 1, if record.game.opens_pair() { 1 } else { 2 });
    let [black, white] = setup.seats(record.game).map(|seat| &setup.engines[seat]);
    for (name, value) in [
        ("Event", "Engine match"),
        ("Round", &round),
        ("Black", &record.black),
        ("White", &record.white),
        ("Result", result.as_pdn()),
        ("GameType", "21"),
        ("Opening", &record.opening),
        ("BlackLimits", &black.limits.to_string()),
        ("WhiteLimits", &white.limits.to_string()),
        ("Termination", &record.reason),
    ] {
        pdn.set_tag(name, value);
    }
    // What a journal of version 1 lacks, its PDN lacks too, or it could not be resumed.
    for (side, engine) in [("Black", black), ("White", white)] {
        if let Some(program) = program(engine) {
            pdn.set_tag(&format!("{side}Program"), &program);
            if let Some(options) = engine.option_list() {
                pdn.set_tag(&format!("{side}Options"), &options);
            }
        }
    }
    if let Some(machine) = &record.machine {
        pdn.set_tag("Machine", machine);
    }
    Some(format!("{pdn}\n"))
}

/// `+0.35/17 0.123s`: the score for the mover, the depth and the time.
fn comment(played: &PlayedMove) -> String {
    let mut text = played.claims.score.map(|score| score.to_string()).unwrap_or_default();
    played.claims.depth.inspect(|depth| _ = write!(text, "/{depth}"));
    format!("{text} {:.3}s", played.seconds).trim_start().into()
}
