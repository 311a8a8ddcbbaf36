//! What Whilter needs of the processor and the operating system. It knows nothing of checkers.

pub mod cpu;
pub mod host;
pub mod job;
#[cfg(not(target_family = "wasm"))]
pub mod journal;
#[cfg(not(target_family = "wasm"))]
pub mod memory;
pub mod storage;
