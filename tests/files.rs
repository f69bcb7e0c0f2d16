//! Suites, histories and specs as people save them.

mod common;

use common::{Folder, Run, each, pdt, spec, texts};
use serde_json::json;

#[test]
fn a_workbook_is_read_from_the_sheet_that_has_the_table() {
    let folder = Folder::new().with("book.xlsx", include_bytes!("fixtures/suite.xlsx"));
    let plan = folder.pdt("plan --tests book.xlsx --budget 100 --format csv").exits(0);
    assert_eq!(
        plan.stdout,
        "id,worth,cost,reason\n007,1,0.3,for its worth\nb,1,1.234,for its worth\nc,1,90,for its worth\n"
    );
    folder.pdt("plan --tests book.xlsx#Notes --budget 1").exits(2).says("no column holds");
    folder.pdt("plan --tests book.xlsx#Nothing --budget 1").exits(2).says("`Notes`, `Tests`");
}

#[test]
fn a_windows_code_page_is_asked_for_and_then_read() {
    let folder = Folder::new().with("s.csv", b"id\r\ncaf\xe9\r\n");
    folder.pdt("plan --tests s.csv --budget 1").exits(2).says("--encoding s.csv=windows-1252");
    folder.pdt("plan --tests s.csv --budget 1 --encoding windows-1252").exits(0).prints("café");
}

#[test]
fn a_workbook_gives_a_spec_its_inputs() {
    let text = "input age: int\ninput rate: real\ninput member: bool\ninput code: string = \"none\"
        version a { if member { return 1 } return 0 }";
    let folder = spec(text).with("book.xlsx", include_bytes!("fixtures/inputs.xlsx"));
    let suite = folder.json("generate s.pdt --tests book.xlsx");
    assert_eq!(texts(&suite["tests"], "id"), ["007", "café"]);
    let inputs = |row: usize| suite["tests"][row]["inputs"].to_string();
    assert_eq!(inputs(0), r#"{"age":3,"rate":0.3,"member":true,"code":"007"}"#);
    assert_eq!(inputs(1), r#"{"age":70,"rate":1.234,"member":false,"code":"none"}"#);
}

#[test]
fn a_cell_that_a_workbook_shows_as_a_time_is_no_number() {
    spec("input cost: real\nversion a { return cost }")
        .with("book.xlsx", include_bytes!("fixtures/suite.xlsx"))
        .pdt("generate s.pdt --tests book.xlsx")
        .exits(2)
        .says("book.xlsx, row 7, column `Cost`");
}

#[test]
fn a_code_page_applies_to_the_suite_and_not_to_the_spec() {
    let spec = "input drink: string
        version a { if drink == \"café\" { return \"2 €\" } return \"free\" }";
    let suite = b"id,drink,expected\r\nth\xe9,th\xe9,free\r\ncaf\xe9,caf\xe9,2 \x80\r\n";
    against(spec, suite, "coverage").exits(2).says("t.csv, line 2").says("--encoding");
    let coverage = against(spec, suite, "coverage --encoding windows-1252").exits(0).json();
    assert_eq!((&coverage["goals"]["missed"], &coverage["notices"]), (&json!(0), &json!([])));
    assert_eq!(coverage["goals"]["list"][0]["tests"], json!(["café"]));
}

#[test]
fn text_that_looks_like_an_error_is_judged_and_exported_alike() {
    let export = |expected: &str| {
        spec("input x: int\nversion a { return \"error: no\" }")
            .with("t.csv", format!("id,x,expected\na,1,{expected}\n"))
            .pdt("export s.pdt --tests t.csv --to pytest")
            .exits(0)
    };
    assert_eq!(export("error: no").prints(r#"[1], ["error: no"], None"#).stderr, "");
    export("ERROR:no").says("at odds with the spec").prints(r#"[1], [], "no""#);
}

#[test]
fn a_missing_file_gets_a_suggestion() {
    pdt("plan --history specs/tabel1.history.csv --budget 1")
        .exits(2)
        .says("did you mean specs/table1.history.csv?");
}

const SPEC: &str = "input speed: int\ninput ratio: real\ninput armed: bool
version a { if armed && speed > 2 { return ratio } return 0 }\n";
const SUITE: &str = "id,speed,ratio,armed\ncafé,3,1.5,true\n007,1,0.25,false\n";

fn against(spec: impl AsRef<[u8]>, suite: impl AsRef<[u8]>, command: &str) -> Run {
    let folder = Folder::new().with("s.pdt", spec).with("t.csv", suite);
    folder.pdt(&format!("{command} s.pdt --tests t.csv --format json"))
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_suite_and_a_spec_mean_the_same_however_they_are_saved() {
    let tests = |run: Run| run.exits(0).json()["tests"].clone();
    let clean = tests(against(SPEC, SUITE, "generate"));
    assert_eq!(texts(&clean, "id")[..2], ["café", "007"]);
    let saved = |text: &str| {
        [format!("\u{feff}{text}").into_bytes(), utf16(text), text.replace('\n', "\r\n").into()]
    };
    for spec in saved(SPEC) {
        assert_eq!(tests(against(spec, SUITE, "generate")), clean);
    }
    let typed = [
        SUITE.replace(',', ";").replace('.', ","),
        SUITE.replace(',', "\t"),
        format!("Release tests\n\n{SUITE}"),
        SUITE.replace('\n', ",,\n,,,,,\n"),
        SUITE.replace(',', " , "),
        SUITE.replace("id,speed", "ID,Speed").replace("true", "TRUE"),
        SUITE.replace("true", "yes").replace("false", "0"),
        SUITE.replace(",3,", ",3.0,"),
    ];
    for suite in typed.map(String::into_bytes).into_iter().chain(saved(SUITE)) {
        let shown = String::from_utf8_lossy(&suite);
        assert_eq!(tests(against(SPEC, &suite, "generate")), clean, "{shown}");
    }
}

#[test]
fn a_bad_cell_is_named_with_its_cure() {
    for (suite, code, place, cure) in [
        ("id,speed\na,1\na,2", 2, "row 3, column `id`", "an id of its own"),
        ("id,ratio\na,NaN", 2, "row 2, column `ratio`", "write a number"),
        ("id,armed\na,ture", 2, "row 2, column `armed`", "write true or false"),
        ("id,speed,ratio\na,1", 2, "row 2, column `ratio`", "add the missing cells"),
        ("id,sped,ratio\na,1,1", 2, "row 1: the column `sped`", "did you mean `speed`?"),
        ("id,speed (km/h),ratio\na,1,1", 2, "row 1: the column `speed (km/h)`", "`speed`?"),
        ("id,Top speed,ratio\na,1,1", 2, "row 1: the column `Top speed`", "`speed`?"),
        (
            "id,speed,Expected result\na,1,1",
            2,
            "row 1: the column `Expected result`",
            "`expected`?",
        ),
        ("id,speed,cost\na,1,1:30", 0, "row 2, column `cost`", "1h 30m or 1m 30s"),
        ("id,speed,requires\n007,1,\nb,2,7", 0, "row 3, column `requires`", "`007`?"),
        ("id,speed,cost\na,1,-1", 0, "row 2, column `cost`", "write 0 or more"),
        ("id,speed,requires\nlogin,1,\nb,2,logn", 0, "row 3, column `requires`", "`login`?"),
        ("id,speed\na,1\nb,2\nTotal,3", 0, "row 4, column `id`", "a row of totals"),
    ] {
        against(SPEC, suite, "coverage").exits(code).says(&format!("t.csv, {place}")).says(cure);
    }
}

#[test]
fn each_file_can_have_its_own_encoding() {
    let folder = Folder::new()
        .with("s.csv", b"id,cost\nZo\xeb,1\n")
        .with("h.csv", "test,V1,V2\nZoë,1,\n")
        .with("s.pdt", b"input x: int\nversion a { return \"\xe9\" }");
    let plan = "plan --tests s.csv --history h.csv --budget 1 --encoding";
    folder.pdt(&format!("{plan} ./s.csv=windows-1252")).exits(0).prints("last ran in V1");
    folder.pdt(&format!("{plan} t.csv=windows-1252")).exits(2).says("no such file");
    folder.pdt("generate s.pdt --encoding s.pdt=windows-1252").exits(0).prints("é");
    let unmarked = folder.with("s.csv", &utf16("id\na")[2..]);
    unmarked.pdt("plan --tests s.csv --budget 1").exits(2).says("s.csv=utf-16le");
}

#[test]
fn merged_cells_hold_their_value() {
    let folder = Folder::new()
        .with("book.xlsx", include_bytes!("fixtures/layouts.xlsx"))
        .with("book.xls", include_bytes!("fixtures/merged.xls"))
        .with("book.ods", include_bytes!("fixtures/merged.ods"));
    for book in ["book.xlsx#Merged", "book.xls", "book.ods"] {
        let plan = folder.json(&format!("plan --tests {book} --budget 9"));
        let mut rows: Vec<String> = each(&plan["selected"])
            .map(|test| format!("{} {} {}", test["id"], test["cost"], test["worth"]))
            .collect();
        rows.sort();
        assert_eq!(rows, [r#""a" 2 5"#, r#""b" 2 6"#, r#""c" 3 3"#], "{book}");
    }
}

#[test]
fn a_damaged_workbook_is_refused() {
    let books: [&[u8]; 2] =
        [include_bytes!("fixtures/damaged.xls"), include_bytes!("fixtures/damaged.ods")];
    for book in books {
        let plan = Folder::new().with("book", book).pdt("plan --tests book --budget 9").exits(2);
        let refusal = "error: book cannot be read as a workbook: it is damaged";
        assert!(plan.stderr.starts_with(refusal), "{}", plan.stderr);
    }
}

#[test]
fn a_formula_needs_a_saved_result() {
    let folder = Folder::new().with("book.xlsx", include_bytes!("fixtures/layouts.xlsx"));
    let formulas = folder.pdt("plan --tests book.xlsx#Formulas --budget 9");
    formulas.exits(2).says("row 3, column 2: the formula `=B2*2` has no saved result");
}

#[test]
fn the_planner_warns_of_its_columns_under_other_names() {
    for (heading, meant) in
        [("Cost in seconds", "cost"), ("depends_on", "requires"), ("Must run first", "must_run")]
    {
        let folder = Folder::new().with("s.csv", format!("id,{heading}\na,1\n"));
        let plan = folder.pdt("plan --tests s.csv --budget 1").exits(0);
        plan.says(&format!("ignores the column `{heading}`")).says(&format!("`{meant}`?"));
    }
}

#[test]
fn tallies_and_costs_beside_a_matrix_are_neither_versions_nor_ids() {
    let history = |text: &str| Folder::new().with("h.csv", text).pdt("history h.csv --format json");
    let tallied = history("No,test,V1,V2,Failures\n1,a,1,0,1\n2,b,1,1,0\n").exits(0);
    assert_eq!(
        tallied.says("`Failures` holds no verdicts").json()["versions"],
        json!(["V1", "V2"])
    );
    history(",cost,V1\n,1.5,pass\n,2,fail\n").exits(2).says("which column holds the test?");
    history("test,build\na,10\nb,10.0\n").says("`10` and `10.0`");
}

#[test]
fn what_cannot_be_seen_in_a_cell_is_spelt_out() {
    let spec = "input word: string in {\"a\"}\nversion a { error \"too heavy\" }";
    let suite = "id,word,expected\nt,a,error: too\u{a0}heavy\nu,\"a \",\n";
    let notices = against(spec, suite, "coverage").exits(0).json()["notices"].to_string();
    assert!(notices.contains(r"too\\u{a0}heavy"), "{notices}");
    assert!(notices.contains(r#"word = \"a \" breaks"#), "{notices}");
}
