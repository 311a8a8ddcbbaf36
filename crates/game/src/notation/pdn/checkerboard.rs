//! PDN within what the CheckerBoard GUI reads whole.

use super::{Item, Line, Record};
use crate::rules::Game;

impl Record {
    /// The game as bytes that CheckerBoard reads without loss, and whether a letter that it lacks
    /// had to be written by its number, as `&#321;`.
    ///
    /// It reads Windows-1252, takes curly quotes for quotation marks and any `[` for a tag, keeps
    /// only the last of a move's mark, comments and variations, and cannot follow a set-up. So each
    /// move's notes become one comment, and each set-up begins another game.
    ///
    /// ```
    /// use whilter_game::notation::pdn::Reader;
    ///
    /// let file = "[Event \"A – B\"] 1. 11-15! {best} (1. 9-14) 23-19";
    /// let record = Reader::new(file.as_bytes()).next().expect("one game")?;
    /// let wanted = b"[Event \"A \x96 B\"]\n1. 11-15 {! best (9-14)} 1... 23-19 *\n\n";
    /// assert_eq!(record.to_checkerboard().0, wanted);
    /// # Ok::<(), whilter_game::notation::pdn::Error>(())
    /// ```
    pub fn to_checkerboard(&self) -> (Vec<u8>, bool) {
        let mut text = String::new();
        for part in self.main.items.chunk_by(|_, next| !matches!(next, Item::Setup(_))) {
            text += &format!("{}\n", self.flattened(part));
        }
        if text.is_empty() {
            text = format!("{}\n", self.flattened(&[]));
        }
        let (bytes, _, lacks_letters) = encoding_rs::WINDOWS_1252.encode(&text);
        (bytes.into_owned(), lacks_letters)
    }

    /// A record of `items`, which hold no set-up but at their start.
    fn flattened(&self, items: &[Item]) -> Self {
        let (start, items) = match items {
            [Item::Setup(setup), rest @ ..] => (*setup, rest),
            _ => (self.main.start, items),
        };
        let mut record = Self::from(&Game::new(start));
        let fen = std::mem::take(&mut record.tags);
        for (name, value) in self.tags() {
            record.set_tag(name, value.replace(['"', '“', '”'], "'"));
        }
        record.tags.extend(fen);

        // A note before the first move has nowhere to go but that move's comment.
        let mut notes = Vec::new();
        for (index, item) in items.iter().enumerate() {
            match item {
                Item::Move(_) => record.main.items.push(item.clone()),
                _ => notes.push(words(item)),
            }
            let is_last_of_move = match items.get(index + 1) {
                Some(next) => matches!(next, Item::Move(_)) && !record.main.items.is_empty(),
                None => true,
            };
            if is_last_of_move && !notes.is_empty() {
                let comment = std::mem::take(&mut notes).join(" ");
                record.main.items.push(Item::Comment(comment.replace('[', "(").replace(']', ")")));
            }
        }
        record
    }
}

fn words(item: &Item) -> String {
    match item {
        Item::Move(mv) => mv.to_string(),
        Item::Mark(text) | Item::Comment(text) => text.clone(),
        Item::Glyph(glyph) => format!("${glyph}"),
        Item::Setup(position) => position.to_string(),
        Item::Variation(Line { items, .. }) => {
            format!("({})", Vec::from_iter(items.iter().map(words)).join(" "))
        }
    }
}
