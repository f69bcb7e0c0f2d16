//! Files that could be read in a way that the tester did not mean, and files that must not be lost.

mod common;

use common::{Folder, spec, texts};
use serde_json::json;

const TICKETS: &str = "input age: int in 0..=120
input member: bool = false
version v1 { if age < 18 { return 5 } if member { return 8 } return 10 }";

fn versions(history: &str, flags: &str) -> common::Run {
    Folder::new().with("h.csv", history).pdt(&format!("history h.csv --format json {flags}"))
}

#[test]
fn a_column_that_could_be_a_missing_one_stops_the_command_until_it_is_settled() {
    let export = |suite: &str, flags: &str| {
        spec(TICKETS)
            .with("t.csv", suite)
            .pdt(&format!("export s.pdt --tests t.csv --to pytest {flags}"))
    };
    for heading in ["Membership", "Mitglied"] {
        let suite = format!("id,age,expected,{heading}\nA,30,,yes\n");
        export(&suite, "").exits(2).says(&format!("--column \"member={heading}\""));
        export(&suite, &format!("--column member={heading}")).exits(0).prints("True");
        let ignored = export(&suite, "--column member=").exits(0).prints("False");
        ignored.says(&format!("does not read `{heading}`, and takes the default for `member`"));
    }
    let priced = "id,age,member,Preis\nA,30,no,99\n";
    export(priced, "").exits(2).says("`expected` is missing");
    export(priced, "--column expected=Preis").exits(0).prints("99");
    export(priced, "--column price=Preis").exits(2).says("names `price`");
}

#[test]
fn a_row_of_totals_is_never_planned_and_is_written_back_last() {
    for word in ["Total", "Summe:", "合計", "Итого", "Total (2 tests)"] {
        let folder = spec(TICKETS)
            .with("t.csv", format!("id,age,member,cost\nA,5,no,2\nB,30,no,8\n{word},,,10\n"));
        assert_eq!(texts(&folder.json("plan --tests t.csv --budget 50%")["selected"], "id"), ["A"]);
        folder.pdt("generate s.pdt --tests t.csv -o t.csv").exits(0).says("row of totals");
        assert!(
            folder.read("t.csv").ends_with(&format!("8\n{word},,,10,\n")),
            "{}",
            folder.read("t.csv")
        );
    }
    let unknown = Folder::new().with("t.csv", "id,cost,worth\na,2,3\nb,5,4\nCyfanswm,7,7\n");
    unknown.pdt("plan --tests t.csv --budget 5").exits(2).says("the sums of the rows above");
}

#[test]
fn versions_are_ordered_by_their_dates_quarters_and_times() {
    for [old, new] in [["5.11.25", "1.1.26"], ["Q4 2025", "Q1 2026"], ["30 Dec 2025", "2 Jan 2026"]]
    {
        let log = format!("test,build,result\na,{old},pass\nb,{new},pass\n");
        assert_eq!(versions(&log, "").exits(0).json()["versions"], json!([old, new]));
    }
    let quarters = "test,release,result\na,Q1 2026,pass\nb,Q4 2025,pass\n";
    assert_eq!(versions(quarters, "").json()["versions"], json!(["Q4 2025", "Q1 2026"]));
    let timed = "test,commit,timestamp,result\na,9fceb02,2026-03-15T10:00:00,pass\nb,a1b2c3d,2026-02-01T10:00:00,pass\n";
    assert_eq!(versions(timed, "").json()["versions"], json!(["a1b2c3d", "9fceb02"]));
}

#[test]
fn an_order_in_doubt_is_asked_for() {
    for (history, order, oldest) in [
        ("test,V3,V2,V1\na,pass,,pass\n", "newest-first", "V1"),
        ("test,commit,result\na,fe,ok\na,ab,ok\nb,fe,ok\n", "oldest-first", "fe"),
        ("test,build,result\na,1.1.26,ok\na,5.11.25,ok\n", "day-first", "5.11.25"),
        ("test,build,result\na,2.0,ok\na,1.0,ok\na,1.1,ok\n", "numbers", "1.0"),
        ("test,build,result\na,W52,ok\na,W1,ok\na,W2,ok\n", "oldest-first", "W52"),
        ("test,build,result\na,1.1,ok\na,1.0-rc1,ok\n", "newest-first", "1.0-rc1"),
        ("test,build,result\na,March,ok\na,January,ok\n", "newest-first", "January"),
        ("test,commit,result\na,9fceb02,pass\na,a1b2c3d,pass\n", "newest-first", "a1b2c3d"),
        (
            "test,build,result\na,3/2/2026,pass\na,1/4/2026,pass\na,2/1/2026,pass\n",
            "month-first",
            "1/4/2026",
        ),
    ] {
        versions(history, "").exits(2).says("--order");
        assert_eq!(versions(history, &format!("--order {order}")).json()["versions"][0], oldest);
    }
}

#[test]
fn output_replaces_a_persons_file_only_by_force() {
    let folder = spec(TICKETS).with("other.pdt", TICKETS);
    for (file, text) in
        [("a.csv", "id,age,member,expected\nchild,5,no,5\n"), ("b.csv", "id,age,notes\nT1,5,ask\n")]
    {
        std::fs::write(folder.path(file), text).unwrap();
        folder.pdt(&format!("generate s.pdt -o {file}")).exits(2).says("--force");
        assert_eq!(folder.read(file), text);
        folder.pdt(&format!("generate s.pdt -o {file} --force")).exits(0);
    }
    let folder = folder.with("mine.py", "print(1)\n").with("de.csv", "Testfall;Alter\nA;5\n");
    folder.pdt("generate s.pdt -o de.csv").exits(2).says("another kind of table");
    folder.pdt("export s.pdt --tests a.csv --to pytest -o mine.py").exits(2).says("source code");
    for _ in 0..2 {
        folder.pdt("export s.pdt --tests a.csv --to pytest -o own.py").exits(0);
        folder.pdt("export s.pdt --tests a.csv --to c -o own.c").exits(0);
        folder.pdt("export s.pdt --tests a.csv --to rust -o own.rs").exits(0);
    }
    folder.pdt("generate s.pdt -o other.pdt").exits(2).says("holds a spec");
    for flags in ["--boundary", "", "--minimal"] {
        folder.pdt(&format!("generate s.pdt -o own.csv {flags}")).exits(0);
    }
    for budget in [3, 1] {
        folder.pdt(&format!("plan --tests own.csv --budget {budget} -o plan.csv")).exits(0);
    }
}

#[test]
fn the_testers_cells_are_written_back_unchanged() {
    let suite = "id,phone,expected,notes,check\nA,+49 170 1234,1,- ask Bob,=C2*2\n";
    let folder = spec(
        "input phone: string\nversion v { if starts_with(phone, \"+\") { return 1 } return 0 }",
    )
    .with("t.csv", suite);
    folder.pdt("generate s.pdt --tests t.csv -o t.csv").exits(0);
    assert!(folder.read("t.csv").starts_with(suite), "{}", folder.read("t.csv"));
}

#[test]
fn a_name_that_a_workbook_may_show_with_more_zeros_is_refused() {
    let folder = Folder::new()
        .with("versions.xlsx", include_bytes!("fixtures/version_1_10.xlsx"))
        .with("ids.xlsx", include_bytes!("fixtures/id_007.xlsx"));
    folder.pdt("history versions.xlsx").exits(2).says("stored as a number");
    folder.pdt("plan --tests ids.xlsx --budget 9").exits(2).says("stored as a number");
}

#[test]
fn a_column_that_could_be_the_planners_stops_a_plan_until_it_is_settled() {
    let plan = |heading: &str, flags: &str| {
        let folder = Folder::new().with("t.csv", format!("id,{heading}\nA,120\nB,600\n"));
        folder.pdt(&format!("plan --tests t.csv --budget 5 {flags}"))
    };
    for heading in ["Duration", "time_s", "costs"] {
        plan(heading, "").exits(2).says(&format!("--column \"cost={heading}\""));
        plan(heading, "--column cost=").exits(0).prints("Run 2 of 2 tests");
    }
    plan("time_s", "--column cost=time_s").exits(0).prints("Run 1 of 2 tests in 2 of 5 min");
    plan("hold_time_left", "").exits(0).says("the planner ignores the column");
}

#[test]
fn a_matrix_of_mostly_zeros_asks_which_digit_is_a_failure() {
    let matrix = "test,V1,V2,V3\nA,0,0,1\nB,0,0,0\n";
    versions(matrix, "").exits(2).says("`--failed 0` or `--failed 1`");
    for (flag, failures) in [("--failed 1", 1), ("--failed 0", 2)] {
        assert_eq!(versions(matrix, flag).exits(0).json()["tests"][0]["failures"], failures);
    }
}

#[test]
fn wrong_tests_lead_a_diff_and_have_a_count_on_the_page() {
    let folder = spec(&format!("{TICKETS}\nversion v2 like v1 {{}}"))
        .with("t.csv", "id,age,member,expected\nA,5,no,99\n");
    folder.pdt("diff s.pdt --tests t.csv").prints("v2\n\n1 test fails against the spec. Wrong: A.");
    folder.pdt("report s.pdt --tests t.csv").prints("<b>1</b> <strong>wrong</strong>");
}
