//! A match in each of the forms that people and programs read.

pub mod html;
pub mod json;
pub(crate) mod pdn;
pub mod text;
