//! No bytes make the protocol's parser panic.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| whilter::harness::parse_commands(input));
