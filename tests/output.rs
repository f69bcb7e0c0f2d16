//! The forms of a result, and the files that it is written to.

mod common;

use std::process::Stdio;

use common::{Folder, Run, spec};

const PLAN: &str = "plan --history specs/table1.history.csv --budget 25";
const SPEC: &str =
    "input x: int\nversion a { if x > 0 { return 1 } return 0 }\nversion b like a {}";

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
    let folder = spec(SPEC).with("t.csv", "id,x\na,one\n");
    folder.pdt("generate s.pdt --tests t.csv -o t.csv").exits(2).says("not a number");
    assert_eq!(folder.read("t.csv"), "id,x\na,one\n");
}

#[test]
fn only_a_suite_may_replace_a_file_that_was_read() {
    let (suite, history) = ("id,x\na,1\n", "test,V1\na,pass\n");
    let folder = spec(SPEC).with("t.csv", suite).with("t.txt", suite).with("h.csv", history);
    for command in [
        "generate s.pdt -o s.pdt",
        "generate s.pdt --tests t.txt -o t.txt",
        "coverage s.pdt --tests t.csv -o ./t.csv",
        "export s.pdt --tests t.csv --to pytest -o t.csv",
        "plan --tests t.csv --budget 1 -o t.csv",
        "history h.csv -o h.csv",
        "analyze s.pdt --tests t.csv --history h.csv --budget 1 -o h.csv",
    ] {
        folder.pdt(command).exits(2).says("-o would replace");
    }
    let contents = ["s.pdt", "t.csv", "t.txt", "h.csv"].map(|name| folder.read(name));
    assert_eq!(contents, [SPEC, suite, suite, history]);
}

#[test]
fn a_suite_written_over_its_file_keeps_what_the_file_had() {
    let saved = "\u{feff}Release 4;;\r\nid;x;expected\r\nZoë;1;1\r\n";
    let folder = spec(SPEC).with("t.csv", saved);
    folder.pdt("generate s.pdt --tests t.csv -o copy.csv").exits(0);
    assert_eq!(folder.read("copy.csv"), "\u{feff}id;x;expected\nZoë;1;1\nT1;0;0\n");
    for _ in 0..2 {
        folder.pdt("generate s.pdt --tests t.csv -o t.csv").exits(0);
        assert_eq!(folder.read("t.csv"), format!("{saved}T1;0;0\r\n"));
    }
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
