//! `pdt import` for a PICT model or a TSL spec.

use std::path::Path;

use crate::commands::{Generated, Spec};
use crate::diagnostic::Result;
use crate::files::disk;
use crate::import::models::{self, ModelFormat};

/// Writes a spec for a PICT model or a TSL spec. Without a `format`, the file shows which it is.
pub fn import_model(path: impl AsRef<Path>, format: Option<ModelFormat>) -> Result<Generated> {
    model_from_text(path.as_ref(), &disk::spec_text(path.as_ref())?, format)
}

pub(crate) fn model_from_text(
    path: &Path,
    text: &str,
    format: Option<ModelFormat>,
) -> Result<Generated> {
    let (text, warnings) = models::import(&path.display().to_string(), text, format)?;
    let text = Spec::format("the imported spec", &text)?;
    Spec::parse("the imported spec", &text)?;
    Ok(Generated { text, warnings, sources: vec![path.to_owned()] })
}
