//! Whether a `*` before loose words marks an only move, or ends the game.
//!
//! The words may be a note within the game or a remark after it, and both may quote moves.

use super::{
    Item,
    lexer::{Kind, Lexer, Token},
    replay::replay,
};
use crate::{
    notation::{Text, WrittenMove},
    rules::Position,
};

/// How far past the first word the next move is looked for.
pub(super) const SEQUEL_CHARS: usize = 400;
/// A longer game is not replayed for each of its stars, which would take quadratic time.
const REPLAYED_TOKENS: usize = 2000;

/// What follows the first word, up to the start of the next game.
pub(super) struct Sequel {
    tokens: Vec<Token>,
    /// Whether the words begin on the line of the star.
    beside_star: bool,
}

impl Sequel {
    pub(super) fn new(text: &str, beside_star: bool) -> Self {
        // The word stands for the one that has been read, so that no line seems to begin here.
        let text = format!("word {text}");
        let mut lexer = Lexer::new(Text::new(text.as_bytes()));
        let tokens = std::iter::from_fn(|| lexer.next()).take_while(|token| {
            !matches!(
                token.kind,
                Kind::Tag { .. } | Kind::BareFen(_) | Kind::Number { value: 1, dots: 1 }
            )
        });
        Self { tokens: tokens.collect(), beside_star }
    }

    /// Whether this is more of the game that `played` holds.
    pub(super) fn continues(&self, start: Position, played: &[Token]) -> bool {
        if self.beside_star && self.line_has_an_ending() {
            return true;
        }
        let mut moves = self.tokens.iter().enumerate().filter_map(|(index, token)| {
            if let Kind::Move(text) = &token.kind { Some((index, text)) } else { None }
        });
        let Some((index, first)) = moves.next() else { return false };
        let in_same_paragraph =
            !self.tokens[..index].iter().any(|token| matches!(token.kind, Kind::BlankLine));
        let is_numbered =
            |index: usize| matches!(self.tokens[index - 1].kind, Kind::Number { dots: 1.., .. });
        let reads_as_play = (self.beside_star && in_same_paragraph)
            || is_numbered(index)
            || moves.next().is_some_and(|(second, _)| is_numbered(second));
        reads_as_play && first.parse().is_ok_and(|first| may_follow(&first, start, played))
    }

    /// A game has one ending, so another on the same line shows that the star was none.
    fn line_has_an_ending(&self) -> bool {
        let mut line = self.tokens.iter().take_while(|token| token.line == 1);
        line.any(|token| matches!(token.kind, Kind::Star | Kind::Result(_)))
    }
}

/// Where the position is not known, the move is let in, and the game's own replay judges it.
fn may_follow(next: &WrittenMove, start: Position, played: &[Token]) -> bool {
    let line = (played.len() <= REPLAYED_TOKENS).then(|| replay(start, played));
    let Some(Ok(line)) = line else { return true };
    let position = line.items.iter().fold(start, |position, item| match item {
        Item::Move(mv) => position.play(*mv),
        Item::Setup(setup) => *setup,
        _ => position,
    });
    !next.candidates(&position).is_empty()
}
