//! JUnit reports as histories, `pdt history`, risk and `pdt replay`.

mod common;

use common::{Folder, each, texts};
use serde_json::{Value, json};

fn report(cases: &str) -> String {
    format!("<?xml version='1.0'?>\n<testsuites><testsuite>\n{cases}\n</testsuite></testsuites>")
}

fn column(array: &Value, field: &str) -> Value {
    each(array).map(|element| element[field].clone()).collect()
}

#[test]
fn every_dialect_of_a_report_is_read() {
    let cases = r#"
        <testsuite><testsuite><testcase classname="a" name="deep &amp; down" time="1.500"/></testsuite></testsuite>
        <testcase classname="a" name="twice" time="1"><error/></testcase>
        <testcase classname="a" name="twice" time="2"><failure/></testcase>
        <testcase classname="a" name="flaky" time="1,000.5"><flakyFailure/><flakyError/></testcase>
        <testcase classname="a" name="rerun"><failure/><rerunFailure/></testcase>
        <testcase classname="a" name="both"><failure/><skipped/></testcase>
        <testcase classname="a" name="skipped" time="9"><skipped/></testcase>
        <testcase classname="a" name="off" status="notrun"/>
        <testcase classname="a" name="late" status="run" result="skipped"/>
        <testcase classname="same" name="same"><system-out><![CDATA[<failure/>]]></system-out></testcase>
        <testcase classname="x::y" name="z"/><testcase classname="x" name="y::z"/>"#;
    let history = Folder::new().with("r.xml", report(cases)).json("history r.xml --cost-unit s");
    let row = |test: &Value| {
        json!(["id", "cost", "runs", "failures", "flaky", "attempts"].map(|field| &test[field]))
    };
    assert_eq!(
        each(&history["tests"]).map(row).collect::<Value>(),
        json!([
            ["a::deep & down", 1.5, 1, 0, 0, 1],
            ["a::twice", 3, 1, 1, 0, 2],
            ["a::flaky", 1000.5, 1, 1, 1, 3],
            ["a::rerun", null, 1, 1, 0, 2],
            ["a::both", null, 1, 1, 0, 1],
            ["a::skipped", null, 0, 0, 0, 0],
            ["a::off", null, 0, 0, 0, 0],
            ["a::late", null, 0, 0, 0, 0],
            ["same", null, 1, 0, 0, 1],
            ["x::y::z", null, 1, 0, 0, 1],
            ["x y::z", null, 1, 0, 0, 1],
        ])
    );
}

#[test]
fn each_file_or_folder_is_one_version_in_the_order_given() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("old/inner")).unwrap();
    let one = |name: &str| report(&format!("<testcase name='{name}' time='30'/>"));
    let folder = (folder.with("old/a.xml", one("a")).with("old/inner/b.xml", one("b")))
        .with("old/pom.xml", "<project/>")
        .with("10.xml", one("a"))
        .with("9.xml", "<testsuites/>");
    let run = folder.pdt("history old 10.xml --format json").exits(0).says("pom.xml starts with");
    assert_eq!(run.json()["versions"], json!(["old", "10.xml"]));
    assert_eq!(column(&run.json()["tests"], "runs"), json!([2, 1]));
    assert_eq!(column(&run.json()["tests"], "cost"), json!([0.5, 0.5]));
    folder.pdt("history 10.xml 9.xml").exits(2).says("10.xml is given before 9.xml");
    assert_eq!(folder.json("history 10.xml 9.xml --order numbers")["versions"][0], "9.xml");
    folder.pdt("history .").exits(0).says("several of its reports ran `a`");
    folder.pdt("history specs").exits(2).says("holds no JUnit report");
}

#[test]
fn a_damaged_report_is_refused_with_its_place() {
    for (text, message) in [
        ("<testsuite>\n<testcase name='a'/>".to_owned(), "r.xml, line 2: the XML is broken"),
        (report("<testcase name='a' time='1,500'/>"), "--decimal-mark comma"),
        (report("<testcase name='a' time='soon'/>"), "r.xml, line 3: the time `soon`"),
        ("<html/>".to_owned(), "no JUnit report"),
    ] {
        Folder::new().with("r.xml", text).pdt("history r.xml").exits(2).says(message);
    }
    let nameless = Folder::new().with("r.xml", report("<testcase/>")).pdt("history r.xml");
    nameless.exits(0).says("1 test case with no name").prints("0 tests");
}

#[test]
fn verdicts_that_matter_are_asked_for() {
    let log = "test,build,verdict\na,1,1\nb,1,0\na,2,2\n";
    let folder = Folder::new().with("h.csv", log).with("bare.csv", "test,build\na,1\na,2\n");
    for command in
        ["history", "replay --budget 1 --history", "plan --budget 1 --worth risk --history"]
    {
        folder.pdt(&format!("{command} h.csv")).exits(2).says("row 2").says("`--failed 1`");
        folder.pdt(&format!("{command} h.csv --failed 1")).exits(2).says("add `--failed 2`");
        folder.pdt(&format!("{command} h.csv --failed 1 --failed 2")).exits(0);
    }
    folder
        .pdt("history h.csv --failed 1 --failed 2")
        .prints("2 failures")
        .prints("version in `build`");
    folder.pdt("plan --budget 1 --history h.csv").exits(0);
    folder.pdt("replay --budget 1 --history bare.csv").exits(2).says("--verdict-column");
}

#[test]
fn risk_follows_its_formula() {
    let matrix =
        "test,V1,V2\nbroken,pass,fail\nmended,fail,pass\nidle,pass,\nsound,pass,pass\nnew,,\n";
    let plan = Folder::new()
        .with("h.csv", matrix)
        .json("plan --history h.csv --next --worth risk --budget 5");
    assert_eq!(texts(&plan["selected"], "id"), ["broken", "mended", "new", "idle", "sound"]);
    let worths = json!([0.425833333, 0.285833333, 0.270833333, 0.197916667, 0.16547619]);
    assert_eq!(column(&plan["selected"], "worth"), worths);
    assert_eq!(
        plan["selected"][0]["reason"],
        "its last run failed; failed in 1 of 2 versions, last in V2"
    );
}

#[test]
fn risk_takes_nothing_from_the_version_being_planned() {
    let plan = |last: &str| {
        let folder =
            Folder::new().with("h.csv", format!("test,V1,V2\na,pass,{last}\nb,fail,pass\n"));
        folder.json("plan --history h.csv --worth risk --budget 2")
    };
    assert_eq!(plan("fail"), plan("pass"));
    assert_eq!(plan("fail"), plan("NA"));
}

#[test]
fn replay_plans_each_version_from_those_before() {
    // Only `b` tells of its failures beforehand. The stale `c` fails unannounced in V4.
    let matrix = "test,cost,V1,V2,V3,V4\na,1,1,1,1,1\nb,1,0,0,0,1\nc,1,1,,,0\n";
    let folder = Folder::new().with("h.csv", matrix);
    let replay = folder.json("replay --history h.csv --budget 0 1 100%");
    assert_eq!(replay["failures"], 3);
    let found = |replay: &Value, method: &str| -> Value {
        let own = each(&replay["results"]).filter(|result| result["method"] == method);
        own.map(|result| result["found"].clone()).collect()
    };
    assert_eq!(found(&replay, "greedy"), json!([0, 1, 3]));
    assert_eq!(found(&replay, "risk"), json!([0, 2, 3]));
    assert_eq!(found(&replay, "hindsight"), json!([0, 3, 3]));
    assert_eq!(found(&replay, "random")[2], 3);
    let late = folder.json("replay --history h.csv --budget 1 --from V4");
    assert_eq!([found(&late, "staleness"), found(&late, "risk")], [json!([1]), json!([0])]);
    let tied = folder.json("replay --history h.csv --budget 1 --co-occurrence");
    assert_eq!(found(&tied, "hindsight"), json!([0]));
    folder.pdt("replay --history h.csv --budget 1,5").exits(2).says("may start decimals");
}

#[test]
fn replay_does_not_know_the_durations_of_the_planned_version() {
    let log = "test,build,result,duration\na,1,pass,9\na,2,fail,1\na,3,fail,1\n";
    let replay = Folder::new().with("h.csv", log).json("replay --history h.csv --budget 5");
    assert_eq!(column(&replay["results"], "found"), json!([0, 0, 1, 1, 1, 1, 1, 1]));
}

#[test]
fn the_library_plans_as_the_command_does() {
    let folder = Folder::new();
    let mut options = pdt::PlanOptions::new("25".parse().unwrap());
    (options.worth, options.next) = (pdt::Worth::Risk, true);
    let (plan, _) = pdt::plan(None, &[&folder.path("specs/table1.history.csv")], &options).unwrap();
    let printed =
        folder.json("plan --history specs/table1.history.csv --budget 25 --worth risk --next");
    assert_eq!(serde_json::to_value(plan).unwrap()["selected"], printed["selected"]);
}

#[test]
fn builds_that_count_up_may_have_their_rows_mixed() {
    let log = "test,build,result\na,1,pass\na,2,pass\nb,1,pass\na,3,fail\nb,2,pass\n";
    let history = Folder::new().with("h.csv", log).json("history h.csv");
    assert_eq!(history["versions"], serde_json::json!(["1", "2", "3"]));
}
