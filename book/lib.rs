//! Whilter's built-in opening book, in a crate of its own so that no edit compiles it again.

/// The book's file.
pub static FILE: &[u8] = include_bytes!("whilter.book");
