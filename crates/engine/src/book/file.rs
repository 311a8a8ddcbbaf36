//! Book files, and the book inside the program.

use std::{
    borrow::Cow,
    path::Path,
    sync::{Arc, OnceLock},
};

use super::{
    Book, Extent,
    entry::{Entry, Key, Record},
};
use whilter_game::{
    rules::{Bitboard, Color, Position},
    score::Score,
};
use whilter_sys::{
    host::Asset,
    storage::{self, Fault, FileError, Format},
};

const WHOLE: Format = Format { name: "book", magic: *b"WHILBOOK", version: 1 };
/// The same body, which a program that knows only whole books must not take for one.
const DEEPENING: Format = Format { version: 2, ..WHOLE };

/// Black's pieces, White's, the kings and the side to move, each a little-endian word.
type RootRecord = [[u8; 4]; 4];

/// Tells engines apart whose searches give different scores. A part is 0 if no one engine gave it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// Scores from two networks do not compare.
    pub network: u16,
    /// Scores from two searches do, though the newer may be better.
    pub search: u16,
}

impl Book {
    /// The book inside the program. Its pages are not read before they are probed. In a web page
    /// it is empty until it has been fetched.
    pub fn built_in() -> Arc<Self> {
        static BOOK: OnceLock<Arc<Book>> = OnceLock::new();
        let Some(file) = Asset::Book.bytes(whilter_book::FILE) else { return Arc::default() };
        let book = || Book::decode(&file[Format::HEADER_BYTES..], Cow::Borrowed);
        BOOK.get_or_init(|| Arc::new(book().expect("a test checks the built-in book"))).clone()
    }

    /// The book in a file, which is checked in full, with the built-in one behind it if it
    /// deepens that.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        DEEPENING.load(path, |version, body| {
            let book = Self::from_body(body)?;
            Ok(if version == WHOLE.version { book } else { book.over(&Self::built_in()) })
        })
    }

    /// The whole book in a file's body, which is checked in full.
    pub fn from_body(body: &[u8]) -> Result<Self, Fault> {
        let book = Self::decode(body, |records| records.to_vec().into())?;
        if !book.records.is_sorted_by(|a, b| Key::in_record(a) < Key::in_record(b)) {
            return Err(Fault::Damaged("its positions are out of order"));
        }
        let is_possible = |score: Score| (Score::loss_in(0)..=Score::win_in(0)).contains(&score);
        if !book.records.iter().all(|record| is_possible(Entry::unpack(record).score)) {
            return Err(Fault::Damaged("it has an impossible score"));
        }
        Ok(book)
    }

    fn decode<'a>(
        body: &'a [u8],
        keep: impl FnOnce(&'a [Record]) -> Cow<'static, [Record]>,
    ) -> Result<Self, Fault> {
        let cut = || Fault::Damaged("it has the wrong length");
        let (network, rest) = body.split_first_chunk().ok_or_else(cut)?;
        let (search, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let [network, search] = [*network, *search].map(u16::from_le_bytes);
        let (root_count, rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let root_bytes =
            (u32::from_le_bytes(*root_count) as usize).saturating_mul(size_of::<RootRecord>());
        let (roots, records) = rest.split_at_checked(root_bytes).ok_or_else(cut)?;
        let (records, []) = records.as_chunks() else { return Err(cut()) };
        Ok(Self {
            signature: Signature { network, search },
            roots: bytemuck::cast_slice(roots).iter().map(unpack_root).collect::<Result<_, _>>()?,
            extent: Extent::Whole,
            records: keep(records),
        })
    }

    /// Writes the book to a file, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        storage::write_atomically(path, |out| out.write_all(&self.to_bytes()))
    }

    /// The whole of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self.extent {
            Extent::Whole => WHOLE.seal(&self.body()),
            Extent::Deepening => DEEPENING.seal(&self.without(&Self::built_in()).body()),
        }
    }

    fn body(&self) -> Vec<u8> {
        let signature = [self.signature.network, self.signature.search].map(u16::to_le_bytes);
        let root_count = (self.roots.len() as u32).to_le_bytes();
        let roots: Vec<RootRecord> = self.roots.iter().map(pack_root).collect();
        let parts = [
            signature.as_flattened(),
            &root_count,
            bytemuck::cast_slice(&roots),
            self.records.as_flattened(),
        ];
        parts.concat()
    }
}

fn pack_root(root: &Position) -> RootRecord {
    let [black, white] = [Color::Black, Color::White].map(|color| root.pieces(color).0);
    [black, white, root.kings().0, u32::from(root.turn() == Color::White)].map(u32::to_le_bytes)
}

fn unpack_root(record: &RootRecord) -> Result<Position, Fault> {
    let [black, white, kings, turn] = record.map(u32::from_le_bytes);
    let turn = if turn == 0 { Color::Black } else { Color::White };
    Position::new(Bitboard(black), Bitboard(white), Bitboard(kings), turn)
        .map_err(|_| Fault::Damaged("it has an impossible position"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_book_is_whole_and_small() {
        let book = Book::from_body(WHOLE.unseal(whilter_book::FILE).unwrap().1).unwrap();
        assert_eq!(book.records, Book::built_in().records);
        assert!(whilter_book::FILE.len() <= 8_000_000);
    }

    #[test]
    fn a_body_that_makes_no_sense_is_refused_whatever_its_checksum() {
        let record = |key: u8, score: i16| {
            [&[key, 0, 0, 0, 0, 0][..], &score.to_le_bytes(), &[0, 0]].concat()
        };
        let no_roots = vec![0; 8];
        for (body, cause) in [
            (vec![0; 7], "wrong length"),
            (vec![0; 9], "wrong length"),
            (vec![0xFF; 8], "wrong length"),
            ([vec![0, 0, 0, 0, 1, 0, 0, 0], vec![0xFF; 16]].concat(), "impossible position"),
            ([no_roots.clone(), record(2, 0), record(1, 0)].concat(), "out of order"),
            ([no_roots, record(1, i16::MIN)].concat(), "impossible score"),
        ] {
            let error = Book::from_body(&body).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
