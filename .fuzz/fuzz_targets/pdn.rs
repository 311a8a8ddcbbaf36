//! No bytes make a reader panic, and a game that loads is written so that it loads the same.

#![no_main]

use libfuzzer_sys::fuzz_target;
use whilter::notation::{FenReader, pdn::Reader};

fuzz_target!(|bytes: &[u8]| {
    FenReader::new(bytes).for_each(drop);
    // Escapes can double a tag's length, and so take a long one over its limit.
    for record in Reader::new(&bytes[..bytes.len().min(2000)]).flatten() {
        let written = record.to_string();
        let reread: Vec<_> = Reader::new(written.as_bytes()).collect();
        assert_eq!(reread, [Ok(record)], "{written}");
    }
});
