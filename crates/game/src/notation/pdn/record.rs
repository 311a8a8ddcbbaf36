//! One game as PDN holds it: tags, moves and the notes around them.

use super::{
    InvalidLine, Item, Line,
    tags::{one_line, usual_name, usual_value},
};
use crate::rules::{Color, Game, Move, Outcome, Position};

/// The result of a game that both players lose by default.
pub(super) const DOUBLE_FORFEIT: &str = "0-0";

/// A recorded game whose moves are all legal. It prints as PDN 3.0.
///
/// ```
/// use whilter_game::{notation::{parse_move, pdn::Record}, rules::Game};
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
    /// The game as it was played, with its notes.
    pub main: Line,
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

    /// `black`, `white`, `draw` or `unknown`, as JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::BlackWins => "black",
            Self::WhiteWins => "white",
            Self::Draw => "draw",
            Self::Unknown => "unknown",
        }
    }

    /// The result with this [`name`](Self::name), or with any spelling that `parse` takes.
    pub fn named(text: &str) -> Option<Self> {
        let mut all = [Self::BlackWins, Self::WhiteWins, Self::Draw, Self::Unknown].into_iter();
        all.find(|result| result.name().eq_ignore_ascii_case(text)).or_else(|| Self::parse(text))
    }

    /// Reads the spellings of a result that mean one thing only, such as `1-0`, `2-0` and `draw`.
    pub fn parse(text: &str) -> Option<Self> {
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

    /// Adds or replaces a tag, in the form that it would be read back in: a name that PDN allows,
    /// and a value of one line. `FEN` always follows the starting position, and cannot be set.
    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        let name = usual_name(name.to_owned());
        if name != "FEN" {
            let value = usual_value(&name, one_line(&value.into()));
            self.put_tag(&name, value);
        }
    }

    /// Replaces all tags by these, in their order. `FEN` keeps its place, but not its value.
    pub fn set_tags<'a>(&mut self, tags: impl IntoIterator<Item = (&'a str, &'a str)>) {
        self.tags.clear();
        let fen = self.main.start.to_string();
        for (name, value) in tags {
            if name.eq_ignore_ascii_case("FEN") {
                self.put_tag("FEN", fen.clone());
            }
            self.set_tag(name, value);
        }
        if self.main.start != Position::START {
            self.put_tag("FEN", fen);
        }
    }

    fn put_tag(&mut self, name: &str, value: String) {
        match self.tags.iter_mut().find(|tag| tag.0 == name) {
            Some(tag) => tag.1 = value,
            None => self.tags.push((name.to_owned(), value)),
        }
    }

    /// Removes a tag other than `FEN`, and gives its value.
    pub fn remove_tag(&mut self, name: &str) -> Option<String> {
        let index = self.tags().position(|tag| tag.0 == name && name != "FEN")?;
        Some(self.tags.remove(index).1)
    }

    /// The moves with their marks, comments and variations, in the order in which they are written.
    pub fn main_line(&self) -> &Line {
        &self.main
    }

    /// Replaces the start, the moves and the notes, if they can be played and written.
    ///
    /// ```
    /// use whilter_game::{notation::{parse_move, pdn::{Item, Line, Record}}, rules::{Game, Position}};
    ///
    /// let start = Position::START;
    /// let play = |text| parse_move(&start, text).map(Item::Move);
    /// let other = Line { start, items: vec![Item::Comment("or".into()), play("9-14")?] };
    /// let mut record = Record::from(&Game::default());
    /// record.set_main_line(Line { start, items: vec![play("11-15")?, Item::Variation(other)] })?;
    /// assert_eq!(record.to_string(), "1. 11-15 ({or} 1. 9-14) *\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_main_line(&mut self, line: Line) -> Result<(), InvalidLine> {
        line.check()?;
        if line.start != self.main.start {
            self.put_tag("FEN", line.start.to_string());
        }
        self.main = line;
        Ok(())
    }

    /// The result in the `Result` tag, or else the one written after the moves.
    pub fn result(&self) -> GameResult {
        self.tag("Result").and_then(GameResult::parse).unwrap_or(GameResult::Unknown)
    }

    /// Adds a comment, a mark or a variation to the move of `ply`, counted from 1, after the notes
    /// that it has. 0 is before the first move.
    pub fn add_note(&mut self, ply: usize, note: Item) -> Result<(), InvalidLine> {
        let mut line = self.main.clone();
        let after_move = self.items_to(ply).ok_or(InvalidLine::NoSuchPly(ply))?;
        let notes = line.items[after_move..].iter().take_while(|item| !item.is_step()).count();
        line.items.insert(after_move + if matches!(note, Item::Mark(_)) { 0 } else { notes }, note);
        self.set_main_line(line)
    }

    /// How many items it takes to hold the first `plies` moves.
    fn items_to(&self, plies: usize) -> Option<usize> {
        let ends = (1..).zip(&self.main.items).filter(|(_, item)| matches!(item, Item::Move(_)));
        std::iter::once(0).chain(ends.map(|(count, _)| count)).nth(plies)
    }

    /// Moves the result written after the moves into its tag, or a comment if the two disagree.
    pub(super) fn settle_result(&mut self, closing: &str) {
        match self.tag("Result") {
            _ if closing == "*" => {}
            None | Some("" | "?" | "*") => self.put_tag("Result", closing.to_owned()),
            Some(tagged) if tagged == closing => {}
            Some(_) => self.main.items.push(Item::Comment(closing.to_owned())),
        }
        // The result is now in the usual form, whichever one the file had.
        if self.tag("Result").is_none_or(|result| GameResult::parse(result).is_some()) {
            self.remove_tag("ResultFormat");
        }
    }

    /// The first position.
    pub fn start(&self) -> &Position {
        &self.main.start
    }

    /// The moves of the main line.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.main.items.iter().filter_map(Item::as_move)
    }

    /// Every position of the main line: the first, and the one after each move or set-up.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.main.steps().map(|(position, _)| position).chain([self.main.end()])
    }

    /// The game when `plies` moves have been made and the next is due, if there are so many.
    pub fn game_after(&self, plies: usize) -> Option<Game> {
        self.items_to(plies)?;
        let end = self.items_to(plies + 1).map_or(self.main.items.len(), |count| count - 1);
        Some(self.game_of(&self.main.items[..end]))
    }

    /// The main line as a game. If the board is set up afresh on the way, it starts there.
    pub fn game(&self) -> Game {
        self.game_of(&self.main.items)
    }

    fn game_of(&self, items: &[Item]) -> Game {
        let mut game = Game::new(self.main.start);
        items.iter().for_each(|item| item.apply_to(&mut game));
        game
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
