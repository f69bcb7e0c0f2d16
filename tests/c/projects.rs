//! Whole projects: `import --all`, compilation databases, git revisions and `compare`.

use serde_json::{Value, json};

use crate::common::{Folder, each, texts};

const PUMP: &str = "specs/c/pump/v1 specs/c/pump/v2";

fn verdicts(report: &Value) -> Vec<String> {
    let row = |it: &Value| {
        ["function", "cause", "verdict"].map(|key| it[key].as_str().unwrap()).join(" ")
    };
    each(&report["changed"]).map(row).collect()
}

/// Two trees `a` and `b`, from each file's path and its two texts.
fn trees(files: &[(&str, [&str; 2])]) -> Folder {
    let folder = Folder::new();
    for (path, texts) in files {
        for (tree, text) in ["a", "b"].into_iter().zip(texts) {
            let path = folder.path(&format!("{tree}/{path}"));
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
    }
    folder
}

#[test]
fn every_function_of_a_database_is_imported_or_listed_with_its_reason() {
    let folder = trees(&[
        (
            "one.c",
            ["static int own(int x) { return x > LIMIT ? 1 : 2; }\nint odd(int x) { return x++ + x; }";
                2],
        ),
        ("two.c", ["static int own(int x) { return x; }"; 2]),
        ("bad.c", ["#include \"absent.h\""; 2]),
    ]);
    let entry = |file| json!({"directory": folder.path("a"), "file": file, "command": format!("cc -DLIMIT=4 -MD -o x.o -c {file}")});
    let database = Value::from_iter(["one.c", "two.c", "bad.c"].map(entry)).to_string();
    let folder = folder.with("compile_commands.json", database);
    let report =
        folder.pdt("import --all compile_commands.json -o out --format json").exits(3).json();
    assert_eq!(texts(&report["imported"], "file"), ["own.pdt", "two.own.pdt"]);
    assert_eq!(texts(&report["refused"], "place"), ["a/one.c:2", "a/bad.c"]);
    folder
        .pdt("import --all compile_commands.json -o out")
        .prints("does not fix the order")
        .prints("absent.h");
    folder.pdt("generate out/own.pdt -o t.csv").exits(0);
    folder.pdt("export out/own.pdt --tests t.csv --to c -o test.c").exits(0);
    folder.compiled("cc", "test.c").exits(0);
    folder.pdt("import compile_commands.json --function own").exits(0).prints("const LIMIT = 4");
}

#[test]
fn each_version_reads_its_own_headers_and_flags() {
    let code = "#include \"limit.h\"\nint f(int x) { return x > LIMIT + EXTRA; }";
    let folder =
        trees(&[("f.c", [code; 2]), ("inc/limit.h", ["#define LIMIT 10", "#define LIMIT 99"])]);
    for folders in ["-I a/inc -I b/inc", "-I inc", "-I b/inc"] {
        folder
            .pdt(&format!("import a/f.c b/f.c --function f {folders} -D EXTRA=0 -o s.pdt"))
            .exits(0);
        folder.pdt("diff s.pdt a b").exits(1).prints("x=11");
    }
    folder.pdt("import a/f.c b/f.c --function f -I inc --flags a=-DEXTRA=89 --flags b=-DEXTRA=0 -o s.pdt").exits(0);
    folder.pdt("diff s.pdt").exits(0);
    folder
        .pdt("import a/f.c b/f.c --function f --flags c=-DX")
        .exits(2)
        .says("the versions are a, b");
}

#[test]
fn compare_says_how_each_function_changed_and_what_that_does() {
    let folder = Folder::new();
    let report = folder.pdt(&format!("compare {PUMP} --specs out --format json")).exits(1).json();
    let expected = [
        "must_stop direct different",
        "capped header different",
        "start callee different",
        "rate_of direct same",
    ];
    assert_eq!(verdicts(&report), expected);
    assert_eq!(report["unchanged"], 1);
    // Each compiled version gives its own of the two results.
    let difference = &report["changed"][0]["difference"];
    let inputs = &difference["inputs"];
    let row = |end: &str| {
        format!(
            "{end},{},{},{}\n",
            inputs["pump_rate"], inputs["pump_bubbles"], difference[end]["value"]
        )
    };
    let folder = folder
        .with("t.csv", format!("id,pump_rate,pump_bubbles,expected\n{}{}", row("from"), row("to")));
    for (version, passes, fails) in [("old", "ok from", "FAIL to"), ("new", "ok to", "FAIL from")] {
        folder
            .pdt(&format!("export out/must_stop.pdt {version} --tests t.csv --to c -o test.c"))
            .exits(0);
        folder.compiled("cc", "test.c").prints(passes).prints(fails);
    }
}

#[test]
fn compare_says_what_becomes_of_a_saved_suite() {
    let folder = Folder::new()
        .with("specs/must_stop.csv", "id,pump_rate,pump_bubbles,expected\nA,1,3,0\nB,1,4,1\n");
    let report = folder.pdt(&format!("compare {PUMP} --suites specs --format json")).json();
    let suite = &report["changed"][0]["suite"];
    assert_eq!((&suite["changed"], &suite["impact"]["kept"]), (&json!(["A"]), &json!(1)));
    folder
        .pdt(&format!("compare {PUMP} --suites specs --format markdown"))
        .prints("| must_stop<br>")
        .prints("update A");
}

#[test]
fn a_change_in_another_file_leaves_its_users_undecided() {
    let folder = trees(&[
        (
            "gain.c",
            [
                "const int gain = 2; int scale(int x) { return x & 1; }",
                "const int gain = 3; int scale(int x) { return x & 3; }",
            ],
        ),
        (
            "use.c",
            ["extern const int gain; int scale(int); int f(int x) { return scale(x); } int g(void) { return gain; }";
                2],
        ),
        ("top.c", ["int f(int); int top(int x) { return f(x); }"; 2]),
    ]);
    let report = folder.pdt("compare a b --format json").exits(1).json();
    assert_eq!(
        verdicts(&report),
        [
            "scale direct different",
            "top callee undecided",
            "f callee undecided",
            "g callee undecided"
        ]
    );
}

#[test]
fn layout_is_no_change_and_an_unread_file_is_no_proof() {
    let code = ["int f(int x) { return x; }", "/* new */ int f(int y)\n{\n    return y;\n}"];
    trees(&[("f.c", code)]).pdt("compare a b").exits(0).prints("None of the 1 function");
    trees(&[("f.c", code), ("g.c", ["int g;", "int g"])]).pdt("compare a b").exits(3).prints("g.c");
    trees(&[("f.c", [code[0], "int g(void) { return 1; }"])])
        .pdt("compare a b")
        .exits(1)
        .prints("Added: g")
        .prints("Removed: f");
}

#[test]
fn a_version_may_be_a_git_revision() {
    let code = "#include \"limit.h\"\nint f(int x) { return x > LIMIT; }";
    let folder = Folder::new().with("f.c", code).with("specs/limit.h", "#define LIMIT 10");
    for command in [
        "init -q",
        "add f.c specs/limit.h",
        "-c user.name=t -c user.email=t@example.com commit -qm one",
    ] {
        folder.tool(&format!("git {command}")).exits(0);
    }
    let folder = folder.with("specs/limit.h", "#define LIMIT 99");
    folder.pdt("import HEAD:f.c f.c --function f -I specs -o s.pdt").exits(0);
    folder.pdt("diff s.pdt HEAD f").exits(1).prints("x=11");
    folder.pdt("generate s.pdt HEAD -o t.csv").exits(0);
    folder.pdt("export s.pdt HEAD --tests t.csv --to c").exits(2).says("--source");
    let report = folder.pdt("compare HEAD . f.c -I specs --format json").exits(1).json();
    assert_eq!(verdicts(&report), ["f header different"]);
    assert_eq!(folder.tool("git status --short --untracked-files=no").stdout, " M specs/limit.h\n");
    folder.pdt("compare HEAD~5 .").exits(2).says("neither a path nor a git revision");
}
