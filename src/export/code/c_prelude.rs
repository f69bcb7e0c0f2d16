//! What an exported C program has before its table: the source, and all that lets it link and run.

use crate::diagnostic::{Diagnostic, Result};
use crate::files::harness::Harness;

const BANNER: &str =
    "/* Written by `pdt export`. It prints a line for each test, and exits with 1 if one fails.\n";

/// With gcc and clang, the C library is reached without its headers, which could clash with the
/// source's own `size_t` or `bool`.
const REPORTING: &str = r#"#define PDT_TEXT(words) #words
#define PDT_PREFIXED(prefix, name) __asm__(PDT_TEXT(prefix) name)
#define PDT_SYMBOL(name) PDT_PREFIXED(__USER_LABEL_PREFIX__, name)

/* On a target without stdio, define PDT_REPORT(id, passed) to pass each verdict on. */
#ifdef PDT_REPORT
#define PDT_PRINT(...) ((void)0)
#else
#ifdef __GNUC__
extern int pdt_flush(void *) PDT_SYMBOL("fflush");
#define PDT_PRINT(...) (__builtin_printf(__VA_ARGS__), pdt_flush(0))
#else
#include <stdio.h>
#define PDT_PRINT(...) (printf(__VA_ARGS__), fflush(stdout))
#endif
#define PDT_REPORT(id, passed) if (passed) PDT_PRINT("ok %s\n", id)
#endif

#if defined __SIZEOF_INT__ && __SIZEOF_INT__ < 4
typedef long pdt_i32;
typedef unsigned long pdt_u32;
#else
typedef int pdt_i32;
typedef unsigned pdt_u32;
#endif
"#;

const COPY: &str = "
static void pdt_copy(volatile void *to, const volatile void *from, unsigned long size)
{
    while (size--)
        ((volatile char *)to)[size] = ((const volatile char *)from)[size];
}
";

const ENDING: &str = r#"
/* A function that never returns ends the test. */
extern int pdt_setjmp(void *) PDT_SYMBOL("setjmp") __attribute__((returns_twice));
extern void pdt_longjmp(void *, int) PDT_SYMBOL("longjmp") __attribute__((noreturn));
static long long pdt_exit[128];
static const char *pdt_error;
#define PDT_END(message) (pdt_error = message, pdt_longjmp(pdt_exit, 1))
"#;

/// Whether a stub ends the test with an error.
pub(super) fn can_end(harness: &Harness) -> bool {
    harness.code.iter().any(|line| line.contains("PDT_END("))
}

pub(super) fn prelude(harness: &Harness) -> Result<String> {
    let folders = harness.include_folders.iter().flat_map(|folder| ["-I", folder]);
    let flags = ["-ffp-contract=off", "-fno-builtin"]
        .into_iter()
        .chain(harness.flags.iter().map(String::as_str));
    let flags = flags
        .chain(folders)
        .map(|word| if word.contains(' ') { format!("'{word}'") } else { word.to_owned() });
    let mut text = format!(
        "{BANNER}   Compile it with {} */\n\n",
        Vec::from_iter(flags).join(" ").replace('*', "?")
    );
    for define in &harness.defines {
        let (name, body) = define.split_once('=').unwrap_or((define, "1"));
        text += format!("#define {name} {body}").trim_end();
        text += "\n";
    }
    text += &unless_linked(
        harness.unused.iter().map(|name| format!("#pragma weak {name}\n")).collect(),
    );
    text += &lines(&harness.before);
    if let Some(source) = &harness.source {
        if source.contains(['"', '\n', '\r']) {
            let error = Diagnostic::error(format!("C cannot include a file called {source:?}"));
            return Err(error.help("rename it, or give --source").into());
        }
        text += &format!("#define main pdt_main_of_source\n#include \"{source}\"\n#undef main\n");
    }
    text += &format!("{}\n{REPORTING}", lines(&harness.after));
    let definition = |name: &String| match name.split_once('[') {
        Some((array, _)) => format!("__typeof__({array}[0]) {name};\n"),
        None => format!("__typeof__({name}) {name};\n"),
    };
    text += &unless_linked(harness.externs.iter().map(definition).collect());
    let mentions = |word: &str| {
        harness.code.iter().chain(&harness.preparations).any(|line| line.contains(word))
    };
    let needs = [
        (mentions("pdt_copy(") || !harness.resets.is_empty(), COPY),
        (can_end(harness), ENDING),
        (mentions("pdt_require("), "\n#define pdt_require(test, message) ((void)0)\n"),
        (!harness.code.is_empty(), "\n"),
    ];
    text.extend(needs.into_iter().filter(|it| it.0).map(|it| it.1));
    Ok(text + &lines(&harness.code))
}

fn lines(all: &[String]) -> String {
    all.iter().map(|line| format!("{line}\n")).collect()
}

fn unless_linked(code: String) -> String {
    match code.is_empty() {
        true => code,
        false => format!(
            "\n/* Define PDT_LINKED if you link the files that define these. */\n#ifndef PDT_LINKED\n{code}#endif\n\n"
        ),
    }
}
