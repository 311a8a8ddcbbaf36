//! A match in each of the forms that people and programs read.

pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod pdn;
pub(crate) mod text;
