//! One thing that was read, and the positions that it asks about.

use super::{Claim, ClaimError, Place, Request};
use crate::{
    notation::pdn::{Item, Record},
    rules::{Game, Move, QUIET_PLY_LIMIT},
};

/// A game of a PDN file, or a position with the moves that lead to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Where it was found.
    pub place: Place,
    /// Its start and its moves, with any tags and comments.
    pub record: Record,
    /// The words and cells that came with a position.
    pub note: String,
    /// The part of the note that may say what is expected: no name and no comment.
    pub(super) claims: String,
    /// What else a line of JSON asks for.
    pub request: Option<Box<Request>>,
    pub(super) form: Form,
}

/// How an entry was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    Fen,
    /// A list of moves, or any other form with moves after it.
    Moves,
    Name,
    /// A game of a PDN file.
    Game,
}

/// A position to look at.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query {
    /// Where it was found.
    pub place: Place,
    /// The position, with the moves before it that count toward the draw rules.
    pub game: Game,
    /// As in [`Entry`].
    pub note: String,
    /// As in [`Entry`].
    pub request: Option<Box<Request>>,
    /// In a recorded game, the move that followed.
    pub played: Option<Move>,
}

/// A position, with what its author claims of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problem {
    /// The position.
    pub query: Query,
    /// It is empty if nothing is stated.
    pub claim: Claim,
}

impl Entry {
    pub(super) fn new(record: Record, form: Form) -> Self {
        Self {
            place: Place::default(),
            record,
            note: String::new(),
            claims: String::new(),
            request: None,
            form,
        }
    }

    /// Whether it is a game of a PDN file, and not one position.
    pub fn is_game(&self) -> bool {
        self.form == Form::Game
    }

    /// The record, with the note as its `Event`.
    pub fn into_record(mut self) -> Record {
        if !self.note.is_empty() {
            self.record.set_tag("Event", self.note);
        }
        self.record
    }

    /// The entry as a problem. A game's moves are its solution, and a line's moves lead to it.
    pub fn problem(&self) -> Result<Problem, ClaimError> {
        let (game, note, claim) = if self.is_game() {
            let title = self.record.tag("Event").unwrap_or_default();
            (Game::new(*self.record.start()), title, Claim::from(&self.record))
        } else {
            let game = self.record.game();
            let claim = Claim::parse(game.position(), &self.claims)?;
            (game, &*self.note, claim)
        };
        let query = Query {
            place: self.place.clone(),
            game,
            note: note.into(),
            request: self.request.clone(),
            ..Query::default()
        };
        Ok(Problem { query, claim })
    }

    /// The position, or each position of a game.
    pub fn queries(self) -> impl Iterator<Item = Query> + Send + use<> {
        let of_game = self.is_game().then(|| queries(&self.record));
        let alone = of_game.is_none().then(|| Query {
            game: self.record.game(),
            note: self.note,
            request: self.request,
            ..Query::default()
        });
        let placed = move |query: Query| Query {
            place: Place { ply: query.place.ply, ..self.place.clone() },
            ..query
        };
        alone.into_iter().chain(of_game.into_iter().flatten()).map(placed)
    }
}

/// Each position of a record's main line, the last one included.
pub fn queries(record: &Record) -> impl Iterator<Item = Query> + Send + use<> {
    let mut game = Game::new(*record.start());
    let mut ply = 0;
    let steps = Vec::from_iter(record.main.steps().map(|(_, item)| Some(item.clone())));
    steps.into_iter().chain([None]).map(move |item| {
        let played = item.as_ref().and_then(Item::as_move);
        let place = Place { ply: Some(ply), ..Place::default() };
        let query = Query { place, game: recent_play(&game), played, ..Query::default() };
        ply += u64::from(played.is_some());
        item.inspect(|item| item.apply_to(&mut game));
        query
    })
}

/// The end of `game`, with all of its history that the draw rules can still use.
///
/// Each position of a game is sent to a worker, and must not take a long game along every time.
fn recent_play(game: &Game) -> Game {
    let first = game.moves().len().saturating_sub(QUIET_PLY_LIMIT);
    let mut recent = Game::new(game.positions()[first]);
    game.moves()[first..].iter().for_each(|&mv| recent.push(mv));
    recent
}
