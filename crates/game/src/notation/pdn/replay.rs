//! Plays one game's tokens by the rules, which turns written moves into legal ones.

use super::{
    Fault, Item, Line, MAX_NESTING, MAX_READINGS,
    lexer::{Kind, Token},
};
use crate::{
    notation::{MoveError, WrittenMove, excerpt, parse_move},
    rules::{Move, Position},
};

/// A fault and its line.
pub(super) type Located = (u64, Fault);

pub(super) fn replay(start: Position, tokens: &[Token]) -> Result<Line, Located> {
    let mut replay = Replay { tokens, readings_left: MAX_READINGS };
    let place = Place { next: 0, before: start, position: start, depth: 0, opened_at: 0 };
    match replay.rest_of_line(place, Vec::with_capacity(tokens.len())) {
        Ok((items, _)) => Ok(Line { start, items }),
        Err(stop) => Err((tokens[stop.token].line, stop.fault)),
    }
}

struct Replay<'a> {
    tokens: &'a [Token],
    readings_left: usize,
}

/// How far a line has been followed.
#[derive(Clone, Copy)]
struct Place {
    next: usize,
    /// The position before the last move, where an alternative to it starts.
    before: Position,
    position: Position,
    depth: usize,
    /// The token that opened this variation.
    opened_at: usize,
}

impl Place {
    fn play(&mut self, mv: Move) -> Item {
        self.before = self.position;
        self.position = self.position.play(mv);
        Item::Move(mv)
    }
}

struct Stop {
    token: usize,
    fault: Fault,
}

/// The items of a line, and the index of the token after it.
type Followed = Result<(Vec<Item>, usize), Stop>;

impl Replay<'_> {
    fn rest_of_line(&mut self, mut place: Place, mut items: Vec<Item>) -> Followed {
        while let Some(token) = self.tokens.get(place.next) {
            let index = place.next;
            let stop = |fault| Stop { token: index, fault };
            place.next += 1;
            match &token.kind {
                Kind::Move(text) => match self.whole_move(&mut place, text) {
                    Ok(mv) => items.push(place.play(mv)),
                    Err(MoveError::Ambiguous(text, routes)) => {
                        let ambiguous = stop(MoveError::Ambiguous(text, routes.clone()).into());
                        return self.only_reading(place, items, routes, ambiguous);
                    }
                    Err(error) => return Err(stop(error.into())),
                },
                Kind::Number { dots: 1.., .. } if !self.follows_prose(index) => {}
                Kind::Number { .. } if self.is_move(place.next) => {}
                Kind::Number { value, dots } => {
                    let word = format!("{value}{}", ".".repeat(*dots));
                    self.add_prose(&mut items, index, &word).map_err(stop)?;
                }
                Kind::Prose { text, .. } => {
                    self.add_prose(&mut items, index, text).map_err(stop)?
                }
                Kind::Mark(mark) if matches!(items.last(), Some(Item::Move(_))) => {
                    items.push(Item::Mark(mark.clone()));
                }
                Kind::Comment(text) | Kind::Mark(text) => items.push(Item::Comment(text.clone())),
                Kind::Result(result) => items.push(Item::Comment((*result).to_owned())),
                Kind::Glyph(glyph) => items.push(Item::Glyph(*glyph)),
                Kind::Setup(setup) => {
                    place.before = *setup;
                    place.position = *setup;
                    items.push(Item::Setup(*setup));
                }
                Kind::Open if place.depth == MAX_NESTING => return Err(stop(Fault::TooDeep)),
                Kind::Open => place.next = self.variation(place, &mut items)?,
                Kind::Close if place.depth == 0 => return Err(stop(Fault::Unopened(')'))),
                Kind::Close => return Ok((items, place.next)),
                Kind::Fault(fault) => return Err(stop((**fault).clone())),
                Kind::Star => {}
                // The draft has dealt with these.
                Kind::BlankLine | Kind::Tag { .. } | Kind::BareFen(_) | Kind::Lettered(_) => {}
            }
        }
        if place.depth > 0 {
            return Err(Stop { token: place.opened_at, fault: Fault::Unclosed('(') });
        }
        Ok((items, place.next))
    }

    /// The move that `text` stands for, with any hops written after it, as in `2x9 9x18`.
    fn whole_move(&self, place: &mut Place, text: &str) -> Result<Move, MoveError> {
        let parsed = parse_move(&place.position, text);
        if !matches!(parsed, Err(MoveError::Unfinished(..))) {
            return parsed;
        }
        let is_number = |token: &Token| matches!(token.kind, Kind::Number { .. });
        let hop_at = place.next + usize::from(self.tokens.get(place.next).is_some_and(is_number));
        let Some(Kind::Move(hop)) = self.tokens.get(hop_at).map(|token| &token.kind) else {
            return parsed;
        };
        let number = |square: &str| square.parse::<u32>().ok();
        let landing = text.rsplit(['-', 'x']).next().and_then(number);
        match hop.split_once(['-', 'x']) {
            Some((from, rest)) if number(from) == landing => {
                place.next = hop_at + 1;
                self.whole_move(place, &format!("{text}x{rest}"))
            }
            _ => parsed,
        }
    }

    /// Adds the variation that has just been opened, and returns the index after it.
    fn variation(&mut self, outer: Place, items: &mut Vec<Item>) -> Result<usize, Stop> {
        let goes_on = self.first_move(outer.next).is_some_and(|written| {
            written.candidates(&outer.before).is_empty()
                && !written.candidates(&outer.position).is_empty()
        });
        let start = if goes_on { outer.position } else { outer.before };
        let depth = outer.depth + 1;
        let opened_at = outer.next - 1;
        let place = Place { next: outer.next, before: start, position: start, depth, opened_at };
        let (inner, next) = self.rest_of_line(place, Vec::new())?;
        if inner.iter().all(|item| matches!(item, Item::Comment(_))) {
            items.extend(inner);
        } else {
            items.push(Item::Variation(Line { start, items: inner }));
        }
        Ok(next)
    }

    fn first_move(&self, from: usize) -> Option<WrittenMove> {
        for token in &self.tokens[from..] {
            match &token.kind {
                Kind::Move(text) => return text.parse().ok(),
                Kind::Open | Kind::Close | Kind::Setup(_) => break,
                _ => {}
            }
        }
        None
    }

    /// Follows the line after each meaning of an ambiguous capture. Just one must work out.
    fn only_reading(
        &mut self,
        place: Place,
        mut items: Vec<Item>,
        mut routes: Vec<Move>,
        ambiguous: Stop,
    ) -> Followed {
        routes.sort_by_key(|mv| mv.captured());
        routes.dedup_by(|mv, other| mv.is_same(*other));
        let Some(readings_left) = self.readings_left.checked_sub(routes.len()) else {
            return Err(ambiguous);
        };
        self.readings_left = readings_left;

        let follow = |mv| {
            let mut place = place;
            let first = vec![place.play(mv)];
            self.rest_of_line(place, first)
        };
        let (possible, failed): (Vec<_>, Vec<_>) =
            routes.into_iter().map(follow).partition(|reading| match reading {
                Ok(_) => true,
                Err(stop) => matches!(stop.fault, Fault::Move(MoveError::Ambiguous(..))),
            });
        match <[_; 1]>::try_from(possible) {
            Ok([only]) => only.map(|(rest, next)| {
                items.extend(rest);
                (items, next)
            }),
            // The reading that got furthest is likeliest to show the true fault.
            Err(none) if none.is_empty() => {
                let stops = failed.into_iter().filter_map(Result::err);
                Err(stops.max_by_key(|stop| stop.token).unwrap_or(ambiguous))
            }
            Err(_) => Err(ambiguous),
        }
    }

    /// Keeps loose words as a comment. One that begins with a digit is a mistyped move instead.
    fn add_prose(&self, items: &mut Vec<Item>, index: usize, word: &str) -> Result<(), Fault> {
        let is_aside = matches!(self.tokens[index].kind, Kind::Prose { loose: false, .. });
        let plain = word.replace('{', "(").replace('}', ")");
        match items.last_mut() {
            _ if plain.trim().is_empty() => {}
            Some(Item::Comment(text)) if self.follows_prose(index) => {
                text.extend((!text.is_empty()).then_some(' '));
                text.push_str(plain.trim());
            }
            _ if !is_aside && word.starts_with(|c: char| c.is_ascii_digit()) => {
                return Err(MoveError::Syntax(excerpt(word)).into());
            }
            _ => items.push(Item::Comment(plain.trim().to_owned())),
        }
        Ok(())
    }

    /// Whether a word, with at most a few numbers between, stands before this token.
    fn follows_prose(&self, index: usize) -> bool {
        let mut before = self.tokens[..index].iter().rev().take(8).map(|token| &token.kind);
        matches!(before.find(|kind| !matches!(kind, Kind::Number { .. })), Some(Kind::Prose { .. }))
    }

    fn is_move(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|token| matches!(token.kind, Kind::Move(_)))
    }
}
