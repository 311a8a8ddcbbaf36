use std::io::{self, Read};

use proptest::prelude::*;

use super::*;
use crate::rules::testing::{any_position, seeded};

const FIRST: &str = "W:WK19,K23:B12,K28";

/// Hands out one byte at a time, as the slowest pipe would.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = buffer.len().min(1);
        self.0.read(&mut buffer[..room])
    }
}

/// Each warning, error and entry. An entry is its start unless that is the usual one, its moves
/// and its note.
fn show(mut reader: Reader<impl Read>) -> Vec<String> {
    let mut lines = Vec::new();
    loop {
        let read = reader.next();
        lines.extend(reader.warnings().iter().map(|warning| format!("warning: {warning}")));
        match read {
            Some(Ok(entry)) => lines.push(describe(&entry)),
            Some(Err(failure)) => lines.push(format!("error: {failure}")),
            None => return lines,
        }
    }
}

fn describe(entry: &Entry) -> String {
    let fen = entry.record.tag("FEN").map(str::to_owned);
    let note = (!entry.note.is_empty()).then(|| format!("[{}]", entry.note));
    let moves = entry.record.moves().map(|mv| mv.to_string());
    Vec::from_iter(fen.into_iter().chain(moves).chain(note)).join(" ")
}

/// Each line must be the one wanted, or begin with it if that ends in `…`.
#[track_caller]
fn assert_reads(unit: Unit, file: &str, wanted: &[&str]) {
    let found = show(Reader::new(file.as_bytes(), unit));
    assert_eq!(found, show(Reader::new(Trickle(file.as_bytes()), unit)), "{file}");
    let fits = |(found, wanted): (&String, &&str)| match wanted.strip_suffix('…') {
        Some(start) => found.starts_with(start),
        None => found == wanted,
    };
    assert!(
        found.len() == wanted.len() && found.iter().zip(wanted).all(fits),
        "{file}\n{found:#?}"
    );
}

#[track_caller]
fn assert_positions(file: &str, wanted: &[&str]) {
    assert_reads(Unit::Position, file, wanted);
}

#[test]
fn the_words_around_a_fen_are_its_note() {
    for (line, note) in [
        ("B:W21,K30:B1,K9", ""),
        ("B:W21,K30:B1,K9:H0:F1", ""),
        ("[FEN \"B:W21,K30:B1,K9.\"]", ""),
        ("position fen B:W21,K30:B1,K9", ""),
        ("b : w21, k30 : b 1, k9  4 win", " [4 win]"),
        ("B:W21,K30:B1,K9 K. Grover", " [K. Grover]"),
        ("B:W21,K30:B1,K9,win", " [win]"),
        ("B:W21,K30:B1,K9: win", " [win]"),
        ("B:W21,K30:B1,K9,2024-01-05", " [2024-01-05]"),
        ("B:W21,K30:B1,K9,0.5", " [0.5]"),
        ("B:W21,K30:B1,K9,5/1/24", " [5/1/24]"),
        ("B:W21,K30:B1,K9 - Black: wins", " [- Black: wins]"),
        ("B:W21,K30:B1,K9 wins in 3 moves", " [wins in 3 moves]"),
        ("Problem 3: B:W21,K30:B1,K9; bm 1-5", " [Problem 3 bm 1-5]"),
    ] {
        assert_positions(line, &[&format!("B:W21,K30:B1,K9{note}")]);
    }
}

#[test]
fn text_beside_a_fen_adds_no_piece() {
    let noted = format!("{FIRST} [- 31 plies]");
    assert_positions(
        &format!("{FIRST} - 31 plies"),
        &["warning: line 1: '- 31 plies' is taken as a note…", &noted],
    );
    let warning = "warning: line 1: '5' is taken as a note…";
    assert_positions(&format!("{FIRST} 5"), &[warning, &format!("{FIRST} [5]")]);
    let warning = "warning: line 1: '3.5' is taken as a note…";
    assert_positions(&format!("{FIRST},3.5"), &[warning, &format!("{FIRST} [3.5]")]);
    let mistyped = "warning: line 1: 'W;WK19,K23;B12,K28' is passed over…";
    assert_positions(&format!("W;WK19,K23;B12,K28\n{FIRST}"), &[mistyped, FIRST]);
    for tail in [" - 31", ", 31 plies", ", K5 is weak", " K5", ".K5", " 3,4,5"] {
        let error = format!("error: line 1: '{}' could be more pieces or a note…", tail.trim());
        assert_positions(&format!("{FIRST}{tail}"), &[&error]);
    }
    assert_positions("x,B:W32:B1,7", &["error: line 1: '7' could be more pieces or a note…"]);
    assert_positions("B:W21 - 22:B1 - 2 wins", &["B:W21,22:B1,2 [wins]"]);
    assert_positions("B:W21, 22:B1, 2 wins", &["B:W21,22:B1,2 [wins]"]);
    assert_positions("B:W21,22:B1, 2", &["B:W21,22:B1,2"]);
}

#[test]
fn cells_are_cells() {
    for separator in [",", ";", "\t", "|"] {
        for fen in [format!("\"{FIRST}\""), FIRST.to_owned()] {
            for (row, note) in [
                ("#1,@", " [#1]"),
                (",@", ""),
                ("@,,", ""),
                ("2024-01-05,@", " [2024-01-05]"),
                ("11-15,@", " [11-15]"),
            ] {
                let row = row.replace(',', separator).replace('@', &fen);
                assert_positions(&row, &[&format!("{FIRST}{note}")]);
            }
            let file =
                "Endings,,\nid,FEN,plies\n,,\n#1,@,61\n".replace(',', separator).replace('@', &fen);
            let found = show(Reader::new(file.as_bytes(), Unit::Position));
            assert_eq!(found.last(), Some(&format!("{FIRST} [#1; 61]")), "{file}");
        }
    }
    let rows = [&format!("{FIRST} [7]"), "B:W32:B1 [8]"];
    assert_positions(&format!("\"{FIRST}\",7\nB:W32:B1,8"), &rows);
    assert_positions(&format!("{FIRST}\t7\nB:W32:B1\t8"), &rows);
    assert_positions(&format!("fen,n\n\"{FIRST}\",7\nB:W32:B1,8"), &rows);
    assert_positions(
        &format!("\"{FIRST}\",\"a\nb\"\n\"B:W32:B1\nB:W32:B2"),
        &[&format!("{FIRST} [a b]"), "error: line 3: a quotation mark is not closed…"],
    );
    assert_positions(
        "1,B:W21,22:B1,2",
        &["warning: line 1: the FEN is taken to be B:W21,22:B1,2…", "B:W21,22:B1,2 [1]"],
    );
}

#[test]
fn a_comma_in_a_comment_casts_no_doubt_on_the_fen() {
    for fen in ["B:W32:B1,7,8", "B:W31,32:B1,7,8"] {
        assert_positions(&format!("{fen} # hard, but won"), &[&format!("{fen} [# hard, but won]")]);
        for tail in ["# hard, but won", "{hard, but won}"] {
            assert_positions(&format!("{fen} moves 8-11 {tail}"), &[&format!("{fen} 8-11…")]);
        }
    }
    assert_positions("B:W32:B1,7,#3", &["error: line 1: '7' could be more pieces or a note…"]);
}

#[test]
fn a_header_names_the_column() {
    assert_positions("start,fen\nB:W32:B1,B:W32:B2", &["B:W32:B2 [B:W32:B1]"]);
    assert_positions("id,fen\n#A1,B:W32:B1", &["B:W32:B1 [#A1]"]);
    assert_positions("#;Ballot\n1;68", &["10-14 22-18 12-16 [1]"]);
    assert_positions("opening,moves\nCross,9-14 22-18", &["9-14 22-18 [Cross]"]);
    let own = "fen,rank,move,note,error\nB:W32:B1,1,1-5,'=x,\n,,,,square 33";
    assert_positions(own, &["B:W32:B1 [=x]", "error: line 3: the column 'fen' is empty"]);
}

#[test]
fn moves_may_have_a_label_cells_and_a_note() {
    for (line, note) in [
        ("11-15 23-19 8-11", ""),
        ("11 15, 23 19, 8 11", ""),
        ("1 11-15 23-19 2 8-11", ""),
        ("11-15\t23-19\t8-11", ""),
        ("\"11-15 23-19 8-11\"", ""),
        ("position startpos moves 11-15 23-19 8-11", ""),
        ("Old Faithful moves 23-19 8-11", ""),
        ("Cross: 11-15 23-19 8-11", " [Cross]"),
        ("1: 11-15 23-19 8-11", " [1]"),
        ("1\t11-15 23-19 8-11", " [1]"),
        ("11-15-2024,11-15 23-19 8-11,1-0", " [11-15-2024; 1-0]"),
        ("x;11-15;23-19;8-11;y", " [x; y]"),
        ("11-15 23-19 8-11 # Old, 14th", " [Old, 14th]"),
    ] {
        assert_positions(line, &[&format!("11-15 23-19 8-11{note}")]);
    }
    assert_positions("1\tB:W21-32:B1-12 moves 11-15 23-19", &["11-15 23-19 [1]"]);
    assert_positions("B:W32:B1\tmoves 1-5", &["B:W32:B1 1-5"]);
    assert_positions(
        "B:W32:B1 1-5",
        &["warning: line 1: '1-5' is taken as a note…", "B:W32:B1 [1-5]"],
    );
    let typed = Input::new(["B:W32:B1 1-5"]).read(Unit::Position, drop).next().unwrap();
    assert_eq!(describe(&typed.unwrap()), "B:W32:B1 [1-5]");
    assert!(parse("B:W32:B1 1-5").unwrap_err().to_string().contains("put the word 'moves'"));
}

#[test]
fn names_and_numbers_are_positions() {
    let doctor = "10-14 22-18 12-16";
    assert_positions(
        "white doctor\n68\nballot 68\nFirst Position",
        &[doctor, "error: line 2: '68' could be any number…", doctor, FIRST],
    );
    assert_positions("7,White Doctor", &[&format!("{doctor} [7]")]);
    assert_positions(
        "Octopuss\nballot 68",
        &["warning: line 1: 'Octopuss' is passed over…", doctor],
    );
    assert_eq!(parse("Black Doctor").unwrap().record.moves().count(), 8);
}

#[test]
fn titles_and_comments_are_passed_over() {
    let file = "\u{FEFF}Endings: by Wyllie\r\n1946\r\nfen\r\n,,\r\n# a\r\nB:W32:B1\r\n\r\n;b\r\n// c\r\nW:W:B1";
    let titles =
        ["warning: line 1: 'Endings: by Wyllie' is passed over…", "warning: line 2: '1946'…"];
    assert_positions(file, &[titles[0], titles[1], "B:W32:B1", "W:W:B1"]);
    for skipped in ["# B:W32:B2", "#B:W32:B2", "; B:W32:B2", "#11-15", "Try 11-15 23-18"] {
        let warning = format!("warning: line 1: '{skipped}' is passed over…");
        assert_positions(&format!("{skipped}\nB:W32:B1"), &[&warning, "B:W32:B1"]);
    }
    assert_positions(
        "Only words\n",
        &["warning: line 1…", "error: line 1: 'Only words' is not a FEN…"],
    );
}

#[test]
fn a_bad_line_is_named_and_the_rest_go_on() {
    let long = "1".repeat(100_000);
    for (bad, cause) in [
        ("X:W32:B1", "the side to move must be B or W"),
        ("B:W32", "'B:W32' is not a FEN"),
        ("B:32:B1", "a list of pieces must start with B or W"),
        ("W:B:W21,22:B1,2", "'W:B:W21,22:B1,2' is not a FEN"),
        ("B:W32:B1x", "'1x' is not a square"),
        ("B:W32:B1,40", "square 40 is outside 1-32"),
        ("11-15 22-18 9-13", "9-13 is illegal"),
        ("startpos moves 11-15 next", "'next' is not a move"),
        ("11-15 {a} next", "'next' is not a move"),
        ("175", "'175' could be any number"),
        ("ballot 175", "'175' is not a ballot's number"),
        ("nonsense", "'nonsense' is not a FEN"),
        (&long, "longer than the limit of 65536 bytes"),
    ] {
        assert_positions(
            &format!("{bad}\nB:W32:B1"),
            &[&format!("error: line 1: {cause}…"), "B:W32:B1"],
        );
    }
}

#[test]
fn tags_or_numbered_moves_begin_pdn() {
    for (file, is_pdn) in [
        ("My games\n\n[Event \"x\"]\n", true),
        ("1. 11-15 23-19\n", true),
        ("1) 11-15 23-19\n", true),
        ("1. 11-15 {not B:W32:B1}\n", true),
        ("{\"A fine game\"} 1. 11-15\n", true),
        ("[FEN \"B:W32:B1\"]\n1-5\n", true),
        ("[FEN \"B:W32:B1\"]\n[Event \"x\"]\n", true),
        ("[FEN \"B:W32:B1\"]\n[FEN \"B:W32:B2\"]\n", true),
        ("[FEN \"B:W32:B1\"] bm 1-5\n", false),
        ("B:W32:B1\n11-15 23-19\n", false),
        ("1. B:W32:B1\n", false),
    ] {
        let mut entries = Reader::new(Trickle(file.as_bytes()), Unit::Position);
        assert!(entries.all(|entry| entry.unwrap().is_game() == is_pdn), "{file}");
    }
}

#[test]
fn numbered_moves_under_a_fen_never_start_as_usual() {
    let file = "B:W21-32:B1-11,16\n1. 11-15 23-19";
    let fen = parse("B:W21-32:B1-11,16").unwrap().record.start().to_string();
    assert_positions(file, &[&fen, "error: line 2: these moves could follow the lines above…"]);
    assert_reads(Unit::Game, "B:W21-32:B1-11,16\n1. 11-15 24-20", &[&format!("{fen} 11-15 24-20")]);
}

#[test]
fn a_game_may_run_over_lines_without_numbers() {
    let games = |file, wanted: &[&str]| assert_reads(Unit::Game, file, wanted);
    games("11-15 23-19 8-11\n22-17 4-8", &["11-15 23-19 8-11 22-17 4-8"]);
    games("11-15 23-19 8-11\n9-13 22-18 6-9", &["11-15 23-19 8-11", "9-13 22-18 6-9"]);
    games(
        "11-15 23-19\n9-14 22-17",
        &["warning: line 1: the next line is taken to go on…", "11-15 23-19 9-14 22-17"],
    );
    games("11-15 23-19 1-0\n9-14 22-17", &["11-15 23-19", "9-14 22-17"]);
    games("startpos\nB:W21-32:B1-12", &["", ""]);
    let record = parse("11-15! {best} 23-19 1-0").unwrap().into_record();
    assert_eq!(record.to_string(), "[Result \"1-0\"]\n1. 11-15! {best} 1... 23-19 *\n");
}

#[test]
fn a_binary_file_is_one_error() {
    let picture = [&b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR"[..], &[b'\n', 7, 200].repeat(400)].concat();
    for reader in [
        Reader::new(&picture[..], Unit::Position),
        Reader::new(&picture[..], Unit::Game).with_format(Some(Format::Pdn)),
    ] {
        let found = show(reader);
        let errors = Vec::from_iter(found.iter().filter(|line| !line.starts_with("warning")));
        assert!(errors.len() == 1 && errors[0].contains("not a text file"), "{found:?}");
    }
}

#[test]
fn arguments_are_one_position_or_several() {
    let read = |words: &[&str]| {
        let shown = |read: Result<Entry, Failure>| {
            read.map_or_else(|failure| failure.to_string(), |entry| describe(&entry))
        };
        Vec::from_iter(Input::new(words).read(Unit::Position, drop).map(shown))
    };
    assert_eq!(read(&["10-14", "22-18"]), ["10-14 22-18"]);
    assert_eq!(read(&["Bristol", "Cross"]), ["11-16 23-18"]);
    assert_eq!(
        read(&["B:W32:B1", "B:W33:B1", "Kelso"]),
        ["B:W32:B1", "square 33 is outside 1-32", "10-15"]
    );
    assert!(read(&["11", "15"])[0].contains("could be ballots or moves"));
    assert!(read(&["Sicilian"])[0].starts_with("'Sicilian' is no file"));
    assert!(read(&["11-15.pdn"])[0].starts_with("11-15.pdn: "));
}

#[track_caller]
fn assert_format(format: Format, file: &str, wanted: &[&str]) {
    let found = show(Reader::new(file.as_bytes(), Unit::Position).with_format(Some(format)));
    let fits = |(found, wanted): (&String, &&str)| found.starts_with(wanted);
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(fits), "{found:#?}");
}

#[test]
fn a_number_in_a_file_is_a_ballot_only_under_that_header() {
    assert_positions("Position,Board\n2,\"B:WK29:BK22,K30\"", &["B:WK29:BK22,K30 [2]"]);
    assert_positions("Position,Moves\n2,11-15", &["11-15 [2]"]);
    assert_positions("Position,Name\n2,x", &["error: line 2: '2' could be any number…"]);
    assert_positions("ballot\n68", &["10-14 22-18 12-16"]);
}

#[test]
fn what_could_be_more_pieces_is_refused() {
    for line in ["B:W32:B1, 7-9 plies", "B:W21:B1,O7", "B:W21:B1, l2", "B:W21:B1,KO7", "B:W21:B1,K"]
    {
        let found = show(Reader::new(line.as_bytes(), Unit::Position));
        assert!(found.len() == 1 && found[0].contains("could be more pieces"), "{found:?}");
    }
    assert_format(Format::Csv, "B:W32:B1,7", &["error: line 1: '7' could be more pieces"]);
    assert_format(Format::Lines, "B:W32:B1,7", &["B:W32:B1,7"]);
    assert_format(Format::Csv, "\"B:W32:B1\",7", &["B:W32:B1 [7]"]);
    assert_format(Format::Csv, "fen\nB:W32:B1,7", &["B:W32:B1,7"]);
    assert_format(Format::Csv, "B:W31,32:B1,7", &["B:W31,32:B1,7"]);
}

#[test]
fn the_format_never_changes() {
    let file = "Cross\n[FEN \"B:W32:B9\"]\n[Event \"x\"]\n";
    for moves in ["1. 9-14 *", "9-14"] {
        let refusals =
            ["error: line 3: this is a tag…", "error: line 4: these moves could follow…"];
        let wanted = ["11-15 23-18", "B:W32:B9", refusals[0], refusals[1]];
        assert_positions(&format!("{file}{moves}"), &wanted);
        assert_format(Format::Pdn, &format!("{file}{moves}"), &["B:W32:B9 9-14"]);
    }
    assert_format(Format::Lines, "1. 11-15\n1. 9-14", &["11-15", "9-14"]);
}

#[test]
fn each_doubt_is_told_or_counted() {
    let told = |lines: usize| {
        let found = show(Reader::new("B:W32:B1 1-5\n".repeat(lines).as_bytes(), Unit::Position));
        Vec::from_iter(found.into_iter().filter(|line| line.starts_with("warning")))
    };
    assert_eq!((told(3).len(), told(50).len()), (3, 21));
    assert_eq!(told(50)[20], "warning: and 30 more lines like those");
    assert_positions(
        "White Docter\nB:W32:B1",
        &["warning: line 1: 'White Docter' is…", "B:W32:B1"],
    );
}

#[test]
fn a_program_that_waits_gets_one_answer_for_each_line() {
    let file = "Hello there\n# a\n\nCross\n[Event \"x\"]\n{\"a\":1}\n\"open\n11-15\n";
    let answers = Reader::new(file.as_bytes(), Unit::Line).map(|read| match read {
        Ok(entry) => (entry.place.line.unwrap(), "read"),
        Err(it) => (it.place.line.unwrap(), if it.skipped { "skipped" } else { "failed" }),
    });
    let wanted = ["skipped", "skipped", "read", "failed", "failed", "failed", "read"];
    assert_eq!(
        Vec::from_iter(answers),
        Vec::from_iter([1, 2, 4, 5, 6, 7, 8].into_iter().zip(wanted))
    );
}

#[test]
fn json_gives_a_position_or_a_cause() {
    for (line, wanted) in [
        (r#"{"fen": "B:W32:B1", "moves": ["1-5"], "other": [1]}"#, "B:W32:B1 1-5"),
        (r#"{ "moves": "11-15 23-19", "note": "a", "nodes": 1e3}"#, "11-15 23-19 [a]"),
        (r#"{"fen": "Cross", "moves": [], "depth": null}"#, "11-15 23-18"),
        (r#"{"start": "B:W32:B1", "moves": ["1-5"], "final": "W:W32:B5"}"#, "B:W32:B1 1-5"),
        (r#"{"fen": "B:W32:B1", "moves": [{"move": "1-5"}]}"#, "B:W32:B1"),
        ("{}", "error: line 1: bad request: it needs the key fen or moves"),
        (r#"{"fen": 68}"#, "error: line 1: bad request: fen must be a position in quotes, not 68"),
        (r#"{"moves": [], "depth": -1}"#, "error: line 1: bad request: depth must be a whole…"),
        (r#"{"moves": [11]}"#, "error: line 1: bad request: moves must be a list…"),
        (r#"{"moves": ["11-14"]}"#, "error: line 1: 11-14 is illegal…"),
        (
            r#"{"fen": "B:W32"#,
            "error: line 1: bad request: EOF while parsing a string at column 14",
        ),
    ] {
        assert_positions(line, &[wanted]);
    }
    assert_format(
        Format::Json,
        "# a\n[1]\nCross",
        &["error: line 1", "error: line 2", "error: line 3"],
    );
}

const FRAGMENTS: [&str; 34] = [
    "{",
    "}",
    "(",
    "*",
    "½",
    "–",
    "c3",
    "x",
    "A---",
    "\r",
    "B:W21,22:B1",
    "B:W32:B1",
    ",2",
    "K",
    "11-15",
    "23-19",
    "1.",
    "7",
    " ",
    "\n",
    "\n",
    ",",
    ";",
    "\t",
    "\"",
    "#",
    ":",
    "-",
    "moves",
    "fen",
    "Cross",
    "é",
    "[FEN \"",
    "]",
];

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_pipe_reads_as_a_file_does(
        fragments in prop::collection::vec(prop::sample::select(&FRAGMENTS[..]), 0..16),
        unit in prop::sample::select(vec![Unit::Position, Unit::Game]),
    ) {
        let file = fragments.concat();
        let piped = show(Reader::new(Trickle(file.as_bytes()), unit));
        prop_assert_eq!(piped, show(Reader::new(file.as_bytes(), unit)));
    }

    #[test]
    fn a_spreadsheet_gives_back_its_positions(
        rows in prop::collection::vec(("[ -~]{0,8}", any_position(), "[0-9K ,.é\n\"-]{0,8}"), 1..4),
        separator in prop::sample::select(&b",;\t"[..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(["id", "fen", "cell"]).unwrap();
        for (id, position, cell) in &rows {
            writer.write_record([&format!("n{id}"), &position.to_string(), cell]).unwrap();
        }
        let file = writer.into_inner().unwrap();
        let read = Reader::new(&file[..], Unit::Position).map(|entry| *entry.unwrap().record.start());
        prop_assert_eq!(Vec::from_iter(read), Vec::from_iter(rows.iter().map(|row| row.1)));
    }
}
