//! What Whilter needs of the processor and the operating system. It knows nothing of checkers.

pub mod cpu;
pub mod host;
pub mod job;
pub mod journal;
pub mod memory;
pub mod storage;
