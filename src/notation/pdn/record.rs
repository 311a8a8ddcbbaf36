//! One game as PDN holds it: tags, moves and the notes around them.

use crate::rules::{Color, Game, Move, Outcome, Position};

/// A recorded game whose moves are all legal. It prints as PDN 3.0.
///
/// ```
/// use whilter::{notation::{parse_move, pdn::Record}, rules::Game};
///
/// let mut game = Game::default();
/// game.play(parse_move(game.position(), "11-15")?)?;
/// let mut record = Record::from(&game);
/// record.set_tag("Event", "Club night");
/// assert_eq!(record.to_string(), "[Event \"Club night\"]\n1. 11-15 *\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub(super) tags: Vec<(String, String)>,
    pub(crate) main: Line,
}

/// The main line of a game, or a variation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) start: Position,
    pub(crate) items: Vec<Item>,
}

impl Line {
    /// The positions up to `plies` into this line and its variations.
    pub(crate) fn positions_within(&self, plies: usize) -> Vec<Position> {
        let (mut position, mut played, mut found) = (self.start, 0, vec![self.start]);
        for item in &self.items {
            match item {
                Item::Move(mv) => (position, played) = (position.play(*mv), played + 1),
                Item::Setup(setup) => position = *setup,
                Item::Variation(line) => {
                    let shared = played - usize::from(line.start != position).min(played);
                    let room = plies.checked_sub(shared);
                    found.extend(room.into_iter().flat_map(|room| line.positions_within(room)));
                    continue;
                }
                _ => continue,
            }
            found.extend((played <= plies).then_some(position));
        }
        found
    }
}

/// The parts of a line, in the order in which they are written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Move(Move),
    /// `!`, `?!`, `(?)` and the like. It stands straight after its move.
    Mark(String),
    /// A numbered annotation such as `$4`.
    Glyph(u16),
    Comment(String),
    /// An alternative to the move before it or, in some books, a way to go on from it.
    Variation(Line),
    /// The board is set up afresh.
    Setup(Position),
}

/// The result that a record claims.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// `1-0`.
    BlackWins,
    /// `0-1`.
    WhiteWins,
    /// `1/2-1/2`.
    Draw,
    /// `*`.
    Unknown,
}

impl GameResult {
    /// The result as PDN writes it.
    pub fn as_pdn(self) -> &'static str {
        match self {
            Self::BlackWins => "1-0",
            Self::WhiteWins => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
        }
    }

    /// Reads the spellings of a result that mean one thing only.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let plain = text.chars().filter(|c| !c.is_whitespace()).map(|c| match c {
            '–' | '—' | '−' | ':' => '-',
            _ => c.to_ascii_lowercase(),
        });
        match plain.collect::<String>().as_str() {
            "1-0" | "2-0" | "blackwins" | "redwins" => Some(Self::BlackWins),
            "0-1" | "0-2" | "whitewins" => Some(Self::WhiteWins),
            "1/2-1/2" | "1-1" | "½-½" | "1/2" | "½" | "0.5-0.5" | "draw" | "drawn" => {
                Some(Self::Draw)
            }
            "*" => Some(Self::Unknown),
            _ => None,
        }
    }
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Win(Color::Black) => Self::BlackWins,
            Outcome::Win(Color::White) => Self::WhiteWins,
            Outcome::Draw(_) => Self::Draw,
        }
    }
}

impl Record {
    /// The names and values of the tags, in their order.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The value of the first tag of this name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags().find(|tag| tag.0 == name).map(|tag| tag.1)
    }

    /// Adds or replaces a tag. `FEN` always follows the starting position, and cannot be set.
    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        match self.tags.iter_mut().find(|tag| tag.0 == name) {
            _ if name.eq_ignore_ascii_case("FEN") => {}
            Some(tag) => tag.1 = value.into(),
            None => self.tags.push((name.to_owned(), value.into())),
        }
    }

    /// The result in the `Result` tag, or else the one written after the moves.
    pub fn result(&self) -> GameResult {
        self.tag("Result").and_then(GameResult::parse).unwrap_or(GameResult::Unknown)
    }

    /// Moves the result written after the moves into its tag, or a comment if the two disagree.
    pub(super) fn take_closing_result(&mut self, closing: GameResult) {
        match self.tag("Result") {
            _ if closing == GameResult::Unknown => {}
            None | Some("" | "?" | "*") => self.set_tag("Result", closing.as_pdn()),
            Some(tagged) if tagged == closing.as_pdn() => {}
            Some(_) => self.main.items.push(Item::Comment(closing.as_pdn().to_owned())),
        }
    }

    /// The first position.
    pub fn start(&self) -> &Position {
        &self.main.start
    }

    /// The moves of the main line.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.main.items.iter().filter_map(|item| match item {
            Item::Move(mv) => Some(*mv),
            _ => None,
        })
    }

    /// Every position of the main line: the first, and the one after each move or set-up.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let mut position = self.main.start;
        std::iter::once(position).chain(self.main.items.iter().filter_map(move |item| {
            position = match item {
                Item::Move(mv) => position.play(*mv),
                Item::Setup(setup) => *setup,
                _ => return None,
            };
            Some(position)
        }))
    }

    /// The main line as a game. If the board is set up afresh on the way, it starts there.
    pub fn game(&self) -> Game {
        let mut game = Game::new(self.main.start);
        for item in &self.main.items {
            item.apply_to(&mut game);
        }
        game
    }
}

impl Item {
    /// Follows this item of a line on the board.
    pub(crate) fn apply_to(&self, game: &mut Game) {
        match self {
            Self::Move(mv) => game.push(*mv),
            Self::Setup(position) => *game = Game::new(*position),
            _ => {}
        }
    }
}

impl From<&Game> for Record {
    /// The game's moves, with a `FEN` tag if it needs one and no other.
    fn from(game: &Game) -> Self {
        let start = *game.start();
        let fen = (start != Position::START).then(|| ("FEN".to_owned(), start.to_string()));
        let items = game.moves().iter().copied().map(Item::Move).collect();
        Self { tags: fen.into_iter().collect(), main: Line { start, items } }
    }
}
