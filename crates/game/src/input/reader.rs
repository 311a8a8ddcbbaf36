//! Reads one file or pipe, in the one format that it has.

use std::{io::Read, ops::RangeInclusive};

use super::{
    Doubt, Entry, Error, Failure, Format, MAX_LINE_BYTES, Place, Warning,
    entry::Form,
    format::{holds_position, is_comment, is_one_game},
    phrase::{self, begins_with_move, begins_with_numbered_move},
    request,
    sheet::{Sheet, is_row},
};
use crate::notation::{
    Text, excerpt,
    pdn::{self, MAX_WARNINGS},
};

/// What the reader is after. It decides what unnumbered moves on several lines are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Each line is a position, and is given as soon as it has arrived.
    Position,
    /// The same for a program that waits for an answer to each line: a title, a comment or a header
    /// gives a [`Failure`] that is marked as skipped.
    Line,
    /// A line that goes on from the first makes them one game. Every entry has a game's number.
    Game,
}

/// The entries of a file in any [`Format`], read one at a time in constant memory.
///
/// It buffers its source, and finds the encoding by itself.
pub struct Reader<R> {
    /// `None` only while the format is being settled.
    source: Option<Source<R>>,
    format: Option<Format>,
    pub(super) unit: Unit,
    state: State,
    lines: RangeInclusive<u64>,
    warnings: Vec<Warning>,
}

/// What the lines so far have shown.
#[derive(Default)]
struct State {
    /// Whether one has shown what the source holds. Before that, words are titles.
    has_begun: bool,
    /// The first title, which was meant as a position if it heads nothing.
    title: Option<(u64, String)>,
    /// Whether a FEN or a tag stands above, which moves that look like a game's could go on from.
    after_fen: bool,
    /// Whether that is a `FEN` tag, after which all moves look so.
    after_tag: bool,
    /// The line of the last game's fault.
    fault_line: Option<u64>,
    /// The id of the last request.
    id: Option<Box<serde_json::Value>>,
    entries: u64,
    doubts: usize,
}

enum Source<R> {
    Lines(Text<R>),
    Sheet(Sheet<R>),
    Games(pdn::Reader<R>),
}

impl<R: Read> Reader<R> {
    /// A reader of `source`, such as a file or a slice of bytes. The first line that is no title or
    /// comment shows the format.
    pub fn new(source: R, unit: Unit) -> Self {
        let (source, state) = (Some(Source::Lines(Text::new(source))), State::default());
        Self { source, format: None, unit, state, lines: 1..=1, warnings: Vec::new() }
    }

    /// Names the format, if it is known.
    #[must_use]
    pub fn with_format(self, format: Option<Format>) -> Self {
        Self { format, ..self }
    }

    /// What could mean two things in the text that the last call of `next` read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The lines that the last entry or failure stands on, from 1.
    pub fn lines(&self) -> RangeInclusive<u64> {
        self.lines.clone()
    }

    /// Settles the format, if the next line of `text` does.
    fn begin(&mut self, mut text: Text<R>, doubts: &mut Vec<Doubt>) -> Source<R> {
        let written = text.ahead(1).lines().next().unwrap_or_default().to_owned();
        let line = written.trim_matches(' ');
        let shown = if is_comment(line) { None } else { Format::of_line(line) };
        let mut format = if matches!(self.format, Some(Format::Pdn | Format::Json)) {
            self.format
        } else {
            shown.and(self.format).or(shown)
        };
        if format == Some(Format::Lines) && self.format.is_none() && self.unit == Unit::Game {
            let rest = text.ahead(MAX_LINE_BYTES)[written.len()..].trim_start();
            let next = rest.lines().next().unwrap_or_default().trim_end();
            format = is_one_game(line, next, doubts).then_some(Format::Pdn).or(format);
        }
        (self.format, self.state.has_begun) = (format.or(self.format), format.is_some());
        match format {
            Some(Format::Pdn) => Source::Games(pdn::Reader::from_text(text)),
            Some(Format::Csv) => Source::Sheet(Sheet::new(text, line)),
            _ => Source::Lines(text),
        }
    }

    /// The next line, row or game: `Ok(None)` if it is passed over, and `None` at the end.
    fn step(&mut self, doubts: &mut Vec<Doubt>) -> Option<Result<Option<Entry>, Error>> {
        self.source = match self.source.take()? {
            Source::Lines(text) if !self.state.has_begun => Some(self.begin(text, doubts)),
            source => Some(source),
        };
        let (row, text, columns) = match self.source.as_mut()? {
            Source::Lines(text) => (text.take_line().map(|line| (line, Vec::new())), text, None),
            Source::Sheet(sheet) => {
                (sheet.next_row(), &mut sheet.rows.get_mut().text, Some(&mut sheet.columns))
            }
            Source::Games(games) => {
                let read = games.next();
                self.lines = games.lines();
                self.warnings.extend_from_slice(games.warnings());
                self.state.fault_line = read.as_ref()?.as_ref().err().map(|error| error.line);
                return read.map(|it| Ok(Some(Entry::new(it.map_err(|it| it.fault)?, Form::Game))));
            }
        };
        let Some((row, cells)) = row else {
            self.lines = text.line..=text.line;
            let title = self.state.title.take().filter(|_| !self.state.has_begun);
            if let Some(failure) = text.failure.take() {
                return Some(Err(failure.into()));
            }
            let (line, title) = title?;
            self.lines = line..=line;
            return Some(Err(Error::Unknown(title)));
        };
        let last = text.line - 1;
        self.lines = last.saturating_sub(row.matches('\n').count() as u64)..=last;
        let line = row.trim();
        let is_title = !self.state.has_begun && !is_comment(line);
        let read = match columns {
            _ if line.is_empty() => return Some(Ok(None)),
            _ if row.len() > MAX_LINE_BYTES => return Some(Err(Error::TooLong)),
            _ if self.format == Some(Format::Json) => {
                let (id, read) = request::read(line);
                self.state.id = id;
                return Some(read.map(Some));
            }
            _ if is_title || (is_comment(line) && !is_row(&cells)) => None,
            Some(columns) => (!columns.read_header(&cells, doubts))
                .then(|| columns.read_row(line, cells, doubts)),
            None => Some(phrase::read(line, doubts)),
        };
        let Some(read) = read else {
            if is_title {
                self.state.title.get_or_insert((last, excerpt(line)));
            }
            doubts
                .extend((is_title || holds_position(line)).then(|| Doubt::Skipped(excerpt(line))));
            let answer = Error::Doubt(Doubt::Skipped(excerpt(line)));
            return Some(if self.unit == Unit::Line { Err(answer) } else { Ok(None) });
        };
        let is_of_a_game = begins_with_numbered_move(line) || self.state.after_tag;
        if self.state.after_fen && is_of_a_game && begins_with_move(line) {
            return Some(Err(Error::MovesAfterFen));
        }
        let is_tag = line.starts_with('[');
        self.state.after_fen =
            read.as_ref().map_or(self.state.after_fen || is_tag, |it| it.form == Form::Fen);
        self.state.after_tag = (is_tag && read.is_ok()) || (self.state.after_tag && read.is_err());
        Some(read.map(Some))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Entry, Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        self.warnings.clear();
        let read = loop {
            let mut doubts = Vec::new();
            let step = self.step(&mut doubts);
            // Every row of a sheet may have the same doubt, so the first few stand for the rest.
            for doubt in doubts {
                self.state.doubts += 1;
                let warning = Warning { place: Place::line(*self.lines.start()), doubt };
                self.warnings.extend((self.state.doubts <= MAX_WARNINGS).then_some(warning));
            }
            let Some(step) = step else {
                let more = std::mem::take(&mut self.state.doubts).saturating_sub(MAX_WARNINGS);
                let warning = Warning { place: Place::default(), doubt: Doubt::More(more) };
                self.warnings.extend((more > 0).then_some(warning));
                return None;
            };
            if let Some(read) = step.transpose() {
                break read;
            }
        };
        let skipped = matches!(read, Err(Error::Doubt(Doubt::Skipped(_))));
        self.state.entries += u64::from(!skipped);
        let is_game = self.unit == Unit::Game || self.format == Some(Format::Pdn);
        let game = is_game.then_some(self.state.entries);
        let place = Place {
            game,
            id: self.state.id.take(),
            ..Place::line(self.state.fault_line.unwrap_or(*self.lines.start()))
        };
        Some(match read {
            Ok(entry) => Ok(Entry {
                place: Place { line: place.line.filter(|_| !is_game), ..place },
                ..entry
            }),
            Err(error) => Err(Failure { skipped, ..Failure::new(place, error) }),
        })
    }
}
