//! The library gives what the commands print.

mod common;

use common::Folder;
use pdt::{Error, ImportOptions, ReplayOptions, Spec, Suite};
use pdt::{ExportOptions, History, HistoryOptions, Language, Options, PlanOptions, Planner};
use serde::Serialize;
use serde_json::Value;

const SPEC: &str = "specs/focal_length.pdt";
const SUITE: &str = "specs/focal_length.csv";

fn assert_same(report: &impl Serialize, command: &str) {
    let mut printed = Folder::new().json(command);
    printed.as_object_mut().and_then(|fields| fields.shift_remove("format"));
    assert_eq!(serde_json::to_value(report).unwrap_or(Value::Null), printed, "{command}");
}

#[test]
fn analyze_and_report_end_in_a_plan() -> Result<(), Error> {
    let (spec, suite) = (Spec::load(SPEC)?, Suite::load(SUITE)?);
    let mut planner = Planner::new(PlanOptions::new("30".parse()?), None);
    let mut analysis = spec.analysis(Options::default())?;
    let report = analysis.analyze("V0", "V1", Some(&suite), Some(&mut planner))?;
    assert_same(&report, &format!("analyze {SPEC} V0 V1 --tests {SUITE} --budget 30"));
    let page = analysis.report(Some("V0"), "V1", Some(&suite), Some(&mut planner))?;
    assert!(page.complete && page.to_html().contains("Run 15 of 18 tests"));
    Ok(())
}

#[test]
fn a_history_is_described_and_replayed() -> Result<(), Error> {
    let file = "specs/loan.history.csv";
    let history = History::load(&[file], &HistoryOptions::default())?;
    assert_same(&history.describe()?, &format!("history {file}"));
    let replay = history.replay(&ReplayOptions::new(vec!["22%".parse()?]))?;
    assert_same(&replay, &format!("replay --history {file} --budget 22%"));
    Ok(())
}

#[test]
fn code_is_imported_and_exported() -> Result<(), Error> {
    let options = ImportOptions::default();
    let imported = pdt::import(&["specs/c/charger.c".into()], "charge_step", &options)?;
    Folder::new().pdt("import specs/c/charger.c --function charge_step").prints("version charger");
    assert_eq!(Spec::parse("s.pdt", &imported.text)?.versions().collect::<Vec<_>>(), ["charger"]);
    let options = ExportOptions::new(Language::Pytest);
    let code = pdt::export(&Spec::load(SPEC)?, "V0", &Suite::load(SUITE)?, &options)?;
    Folder::new().pdt(&format!("export {SPEC} V0 --tests {SUITE} --to pytest")).prints(&code.text);
    Ok(())
}

#[test]
fn each_declaration_reports_its_own_syntax_error_with_a_span() {
    let text = "input a int\ninput b: bool\nversion v1 {\n    const K = 1\n    if a = 2 {}\n    \
                const L = 2\n}\nfn f( {\n}\nversion v2 { return b }\n";
    let error = Spec::parse("s.pdt", text).unwrap_err();
    let places = error.diagnostics().iter().filter_map(pdt::Diagnostic::position);
    let places: Vec<_> = places.map(|at| (at.line, at.column, &text[at.bytes])).collect();
    assert_eq!(places, [(1, 9, "int"), (5, 10, "="), (8, 7, "{")]);
}
