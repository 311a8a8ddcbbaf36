//! The engine: its network, its book, its search and its protocol.
//!
//! Every front end goes through [`Engine`].

pub mod book;
mod cache;
mod engine;
pub mod nnue;
pub mod perft;
pub mod protocol;
mod search;

pub use engine::*;
