//! The models of other tools for test design, as specs: PICT's, and TSL.

mod formula;
mod pict;
mod pict_constraints;
mod tsl;

use std::path::Path;

use super::BANNER;
use crate::diagnostic::{Diagnostic, Error, Result, Sources, Span};

/// The language of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelFormat {
    /// Parameters, sub-models and constraints, as Microsoft's PICT reads them.
    Pict,
    /// The Test Specification Language of Ostrand and Balcer.
    Tsl,
}

/// A model's text, with what was doubtful in it.
struct Model<'t> {
    text: &'t str,
    sources: Sources,
    warnings: Vec<Diagnostic>,
}

impl<'t> Model<'t> {
    /// `part` must be a slice of the model's text.
    fn at(&self, part: &str, diagnostic: Diagnostic) -> Diagnostic {
        let start = (part.as_ptr() as usize)
            .saturating_sub(self.text.as_ptr() as usize)
            .min(self.text.len());
        let end = (start + part.len()).min(self.text.len());
        diagnostic.at(&self.sources, Span { file: 0, start: start as u32, end: end as u32 })
    }

    fn error(&self, part: &str, message: impl Into<String>, help: impl Into<String>) -> Error {
        self.at(part, Diagnostic::error(message).help(help)).into()
    }

    /// Without blank lines and those that start with `#`.
    fn lines(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        self.text
            .split(['\n', '\r'])
            .map(str::trim)
            .filter(|it| !it.is_empty() && !it.starts_with('#'))
    }
}

/// The spec's text, and warnings. Without a `format` it goes by the extension, or else takes a file
/// for TSL if its first line ends with a colon.
pub(crate) fn import(
    name: &str,
    text: &str,
    format: Option<ModelFormat>,
) -> Result<(String, Vec<Diagnostic>)> {
    let (text, mut sources) = (text.trim_start_matches('\u{feff}'), Sources::default());
    sources.add(name, text.to_owned());
    let (mut model, path) = (Model { text, sources, warnings: Vec::new() }, Path::new(name));
    let Some(first) = model.lines().next() else {
        return Err(Diagnostic::error(format!("{name} holds no model"))
            .help("name a PICT or TSL file")
            .into());
    };
    let is_tsl = match (format, path.extension().and_then(|it| it.to_str())) {
        (Some(format), _) => format == ModelFormat::Tsl,
        (_, Some("pict")) => false,
        _ => first.split('#').next().is_some_and(|it| it.trim_end().ends_with(':')),
    };
    let body = if is_tsl { tsl::spec(&model)? } else { pict::spec(&mut model)? };
    let title = quoted(&path.file_stem().unwrap_or_default().to_string_lossy());
    Ok((
        format!(
            "{BANNER}\n# Keep your versions in a file that includes this one.\n\nspec {title}\n\n{body}"
        ),
        model.warnings,
    ))
}

/// As a string of the spec's language.
fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => letter.escape_unicode().to_string(),
        _ => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
