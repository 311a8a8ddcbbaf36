//! The built library, loaded and called through its C interface as CheckerBoard does it.

mod book;
mod commands;
mod computer;
mod gui;
mod lifetime;
mod moves;
mod saved_options;
mod ways_in;
