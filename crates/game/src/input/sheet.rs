//! A spreadsheet: which cell of a row is the position, and which are notes.

use std::io::{self, Read};

use super::{
    Doubt, Entry, Error,
    entry::Form,
    phrase::{self, after_word, begins_with_move, could_be_cell},
};
use crate::notation::{FenError, Text, excerpt, find_fen};

/// The likeliest comes first: a FEN has commas of its own.
const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];
/// What a header may call the column of positions. The first that it has counts.
const POSITION_COLUMNS: [&str; 6] = ["fen", "position", "moves", "opening", "ballot", "start"];
/// Columns whose words never say what is expected.
const NAME_COLUMNS: [&str; 6] = ["id", "name", "title", "event", "comment", "file"];

/// The rows of a text.
pub(super) struct Sheet<R> {
    pub(super) rows: csv::Reader<Lines<R>>,
    pub(super) columns: Columns,
}

/// Hands over one line at a time, so that the text knows where each row ends.
pub(super) struct Lines<R> {
    pub(super) text: Text<R>,
    /// What has been handed over of the current row.
    row: Vec<u8>,
    given: usize,
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.given == self.row.len() {
            let line =
                self.text.take_line().map(|line| line.trim_start_matches(' ').to_owned() + "\n");
            self.row.extend(line.unwrap_or_default().bytes());
        }
        let count = (&self.row[self.given..]).read(buffer)?;
        self.given += count;
        Ok(count)
    }
}

impl<R: Read> Sheet<R> {
    /// The rest of `text`, which is parted as its line `first` is.
    pub(super) fn new(text: Text<R>, first: &str) -> Self {
        let separator = separator(first);
        let mut format = csv::ReaderBuilder::new();
        format.has_headers(false).flexible(true).delimiter(separator as u8);
        let rows = format.from_reader(Lines { text, row: Vec::new(), given: 0 });
        Self { rows, columns: Columns { has_commas: separator == ',', ..Columns::default() } }
    }

    /// The next row as it is written, and its cells.
    pub(super) fn next_row(&mut self) -> Option<(String, Vec<String>)> {
        let cells = self.rows.records().next()?.ok()?;
        let lines = self.rows.get_mut();
        let row = String::from_utf8_lossy(&lines.row).trim_matches('\n').to_owned();
        (lines.row, lines.given) = (Vec::new(), 0);
        Some((row, cells.iter().map(|cell| cell.trim().to_owned()).collect()))
    }
}

/// A word alone is a header with no separator, whose rows are not cut at a FEN's commas.
fn separator(line: &str) -> char {
    let parts = |separator: &char| line.split('"').step_by(2).any(|text| text.contains(*separator));
    SEPARATORS.into_iter().find(parts).unwrap_or(if find_fen(line).is_some() { ',' } else { '\t' })
}

/// Whether `line` is a header, or cells among which is a position.
pub(super) fn begins_sheet(line: &str) -> bool {
    let cells = Vec::from_iter(
        line.split(separator(line)).map(|it| it.trim_matches([' ', '"']).to_owned()),
    );
    let mut columns = Columns::default();
    let has_cells = cells.len() > 1 || line.starts_with('"');
    columns.read_header(&cells, &mut Vec::new())
        || (has_cells && columns.position(&cells).is_some())
}

/// Whether `cells` are a row with a FEN, even if its first cell begins as a comment does.
pub(super) fn is_row(cells: &[String]) -> bool {
    matches!(cells, [id, rest @ ..] if !id.contains(' ') && rest.iter().any(|cell| find_fen(cell).is_some()))
}

/// What is known of a sheet's columns.
#[derive(Default)]
pub(super) struct Columns {
    has_commas: bool,
    /// In lower case, or none if there is no header.
    names: Vec<String>,
    /// The cells of the header, or else of a row that has quotes around its FEN.
    width: Option<usize>,
}

impl Columns {
    /// Takes `cells` as the names of the columns, if one of them is that of a position.
    pub(super) fn read_header(&mut self, cells: &[String], doubts: &mut Vec<Doubt>) -> bool {
        let name = |cell: &String| {
            let name = cell.to_lowercase();
            let is_fen = cells.len() > 1 && name.split([' ', '_']).any(|word| word == "fen");
            if is_fen && !cells.iter().any(|it| it.eq_ignore_ascii_case("fen")) {
                "fen".into()
            } else {
                name
            }
        };
        let names = Vec::from_iter(cells.iter().map(name));
        let is_header = names.iter().any(|name| POSITION_COLUMNS.contains(&&**name))
            && !cells.iter().any(|cell| find_fen(cell).is_some() || begins_with_move(cell));
        if is_header {
            (self.width, self.names) = (Some(names.len()), names);
            let has_both = self.column("fen").and(self.column("moves")).is_some();
            doubts.extend(has_both.then(|| Doubt::Note("moves".to_owned())));
        }
        is_header
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|other| other == name)
    }

    /// The column called `fen`, or else a cell with a FEN, or else the column that the header names.
    /// With no header, moves come before a name, and a number counts only if it is alone.
    fn position(&self, cells: &[String]) -> Option<usize> {
        let is_number =
            |column: usize| cells.get(column).is_some_and(|it| it.parse::<u64>().is_ok());
        let named =
            POSITION_COLUMNS.into_iter().filter_map(|name| Some((self.column(name)?, name)));
        let named = named.min_by_key(|&(column, name)| is_number(column) && name != "ballot");
        let is_alone = cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
        let rank = |cell: &String| match phrase::read(cell, &mut Vec::new()) {
            Ok(entry) => Some((entry.form, false)),
            Err(Error::Unknown(_)) => None,
            Err(Error::BareNumber(_)) if !is_alone => None,
            Err(_) => Some((Form::Moves, true)),
        };
        let ranked =
            cells.iter().enumerate().filter_map(|(column, cell)| Some((rank(cell)?, column)));
        (self.column("fen"))
            .or_else(|| cells.iter().position(|cell| find_fen(cell).is_some()))
            .or(named.map(|(column, _)| column))
            .or_else(|| Some(ranked.min()?.1))
    }

    pub(super) fn read_row(
        &mut self,
        row: &str,
        mut cells: Vec<String>,
        doubts: &mut Vec<Doubt>,
    ) -> Result<Entry, Error> {
        if cells.iter().flat_map(|cell| cell.lines().skip(1)).any(|line| find_fen(line) == Some(0))
        {
            return Err(Error::OpenQuote);
        }
        let column = self.position(&cells).ok_or_else(|| Error::Unknown(excerpt(row)))?;
        let name = self.names.get(column).map_or("", String::as_str);
        let Some(cell) = cells.get(column).filter(|cell| !cell.is_empty()) else {
            return Err(Error::EmptyCell(excerpt(name)));
        };
        let has_fen = find_fen(cell).is_some();
        let is_cut = self.has_commas && has_fen && !row.contains(&format!("{cell}\""));
        let goes_on = |next: &&String| {
            let lists_moves = !has_fen || cell.contains(" moves");
            (lists_moves && begins_with_move(next)) || after_word(next, "moves").is_some()
        };
        // A FEN with no quotes has been cut at its own commas, and moves may have a cell each.
        let (more, joint) = match self.width {
            Some(width) if is_cut && (!self.names.is_empty() || width == cells.len()) => {
                (cells.len().saturating_sub(width.max(column + 1)), ",")
            }
            _ if is_cut => return read_uncut(row, doubts),
            _ if self.names.is_empty() => {
                (cells[column + 1..].iter().take_while(goes_on).count(), " ")
            }
            _ => (0, ""),
        };
        self.width = self.width.or(has_fen.then_some(cells.len()));
        let text = cells[column..=column + more].join(joint);
        if is_cut
            && more > 0
            && cells.get(column + more + 1).is_some_and(|it| it.parse::<u8>().is_ok())
        {
            doubts.push(Doubt::UnquotedFen(excerpt(&text)));
        }
        let read = if name == "ballot" { phrase::read_typed } else { phrase::read };
        let mut entry = read(&text, doubts)?;
        cells.splice(column..=column + more, [std::mem::take(&mut entry.note)]);
        self.add_notes(&mut entry, &cells, column, doubts);
        Ok(entry)
    }

    fn add_notes(
        &self,
        entry: &mut Entry,
        cells: &[String],
        position: usize,
        doubts: &mut Vec<Doubt>,
    ) {
        for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let name = self.names.get(column).map_or("", String::as_str);
            // Whilter guards a cell that a spreadsheet would run as a formula.
            let guarded = cell.strip_prefix('\'').filter(|it| it.starts_with(['=', '+', '-', '@']));
            let cell = guarded.unwrap_or(cell).replace('\n', " ");
            if column == position || self.column("note").is_none_or(|note| note == column) {
                entry.note += &format!("{}{cell}", if entry.note.is_empty() { "" } else { "; " });
            }
            match name {
                "bm" | "am" => entry.claims += &format!("; {name} {cell}"),
                "" if column < position => {}
                _ if column == position || NAME_COLUMNS.contains(&name) => {}
                _ if self.column("expected").is_some_and(|expected| expected != column) => {}
                _ => entry.claims += &format!("; {}", cell.split('#').next().unwrap_or_default()),
            }
            if self.names.is_empty()
                && column > position
                && (begins_with_move(&cell) || find_fen(&cell).is_some())
            {
                doubts.push(Doubt::Note(excerpt(&cell)));
            }
        }
    }
}

/// Reads a row whose FEN has no quotes, when nothing tells how many cells there are.
fn read_uncut(row: &str, doubts: &mut Vec<Doubt>) -> Result<Entry, Error> {
    match could_be_cell(&row[find_fen(row).unwrap_or(0)..]) {
        Some((cell, true)) => Err(FenError::PieceOrNote(excerpt(cell)).into()),
        _ => phrase::read(row, doubts),
    }
}
