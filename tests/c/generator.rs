//! Random C functions, which may well have undefined behaviour but no unordered effects.

use fastrand::Rng;

/// Each type, and values at its edges.
const TYPES: [(&str, &[&str]); 11] = [
    ("int8_t", &["-128", "-1", "127"]),
    ("uint8_t", &["128", "255"]),
    ("short", &["-32768", "-3", "32767"]),
    ("uint16_t", &["40000", "65535"]),
    ("int", &["-2147483648", "-1", "-70", "2147483647"]),
    ("unsigned", &["2147483648", "4294967295"]),
    ("int64_t", &["-9223372036854775808", "-5", "4294967296"]),
    ("uint64_t", &["9223372036854775808", "18446744073709551615"]),
    ("_Bool", &[]),
    ("float", &["-0.0", "0.1", "-2.5", "16777216", "3e38"]),
    ("double", &["-0.75", "0.1", "4294967296.5", "1e300"]),
];
const INTEGER_TYPES: usize = 9;
const CONSTANTS: [&str; 16] = [
    "0",
    "1",
    "2",
    "3",
    "7",
    "31",
    "255",
    "1u",
    "5L",
    "017",
    "0x80000000",
    "'\\xff'",
    "LIMIT",
    "MASK",
    "HIGH",
    "sizeof(short)",
];
const FLOATS: [&str; 5] = ["0.1", "0.1f", "2.5f", "0x1.8p1", "RATE"];
const INPUTS: [&str; 5] = ["a", "b", "c", "d", "x"];

const OPENING: &str = "#include <stdint.h>
#include <string.h>
#define LIMIT (-40)
#define MASK (1u << 4 | 3)
#define RATE 0.3f
enum { LOW = -2, HIGH = LOW + 9 };
typedef struct { int8_t first; unsigned bits : 5; uint16_t row[2]; } record;
static const short table[2][3] = {{1, -2}, [1] = {4, 5, -6}};
uint32_t total;
static void mix(uint8_t *to, const uint8_t *from) { *to += 3; *to ^= *from >> 1; }
static record turned(record old) { record new = {.bits = old.row[1], .row = {old.bits}}; return new; }
typedef union { uint32_t all; uint16_t half[2]; int8_t byte[4]; } word;
typedef struct link { struct link *next; uint8_t *data; int8_t key; } link_t;
static uint8_t *later(uint8_t *from, int steps) { return from + steps; }
static void swap(void *context, uint8_t *other) { link_t *l = context; uint8_t *own = l->data; l->data = other; *own += 1; }
static int twice(int x) { return x % 100 * 2; }
static int third(int x) { return x / 3; }
static int (*const steps[2])(int) = {twice, third};
int probe(int pin);
";

/// What the stub gives, call by call.
pub const PROBES: &str = "3, -7, 0, 200, 1, 64";

pub struct Generator {
    random: Rng,
    /// The position in [`TYPES`] of each input.
    types: [usize; 5],
    loops: usize,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut types = [(); 5].map(|()| random.usize(..INTEGER_TYPES));
        types[4] = random.usize(INTEGER_TYPES..TYPES.len());
        Self { random, types, loops: 0 }
    }

    fn pick(&mut self, among: &[&'static str]) -> &'static str {
        among[self.random.usize(..among.len())]
    }

    /// The values of the inputs, in order, then that of `total`.
    pub fn row(&mut self) -> Vec<&'static str> {
        let types = self.types;
        let value = |at: usize| match TYPES[at].1 {
            [] => self.pick(&["0", "1"]),
            edges if self.random.u8(..3) == 0 => self.pick(edges),
            _ => self.pick(&["0", "1", "2", "3", "5", "8", "20", "100"]),
        };
        types.map(value).into_iter().chain(["9"]).collect()
    }

    /// `length` is at most 5 statements.
    pub fn file(&mut self, length: usize) -> String {
        let parameters =
            self.types.iter().zip(INPUTS).map(|(&at, name)| format!("{} {name}", TYPES[at].0));
        let parameters = Vec::from_iter(parameters).join(", ");
        let body: String = (0..length).map(|_| self.outer_statement()).collect();
        format!(
            "{OPENING}double f({parameters}) {{
uint8_t p = 1, q = 200, list[3] = {{9, 8}};
record r = {{-1, 30, {{5, 6}}}};
word w = {{0x01020304}};
uint8_t *at = list;
link_t tail = {{0, &q, 4}}, head = {{&tail, list, -2}}, *node = &head;
{body}out: total += w.all + (at - list) + node->key + *head.data + (unsigned)probe(p);
total = total * 31u + a + 3u * b + 5u * c + 7u * d + p + 2 * q + list[0] + 3 * list[1] + 5 * list[2];
total ^= r.first + r.bits + r.row[0] - r.row[1];
return x;
}}
"
        )
    }

    fn place(&mut self) -> &'static str {
        self.pick(&[
            "a",
            "b",
            "c",
            "d",
            "a",
            "b",
            "p",
            "q",
            "total",
            "list[d & 1]",
            "r.first",
            "r.bits",
            "r.row[1]",
            "w.all",
            "w.half[c & 1]",
            "w.byte[2]",
            "(*at)",
            "node->key",
            "node->data[0]",
        ])
    }

    fn integer(&mut self, depth: u8) -> String {
        let Some(inner) = depth.checked_sub(1) else {
            return if self.random.u8(..3) == 0 { self.pick(&CONSTANTS) } else { self.place() }
                .to_owned();
        };
        let (left, right) = (self.integer(inner), self.integer(inner));
        match self.random.u8(..14) {
            0..=3 => format!("({left} {} {right})", self.pick(&["+", "-", "*", "&", "|", "^"])),
            4 => format!("({left} {} ({right} | b))", self.pick(&["/", "%"])),
            5 => format!(
                "({left} {} (c & {}))",
                self.pick(&["<<", ">>"]),
                self.pick(&["3", "7", "35"])
            ),
            6 | 7 => self.test(depth),
            8 => format!("{}({left})", self.pick(&["- ", "~", "!", "+ "])),
            9 | 10 => format!(
                "({}){}{left}",
                TYPES[self.random.usize(..INTEGER_TYPES)].0,
                self.pick(&["", "- ", "~"])
            ),
            11 => format!("({} ? {left} : {right})", self.test(inner)),
            12 => {
                format!("table[!{left}][(unsigned){right} % {}]", self.pick(&["3", "3", "3", "4"]))
            }
            _ => format!(
                "({})(x {} {left})",
                self.pick(&["int", "uint8_t", "int64_t", "_Bool"]),
                self.pick(&["+", "*"])
            ),
        }
    }

    fn number(&mut self, depth: u8) -> String {
        match self.random.u8(..8) {
            0 => format!("(x {} {})", self.pick(&["+", "-", "*", "/"]), self.pick(&FLOATS)),
            1 => format!("({} * {})", self.pick(&FLOATS), self.integer(depth)),
            _ => self.integer(depth),
        }
    }

    fn test(&mut self, depth: u8) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u8(..5) {
            0 | 1 if depth > 0 => format!(
                "({} {} {})",
                self.test(inner),
                self.pick(&["&&", "||", "&& !"]),
                self.number(inner)
            ),
            _ => format!(
                "({} {} {})",
                self.number(inner),
                self.pick(&["<", "<=", ">", ">=", "==", "!="]),
                self.number(inner)
            ),
        }
    }

    fn block(&mut self, depth: u8, in_loop: bool) -> String {
        format!("{{\n{}{}}}\n", self.statement(depth, in_loop), self.statement(0, in_loop))
    }

    /// Outside any loop, so that the stub's calls are few.
    fn outer_statement(&mut self) -> String {
        self.loops += 1;
        match (self.random.u8(..10), self.loops) {
            (0, _) => format!("if {} q = probe({});\n", self.test(1), self.integer(1)),
            (1, at) => format!(
                "int k{at} = 0;\nback{at}: {}if (++k{at} < (d & 3)) goto back{at};\n",
                self.block(0, false)
            ),
            (2, at) => {
                format!("if {} goto past{at};\n{}past{at}:;\n", self.test(1), self.block(1, false))
            }
            _ => self.statement(2, false),
        }
    }

    fn memory_statement(&mut self) -> &'static str {
        self.pick(&[
            "at = later(list, (unsigned)b % 3);\n",
            "if (at < list + 2) at++;\n",
            "if (node->next) node = node->next;\n",
            "if (c & 1) node = node->next; if (!node) return 3;\n",
            "swap(node, a & 1 ? &p : at);\n",
            "d = steps[a & 1]((short)d);\n",
            "memcpy(&w, list, b & 3);\n",
            "memset(list + 1, p, c & 1);\n",
            "((uint8_t *)&w)[a & 3] ^= q;\n",
            "a = ({ uint8_t own = *at; *at = p; own; });\n",
            "if (w.byte[1] < 0) goto out;\n",
        ])
    }

    fn statement(&mut self, depth: u8, in_loop: bool) -> String {
        let inner = depth.saturating_sub(1);
        self.loops += 1;
        let counter = format!("i{}", self.loops);
        if self.random.u8(..4) == 0 {
            return format!("{{ {}}}\n", self.memory_statement());
        }
        match self.random.u8(..if depth == 0 { 10 } else { 18 }) {
            0..=2 => format!(
                "{} {} {};\n",
                self.place(),
                self.pick(&["=", "+=", "-=", "^=", "|=", "*="]),
                self.integer(2)
            ),
            3 => format!("x {} {};\n", self.pick(&["=", "+=", "*="]), self.number(1)),
            4 => format!("{}{};\n", self.place(), self.pick(&["++", "--", " >>= 1", " /= 3"])),
            5 => format!(
                "mix({}, {});\n",
                self.pick(&["&p", "&q", "&list[a & 1]"]),
                self.pick(&["&p", "&q", "list"])
            ),
            6 => self
                .pick(&[
                    "r = turned(r);\n",
                    "a = p++ + --q;\n",
                    "b = (p += 7, q = p) > 9 && c--;\n",
                    "list[p++ & 1] += q;\n",
                ])
                .to_owned(),
            7 | 8 if in_loop => {
                format!("if {} {};\n", self.test(1), self.pick(&["break", "continue"]))
            }
            7..=9 => format!("if ({} && a > 5) return {};\n", self.test(1), self.number(1)),
            10..=12 => format!(
                "if {} {}else {}",
                self.test(2),
                self.block(inner, in_loop),
                self.block(inner, in_loop)
            ),
            13 => format!(
                "for (int {counter} = 5; {counter} > 0; {counter} -= 2) {}",
                self.block(inner, true)
            ),
            14 => format!(
                "int {counter} = 0;\ndo {}while (++{counter} < (b & 3));\n",
                self.block(inner, true)
            ),
            15 => {
                format!("int {counter} = c & 3;\nwhile ({counter}--) {}", self.block(inner, true))
            }
            _ => {
                let mut labels = ["case 0:", "case 1: case 5:", "case 2:", "default:"];
                self.random.shuffle(&mut labels);
                let subject = self.integer(1);
                let arm = |label| {
                    format!(
                        "{label} {}{}",
                        self.block(inner, in_loop),
                        self.pick(&["break;\n", "break;\n", ""])
                    )
                };
                format!("switch ({subject} & 7) {{\n{}}}\n", labels.map(arm)[..3].concat())
            }
        }
    }
}
