//! What cannot be modelled is refused, with its line and a way round.

use crate::common::Folder;

const DECLARATIONS: &str = "int g, ext(int); volatile int port; union { int a; } u; void *malloc(unsigned long); int bump(void) { return g++; }";

fn file(body: &str) -> Folder {
    Folder::new().with("f.c", format!("{DECLARATIONS}\nint f(int x, int *p) {{\n{body}\n}}"))
}

#[test]
fn each_refusal_names_its_line_and_a_way_round() {
    for (body, message) in [
        ("goto end; end: return 0;", "`goto`"),
        ("return f(x, p);", "recursion"),
        ("int *q = malloc(4); return 0;", "the heap"),
        ("return *(p + 1);", "arithmetic on pointers"),
        ("return u.a;", "a union"),
        ("static int n; return n++;", "outlives the call"),
        ("return *(short *)p;", "changes its type"),
        ("return x++ + x;", "does not fix the order"),
        ("x = x++; return x;", "does not fix the order"),
        ("return bump() + g;", "does not fix the order"),
        ("return (long double)x;", "`long double`"),
        ("return x +;", "cannot read"),
        ("return missing;", "is no variable"),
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
fn the_flag_that_a_refusal_names_is_a_way_round() {
    for (body, named, given) in [
        ("return ext(x);", "--stub ext", "--stub ext"),
        ("return p[1];", "--length p=N", "--length p=2"),
        ("return port;", "-D volatile=", "-D volatile="),
        ("while (x > 0) x /= 2; return x;", "--unroll N", "--unroll 31"),
    ] {
        let folder = file(body);
        folder.pdt("import f.c --function f").exits(2).says(named).says("f.c:3");
        folder.pdt(&format!("import f.c --function f {given} -o s.pdt")).exits(0);
    }
}

#[test]
fn bad_arguments_are_explained() {
    let folder = file("return x;").with("bad.c", "#include \"absent.h\"");
    folder.pdt("import f.c --function bumb").exits(2).says("did you mean `bump`?");
    folder.pdt("import bad.c --function f").exits(2).says("absent.h");
    folder.pdt("import f.c --function f --cc absent-cc").exits(2).says("--cc");
    folder.pdt("import f.c --function f --constant h").exits(2).says("no file declares");
    folder.pdt("import f.c --function f --assume y>0").exits(2).says("`y`");
    folder.pdt("import f.c --function f --length x=2").exits(2).says("no pointer parameter");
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
        file(&body).pdt("import f.c --function f").exits(2).says("nested");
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
