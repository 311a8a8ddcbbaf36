//! Reads one file or pipe: titles, a header, rows, and PDN from where that begins.

use std::{io::Read, mem::discriminant, ops::RangeInclusive};

use super::{
    Doubt, Entry, Error, Failure, MAX_LINE_CHARS, Place, Warning,
    format::{Comment, begins_pdn, comment},
    phrase::{Form, Phrase, begins_with_numbered_move},
    row::{Table, has_open_cell},
};
use crate::notation::{
    Text, excerpt, find_fen, holds_move,
    pdn::{self, MAX_WARNINGS},
};

/// The lines that one quoted cell may run over.
const MAX_CELL_LINES: usize = 20;

/// What the reader is after. It decides what unnumbered moves on several lines are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Each line is a position, and is given as soon as it has arrived.
    Position,
    /// A line that goes on from the first makes them one game. Every entry has a game's number.
    Game,
}

/// The entries of a file in any form, read one at a time in constant memory.
///
/// It buffers its source, and finds the encoding by itself.
pub struct Reader<R> {
    /// The text, until PDN begins.
    text: Option<Text<R>>,
    games: Option<pdn::Reader<R>>,
    unit: Unit,
    table: Table,
    entries: u64,
    lines: RangeInclusive<u64>,
    /// Titles that could be mistyped names, until the first position shows whether they are.
    titles: Vec<(u64, String)>,
    after_fen: bool,
    warnings: Vec<Warning>,
    /// One of each kind of doubt that was told, since every row of a table would repeat it.
    told: Vec<Doubt>,
}

impl<R: Read> Reader<R> {
    /// A reader of `source`, such as a file or a slice of bytes.
    pub fn new(source: R, unit: Unit) -> Self {
        Self {
            text: Some(Text::new(source)),
            games: None,
            unit,
            table: Table::default(),
            entries: 0,
            lines: 1..=1,
            titles: Vec::new(),
            after_fen: false,
            warnings: Vec::new(),
            told: Vec::new(),
        }
    }

    /// A reader of `source`, which is known to be PDN.
    pub fn of_pdn(source: R) -> Self {
        let mut reader = Self::new(source, Unit::Game);
        reader.begin_pdn();
        reader
    }

    /// What could mean two things in the text that the last call of `next` read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The lines that the last entry or failure stands on, from 1.
    pub fn lines(&self) -> RangeInclusive<u64> {
        self.lines.clone()
    }

    fn begin_pdn(&mut self) {
        self.games = self.text.take().map(pdn::Reader::from_text);
    }

    fn next_game(&mut self) -> Option<Result<Entry, Failure>> {
        let games = self.games.as_mut()?;
        let read = games.next();
        self.lines = games.lines();
        let warnings = games.warnings().iter().cloned();
        self.warnings.extend(warnings.map(|pdn::Warning { line, doubt }| Warning {
            place: Place::line(line),
            doubt: Doubt::Game(doubt),
        }));
        let place = Place { game: Some(self.entries + 1), ..Place::default() };
        Some(match read? {
            Ok(record) => Ok(Entry::of_game(place, record)),
            Err(error) => {
                let place = Place { line: Some(error.line()), ..place };
                Err(Failure::new(place, Error::Game(error.fault().clone())))
            }
        })
    }

    /// The next row, or `None` where the text ends or PDN begins.
    fn next_row(&mut self) -> Option<Result<Phrase, Error>> {
        loop {
            let text = self.text.as_mut()?;
            let number = text.line();
            self.lines = number..=number;
            if text.peek(0).is_none() {
                return self.end();
            }
            let (line, length) = peek_row(text);
            let comment = comment(&line, self.table.has_header());
            let mut doubts = Vec::new();
            let next = || peek_filled_line(text, length);
            if comment == Comment::No
                && begins_pdn(&line, next, self.unit, self.entries == 0, &mut doubts)
            {
                self.tell(number, doubts);
                self.begin_pdn();
                return None;
            }
            text.take(length);
            text.skip_while(|c| c != '\n');
            self.lines = number..=text.line();
            if text.peek(0).is_some() {
                text.take(1);
            }
            let row = match comment {
                Comment::Yes => Ok(None),
                _ if length > MAX_LINE_CHARS => Err(Error::TooLong),
                _ if self.table.read_header(&line, &mut doubts) => {
                    self.tell(number, doubts);
                    continue;
                }
                _ => self.read_row(&line, comment == Comment::UnlessRow, &mut doubts),
            };
            self.tell(number, doubts);
            match row.transpose() {
                Some(row) => return Some(row),
                None => self.skip(number, &line, comment == Comment::No),
            }
        }
    }

    /// `None` for a title or a comment.
    fn read_row(
        &mut self,
        line: &str,
        may_be_comment: bool,
        doubts: &mut Vec<Doubt>,
    ) -> Result<Option<Phrase>, Error> {
        let line = line.trim_matches(' ');
        if std::mem::take(&mut self.after_fen)
            && begins_with_numbered_move(line)
            && find_fen(line).is_none()
        {
            return Err(Error::MovesAfterFen);
        }
        // A program that sends a stray word first waits for an answer.
        let may_be_title = self.entries == 0 && !line.chars().all(|c| c.is_ascii_lowercase());
        match self.table.read_row(line, doubts) {
            Ok(Some(phrase)) => {
                self.after_fen = phrase.form == Form::Fen;
                for (number, title) in std::mem::take(&mut self.titles) {
                    self.tell(number, (phrase.form == Form::Name).then_some(Doubt::Skipped(title)));
                }
                Ok(Some(phrase))
            }
            Ok(None) | Err(Error::Unknown(_) | Error::EmptyCell(_)) if may_be_comment => Ok(None),
            Ok(None) if may_be_title => Ok(None),
            Ok(None) => Err(Error::Unknown(excerpt(line))),
            Err(error) => Err(error),
        }
    }

    fn skip(&mut self, number: u64, line: &str, is_title: bool) {
        let is_piece = |text: &str| text.trim_start_matches('K').starts_with(char::is_numeric);
        // A list of pieces gives a mistyped FEN away.
        if holds_move(line) || find_fen(line).is_some() || line.split(',').skip(1).any(is_piece) {
            self.tell(number, [Doubt::Skipped(excerpt(line.trim()))]);
        } else if is_title && self.titles.len() < MAX_WARNINGS {
            self.titles.push((number, excerpt(line.trim())));
        }
    }

    /// A title that heads nothing was meant as a position.
    fn end(&mut self) -> Option<Result<Phrase, Error>> {
        if let Some(failure) = self.text.take()?.take_failure() {
            return Some(Err(failure.into()));
        }
        let (number, title) = self.titles.drain(..).next().filter(|_| self.entries == 0)?;
        self.lines = number..=number;
        Some(Err(Error::Unknown(title)))
    }

    fn tell(&mut self, number: u64, doubts: impl IntoIterator<Item = Doubt>) {
        for doubt in doubts {
            if !matches!(doubt, Doubt::Skipped(_)) {
                if self.told.iter().any(|told| discriminant(told) == discriminant(&doubt)) {
                    continue;
                }
                self.told.push(doubt.clone());
            }
            if self.warnings.len() < MAX_WARNINGS {
                self.warnings.push(Warning { place: Place::line(number), doubt });
            }
        }
    }

    fn placed(&self, row: Result<Phrase, Error>) -> Result<Entry, Failure> {
        let game = (self.unit == Unit::Game).then_some(self.entries + 1);
        let place = Place { game, ..Place::line(*self.lines.start()) };
        match row {
            Ok(phrase) if game.is_some() => Ok(phrase.into_entry(Place { line: None, ..place })),
            Ok(phrase) => Ok(phrase.into_entry(place)),
            Err(error) => Err(Failure::new(place, error)),
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Entry, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        self.warnings.clear();
        let read = self.next_row().map(|row| self.placed(row)).or_else(|| self.next_game())?;
        self.entries += 1;
        Some(read)
    }
}

/// The line that begins `from` characters ahead, and where it ends. A long one is cut.
fn peek_line(text: &mut Text<impl Read>, from: usize) -> (String, usize) {
    let end = text.span(from, from + MAX_LINE_CHARS + 1, |c| c != '\n');
    (text.ahead(end)[from..].iter().collect(), end)
}

/// The next line, with any further lines that a quoted cell runs over, and its length.
fn peek_row(text: &mut Text<impl Read>) -> (String, usize) {
    let first = peek_line(text, 0);
    if !has_open_cell(&first.0) {
        return first;
    }
    let mut end = first.1;
    for _ in 1..MAX_CELL_LINES {
        if text.peek(end) != Some('\n') {
            break;
        }
        let (more, more_end) = peek_line(text, end + 1);
        end = more_end;
        match more.split_once('"') {
            // A stray quote must not swallow the next position.
            Some((inside, _)) if find_fen(inside).is_some() => break,
            None if find_fen(&more).is_some() => break,
            _ if more.matches('"').count() % 2 == 1 => {
                return (text.ahead(end).iter().collect(), end);
            }
            _ => {}
        }
    }
    first
}

/// The first line that is not blank, after the one that ends `end` characters ahead.
fn peek_filled_line(text: &mut Text<impl Read>, end: usize) -> String {
    let start = text.span(end, end + MAX_LINE_CHARS, char::is_whitespace);
    peek_line(text, start).0
}
