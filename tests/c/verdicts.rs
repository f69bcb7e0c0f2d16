//! Programs that differ are never called the same, nor reachable code infeasible.

use crate::common::{Folder, Run, each, texts};
use crate::tools::imported;

/// Imports `code` as the old version, and as the new with one piece replaced.
fn changed(code: &str, [old, new]: [&str; 2]) -> Folder {
    assert!(code.contains(old), "{code}");
    let folder = Folder::new().with("old.c", code).with("new.c", code.replace(old, new));
    folder.pdt("import old.c new.c --function f -o s.pdt").exits(0);
    folder
}

#[test]
fn each_kind_of_difference_has_a_witness() {
    for (code, edit, shown) in [
        ("static int limit = 10; int f(int a) { return a > limit; }", ["10", "99"], "a=11"),
        ("int f(float t) { return !(t > 90); }", ["!(t > 90)", "t <= 90"], "t_is=nan"),
        ("void f(const int *b, int *out) { *out = 1 + (*b & 7); }", ["1 + (*b & 7)", "1; *out += *b & 7"], "out_is_b=true"),
        ("void on(void), off(void); void f(void) { off(); on(); }", ["off(); on();", "on(); off();"], "call_order[0]=on"),
        ("volatile unsigned KEY; void f(void) { KEY = 0x55; KEY = 0xAA; }", ["KEY = 0x55;", ""], "write_values[0]=85"),
        ("void send(const char *); void f(void) { send(\"OPEN\"); }", ["OPEN", "SHUT"], "send_arg1=text_SHUT"),
        ("static int busy; void call(void); void f(void) { busy = 1; call(); busy = 0; }", ["busy = 1;", ""], "call_sees_busy"),
        ("void call(void); int f(int *p) { int a = *p; call(); return a; }", ["return a", "return *p"], "call_changes_p=true"),
        ("int f(void) { int s = 0, i = 0; while (i < 100) { s++; i++; } return s; }", ["return s", "return -5"], "gives -5, not 100"),
        (
            "struct u { const char *name; int gain; }; struct axis { struct u unit; int offset; };
             int f(void) { struct u mm = {\"mm\", 7}; struct axis a = {.unit = mm, .offset = 3}; return a.unit.gain + a.offset; }",
            ["7", "9"],
            "gives 12, not 10",
        ),
    ] {
        changed(code, edit).pdt("diff s.pdt").exits(1).prints(shown);
    }
}

#[test]
fn what_rests_on_a_bound_or_a_presumption_is_undecided_until_it_is_adopted() {
    for (code, edit, limit) in [
        (
            "int f(unsigned char n) { int s = 0;\nwhile (n--)\ns += 2; return s; }",
            ["+= 2", "+= s < 40 ? 2 : 3"],
            "`while (n--)` (old.c:2) keeps to its bound of 8",
        ),
        (
            "int f(const char *p, unsigned char at) { return p[at]; }",
            ["p[at]", "at > 99 ? 0 : p[at]"],
            "`p` is used past its 32 elements",
        ),
        (
            "int g; void f(int *p) { g = 1; *p = 2; }",
            ["g = 1; *p = 2;", "*p = 2; g = 1;"],
            "share no memory",
        ),
        (
            "volatile int IN; int f(void) { int a = IN; return a & a; }",
            ["a & a", "a & IN"],
            "the volatile `IN`",
        ),
    ] {
        let folder = changed(code, edit);
        let has_limit =
            |list: &serde_json::Value| each(list).any(|it| it.as_str().unwrap().contains(limit));
        let diff = folder.pdt("diff s.pdt --format json").exits(3).json();
        assert!(diff["verdict"] == "undecided" && has_limit(&diff["same_within"]), "{diff:#}");
        let diff = folder.json("diff s.pdt --adopt");
        assert!(diff["verdict"] == "same" && has_limit(&diff["assuming"]), "{diff:#}");
        folder.pdt("diff s.pdt --adopt").prints("assuming what follows").prints(limit);
    }
}

#[test]
fn a_rewrite_that_needs_no_assumption_is_proved_the_same() {
    let code = "void note(int); static unsigned count; struct s { unsigned char mode; };
        int f(const struct s *s) { int mode = s->mode; if (mode > 3) { note(mode); count++; } return mode; }";
    changed(code, ["mode > 3", "!(mode < 4)"]).pdt("diff s.pdt").exits(0).prints("This is proved");
}

#[test]
fn a_goal_past_the_model_fails_the_gate() {
    let code = "volatile unsigned STATUS;
        int f(void) { for (int i = 0; i < 3; i++) if (STATUS & 1) return i > 0 ? 2 : 1; return 0; }";
    let folder = imported(code, "");
    folder.pdt("generate s.pdt -o t.csv").exits(3);
    let goals =
        &folder.pdt("coverage s.pdt --tests t.csv --fail-under 100 --format json").exits(1).json()
            ["goals"];
    assert!(goals["infeasible"] == 0 && goals["undecided"] != 0);
    folder
        .pdt("coverage s.pdt --tests t.csv --fail-under 100 --adopt")
        .exits(0)
        .prints("assuming that nothing else changes");
}

#[test]
fn a_guessed_bound_is_no_fault_of_the_code() {
    let folder = imported("int f(const char *p) { int n = 0; while (p[n]) n++; return n; }", "");
    let check = folder.pdt("check s.pdt --format json").exits(3).json();
    assert_eq!(texts(&check["faults"], "fault"), [""; 0]);
}

#[test]
fn flags_that_change_meaning_are_honoured_or_refused() {
    let folder = Folder::new().with("f.c", "int f(int x) { return x + 1 < x ? 1 : 2; }");
    let import = |cc: &str| {
        Run::of(folder.command().args([
            "import",
            "f.c",
            "--function",
            "f",
            "-o",
            "s.pdt",
            "--cc",
            cc,
        ]))
    };
    import("cc -fwrapv").exits(0);
    folder.pdt("generate s.pdt -o t.csv").exits(0).prints("2147483647");
    folder.pdt("export s.pdt --tests t.csv --to c").exits(0).prints("-fwrapv");
    import("cc -fsingle-precision-constant").exits(2).says("-fsingle-precision-constant");
}

#[test]
fn reports_show_the_c_and_only_the_inputs_that_matter() {
    let code = "struct s { int a, b, c, d, e, g, h; };\nint f(struct s *s) {\nif (s->a && s->b && s->c && s->d)\nreturn s->e ^ s->g;\nif (s->h > 7)\nreturn 1;\nreturn 0; }";
    let diff = changed(code, ["> 7", ">= 7"]).pdt("diff s.pdt --format json").exits(1).json();
    assert_eq!(
        [&diff["edits"][0]["old"], &diff["edits"][0]["new"]],
        ["if (s->h > 7)", "if (s->h >= 7)"]
    );
    let relevant = diff["differences"][0]["relevant"].as_object().unwrap();
    assert!(relevant.len() == 2 && relevant["s_h"] == 7, "{relevant:?}");
}
