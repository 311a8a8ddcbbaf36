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

    /// Adds them to those that `record` has.
    pub(super) fn store(mut self, record: &mut Record) {
        self.0.extend(Self::take(record).0);
        if !self.0.is_empty() {
            record.set_tag(TAG, self.0.join(" "));
        }
    }

    fn take(record: &mut Record) -> Self {
        let listed = record.remove_tag(TAG).unwrap_or_default();
        Self(listed.split_whitespace().map(String::from).collect())
    }

    /// Takes the notes of an earlier review out of the lines that the next one will judge. A line
    /// that has become a variation since keeps its notes, which stay ours.
    pub(super) fn remove_notes(record: &mut Record, in_variations: bool) {
        let mut left = Self::take(record);
        left.clear(&mut record.main, in_variations);
        let mut stale = Self(left.0.clone());
        stale.clear(&mut record.main.clone(), true);
        left.0.retain(|checksum| !stale.strike(checksum));
        left.store(record);
    }

    fn clear(&mut self, line: &mut Line, in_variations: bool) {
        let mut position = line.start;
        line.items.retain_mut(|item| {
            position = item.after(position);
            if !item.is_step() && self.strike(&checksum(&position, item)) {
                return false;
            } else if in_variations && let Item::Variation(variation) = item {
                self.clear(variation, true);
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

/// Whether the author's note says all that ours does, as one of ours that was added to.
pub(super) fn repeats(theirs: &Item, ours: &Item) -> bool {
    let are_comments = matches!((theirs, ours), (Item::Comment(_), Item::Comment(_)));
    theirs == ours
        || (are_comments && wording(theirs).contains(wording(ours).trim_matches(['{', '}'])))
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
