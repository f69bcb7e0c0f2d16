//! How a test calls the C function behind a version: the entries of its `harness`.

use crate::diagnostic::{Diagnostic, Error, Result, Span};
use crate::language::model::{HarnessEntry, Spec};

const KEYS: &str = "source, revision, define, folder, flag, before, after, unused, extern, readonly, \
                    code, declare, reset, set, prepare, setup, call, get";

/// Paths are relative to the spec file that holds it.
#[derive(Default)]
pub(crate) struct Harness {
    pub file: String,
    pub source: Option<String>,
    /// The git revision that the source was read from.
    pub revision: Option<String>,
    pub defines: Vec<String>,
    pub include_folders: Vec<String>,
    /// Other flags that the compiler must be given.
    pub flags: Vec<String>,
    /// Lines of C just before and after the source is included.
    pub before: Vec<String>,
    pub after: Vec<String>,
    /// What the source refers to, and no test needs linked.
    pub unused: Vec<String>,
    /// Globals that the source declares and does not define, with `[N]` if that gives no length.
    pub externs: Vec<String>,
    /// Inputs that no test can set.
    pub unsettable: Vec<String>,
    /// Lines of C that define what the tests use.
    pub code: Vec<String>,
    /// The local variables of a test.
    pub declarations: Vec<String>,
    /// Globals that are restored to their initial values before each test.
    pub resets: Vec<String>,
    /// Statements that set the inputs. In these and in `gets`, `$name` is a value of the test.
    pub preparations: Vec<String>,
    pub setup: Option<String>,
    pub call: Option<String>,
    /// An output, with `[N]` for its first elements, and the C expression that gives it.
    pub gets: Vec<(String, String)>,
}

impl Harness {
    pub fn read(spec: &Spec, version: usize) -> Result<Self> {
        let version = &spec.versions[version];
        let entries = match &version.harness[..] {
            [] => commented_entries(spec.sources.text(version.extent), version.span),
            entries => entries.to_vec(),
        };
        let holder = entries.first().map_or(version.span, |entry| entry.span);
        let mut harness = Self { file: spec.sources.locate(holder).file, ..Self::default() };
        for HarnessEntry { key, text, span } in entries {
            let fail = |message: String, help: String| {
                Error::from(Diagnostic::error(message).at(&spec.sources, span).help(help))
            };
            let sides = || {
                let sides =
                    text.split_once('=').map(|(a, b)| (a.trim().to_owned(), b.trim().to_owned()));
                let help =
                    "write `VARIABLE = INPUT` for `set`, and `OUTPUT = EXPRESSION` for `get`";
                sides.ok_or_else(|| fail(format!("`{text}` has no `=`"), help.into()))
            };
            match key.as_str() {
                "source" => harness.source = Some(text),
                "revision" => harness.revision = Some(text),
                "define" => harness.defines.push(text),
                "folder" => harness.include_folders.push(text),
                "flag" => harness.flags.push(text),
                "before" => harness.before.push(text),
                "after" => harness.after.push(text),
                "unused" => harness.unused.push(text),
                "extern" => harness.externs.push(text),
                "readonly" => harness.unsettable.push(text),
                "code" => harness.code.push(text),
                "declare" => harness.declarations.push(text),
                "reset" => harness.resets.push(text),
                "set" => harness
                    .preparations
                    .push(sides().map(|(to, input)| format!("{to} = ${input}"))?),
                "prepare" => harness.preparations.push(text),
                "setup" => harness.setup = Some(text),
                "call" => harness.call = Some(text),
                "get" => harness.gets.push(sides()?),
                _ => {
                    return Err(fail(
                        format!("`{key}` means nothing in a harness"),
                        format!("the keys are {KEYS}"),
                    ));
                }
            }
        }
        Ok(harness)
    }
}

/// Specs of format version 1 have the entries within the version, as comments `# c KEY: TEXT`.
fn commented_entries(version: &str, span: Span) -> Vec<HarnessEntry> {
    let entries =
        version.lines().filter_map(|row| row.trim().strip_prefix("# c ")?.split_once(':'));
    let entry = |(key, text): (&str, &str)| {
        let text = if key == "code" { text.strip_prefix(' ').unwrap_or(text) } else { text.trim() };
        HarnessEntry { key: key.to_owned(), text: text.to_owned(), span }
    };
    entries.filter(|(key, _)| !key.contains(' ')).map(entry).collect()
}
