//! `init`, `fmt`, completions, help, and the forms that every result comes in.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used)]

mod common;

use std::fs::File;

use common::{Folder, Run, pdt, spec};
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

const UNTIDY: &str = "input x:int # the only one\nversion v{\nreturn x+1}";
const TIDY: &str = "input x: int   # the only one\nversion v {\n    return x + 1 }\n";

/// The arguments of each line of `text` that shows a command.
fn shown_commands(text: &str) -> Vec<Vec<String>> {
    let lines = text.lines().filter_map(|line| line.strip_prefix("  pdt "));
    lines.map(|line| shlex::split(line).unwrap()).collect()
}

fn command_names() -> Vec<String> {
    let help = pdt("--help").exits(0).stdout;
    let list = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let rows = list.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = rows.map(|row| row.split_whitespace().next().unwrap().to_owned());
    names.filter(|name| name != "help").collect()
}

#[test]
fn the_starter_spec_works_at_once_and_is_never_overwritten() {
    let folder = Folder::new();
    let run = Run::of(folder.command().args(["init", "my rules.pdt"])).exits(0);
    let next = shown_commands(&run.stdout);
    assert_eq!(
        next.iter().map(|words| &words[0]).collect::<Vec<_>>(),
        ["check", "generate", "analyze"]
    );
    for arguments in next {
        assert_eq!(Run::of(folder.command().args(arguments)).exits(0).stderr, "");
    }
    folder.pdt("init").exits(0);
    folder.pdt("fmt --check spec.pdt").exits(0);
    let folder = folder.with("spec.pdt", "mine");
    folder.pdt("init").exits(2).says("spec.pdt exists already");
    assert_eq!(folder.read("spec.pdt"), "mine");
}

#[test]
fn fmt_rewrites_in_place_unless_asked_to_check() {
    let folder = spec(UNTIDY).with("tidy.pdt", TIDY);
    assert_eq!(folder.pdt("fmt --check tidy.pdt s.pdt").exits(1).stdout, "s.pdt\n");
    let input = File::open(folder.path("s.pdt")).unwrap();
    assert_eq!(Run::of(folder.command().args(["fmt", "-"]).stdin(input)).exits(0).stdout, TIDY);
    assert_eq!(folder.pdt("fmt s.pdt -o -").exits(0).stdout, TIDY);
    assert_eq!(folder.read("s.pdt"), UNTIDY);
    folder.pdt("fmt s.pdt").exits(0);
    assert_eq!(folder.read("s.pdt"), TIDY);
    folder.pdt("fmt --check s.pdt").exits(0);
}

#[test]
fn fmt_leaves_a_broken_spec_alone_and_goes_on() {
    let folder = spec(UNTIDY).with("bad.pdt", "input  x int").with("latin.pdt", b"#  caf\xe9 ");
    let error = folder.pdt("check bad.pdt").exits(2).stderr;
    folder.pdt("fmt bad.pdt latin.pdt s.pdt").exits(2).says(&error).says("latin.pdt is not UTF-8");
    assert_eq!([folder.read("bad.pdt"), folder.read("s.pdt")], ["input  x int", TIDY]);
}

#[test]
fn completions_know_every_command() {
    let names = command_names();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = pdt(&format!("completions {shell}")).exits(0).prints("fail-under").stdout;
        assert!(names.iter().all(|name| script.contains(name)), "{shell}");
    }
}

#[test]
fn every_command_has_examples_that_run() {
    let names = command_names();
    assert!(names.len() >= 15, "{names:?}");
    names.par_iter().for_each(|name| {
        let (folder, mut ran) = (Folder::new(), 0);
        for example in shown_commands(&folder.pdt(&format!("{name} --help")).exits(0).stdout) {
            let run = Run::of(folder.command().args(&example));
            // An example may name a file of the reader's own, which is not here.
            if run.stderr.contains("cannot read") && !run.stderr.contains("cannot read specs/") {
                continue;
            }
            assert!(matches!(run.code, Some(0 | 1)), "{example:?}: {}", run.stderr);
            ran += usize::from(example[0] == *name);
        }
        assert!(ran > 0, "{name} has no example that runs");
    });
}

/// Every name that can be any text is a formula that holds markup.
fn hostile_names() -> Folder {
    spec(
        r#"input x: int in -9..=-5
           input s: string in {"=<i>|*s*"}
           category "=<i>|*c*" { "+<i>|*a*": x < -7, "@<i>|*b*": otherwise }
           version "=<i>|*v*" { if x < -7 { return "-<i>|*r*" } return s }
           version "+<i>|*w*" { if x < -6 { return "-<i>|*r*" } return s }"#,
    )
    .with("t.csv", "id,x,s\n=<i>|*t*,-9,=<i>|*s*\n")
    .with(
        "h.csv",
        "test,cost,=<i>|*1*,=<i>|*2*,=<i>|*3*\n=<i>|*t*,1,pass,fail,NA\nu,1,fail,pass,fail\n",
    )
}

/// Each command that has a table, and a number that its CSV must hold as one.
const TABLES: [(&str, &str); 12] = [
    ("analyze s.pdt --tests t.csv --budget 9", "-9"),
    ("check s.pdt", "1"),
    ("cells s.pdt", "0.5"),
    ("partition s.pdt", "-8"),
    ("reuse s.pdt", "1"),
    ("refine s.pdt --tests t.csv", "-9"),
    ("generate s.pdt --tests t.csv", "-9"),
    ("coverage s.pdt --tests t.csv", "5"),
    ("diff s.pdt", "-7"),
    ("plan --history h.csv --next --budget 9", "2"),
    ("replay --history h.csv --budget 1", "2"),
    ("history h.csv", "3"),
];

fn output(folder: &Folder, arguments: &str) -> String {
    let run = folder.pdt(arguments);
    assert!(matches!(run.code, Some(0 | 1)), "{arguments}: {}", run.stderr);
    run.stdout
}

#[test]
fn in_csv_formulas_stay_text_and_numbers_stay_numbers() {
    let folder = hostile_names();
    for (command, number) in TABLES {
        let csv = output(&folder, &format!("{command} --format csv"));
        let cells: Vec<&str> = csv.split([',', '\n']).collect();
        assert!(cells.contains(&number), "{command}:\n{csv}");
        assert!(csv.contains("<i>") || command.starts_with("replay"), "{command}:\n{csv}");
        for cell in cells.iter().map(|cell| cell.trim_start_matches('"')) {
            let is_number = |text: &str| text.parse::<f64>().is_ok();
            assert!(
                !cell.starts_with(['=', '+', '-', '@']) || is_number(cell),
                "{command}: {cell}"
            );
            assert!(!cell.strip_prefix('\'').is_some_and(is_number), "{command}: {cell}");
        }
    }
}

#[test]
fn in_markdown_names_are_never_markup() {
    let folder = hostile_names();
    for (command, _) in TABLES {
        let markdown = output(&folder, &format!("{command} --format markdown"));
        assert!(markdown.starts_with("### ") && markdown.contains("\n| --"), "{markdown}");
        assert!(markdown.contains(r"\<i\>\|\*") || command.starts_with("replay"), "{markdown}");
        let outside_code = |line: &str| line.split('`').step_by(2).collect::<String>();
        let prose: String = markdown.lines().map(outside_code).collect();
        assert!(!prose.contains("<i>") && !prose.contains("|*"), "{markdown}");
    }
}

#[test]
fn tables_fit_80_columns_and_colour_is_only_for_them() {
    let folder = hostile_names();
    for (command, _) in TABLES {
        let shown = |flags: &str, variables: &[(&str, &str)]| {
            let arguments = command.split(' ').chain(flags.split_whitespace());
            Run::of(folder.command().args(arguments).envs(variables.iter().copied())).stdout
        };
        let narrow = shown("", &[("COLUMNS", "80")]);
        assert!(narrow.lines().all(|line| line.chars().count() <= 80), "{narrow}");
        let (force, no_colour) = (("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1"));
        assert!(shown("--color=always", &[no_colour]).contains('\x1b'), "{command}");
        for plain in [
            narrow,
            shown("", &[force, no_colour]),
            shown("--color=never", &[force]),
            shown("--color=always --format markdown", &[]),
        ] {
            assert!(!plain.is_empty() && !plain.contains('\x1b'), "{command}");
        }
    }
}

#[test]
fn many_inputs_are_said_once_and_rows_show_the_rest() {
    let folder = spec(
        "input a, b, c, d, e, f, g: int in 0..=9
         version v { if a == 1 { return 1 } if b == 2 { return 2 } if c == 3 { return 3 } return 0 }",
    );
    for command in ["generate s.pdt", "partition s.pdt"] {
        let run =
            folder.pdt(command).exits(0).prints("usual values: a=0, b=0, c=0, d=0, e=0, f=0, g=0.");
        let text = run.prints("  b=2").prints("the usual values").stdout;
        assert_eq!(text.matches("g=0").count(), 1, "{text}");
    }
}

#[test]
fn a_long_note_wraps_on_a_screen_but_not_in_a_pipe() {
    let folder = Folder::new();
    let arguments = ["check", "specs/door_controller.pdt"];
    let is_long_note = |line: &str| line.contains("= note:") && line.len() > 80;
    let narrow = Run::of(folder.command().args(arguments).env("COLUMNS", "80")).says("= note:");
    assert!(!narrow.says("isolation_key = false").stderr.lines().any(is_long_note));
    assert!(Run::of(folder.command().args(arguments)).stderr.lines().any(is_long_note));
}

#[test]
fn an_included_file_does_not_widen_the_column_of_lines() {
    spec("include \"specs/calendar.pdt\" input y: int in 1..=9 version v { return is_leap(y) }")
        .with("t.csv", "id,y\nA,4\n")
        .pdt("coverage s.pdt --tests t.csv")
        .prints("\n   5  condition `y % 4 == 0` is false (in calendar.pdt)");
}

#[test]
fn a_plan_starts_with_what_must_run() {
    let suite = "id,worth,cost,requires,must_run\nA,9,1,,\nB,0,1,C,yes\nC,0,1,,\n";
    let plan = Folder::new().with("t.csv", suite).json("plan --tests t.csv --budget 3");
    assert_eq!(common::texts(&plan["selected"], "id"), ["C", "B", "A"]);
}
