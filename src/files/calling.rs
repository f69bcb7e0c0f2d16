//! How a test calls the C function behind a version.
//!
//! It is kept in comments of the form `# c KEY: VALUE` that directly follow the version's opening
//! line, so it stays with the version through includes and formatting.

use crate::diagnostic::{Diagnostic, Error, Result};
use crate::language::model::Spec;

const MARK: &str = "# c ";
const KEYS: &str =
    "source, define, folder, code, extern, readonly, declare, reset, set, setup, call, get";

/// Paths are relative to the spec file that holds the version.
#[derive(Default)]
pub(crate) struct Calling {
    pub source: Option<String>,
    pub defines: Vec<String>,
    pub include_folders: Vec<String>,
    /// Lines of C that follow the source.
    pub code: Vec<String>,
    /// Globals that the source declares and does not define.
    pub externs: Vec<String>,
    /// Those of them that are constant, so that no test can set them.
    pub unsettable: Vec<String>,
    /// Variables that hold the arguments.
    pub declarations: Vec<String>,
    /// Globals that are restored to their initial values before each test.
    pub resets: Vec<String>,
    /// A C variable, and the input that it takes.
    pub sets: Vec<(String, String)>,
    pub setup: Option<String>,
    pub call: Option<String>,
    /// An output, and the C expression that gives it.
    pub gets: Vec<(String, String)>,
}

impl Calling {
    pub fn comments(&self) -> Vec<String> {
        let equations = |pairs: &[(String, String)]| -> Vec<String> {
            pairs.iter().map(|(left, right)| format!("{left} = {right}")).collect()
        };
        let entries: [(&str, &[String]); 12] = [
            ("source", self.source.as_slice()),
            ("define", &self.defines),
            ("folder", &self.include_folders),
            ("code", &self.code),
            ("extern", &self.externs),
            ("readonly", &self.unsettable),
            ("declare", &self.declarations),
            ("reset", &self.resets),
            ("set", &equations(&self.sets)),
            ("setup", self.setup.as_slice()),
            ("call", self.call.as_slice()),
            ("get", &equations(&self.gets)),
        ];
        let comment =
            |key, value: &String| format!("{MARK}{key}: {}", value.replace(char::is_control, " "));
        entries
            .iter()
            .flat_map(|(key, values)| values.iter().map(move |value| comment(key, value)))
            .collect()
    }

    /// Parses the version's `# c` comments. Also returns the name of the file that holds them.
    pub fn read(spec: &Spec, version: usize) -> Result<(Self, &str)> {
        let span = spec.versions[version].span;
        let (file, text) = spec.sources.files().nth(span.file as usize).unwrap_or_default();
        let fail = |message: String, help: String| {
            Error::from(Diagnostic::error(message).at(&spec.sources, span).help(help))
        };
        let rows = text[span.end as usize..].lines().skip(1).map(str::trim);
        let comments = rows.take_while(|row| row.is_empty() || row.starts_with('#'));
        let entries = comments.filter_map(|row| row.strip_prefix(MARK)?.split_once(':'));
        let mut calling = Self::default();
        for (key, written) in entries.filter(|(key, _)| !key.contains(' ')) {
            let value = written.trim().to_owned();
            let sides = || {
                let sides =
                    value.split_once('=').map(|(a, b)| (a.trim().to_owned(), b.trim().to_owned()));
                sides.ok_or_else(|| {
                    fail(
                        format!("`{MARK}{key}: {value}` has no `=`"),
                        "write `set: VARIABLE = INPUT` or `get: OUTPUT = EXPRESSION`".into(),
                    )
                })
            };
            match key {
                "source" => calling.source = Some(value),
                "define" => calling.defines.push(value),
                "folder" => calling.include_folders.push(value),
                "code" => {
                    calling.code.push(written.strip_prefix(' ').unwrap_or(written).to_owned())
                }
                "extern" => calling.externs.push(value),
                "readonly" => calling.unsettable.push(value),
                "declare" => calling.declarations.push(value),
                "reset" => calling.resets.push(value),
                "set" => calling.sets.push(sides()?),
                "setup" => calling.setup = Some(value),
                "call" => calling.call = Some(value),
                "get" => calling.gets.push(sides()?),
                _ => {
                    return Err(fail(
                        format!("`{MARK}{key}:` means nothing"),
                        format!("the keys are {KEYS}"),
                    ));
                }
            }
        }
        Ok((calling, file))
    }
}
