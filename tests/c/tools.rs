//! The compilers and runners that act as referees.

use std::io::Write;
use std::process::Command;

use crate::common::{Folder, Run};

/// Whether to run every random function and every mutant, not a sample.
pub fn is_full_run() -> bool {
    std::env::var_os("PDT_FULL").is_some()
}

/// Goes round the test runner's capture, so that it is seen.
pub fn announce(text: &str) {
    std::io::stderr().write_all(format!("{text}\n").as_bytes()).unwrap();
}

/// The command in `variable`, or else `usual`, if it runs. A test that gets `None` is skipped.
pub fn referee(variable: &str, usual: &str) -> Option<String> {
    let command = std::env::var(variable).unwrap_or(usual.to_owned());
    let mut words = command.split(' ');
    let tried = Command::new(words.next().unwrap()).args(words).arg("--version").output();
    if tried.is_ok_and(|output| output.status.success()) {
        return Some(command);
    }
    assert!(std::env::var_os("PDT_REFEREES").is_none(), "`{command}` is required; see {variable}");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    announce(&format!("SKIPPED {test}: install `{usual}`, or name it in {variable}"));
    None
}

pub fn clang() -> Option<String> {
    referee("PDT_CLANG", "clang-19")
}

/// Ends the program at the first undefined behaviour.
pub const SANITISED: &str = "-fsanitize=undefined -fsanitize-trap=undefined";

impl Folder {
    /// Runs a command, split at spaces, in the folder.
    pub fn tool(&self, command: &str) -> Run {
        let mut words = command.split_whitespace();
        let program = words.next().unwrap();
        let program = program.strip_prefix("./").map_or(program.into(), |own| self.path(own));
        Run::of(Command::new(program).args(words).current_dir(self.path("")))
    }

    /// Compiles `source` as `program`, and runs that.
    #[track_caller]
    pub fn compiled(&self, compiler: &str, source: &str) -> Run {
        let flags = "-w -ffp-contract=off -fno-builtin";
        self.tool(&format!("{compiler} {flags} {source} -o program -lm")).exits(0);
        // A mutant's loop may have no end.
        self.tool("timeout 20 ./program")
    }
}

/// A folder with the function `f` of `code` imported as `s.pdt`.
#[track_caller]
pub fn imported(code: &str, flags: &str) -> Folder {
    let folder = Folder::new().with("f.c", code);
    folder.pdt(&format!("import f.c --function f {flags} -o s.pdt")).exits(0);
    folder
}

/// The generated suite meets every goal that can be met, and passes against the compiled code
/// under the sanitisers. Gives the suite's header.
#[track_caller]
pub fn round_trip(code: &str, flags: &str) -> String {
    let folder = imported(code, flags);
    let goals = &folder.json("generate s.pdt --minimal --boundary --adopt -o t.csv")["goals"];
    assert_eq!(goals["missed"], 0, "{code}");
    folder.pdt("export s.pdt --tests t.csv --to c -o test.c").exits(0);
    let run =
        folder.compiled("cc -fsanitize=address,undefined -fno-sanitize-recover=all", "test.c");
    assert_eq!(run.code, Some(0), "{code}\n{}{}", run.stdout, run.stderr);
    folder.read("t.csv").lines().next().unwrap().to_owned()
}

/// A value of a JSON report, as a cell of a CSV file.
pub fn cell(value: &serde_json::Value) -> String {
    format!("\"{}\"", value.to_string().replace('"', ""))
}
