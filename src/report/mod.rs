//! Plain result data, and its forms: terminal text, JSON, CSV and Markdown.

pub(crate) mod document;
mod markdown;
mod render;
mod terminal;

pub(crate) use markdown::markdown;
pub(crate) use render::{csv, json};
pub(crate) use terminal::{Screen, terminal};
