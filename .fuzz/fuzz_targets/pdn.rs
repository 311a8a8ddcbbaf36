//! No bytes make a reader panic, and a game that loads is written so that it loads the same.

#![no_main]

use libfuzzer_sys::fuzz_target;
use whilter::notation::pdn::Reader;

fuzz_target!(|bytes: &[u8]| {
    for record in Reader::new(bytes).flatten() {
        let written = record.to_string();
        let reread = Reader::new(written.as_bytes()).map(|read| read.map(|game| game.to_string()));
        assert_eq!(Vec::from_iter(reread), [Ok(written.clone())]);
    }
});
