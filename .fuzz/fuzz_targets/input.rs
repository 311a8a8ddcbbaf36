//! No bytes make the grammar panic, a pipe reads as a file does, and every entry is written so that
//! it reads back the same.

#![no_main]

use std::io::{self, Read};

use libfuzzer_sys::fuzz_target;
use whilter::input::{Reader, Unit, parse};

/// Hands out a few bytes at a time.
struct Pipe<'a>(&'a [u8]);

impl Read for Pipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = buffer.len().min(7);
        self.0.read(&mut buffer[..room])
    }
}

fn pdn(source: impl Read, unit: Unit) -> Vec<Result<String, String>> {
    let entries = Reader::new(source, unit).map(|read| read.map_err(|error| error.to_string()));
    entries.map(|read| read.map(|entry| entry.into_record().to_string())).collect()
}

fuzz_target!(|bytes: &[u8]| {
    let _ = parse(&String::from_utf8_lossy(bytes));
    for unit in [Unit::Position, Unit::Line, Unit::Game] {
        let read = pdn(bytes, unit);
        assert_eq!(pdn(Pipe(bytes), unit), read);
        for written in read.into_iter().flatten() {
            assert_eq!(pdn(written.as_bytes(), Unit::Game), [Ok(written.clone())]);
        }
    }
});
