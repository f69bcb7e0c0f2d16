//! What the targets in `fuzz/` call. Any input may be refused; none may crash, hang or fill memory.
//! Nothing here reads a file or starts a process.

use std::hint::black_box;
use std::sync::LazyLock;

use crate::diagnostic::Result;
use crate::files::cases::TestCases;
use crate::files::history::{HistoryOptions, HistoryReader};
use crate::files::suite::Suite;
use crate::files::table::{Source, TextForm};
use crate::language::check::check;
use crate::language::model::Spec;
use crate::language::syntax;

/// An input of each kind that a cell can hold.
const TABLE_SPEC: &str = "
    input n: int
    input x: real
    input b: bool
    input s: string
    input u: u8
    input f: f32
    version v1 { if b && n > 2 { return x } return 0 }";

/// Formats and checks a spec, and runs each version on default values.
pub fn spec(text: &str) {
    let formatted = shown(syntax::format("f.pdt", text));
    let Some(spec) = shown(checked(text)) else { return };
    run(&spec);
    if let Some(formatted) = formatted {
        assert!(checked(&formatted).is_ok(), "formatting broke the spec:\n{formatted}");
    }
}

/// Reads a file as a suite, with and without a spec, and as a history in any form.
pub fn table(bytes: &[u8]) {
    static SPEC: LazyLock<Result<Spec>> = LazyLock::new(|| checked(TABLE_SPEC));
    assert!(SPEC.is_ok(), "the tables' spec is unsound");
    let Ok(spec) = &*SPEC else { return };
    let (source, options) = (Source::new("f.csv", bytes), HistoryOptions::default());
    if let Some(cases) = shown(TestCases::read(spec, &source)) {
        black_box((shown(cases.all()), cases.doubts()));
    }
    if let Some(suite) = shown(Suite::read(&source, &[])) {
        shown(suite.stated(&options.unit));
        black_box((shown(suite.check_for_planning()), suite.table().saved(TextForm::Csv, true)));
    }
    let mut history = HistoryReader::new(&options);
    if shown(history.add(&source)).is_some() {
        black_box(shown(history.finish()));
    }
}

fn checked(text: &str) -> Result<Spec> {
    check("f.pdt", text.to_owned(), &mut |_| Err("no such file".to_owned()))
}

fn run(spec: &Spec) {
    let inputs = spec.inputs.iter();
    let values: Vec<_> =
        inputs.map(|input| input.default.clone().unwrap_or_else(|| input.ty.zero())).collect();
    black_box(spec.violation(&values));
    for version in 0..spec.versions.len() {
        black_box(spec.run(version, &values, &mut ()));
    }
}

/// Renders a refusal, since drawing its source lines can go wrong too.
fn shown<T>(result: Result<T>) -> Option<T> {
    result.map_err(|error| black_box(error.to_string())).ok()
}
