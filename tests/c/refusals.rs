//! What cannot be modelled is refused, with its line and a way round.

use crate::common::{Folder, Run};

const DECLARATIONS: &str = "int g; int setjmp(void *); int bump(void) { return g++; }";

fn file(body: &str) -> Folder {
    Folder::new().with("f.c", format!("{DECLARATIONS}\nint f(int x, int *p) {{\n{body}\n}}"))
}

#[test]
fn each_refusal_names_its_line_and_a_way_round() {
    for (body, message) in [
        ("return setjmp(p);", "`setjmp`"),
        ("__asm__(\"\" : \"+r\"(x)); return x;", "assembly"),
        ("return x++ + x;", "does not fix the order"),
        ("x = x++; return x;", "does not fix the order"),
        ("return bump() + g;", "does not fix the order"),
        ("return (long double)x;", "`long double`"),
        ("return x +;", "cannot read"),
        ("return missing;", "undeclared"),
    ] {
        file(body)
            .pdt("import f.c --function f")
            .exits(2)
            .says(message)
            .says("f.c:3")
            .says("help:");
    }
}

#[test]
fn what_is_too_tangled_or_too_deep_is_unknown_and_the_rest_is_tested() {
    let calls = |at: usize| {
        format!("int c{at}(int x) {{ {} return x; }}\n", format!("x ^= c{}(x);", at - 1).repeat(6))
    };
    let deep =
        format!("int c0(int x) {{ return x & 5; }}\n{}", (1..9).map(calls).collect::<String>());
    for (code, reason) in [
        (
            "int f(int x) { if (x > 5) goto in; if (x) { in: x = 1; } return x; }".to_owned(),
            "nested block",
        ),
        (deep + "int f(int x) { if (x > 5) return c8(x); return x ? 1 : 0; }", "past the depth"),
    ] {
        let folder = crate::tools::imported(&code, "");
        folder.pdt("generate s.pdt --minimal -o t.csv").exits(3).prints(reason).prints("2 tests");
    }
}

#[test]
fn flags_override_the_default_bounds() {
    for (body, flag) in
        [("return p[x & 63];", "--length p=64"), ("while (x > 0) x /= 2; return x;", "--unroll 31")]
    {
        let folder = file(body);
        for (flag, code) in [("", 3), (flag, 0)] {
            folder.pdt(&format!("import f.c --function f {flag} -o s.pdt")).exits(0);
            folder.pdt("check s.pdt").exits(code);
        }
    }
}

#[test]
fn only_import_needs_libclang() {
    let folder = file("return x;");
    let run = |line: &str| {
        Run::of(folder.command().env("LIBCLANG_PATH", folder.path("specs")).args(line.split(' ')))
    };
    run("import f.c --function f").exits(2).says("needs libclang").says("apt install");
    run("cells specs/focal_length.pdt").exits(0);
}

#[test]
fn bad_arguments_are_explained() {
    let folder = file("return x;").with("bad.c", "#include \"absent.h\"");
    folder.pdt("import f.c --function bumb").exits(2).says("did you mean `bump`?");
    folder.pdt("import bad.c --function f").exits(2).says("absent.h");
    folder.pdt("import f.c --function f --cc absent-cc").exits(2).says("--cc");
    folder.pdt("import f.c --function f --constant h").exits(2).says("no global");
    folder.pdt("import f.c --function f --assume y>0").exits(2).says("`y`");
    folder.pdt("import f.c --function f --length x=2").exits(2).says("no pointer");
    folder.pdt("import f.c --function f -o f.c").exits(2).says("would replace");
}

#[test]
fn deep_nesting_and_damaged_files_end_without_a_crash() {
    let deep = |open: &str, middle: &str, close: &str| {
        open.repeat(20_000) + middle + &close.repeat(20_000)
    };
    for body in
        [format!("return {};", deep("(", "x", ")")), deep("{", "", "}"), deep("if (x) ", ";", "")]
    {
        file(&body).pdt("import f.c --function f").exits(2).says("nest");
    }
    let folder = Folder::new();
    let source = folder.read("specs/c/charger.c");
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..if crate::tools::is_full_run() { 1_000 } else { 30 } {
        let mut words: Vec<&str> = source.split_inclusive([' ', '(', '[', ';']).collect();
        let (from, to) = (random.usize(..words.len()), random.usize(..words.len()));
        words[to] = words[from];
        std::fs::write(folder.path("f.c"), words.concat()).unwrap();
        let run = folder.pdt("import f.c --function charge_step --unroll 3");
        assert!(matches!(run.code, Some(0 | 2)), "{}\n{}", run.stderr, words.concat());
    }
}
