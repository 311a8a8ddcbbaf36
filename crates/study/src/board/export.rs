//! A collection's file with its edits. All other text stays as it is, byte for byte.

use std::ops::RangeInclusive;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, WINDOWS_1252};
use whilter_game::{
    input::decode,
    notation::pdn::{Item, Record},
    rules::Game,
};

use super::files::GameFile;

impl GameFile {
    /// Whether it is exported as PDN. A list of positions becomes that only to hold edits.
    pub(super) fn exports_pdn(&self) -> bool {
        self.rows.is_empty() || !self.edited.is_empty()
    }

    pub(super) fn export(&self) -> Vec<u8> {
        match Encoding::for_bom(&self.bytes).filter(|&(encoding, _)| encoding != UTF_8) {
            _ if self.edited.is_empty() => self.bytes.clone(),
            None => self.splice(&self.bytes),
            Some((utf16, _)) => {
                let spliced =
                    self.splice(utf16.decode_without_bom_handling(&self.bytes).0.as_bytes());
                let bytes = if utf16 == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
                String::from_utf8_lossy(&spliced).encode_utf16().flat_map(bytes).collect()
            }
        }
    }

    fn splice(&self, file: &[u8]) -> Vec<u8> {
        let text = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
        let mut out = file[..file.len() - text.len()].to_vec();
        let ends_line = |at: &usize| {
            text[*at] == b'\n' || (text[*at] == b'\r' && text.get(at + 1) != Some(&b'\n'))
        };
        let line_ends = Vec::from_iter((0..text.len()).filter(ends_line).map(|at| at + 1));
        let end_of = |line: u64| {
            line.checked_sub(1).map_or(0, |nth| *line_ends.get(nth as usize).unwrap_or(&text.len()))
        };
        let span = |lines: &RangeInclusive<u64>| end_of(lines.start() - 1)..end_of(*lines.end());
        let style = Style {
            line_end: if text.contains(&b'\r') { "\r\n" } else { "\n" },
            is_legacy: str::from_utf8(text).is_err(),
        };

        // Games that share a line are written together, and so are all the rows of a list.
        let games = Vec::from_iter((1..).zip(&self.lines));
        let mut copied = 0;
        for run in
            games.chunk_by(|one, next| next.1.start() <= one.1.end() || !self.rows.is_empty())
        {
            if self.rows.is_empty() && !run.iter().any(|(number, _)| self.edited.contains(number)) {
                continue;
            }
            let pdn = Vec::from_iter(
                run.iter().map(|(number, lines)| self.pdn(*number, &text[span(lines)])),
            );
            if self.rows.is_empty() {
                out.extend(&text[copied..span(run[0].1).start]);
                // The blank lines that end a game with no result are not its own.
                let last = text[..span(run[run.len() - 1].1).end].trim_ascii_end().len();
                copied = end_of(line_ends.partition_point(|&end| end <= last) as u64 + 1);
            } else {
                copied = text.len();
            }
            style.write(&pdn.join("\n"), &mut out);
        }
        out.extend(&text[copied..]);
        for &number in self.edited.range(self.lines.len() + 1..) {
            let gap = if matches!(out.last(), Some(b'\n' | b'\r')) { "\n" } else { "\n\n" };
            style.write(&(gap.to_owned() + &self.pdn(number, b"")), &mut out);
        }
        out
    }

    /// A game, or else a comment that holds the `text` that could not be read.
    fn pdn(&self, number: usize, text: &[u8]) -> String {
        let mut record = self.game(number).cloned().unwrap_or_else(|| {
            let mut record = Record::from(&Game::default());
            let fault = self.faults.iter().find(|fault| fault.number == number);
            record.set_tag("Event", format!("Not read: {}", fault.map_or("", |it| &it.cause)));
            record.main.items.push(Item::Comment(decode(text).trim().replace('{', "(")));
            record
        });
        // Without a tag, its moves could pass for more of the game before it.
        if record.tags().next().is_none() {
            record.set_tag("Event", "?");
        }
        record.to_string()
    }
}

/// How a file is written, so that the programs that read it can read what is added.
struct Style {
    line_end: &'static str,
    is_legacy: bool,
}

impl Style {
    fn write(&self, text: &str, out: &mut Vec<u8>) {
        for line in text.lines() {
            let legacy = self.is_legacy.then(|| WINDOWS_1252.encode(line).0);
            let legacy = legacy.filter(|bytes| decode(bytes).lines().eq([line]));
            out.extend(legacy.as_deref().unwrap_or(line.as_bytes()));
            out.extend(self.line_end.as_bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEFORE: &str =
        "Our club's games.\n\n[Black \"Müller\"]\n1.11-15   23-19 1-0\n\nA second round\n\n";
    const EDITED: &str = "[Event \"Two\"]\n1. 9-14\n{A long\ncomment}\n";
    const AFTER: &str = "\n\n[Event \"Mistyped\"] 1. 11-14 *\nThe end";

    fn exported(file: &[u8], edits: &[(usize, &str)]) -> Vec<u8> {
        let record = |pdn: &str| GameFile::read(pdn.as_bytes()).unwrap().game(1).unwrap().clone();
        let mut file = GameFile::read(file).unwrap();
        file.take_edits(edits.iter().map(|&(number, pdn)| (number, record(pdn))).collect())
            .unwrap();
        file.export()
    }

    #[test]
    fn only_the_edited_games_are_written_afresh_in_any_encoding() {
        let new = "[Black \"Schäfer\"]\n1. 12-16 *\n";
        let savings: [fn(&str) -> Vec<u8>; 5] = [
            |text| text.into(),
            |text| format!("\u{feff}{text}").into(),
            |text| WINDOWS_1252.encode(&text.replace('\n', "\r\n")).0.into(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for saved in savings {
            let file = saved(&[BEFORE, EDITED, AFTER].concat());
            assert_eq!(exported(&file, &[]), file);
            // The numbers of added games have a gap once one of them is taken out.
            let edited = exported(&file, &[(2, new), (6, new)]);
            let expected = saved(&[BEFORE, new, AFTER, "\n\n", new].concat());
            assert!(edited == expected, "{}", decode(&edited));
        }
    }

    #[test]
    fn games_that_share_a_line_with_an_edited_one_are_all_kept() {
        let file = b"[Event \"A\"] 11-15 * [Event \"B\"] 11-14 * [Event \"C\"] 9-14 *\n[Event \"D\"] 9-13 *\n";
        let saved = decode(&exported(file, &[(1, "12-16")]));
        assert!(
            saved.starts_with("[Event \"?\"]\n1. 12-16 *\n") && saved.contains("11-14 *"),
            "{saved}"
        );
        assert!(saved.ends_with("[Event \"C\"]\n1. 9-14 *\n[Event \"D\"] 9-13 *\n"), "{saved}");
    }

    #[test]
    fn a_list_becomes_pdn_only_to_hold_an_edit() {
        let list = b"B:W32:B1\nB:W5:B5\nB:W32:B2\n";
        assert_eq!(exported(list, &[]), list);
        let saved = exported(list, &[(1, "12-16")]);
        assert!(decode(&saved).contains("{B:W5:B5}"));
        assert_eq!(GameFile::read(&saved).unwrap().numbers, [1, 2, 3]);
    }
}
