//! Tells the notes that a review added from the author's, so that the next review replaces its own.
//!
//! A tag holds a checksum of each note and its position. Whatever the author wrote, however much
//! it looks like ours, has none, and neither has a note of ours that was edited since.

use whilter_game::{
    notation::pdn::{Item, Line, Record},
    rules::Position,
};

const TAG: &str = "WhilterNotes";

/// The notes that a review has added.
#[derive(Default)]
pub(super) struct NoteChecksums(Vec<String>);

impl NoteChecksums {
    /// Enters a note on the move that led to `position`.
    pub(super) fn enter(&mut self, position: &Position, note: &Item) {
        self.0.push(checksum(position, note));
    }

    pub(super) fn store(self, record: &mut Record) {
        if !self.0.is_empty() {
            record.set_tag(TAG, self.0.join(" "));
        }
    }

    /// Takes the notes of an earlier review out of `record`.
    pub(super) fn remove_notes(record: &mut Record) {
        if let Some(listed) = record.remove_tag(TAG) {
            Self(listed.split_whitespace().map(String::from).collect()).clear(&mut record.main);
        }
    }

    fn clear(&mut self, line: &mut Line) {
        let mut position = line.start;
        line.items.retain_mut(|item| {
            position = item.after(position);
            if !item.is_step() && self.strike(&checksum(&position, item)) {
                return false;
            } else if let Item::Variation(variation) = item {
                self.clear(variation);
            }
            true
        });
    }

    /// Each entry stands for one note.
    fn strike(&mut self, checksum: &str) -> bool {
        let place = self.0.iter().position(|entry| entry == checksum);
        place.map(|place| self.0.swap_remove(place)).is_some()
    }
}

fn checksum(position: &Position, note: &Item) -> String {
    format!("{:08x}", crc32fast::hash(format!("{position} {}", wording(note)).as_bytes()))
}

/// A note's text, whatever lines a program has broken it into. Stored games depend on this form.
fn wording(item: &Item) -> String {
    match item {
        Item::Move(mv) => mv.to_string(),
        Item::Setup(position) => position.to_string(),
        Item::Mark(mark) => mark.clone(),
        Item::Glyph(glyph) => format!("${glyph}"),
        Item::Comment(text) => format!("{{{}}}", Vec::from_iter(text.split_whitespace()).join(" ")),
        Item::Variation(line) => {
            format!("({})", Vec::from_iter(line.items.iter().map(wording)).join(" "))
        }
    }
}
