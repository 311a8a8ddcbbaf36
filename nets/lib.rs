//! Whilter's built-in network, in a crate of its own so that no edit compiles it again.

/// So that no pattern's row lies across two cache lines.
#[repr(align(16))]
struct Aligned<Bytes: ?Sized>(Bytes);

static ALIGNED: &Aligned<[u8]> = &Aligned(*include_bytes!("whilter.net"));

/// The network's file.
pub static FILE: &[u8] = &ALIGNED.0;
