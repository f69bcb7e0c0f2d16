//! The user's compiler. It settles the target, the system headers and the flags that change meaning,
//! and clang is then made to agree with it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::import::process::captured;
use crate::import::tree::Machine;

const MOST_COMPLAINTS: usize = 12;

/// Flags whose value is the next word.
const WITH_VALUE: [&str; 9] =
    ["-I", "-D", "-U", "-include", "-imacros", "-isystem", "-iquote", "-idirafter", "-target"];
/// Flags that clang takes as gcc does, by their beginnings.
const SHARED: [&str; 22] = [
    "-I",
    "-D",
    "-U",
    "-iquote",
    "-std=",
    "-ansi",
    "--target=",
    "-m32",
    "-m64",
    "-mx32",
    "-mthumb",
    "-mmcu=",
    "-mbig-endian",
    "-fsigned-char",
    "-funsigned-char",
    "-fshort-enums",
    "-fno-short-enums",
    "-fshort-wchar",
    "-fpack-struct",
    "-fms-extensions",
    "-mms-bitfields",
    "-malign-double",
];
/// Flags under which the compiler computes something that pdt does not model.
const REFUSED: [&str; 13] = [
    "-ffast-math",
    "-Ofast",
    "-ffinite-math-only",
    "-funsafe-math-optimizations",
    "-fassociative-math",
    "-freciprocal-math",
    "-fno-signed-zeros",
    "-fsingle-precision-constant",
    "-fshort-double",
    "-funsigned-bitfields",
    "-fno-signed-bitfields",
    "-fsso-struct",
    "-mint8",
];
/// Clang must give each of these types the size that the compiler's macro says.
const SIZES: [(&str, &str); 5] = [
    ("int", "__SIZEOF_INT__"),
    ("long", "__SIZEOF_LONG__"),
    ("double", "__SIZEOF_DOUBLE__"),
    ("void *", "__SIZEOF_POINTER__"),
    ("enum { PDT_SMALL }", "__ARM_SIZEOF_MINIMAL_ENUM"),
];

/// A gcc or a clang, with its flags.
#[derive(Clone)]
pub(crate) struct Compiler {
    pub program: String,
    /// `-I` and `-D` are joined to their values.
    pub flags: Vec<String>,
    pub timeout: Duration,
}

/// What clang needs in order to read a file as the compiler does.
pub(super) struct Target {
    pub arguments: Vec<String>,
    /// C that comes before the file.
    pub prelude: String,
    pub machine: Machine,
    /// False where floats are computed with more precision than their type has.
    pub has_exact_floats: bool,
}

impl Compiler {
    /// `command` is a compiler with any flags; by default `$CC`, else `cc`.
    pub fn new(command: Option<&str>, timeout: Duration) -> Self {
        let command = command.map_or_else(|| env::var("CC").unwrap_or_default(), str::to_owned);
        let mut words = shlex::split(&command).unwrap_or(vec![command]).into_iter();
        let program = words.next().unwrap_or_else(|| "cc".to_owned());
        let mut compiler = Self { program, flags: Vec::new(), timeout };
        compiler.add(words, Path::new(""));
        compiler
    }

    /// Adds flags whose paths lead from `folder`.
    pub fn add(&mut self, mut words: impl Iterator<Item = String>, folder: &Path) {
        while let Some(word) = words.next() {
            let joined = WITH_VALUE.iter().find_map(|flag| Some((*flag, word.strip_prefix(flag)?)));
            let Some((flag, value)) = joined else {
                self.flags.push(word);
                continue;
            };
            let value =
                if value.is_empty() { words.next().unwrap_or_default() } else { value.to_owned() };
            let path = folder.join(&value).display().to_string();
            match flag {
                "-D" | "-U" => self.flags.push(format!("{flag}{value}")),
                "-target" => self.flags.push(format!("--target={value}")),
                "-include" | "-imacros" => self.flags.extend([flag.to_owned(), path]),
                _ => self.flags.push(format!("{flag}{path}")),
            }
        }
    }

    /// Replaces each folder of headers and each included file, or drops a folder.
    pub fn map_paths(&mut self, map: impl Fn(&Path) -> Option<PathBuf>) {
        let mut is_file = false;
        self.flags.retain_mut(|flag| {
            let start = ["-I", "-iquote", "-isystem", "-idirafter"]
                .into_iter()
                .find(|it| flag.starts_with(it));
            let follows = std::mem::replace(&mut is_file, flag == "-include" || flag == "-imacros");
            let Some(start) = start.or(follows.then_some("")) else { return true };
            let Some(path) = map(Path::new(&flag[start.len()..])) else { return follows };
            *flag = format!(
                "{start}{}",
                if path.as_os_str().is_empty() { Path::new(".") } else { &path }.display()
            );
            true
        });
    }

    /// The flags that say what a file means: clang gets them, and so must exported tests.
    pub fn meaningful_flags(&self) -> Vec<String> {
        let is_file = |flag: &String| flag == "-include" || flag == "-imacros";
        let kept = self.flags.iter().enumerate().filter(|&(at, flag)| {
            SHARED.iter().any(|start| flag.starts_with(start))
                || ["-fwrapv", "-fno-strict-overflow"].contains(&flag.as_str())
                || is_file(flag)
                || at > 0 && is_file(&self.flags[at - 1])
        });
        kept.map(|(_, flag)| flag.clone()).collect()
    }

    /// Also preprocesses the file, which finds a missing header or a runaway macro within limits
    /// that libclang lacks.
    pub(super) fn target(&self, path: &Path) -> Result<Target> {
        if let Some(flag) =
            self.flags.iter().find(|flag| REFUSED.iter().any(|it| flag.starts_with(it)))
        {
            let error = Diagnostic::error(format!(
                "`{flag}` changes what the code computes, in a way that pdt does not model"
            ));
            return Err(error.help("import and test the code without that flag").into());
        }
        // The compiler would take such a name for a flag, or for a file of flags.
        let looks_like_flag = path.to_string_lossy().starts_with(['-', '@']);
        let file = if looks_like_flag { Path::new(".").join(path) } else { path.to_owned() };
        self.preprocess(&self.flags, &file, path)?;
        let own = |flag: &&String| {
            flag.starts_with("-i")
                && !flag.starts_with("-isystem")
                && !flag.starts_with("-idirafter")
                || ["-I", "-D", "-U"].iter().any(|it| flag.starts_with(it))
                || !flag.starts_with('-')
        };
        let mut flags: Vec<String> = self.flags.iter().filter(|flag| !own(flag)).cloned().collect();
        flags.extend(["-dM", "-v"].map(String::from));
        let (definitions, report) = self.preprocess(&flags, &PathBuf::from("-"), path)?;
        let macros: FxHashMap<&str, &str> = definitions
            .lines()
            .filter_map(|line| line.strip_prefix("#define ")?.split_once(' '))
            .collect();
        let number = |name: &str| macros.get(name).and_then(|value| value.parse::<i64>().ok());
        let last =
            |flags: [&str; 3]| self.flags.iter().rfind(|flag| flags.contains(&flag.as_str()));
        let machine = Machine {
            int: crate::language::model::IntType {
                signed: true,
                bits: 8 * number("__SIZEOF_INT__").unwrap_or(4) as u8,
            },
            pointer_size: number("__SIZEOF_POINTER__").unwrap_or(8),
            is_big_endian: macros.get("__BYTE_ORDER__") == Some(&"__ORDER_BIG_ENDIAN__"),
            wraps: last(["-fwrapv", "-fno-strict-overflow", "-fno-wrapv"])
                .is_some_and(|it| it != "-fno-wrapv"),
        };
        let has_exact_floats = matches!(number("__FLT_EVAL_METHOD__"), None | Some(0 | 16));
        let arguments = self.arguments(&macros, &report);
        Ok(Target { arguments, prelude: self.prelude(&macros), machine, has_exact_floats })
    }

    fn arguments(&self, macros: &FxHashMap<&str, &str>, report: &str) -> Vec<String> {
        let lenient = [
            "implicit-function-declaration",
            "implicit-int",
            "int-conversion",
            "return-mismatch",
            "incompatible-function-pointer-types",
            "incompatible-pointer-types",
        ];
        let mut arguments =
            Vec::from(["-x", "c", "-w", "-nostdinc", "-fno-builtin"].map(String::from));
        arguments.extend(lenient.map(|warning| format!("-Wno-{warning}")));
        let triple = report.lines().find_map(|line| line.strip_prefix("Target: "));
        arguments.extend(triple.map(|triple| format!("--target={triple}")));
        let is_unsigned = macros.contains_key("__CHAR_UNSIGNED__");
        arguments.push(if is_unsigned { "-funsigned-char" } else { "-fsigned-char" }.into());
        if macros.get("__ARM_SIZEOF_MINIMAL_ENUM") == Some(&"1") {
            arguments.push("-fshort-enums".into());
        }
        if macros.get("__STDC_VERSION__").is_some_and(|&version| version > "201710L") {
            arguments.push("-std=gnu2x".into());
        }
        if macros.get("__STDC_HOSTED__") == Some(&"0") {
            arguments.push("-ffreestanding".into());
        }
        arguments.extend(self.meaningful_flags());
        let folders = report.lines().skip_while(|line| !line.starts_with("#include <...>")).skip(1);
        arguments.extend(
            folders.map_while(|line| line.strip_prefix(' ')).map(|it| format!("-isystem{it}")),
        );
        arguments
    }

    /// Gives clang the compiler's own macros, so that the same code is read, and checks the sizes.
    fn prelude(&self, macros: &FxHashMap<&str, &str>) -> String {
        let mut lines: Vec<String> = Vec::new();
        // The C library's inline and checked forms of its functions mean the same as the plain ones.
        let is_wanted = |name: &str| {
            !name.contains('(')
                && !["__OPTIMIZE__", "_FORTIFY_SOURCE"].contains(&name)
                && !self.flags.iter().any(|flag| flag.strip_prefix("-U") == Some(name))
        };
        for (name, value) in macros.iter().filter(|(name, _)| is_wanted(name)) {
            lines.push(format!("#ifndef {name}\n#define {name} {value}\n#endif"));
        }
        if !macros.contains_key("__clang__") {
            lines.push("#undef __clang__\n#undef __llvm__".into());
        }
        for (ty, size) in SIZES.iter().filter_map(|(ty, name)| Some((ty, macros.get(name)?))) {
            let message = format!(
                "clang gives {ty} another size than {} does",
                self.program.replace(['"', '\\'], "")
            );
            lines.push(format!("_Static_assert(sizeof({ty}) == {size}, \"{message}\");"));
        }
        lines.join("\n") + "\n"
    }

    /// Its standard output and its standard error. Messages name `path`.
    fn preprocess(&self, flags: &[String], file: &Path, path: &Path) -> Result<(String, String)> {
        let program = &self.program;
        let failure = |what: String| {
            Diagnostic::error(format!("cannot preprocess {}: {what}", path.display()))
        };
        let mut command = Command::new(program);
        command.env("LC_ALL", "C").args(flags).args(["-E", "-w", "-x", "c"]).arg(file);
        let output = captured(command, self.timeout).map_err(|error| {
            failure(format!("`{program}`: {error}"))
                .help("name a gcc or clang with --cc, and check the file's includes and macros")
        })?;
        let [text, complaints] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it).into_owned());
        if !output.status.success() {
            let error = failure(format!("`{program}` failed"));
            let error = complaints.lines().take(MOST_COMPLAINTS).fold(error, Diagnostic::note);
            return Err(error.help("give the -I and -D that the file is built with").into());
        }
        Ok((text, complaints))
    }
}
