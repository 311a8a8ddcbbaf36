//! A line as cells, as spreadsheets save it: which cell is the position, and which are notes.

use super::{
    Doubt, Error,
    phrase::{
        Form, Phrase, Setting, after_word, ballot_number, begins_with_move, is_result,
        split_before_comment_or_moves,
    },
};
use crate::{
    ballots::Opening,
    notation::{excerpt, find_fen},
    rules::Position,
};

/// The likeliest comes first: a FEN has commas of its own.
const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];
/// What a header may call the column of positions. The first that it has counts.
const POSITION_COLUMNS: [&str; 6] = ["fen", "position", "moves", "opening", "ballot", "start"];
/// Columns whose words never say what is expected.
const NAME_COLUMNS: [&str; 6] = ["id", "name", "title", "event", "comment", "file"];

/// What the lines so far have shown of a file's columns.
#[derive(Default)]
pub(super) struct Table {
    header: Option<Header>,
    /// With no header, the number of cells in a row that has commas around a quoted FEN.
    width: Option<usize>,
    /// A FEN such as `B:W32:B1,7`, which is a row of two cells if the file proves to be a table.
    unquoted: Option<Position>,
}

struct Header {
    separator: char,
    names: Vec<String>,
    position: usize,
}

impl Table {
    pub(super) fn has_header(&self) -> bool {
        self.header.is_some()
    }

    /// Takes `line` as the names of the columns, if one of them is that of a position.
    pub(super) fn read_header(&mut self, line: &str, doubts: &mut Vec<Doubt>) -> bool {
        if find_fen(line).is_some() {
            return false;
        }
        let separator = separator(line);
        let names = Vec::from_iter(cells(line, separator).iter().map(|name| name.to_lowercase()));
        if names.iter().any(|name| is_moves(name)) {
            return false;
        }
        let column = |wanted: &str| names.iter().position(|name| name == wanted);
        let has_fen = |name: &String| name.split([' ', '_']).any(|word| word == "fen");
        let by_part = || names.iter().position(has_fen).filter(|_| names.len() > 1);
        let Some(position) = column("fen")
            .or_else(by_part)
            .or_else(|| POSITION_COLUMNS.into_iter().find_map(column))
        else {
            return false;
        };
        if column("moves").is_some_and(|moves| moves != position) {
            doubts.push(Doubt::Note("moves".to_owned()));
        }
        // One word is a title, and says nothing of the separator.
        self.header = separator.map(|separator| Header { separator, names, position });
        true
    }

    /// `None` if no cell is meant as a position.
    pub(super) fn read_row(
        &mut self,
        line: &str,
        doubts: &mut Vec<Doubt>,
    ) -> Result<Option<Phrase>, Error> {
        if let Some(header) = &self.header {
            return header.read_row(line, doubts).map(Some);
        }
        let separator = separator(line);
        let Some(fen_at) = find_fen(line) else { return row_without_fen(line, separator, doubts) };
        let cells = cells(line, separator);
        if separator == Some(',') {
            let before = &line[..fen_at];
            if before == "\"" || before.ends_with(",\"") {
                self.width = Some(cells.len());
                doubts.extend(self.unquoted.take().map(|fen| Doubt::UnquotedFen(fen.to_string())));
            } else if self.width != Some(cells.len()) {
                return self.row_with_unquoted_fen(line, fen_at, doubts);
            }
        }
        match cells.iter().position(|cell| find_fen(cell).is_some()) {
            Some(column) => join_cells(&cells, column, doubts),
            None => Phrase::read(line, Setting::Line, doubts),
        }
    }

    /// The FEN's own commas cannot be told from those between cells, so it takes all that it can.
    fn row_with_unquoted_fen(
        &mut self,
        line: &str,
        fen_at: usize,
        doubts: &mut Vec<Doubt>,
    ) -> Result<Option<Phrase>, Error> {
        let Some(phrase) = Phrase::read(line, Setting::Line, doubts)? else { return Ok(None) };
        // A comma in a comment, or after the word `moves`, says nothing of where the FEN ends.
        let (fen, _) = split_before_comment_or_moves(&line[fen_at..]);
        let mut fields = fen.splitn(3, ':').skip(1);
        let first_list = fields.next().unwrap_or_default();
        let mut cells = fields.next().unwrap_or_default().split(',').skip(1);
        let Some(number) = cells.next().filter(|cell| is_number(cell)) else {
            return Ok(Some(phrase));
        };

        let is_pieces = |cell: &str| {
            cell.trim_start_matches([' ', 'K', 'k']).starts_with(|c: char| c.is_ascii_digit())
        };
        let has_cells = line[..fen_at].trim_end().ends_with(',') || !cells.all(is_pieces);
        // A spreadsheet leaves a FEN unquoted only if it has no comma.
        let may_be_saved = !first_list.contains(',');
        let start = *phrase.record.start();
        match (has_cells, may_be_saved) {
            (true, true) => return Err(Error::PieceOrNote(excerpt(number))),
            (true, false) => doubts.push(Doubt::UnquotedFen(start.to_string())),
            (false, true) => self.unquoted = Some(start),
            (false, false) => {}
        }
        Ok(Some(phrase))
    }
}

impl Header {
    fn read_row(&self, line: &str, doubts: &mut Vec<Doubt>) -> Result<Phrase, Error> {
        let mut cells = cells(line, Some(self.separator));
        // A FEN with no quotes has been cut at its own commas.
        let surplus = cells.len().saturating_sub(self.names.len());
        let is_cut =
            |cell: &String| find_fen(cell).is_some() && !line.contains(&format!("{cell}\""));
        if self.separator == ',' && surplus > 0 && cells.get(self.position).is_some_and(is_cut) {
            let whole =
                Vec::from_iter(cells.drain(self.position..=self.position + surplus)).join(",");
            if cells.get(self.position).is_some_and(|next| is_number(next)) {
                doubts.push(Doubt::UnquotedFen(excerpt(&whole)));
            }
            cells.insert(self.position, whole);
        }
        let text = cells.get(self.position).filter(|cell| !cell.is_empty());
        let text = text.ok_or_else(|| Error::EmptyCell(excerpt(&self.names[self.position])))?;
        let mut phrase = Phrase::read(text, Setting::Line, doubts)?
            .ok_or_else(|| Error::Unknown(excerpt(text)))?;

        let has_note = self.names.iter().any(|name| name == "note");
        let has_expected = self.names.iter().any(|name| name == "expected");
        for (column, cell) in cells
            .iter()
            .enumerate()
            .filter(|&(column, cell)| column != self.position && !cell.is_empty())
        {
            let name = self.names.get(column).map_or("", String::as_str);
            // Whilter guards a cell that a spreadsheet would run as a formula.
            let cell = cell
                .strip_prefix('\'')
                .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
                .unwrap_or(cell);
            if name == "note" || !has_note {
                append(&mut phrase.remark, cell);
            }
            match name {
                "bm" | "am" => append(&mut phrase.claims, &format!("{name} {cell}")),
                "expected" => append(&mut phrase.claims, cell),
                _ if has_expected || NAME_COLUMNS.contains(&name) => {}
                _ => append(&mut phrase.claims, cell),
            }
        }
        Ok(phrase)
    }
}

/// Moves come before a name, and a number counts only if it is alone.
fn row_without_fen(
    line: &str,
    separator: Option<char>,
    doubts: &mut Vec<Doubt>,
) -> Result<Option<Phrase>, Error> {
    let cells = cells(line, separator);
    // Separators also stand between moves.
    if (cells.len() > 1 && !is_number(&cells[0]) || line.contains('#'))
        && let Ok(Some(phrase)) = Phrase::read(line, Setting::Line, &mut Vec::new())
        && phrase.form == Form::Moves
    {
        return Ok(Some(phrase));
    }
    let has_moves = |cell: &String| {
        is_moves(cell)
            || cell.contains("startpos")
            || cell.split_once(": ").is_some_and(|(_, rest)| is_moves(rest))
    };
    let is_legal = |cell: &String| {
        has_moves(cell) && Phrase::read(cell, Setting::Line, &mut Vec::new()).is_ok()
    };
    let is_name = |cell: &String| {
        Opening::named(cell).is_some() || (ballot_number(cell).is_some() && !is_number(cell))
    };
    let find = |wanted: &dyn Fn(&String) -> bool| cells.iter().position(wanted);
    let is_alone = cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
    let column = find(&|cell| is_legal(cell) && cell.contains(' '))
        .filter(|&column| column == 0 || !is_legal(&cells[column - 1]))
        .or_else(|| find(&has_moves))
        .or_else(|| find(&is_name))
        .or_else(|| find(&|cell| is_alone && !cell.is_empty()));
    column.map_or(Ok(None), |column| join_cells(&cells, column, doubts))
}

/// Reads the position in a column, with any cells of moves that go on from it.
fn join_cells(
    cells: &[String],
    column: usize,
    doubts: &mut Vec<Doubt>,
) -> Result<Option<Phrase>, Error> {
    let mut text = cells[column].clone();
    let mut after = cells[column + 1..].iter().filter(|cell| !cell.is_empty()).peekable();
    let mut lists_moves = find_fen(&text).is_none() || text.contains(" moves");
    while let Some(more) =
        after.next_if(|cell| (lists_moves && is_moves(cell)) || after_word(cell, "moves").is_some())
    {
        text = format!("{text} {more}");
        lists_moves = true;
    }
    let Some(mut phrase) = Phrase::read(&text, Setting::Line, doubts)? else { return Ok(None) };
    let own_label = std::mem::take(&mut phrase.label);
    cells[..column].iter().chain([&own_label]).for_each(|cell| append(&mut phrase.label, cell));
    let mut in_comment = text.contains('#') && phrase.form == Form::Fen;
    for cell in after {
        if is_moves(cell) || find_fen(cell).is_some() {
            doubts.push(Doubt::Note(excerpt(cell)));
        }
        append(&mut phrase.remark, cell);
        if !in_comment {
            append(&mut phrase.claims, cell.split('#').next().unwrap_or_default());
        }
        in_comment |= cell.contains('#');
    }
    Ok(Some(phrase))
}

fn append(note: &mut String, cell: &str) {
    if !note.is_empty() && !cell.is_empty() {
        note.push_str("; ");
    }
    note.push_str(&cell.replace('\n', " "));
}

fn is_moves(cell: &str) -> bool {
    begins_with_move(cell) && !is_result(cell)
}

fn is_number(cell: &str) -> bool {
    cell.parse::<u64>().is_ok()
}

fn separator(line: &str) -> Option<char> {
    let unquoted = || line.split('"').step_by(2);
    SEPARATORS.into_iter().find(|&separator| unquoted().any(|text| text.contains(separator)))
}

fn cells(line: &str, separator: Option<char>) -> Vec<String> {
    let separator = separator.unwrap_or('\t');
    if !line.contains('"') {
        // Setting up a parser would cost more than a shallow search of the position.
        return line.split(separator).map(|cell| cell.trim().to_owned()).collect();
    }
    let mut format = csv::ReaderBuilder::new();
    let rows = format.has_headers(false).delimiter(separator as u8).from_reader(line.as_bytes());
    let row = rows.into_records().next().and_then(Result::ok).unwrap_or_default();
    row.iter().map(|cell| cell.trim().to_owned()).collect()
}

/// Whether a quoted cell of `line` goes on in the next line.
pub(super) fn has_open_cell(line: &str) -> bool {
    let opens_cell = |(at, _): (usize, &str)| at == 0 || line[..at].ends_with(SEPARATORS);
    line.matches('"').count() % 2 == 1 && line.match_indices('"').any(opens_cell)
}
