//! A match in each of the forms that people and programs read.

pub(crate) mod html;
mod json;
pub(crate) mod pdn;
pub(crate) mod text;

pub use json::summary as json_summary;
pub use text::summary as text_summary;
