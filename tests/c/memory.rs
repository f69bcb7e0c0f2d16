//! The C of real firmware imports with no hints, and all its goals get tests that pass.

use crate::tools::{imported, round_trip};

#[track_caller]
fn is_fully_covered(code: &str) {
    let code = format!(
        "#include <math.h>\n#include <stdint.h>\n#include <stdlib.h>\n#include <string.h>\n{code}"
    );
    round_trip(&code, "");
    let goals = &imported(&code, "").json("generate s.pdt --minimal")["goals"];
    assert!(goals["covered"] == goals["total"] && goals["total"] != 0, "{code}\n{goals:#}");
}

#[test]
fn pointers_in_structs_globals_and_results_are_followed() {
    for code in [
        "struct node { struct node *next; int key; };
         struct node *f(struct node *n, int key) { while (n && n->key != key) n = n->next; return n; }",
        "struct port { uint8_t *buffer; uint8_t used; } *port;
         int f(uint8_t byte) { if (port->used >= 4) return -1; port->buffer[port->used++] = byte; return 0; }",
        "struct pump { int speed; }; int f(void *context) { return ((struct pump *)context)->speed > 7 ? 1 : 2; }",
        "int f(const uint8_t *at, const uint8_t *end) { int n = 0; while (at < end) if (*at++ == 9) n++; return n; }",
        "int f(const char **cursor) { if (**cursor == '-') { ++*cursor; return 1; } return 0; }",
        "char *put(char *to, int value);
         int f(int value) { char line[8]; char *end = put(line, value); return end - line > 3 ? 1 : 2; }",
    ] {
        is_fully_covered(code);
    }
}

#[test]
fn casts_unions_and_packed_types_have_the_compilers_layout() {
    for code in [
        "union word { uint32_t all; uint8_t part[4]; };
         int f(uint32_t x) { union word w; w.all = x; return w.part[2] == 0x5A ? w.part[0] : -1; }",
        "struct __attribute__((packed)) head { uint8_t kind; uint16_t size; };
         int f(const uint8_t *frame) { return ((const struct head *)frame)->size > 300 ? 1 : 2; }",
        "struct r { unsigned a : 3; unsigned : 5; int b : 4; } reg;
         int f(int x) { reg.a = x; reg.b = x; return x > 9 ? reg.a + reg.b : 0; }",
        "#include <linux/usb/ch9.h>\nint f(unsigned n) { return n < sizeof(struct usb_endpoint_descriptor) ? 1 : 2; }",
        "extern const int gain[4]; const int gain[] = {10, 20}; int f(unsigned i) { return i < 4 ? gain[i] : -1; }",
        "typedef struct { const int max; } limits; int f(int v, limits l) { return v > l.max ? 1 : 2; }",
    ] {
        is_fully_covered(code);
    }
}

#[test]
fn jumps_and_extensions_keep_their_meaning() {
    for code in [
        "int f(int x) { int n = 0; again: if (x < 0) goto out; if (++n < (x & 3)) goto again; n += 10; out: return n; }",
        "#define MIN(a, b) ({ int x_ = (a), y_ = (b); x_ < y_ ? x_ : y_; })\nint f(int x) { return MIN(x, 4); }",
        "int f(int in) { static int n; if (in) { if (n < 3) n++; } else n = 0; return n == 3; }",
        "int f(unsigned x) { return __builtin_expect(x > 1, 0) ? __builtin_popcount(x) + __builtin_clz(x) : 2; }",
        "int n; int f(void) { if (!n--) return 1; return 0; }",
        "int g; int h(int a) { return g = a; } int f(int x) { int a = 1; a * h(x); return x ? g : 7; }",
        "static int up(int x) { return x > 0 ? 1 : 0; } static int down(int x) { return x < 0 ? 2 : 3; }
         static int (*const steps[])(int) = {up, down}; int f(unsigned char at, int x) { return steps[at & 1](x); }",
    ] {
        is_fully_covered(code);
    }
}

#[test]
fn stubs_and_devices_need_no_hints() {
    for code in [
        "int sense(int pin, int *value); int f(void) { int v; if (sense(3, &v) == 0 && v > 50) return v; return -1; }",
        "extern int adc; void sample(void); int f(void) { int before = adc; sample(); return adc > before ? 1 : 2; }",
        "struct io { int (*send)(void *, int); void *own; }; int f(struct io *io) { return io->send(io->own, 4) < 0 ? 1 : 2; }",
        "int f(int n) { if (n == 0) exit(1); return 100 / n; }",
        "#define GPIO (*(volatile unsigned *)0x40020000u)\nvoid f(int on) { if (on && !(GPIO & 2)) GPIO = 1; }",
    ] {
        is_fully_covered(code);
    }
}

#[test]
fn the_c_library_is_exact() {
    for code in [
        "struct id { uint16_t a, b; } last;
         int f(const struct id *id) { if (!memcmp(id, &last, sizeof last)) return 0; memcpy(&last, id, sizeof last); return 1; }",
        "int f(const char *name) { return strlen(name) > 3 && !strncmp(name, \"AT\", 2) ? 1 : 2; }",
        "int f(uint8_t n) { uint8_t b[6] = {0}; if (n > 6) return -1; memset(b, 7, n); return b[3] ? 1 : 2; }",
        "int f(float x) { if (isnan(x) || isinf(x)) return -1; return ceilf(fabsf(x)) > 2 ? 1 : 2; }",
    ] {
        is_fully_covered(code);
    }
}

#[test]
fn a_source_may_have_its_own_size_t_and_report_without_stdio() {
    let code = "typedef unsigned char size_t; typedef enum { false, true } bool;
        bool f(size_t a) { return a > 3 ? true : false; }";
    let folder = imported(code, "").with("t.csv", "id,a,expected\nA,4,1\nB,3,1\n");
    folder.pdt("export s.pdt --tests t.csv --to c -o test.c").exits(0);
    folder.compiled("cc", "test.c").exits(1).prints("ok A\nFAIL B");
    let port = "int putchar(int);\n#define PDT_REPORT(id, passed) putchar(*id), putchar('0' + passed)\n#include \"test.c\"";
    let folder = folder.with("port.c", port);
    assert_eq!(folder.compiled("cc", "port.c").exits(1).stdout, "A1B0");
}
