//! Plain result data, and its forms: terminal text, JSON, CSV and Markdown.

mod amount;
pub(crate) mod document;
mod markdown;
pub(crate) mod plan;
mod render;
mod terminal;

pub use amount::Amount;
pub(crate) use markdown::markdown;
pub(crate) use render::{csv, json};
pub(crate) use terminal::{Screen, terminal};
