//! A match in each of the forms that people and programs read.

pub(crate) mod html;
mod json;
pub(crate) mod pdn;
mod ratings;
pub(crate) mod text;

pub use json::summary as json_summary;
pub use ratings::{html as ratings_html, text as ratings_text};
pub use text::summary as text_summary;
