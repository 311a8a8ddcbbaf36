//! No file makes the book's reader panic, and no scores or flags make play from it do so.
#![no_main]

use whilter::{
    book::{Book, Variety},
    rules::{Game, Position},
};

const FIXTURE: &[u8] = include_bytes!("../../tests/data/version-1.book");
const ENVELOPE_BYTES: usize = 16;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = Book::from_body(input);
    // Random keys match no position, so the input also serves as changes to a real book.
    let mut body = FIXTURE[ENVELOPE_BYTES..].to_vec();
    for &[low, high, value] in input.as_chunks().0 {
        let index = usize::from(u16::from_le_bytes([low, high])) % body.len();
        body[index] = value;
    }
    if let Ok(book) = Book::from_body(&body) {
        let mut game = Game::new(Position::START);
        while let Some(found) =
            book.choose(&game, &game.position().legal_moves(), Variety::Sound, 1)
        {
            let line = book.line(game.position(), found.mv);
            game.play(line[0]).expect("a book move is legal");
        }
    }
});
