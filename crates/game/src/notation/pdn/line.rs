//! A line of play with its notes: the main line of a game, or a variation.

use super::{MAX_GAME_CHARS, MAX_NESTING};
use crate::{
    notation::excerpt,
    rules::{Game, Move, Position},
};

pub(super) const ONLY_MOVE_GLYPH: u16 = 7;

/// The main line of a game, or a variation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The position before the first item.
    pub start: Position,
    /// The moves and notes, in the order in which they are written.
    pub items: Vec<Item>,
}

/// One part of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// A legal move.
    Move(Move),
    /// `!`, `?!`, `(?)` and the like. It stands straight after its move.
    Mark(String),
    /// A numbered annotation such as `$4`.
    Glyph(u16),
    /// Any text. PDN cannot hold a `}`, which is written as `)`.
    Comment(String),
    /// An alternative to the move before it or, in some books, a way to go on from it.
    Variation(Line),
    /// The board is set up afresh.
    Setup(Position),
}

impl Item {
    /// PDN's sign for an only move, which players write as a star.
    pub const ONLY_MOVE: Self = Self::Glyph(ONLY_MOVE_GLYPH);
}

/// Why a line cannot be part of a record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidLine {
    /// A move does not belong to its position.
    #[error("{0} is illegal in {1}")]
    Illegal(Move, Position),
    /// A variation starts at this position, which is neither before nor after the last move.
    #[error("a variation cannot start at {0}, which is neither before nor after its move")]
    Detached(Position),
    /// This is no mark, or does not stand straight after a move.
    #[error("'{0}' is not a mark such as ! or ?! straight after a move")]
    Mark(String),
    /// The main line has fewer moves than this.
    #[error("the game has no ply {0}")]
    NoSuchPly(usize),
    /// Variations are nested too deeply.
    #[error("variations are nested beyond the limit of {MAX_NESTING}")]
    TooDeep,
    /// The moves and notes are too many.
    #[error("the game is longer than the limit of {MAX_GAME_CHARS} characters")]
    TooLong,
}

impl Line {
    /// Each item, with the position that stands on the board before it.
    pub fn walk(&self) -> impl Iterator<Item = (Position, &Item)> {
        // An item is played only once the next is asked for, so that a caller can check it first.
        self.items.iter().scan((self.start, None::<&Item>), |(position, last), item| {
            *position = last.replace(item).map_or(*position, |last| last.after(*position));
            Some((*position, item))
        })
    }

    /// The same for the moves and set-ups alone.
    pub fn steps(&self) -> impl Iterator<Item = (Position, &Item)> {
        self.walk().filter(|(_, item)| item.is_step())
    }

    /// The position after the last item.
    pub fn end(&self) -> Position {
        self.items.iter().fold(self.start, |position, item| item.after(position))
    }

    /// The text of every comment in this line and its variations.
    pub fn comments(&self) -> Vec<&str> {
        let mut found = Vec::new();
        for item in &self.items {
            match item {
                Item::Comment(text) => found.push(text.as_str()),
                Item::Variation(line) => found.extend(line.comments()),
                _ => {}
            }
        }
        found
    }

    /// The positions up to `plies` into this line and its variations.
    pub fn positions_within(&self, plies: usize) -> Vec<Position> {
        let mut played = 0;
        let mut found = vec![self.start];
        for (position, item) in self.walk() {
            played += usize::from(item.as_move().is_some());
            if let Item::Variation(line) = item {
                let shared = played - usize::from(line.start != position).min(played);
                let room = plies.checked_sub(shared);
                found.extend(room.into_iter().flat_map(|room| line.positions_within(room)));
            } else if item.is_step() && played <= plies {
                found.push(item.after(position));
            }
        }
        found
    }

    /// The fewest characters that could hold the line. Writing it and reading it back keeps this.
    pub(super) fn size(&self) -> usize {
        let size = |item: &Item| match item {
            Item::Move(_) => "1-5 ".len(),
            Item::Mark(mark) => mark.len(),
            Item::Glyph(_) => "$1".len(),
            Item::Comment(text) => text.chars().count() + "{}".len(),
            Item::Variation(line) => line.size() + "()".len(),
            Item::Setup(_) => "/FEN B:W:B/".len(),
        };
        self.items.iter().map(size).sum()
    }

    pub(super) fn check(&self) -> Result<(), InvalidLine> {
        self.check_at_depth(0)?;
        if self.size() > MAX_GAME_CHARS { Err(InvalidLine::TooLong) } else { Ok(()) }
    }

    fn check_at_depth(&self, depth: usize) -> Result<(), InvalidLine> {
        if depth > MAX_NESTING {
            return Err(InvalidLine::TooDeep);
        }
        let mut before = self.start;
        let mut after_move = false;
        for (position, item) in self.walk() {
            match item {
                Item::Move(mv) if !position.legal_moves().contains(mv) => {
                    return Err(InvalidLine::Illegal(*mv, position));
                }
                Item::Move(_) => before = position,
                Item::Setup(setup) => before = *setup,
                Item::Mark(mark) if !(after_move && is_mark(mark)) => {
                    return Err(InvalidLine::Mark(excerpt(mark)));
                }
                Item::Variation(line) if line.start != before && line.start != position => {
                    return Err(InvalidLine::Detached(line.start));
                }
                Item::Variation(line) => line.check_at_depth(depth + 1)?,
                Item::Mark(_) | Item::Glyph(_) | Item::Comment(_) => {}
            }
            after_move = matches!(item, Item::Move(_));
        }
        Ok(())
    }
}

fn is_mark(text: &str) -> bool {
    let signs = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    (1..200).contains(&signs.len()) && signs.chars().all(|c| c == '!' || c == '?')
}

impl Item {
    /// The move, if it is one.
    pub fn as_move(&self) -> Option<Move> {
        if let Self::Move(mv) = self { Some(*mv) } else { None }
    }

    /// Whether it changes the board, as a move or a set-up does and a note does not.
    pub fn is_step(&self) -> bool {
        matches!(self, Self::Move(_) | Self::Setup(_))
    }

    /// What it makes of the position before it.
    pub fn after(&self, position: Position) -> Position {
        match self {
            Self::Move(mv) => position.play(*mv),
            Self::Setup(setup) => *setup,
            _ => position,
        }
    }

    /// Follows this item of a line on the board.
    pub fn apply_to(&self, game: &mut Game) {
        match self {
            Self::Move(mv) => game.push(*mv),
            Self::Setup(position) => *game = Game::new(*position),
            _ => {}
        }
    }
}
