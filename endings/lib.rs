//! Whilter's built-in endgame tables, in a crate of its own so that no edit compiles it again.

/// The tables' files, one after another, each after its length.
pub static FILES: &[u8] = include_bytes!("whilter.tables");
