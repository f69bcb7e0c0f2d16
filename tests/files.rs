//! What every command shares: reading tables, the forms of a result, and writing files.

mod common;

use std::process::Stdio;

use common::{Folder, Run, pdt, spec, texts};
use serde_json::json;

const PLAN: &str = "plan --history specs/table1.history.csv --budget 25";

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
    folder.pdt("plan --tests s.csv --budget 1").exits(2).says("--encoding windows-1252");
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
fn a_code_page_applies_to_the_suite_and_yields_to_a_byte_order_mark() {
    let spec = "\u{feff}input drink: string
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

#[test]
fn the_extension_of_the_output_picks_its_form() {
    let folder = Folder::new();
    for (file, start) in [("p.json", "{\n  \"format\": 1,"), ("p.csv", "id,"), ("p.md", "### Plan")]
    {
        assert_eq!(folder.pdt(&format!("{PLAN} -o {file}")).exits(0).stdout, "");
        assert!(folder.read(file).starts_with(start), "{file}");
    }
}

#[test]
fn a_failed_run_leaves_the_old_output() {
    let folder = Folder::new().with("s.csv", "id,cost\na,-1\n");
    folder.pdt("plan --tests s.csv --budget 1 -o s.csv").exits(2);
    assert_eq!(folder.read("s.csv"), "id,cost\na,-1\n");
}

#[cfg(unix)]
#[test]
fn output_goes_through_links_and_keeps_permissions() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new().with("real", "old");
    fs::set_permissions(folder.path("real"), Permissions::from_mode(0o640)).unwrap();
    symlink("real", folder.path("link")).unwrap();
    folder.pdt(&format!("{PLAN} -o link")).exits(0);
    assert!(folder.path("link").is_symlink() && folder.read("real").starts_with("Plan"));
    assert_eq!(fs::metadata(folder.path("real")).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3);
    folder.pdt(&format!("{PLAN} -o /dev/stdout")).exits(0).prints("Plan");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new();
    let run = Run::of(folder.command().args(PLAN.split(' ')).stdout(Stdio::from(writer)));
    assert_eq!(run.exits(0).stderr, "");
}

#[test]
fn colour_follows_the_flag_and_then_the_environment() {
    let is_coloured = |flag: &str, variables: &[&str]| {
        let folder = Folder::new();
        let mut command = folder.command();
        command.args(PLAN.split(' ')).arg(flag).envs(variables.iter().map(|name| (name, "1")));
        Run::of(&mut command).exits(0).stdout.contains('\x1b')
    };
    assert!(!is_coloured("--color=auto", &[]));
    assert!(is_coloured("--color=auto", &["CLICOLOR_FORCE"]));
    assert!(!is_coloured("--color=auto", &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(is_coloured("--color=always", &["NO_COLOR"]));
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
        ("id,speed,cost\na,1,-1", 0, "row 2, column `cost`", "write 0 or more"),
        ("id,speed,requires\nlogin,1,\nb,2,logn", 0, "row 3, column `requires`", "`login`?"),
        ("id,speed\na,1\nb,2\nTotal,3", 0, "row 4, column `id`", "if it holds sums"),
    ] {
        against(SPEC, suite, "coverage").exits(code).says(&format!("t.csv, {place}")).says(cure);
    }
}
