//! The `hub` dialect, which draughts programs and pydraughts speak.

mod parse;
mod word;

pub(super) use parse::HubParser;
pub(super) use word::word;
