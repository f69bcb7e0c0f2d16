//! Plain result data, and its forms: terminal text, JSON, CSV and Markdown.

pub(crate) mod document;
