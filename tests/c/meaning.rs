//! What an import means: its inputs and outputs, its decisions, and its faults.

use crate::common::{Folder, each, texts};
use crate::tools::{imported, round_trip};

#[test]
fn inputs_and_outputs_follow_from_reads_and_writes() {
    let code = "int seen, count, last, kept, unused; extern int limit;
        void f(int x, int *out) { last = x; count += seen + last; *out = 1; if (x > limit) kept = 1; }";
    assert_eq!(
        round_trip(code, ""),
        "id,x,seen,count,kept,limit,expected_out,expected_count_out,expected_last,expected_kept_out"
    );
}

#[test]
fn structs_and_arrays_are_flattened() {
    let code = "typedef struct { unsigned on : 1; short v[2]; } in_t; struct pair { int a, b; };
        struct pair f(in_t in, const signed char *w, unsigned char out[2]) {
            struct pair p = {in.v[0], w[1]};
            out[0] = 1; out[1] = in.on ? p.a : p.b;
            return p;
        }";
    assert_eq!(
        round_trip(code, "--length w=2"),
        "id,in_on,in_v_0,in_v_1,w_1,expected_out_0,expected_out_1,expected_result_a,expected_result_b"
    );
}

#[test]
fn what_a_setup_writes_is_reset_between_tests() {
    let code = "static int runs = 5, t[3]; int gain = 4;
        void init(void) { int i; for (i = 0; i < 3; i++) t[i] += i; runs++; }
        static int f(unsigned char x) { runs += gain; return x < 3 ? t[x] : runs; }";
    assert_eq!(round_trip(code, "--setup init --constant gain"), "id,x,expected,expected_runs");
}

#[test]
fn a_local_does_not_hide_what_a_pointer_leads_to() {
    let code = "int add(int *to) { int x = 2; *to = *to / 2 + x; return x; } int f(int *x) { return add(x) < 3; }";
    assert_eq!(round_trip(code, ""), "id,x,expected,expected_x_out");
}

#[test]
fn the_limits_of_the_standard_headers_can_be_used() {
    let code = "#include <float.h>\n#include <limits.h>
        int f(double x, long long n) { return x > DBL_EPSILON && x < FLT_MAX && n > LLONG_MIN; }";
    assert_eq!(round_trip(code, ""), "id,x,x_is,n,expected");
}

#[test]
fn a_pointer_that_is_tested_can_be_null() {
    let code = "#include <stddef.h>\nint f(int *p) { if (p == NULL) return -1; return *p > 3; }";
    assert_eq!(round_trip(code, ""), "id,p,p_is_null,expected");
}

#[test]
fn each_call_of_a_stub_has_its_own_result() {
    let code = "int sense(unsigned char pin); int f(void) { int a = sense(1); return a < sense(2) ? 1 : 2; }";
    assert_eq!(
        round_trip(code, ""),
        "id,sense_result,expected,expected_sense_calls,expected_sense_arg1"
    );
}

#[test]
fn old_and_unrelated_code_does_no_harm() {
    let code = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>
        typedef int bool; typedef unsigned char T; enum { FALSE, TRUE };
        char *other(s) char *s; { again: if (!s) { s = malloc(4); goto again; } return s; }
        main(argc, argv) int argc; char **argv; { puts(\"}\"); }
        bool f(error, match) short error; { int t[1] = {6}; return (T)-1 == match && ((t[0]) & error) ? TRUE : FALSE; }";
    assert_eq!(round_trip(code, ""), "id,error_,match_,expected");
}

#[test]
fn the_spec_has_the_decisions_of_the_code_and_no_others() {
    let code = "void set(int *p) { *p = 1; }
        int f(unsigned char x) {
            int a = 0, b;
            do { set(&a); } while (0);
            for (;;) {
                switch (x) { case 1: set(&b); case 2: case 3: a++; break; default: x = 2; continue; }
                break;
            }
            return (a > 1) & !x;
        }";
    let check = imported(code, "--unroll 2").json("check s.pdt");
    assert_eq!(check["versions"][0]["decisions"], 3);
    assert_eq!(check["versions"][0]["conditions"], 3);
}

#[test]
fn undefined_behaviour_is_a_fault_at_its_line() {
    for (body, fault) in [
        ("return x + 1;", "overflow"),
        ("return 7 / x;", "division by zero"),
        ("return x ? 0 : 1 / 0;", "division by zero"),
        ("return 1u << x;", "shift out of range"),
        ("return (x % 4) << 1;", "left shift of a negative number"),
        ("int t[2] = {0}; return t[x];", "index out of range"),
        ("int y; if (x) y = 1; return y;", "`y` is read before it is set"),
        ("int t[2]; t[x & 1] = 1; return t[0];", "`t` is read before it is set"),
        ("int y; int *p = &y; if (x) *p = 1; return y;", "`y` is read before it is set"),
        ("if (x) return 1;", "`f` ends without returning a value"),
        ("return (signed char)(double)x;", "overflow"),
        ("int *p = 0; return x ? *p : 0;", "null pointer"),
        ("assert(x != 4); return 0;", "an assertion fails"),
    ] {
        let folder = imported(&format!("#include <assert.h>\nint f(int x) {{\n{body} }}"), "");
        let check = folder.pdt("check s.pdt --format json").exits(1).json();
        assert_eq!(texts(&check["faults"], "fault"), [fault], "{body}");
        assert_eq!(check["faults"][0]["origin"], "f.c:3", "{body}");
    }
}

#[test]
fn each_file_is_a_version_and_macros_keep_their_names() {
    let code = |limit| {
        format!(
            "#include \"api.h\"\n#define LIMIT {limit}\nint f(int x) {{ return x >= LIMIT + EXTRA; }}"
        )
    };
    let folder = Folder::new()
        .with("old.c", code(620))
        .with("new.c", code(621))
        .with("specs/api.h", "int f(int);");
    folder.pdt("import old.c new.c --function f -I specs -D EXTRA=2 -o s.pdt").exits(0);
    assert!(folder.read("s.pdt").contains("x >= LIMIT + EXTRA"));
    let diff = folder.pdt("diff s.pdt old new --format json").exits(1).json();
    assert!(each(&diff["differences"]).map(|it| &it["inputs"]["x"]).eq([622].iter()));
    folder.pdt("refine s.pdt -o t.csv").exits(0);
    folder.pdt("export s.pdt new --tests t.csv --to c -o test.c").exits(0);
    folder.compiled("cc -I specs", "test.c").exits(0);
}

#[test]
fn the_preprocessor_sets_the_sizes_of_types() {
    let folder = Folder::new().with("f.c", "int f(char c) { return c; }");
    for (flag, ty) in [("-fsigned-char", "i8"), ("-funsigned-char", "u8")] {
        let arguments = ["import", "f.c", "--function", "f", "--cc", &format!("cc {flag}")];
        crate::common::Run::of(folder.command().args(arguments))
            .exits(0)
            .prints(&format!("input c: {ty}"));
    }
}
