//! Reports as a terminal's text, Markdown, CSV, JSON and HTML. Nothing here computes a result.

mod data;
pub(crate) mod document;
pub(crate) mod html;
mod markdown;
mod shares;
mod terminal;
pub(crate) mod text;
mod wrap;

pub(crate) use data::{json, schema};
pub(crate) use markdown::markdown;
pub(crate) use terminal::{Screen, terminal};
pub(crate) use wrap::wrap;
