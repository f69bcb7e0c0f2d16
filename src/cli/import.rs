//! `pdt import`: runs the user's preprocessor, and writes the spec.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use clap::Args;

use super::{Context, Status, files};
use crate::diagnostic::{Diagnostic, Result};
use crate::formats::c::{self, File, Request, Stub};

/// A few macros can expand without end, and an include can be a device.
const MAX_PREPROCESSED_BYTES: u64 = 32 << 20;
const LEAST_PATIENCE: Duration = Duration::from_secs(30);

/// Write a spec for a C function, with one version for each file
#[derive(Args)]
#[command(after_help = "Example:
  pdt import specs/c/advisory.c --function advise --setup load_thresholds -o advisory.pdt")]
pub(super) struct Import {
    /// The C files, oldest first; each version is named after its file
    #[arg(required = true, value_name = "FILE.c")]
    files: Vec<PathBuf>,
    /// The function to test
    #[arg(long, value_name = "NAME")]
    function: String,
    /// A function to run first; what it writes is no input
    #[arg(long, value_name = "NAME")]
    setup: Option<String>,
    /// Leave out the inputs that fail this test, written as in a spec
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    assume: Vec<String>,
    /// The most rounds of a loop that does not count between constants
    #[arg(long, value_name = "N")]
    unroll: Option<u32>,
    /// Make the results of an undefined function inputs, and its arguments outputs, for N calls
    #[arg(long, value_name = "NAME[=N]")]
    stub: Vec<Stub>,
    /// A global that starts from its initialiser, and is no input
    #[arg(long, value_name = "NAME")]
    constant: Vec<String>,
    /// The number of elements that a pointer parameter points to
    #[arg(long, value_name = "NAME=N", value_parser = length)]
    length: Vec<(String, usize)>,
    /// A folder with headers
    #[arg(short = 'I', value_name = "FOLDER")]
    include: Vec<PathBuf>,
    /// A macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// The gcc or clang that preprocesses, with any flags; it sets the sizes of types [default: $CC, else cc]
    #[arg(long, value_name = "COMMAND")]
    cc: Option<String>,
}

fn length(text: &str) -> Result<(String, usize), &'static str> {
    let pair =
        text.split_once('=').and_then(|(name, count)| Some((name.to_owned(), count.parse().ok()?)));
    pair.filter(|(_, count)| (1..=100_000).contains(count))
        .ok_or("write NAME=N, with N from 1 to 100000")
}

/// The way to `path` from the folder of the file that `-o` names.
pub(super) fn seen_from_output(context: &Context, path: &Path) -> String {
    let folder = context.output().map_or(Path::new("."), files::folder_of);
    let relative = || pathdiff::diff_paths(path.canonicalize().ok()?, folder.canonicalize().ok()?);
    let way = relative().filter(|_| path.is_relative()).unwrap_or(path.to_owned());
    if way.as_os_str().is_empty() { ".".to_owned() } else { way.display().to_string() }
}

impl Import {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let compiler =
            self.cc.clone().or(std::env::var("CC").ok()).filter(|cc| !cc.trim().is_empty());
        let compiler: Vec<&str> = compiler.as_deref().unwrap_or("cc").split_whitespace().collect();
        let mut sources = Vec::new();
        for (path, version) in self.files.iter().zip(self.version_names()?) {
            if context
                .output()
                .and_then(|output| output.canonicalize().ok())
                .is_some_and(|output| path.canonicalize().is_ok_and(|own| own == output))
            {
                let error = Diagnostic::error(format!("-o would replace {}", path.display()));
                return Err(error.help("name a .pdt file").into());
            }
            files::read(path)?;
            sources.push(File {
                name: path.display().to_string(),
                from_spec: seen_from_output(context, path),
                version,
                preprocessed: self.preprocess(
                    &compiler,
                    path,
                    context.timeout().max(LEAST_PATIENCE),
                )?,
            });
        }
        let request = Request {
            files: sources,
            function: self.function.clone(),
            setup: self.setup.clone(),
            assumptions: self.assume.clone(),
            unroll: self.unroll,
            stubs: self.stub.clone(),
            constants: self.constant.clone(),
            lengths: self.length.clone(),
            defines: self.define.clone(),
            include_folders: self
                .include
                .iter()
                .map(|folder| seen_from_output(context, folder))
                .collect(),
            has_short_enums: compiler.contains(&"-fshort-enums"),
        };
        let read = |name: &str| {
            let bytes = files::read(Some(Path::new(name)).filter(|path| path.is_file())?).ok()?;
            Some(String::from_utf8_lossy(&bytes).into_owned())
        };
        let imported = c::import(&request, &read)?;
        crate::check::check("the imported spec", imported.text.clone(), &mut |_| {
            Err("an import has no includes".into())
        })?;
        imported.warnings.iter().for_each(|warning| context.warn(warning));
        context.write(context.output().unwrap_or(Path::new("-")), &imported.text)?;
        Ok(Status::Done)
    }

    /// The files' stems, or their folders' names where the stems are alike.
    fn version_names(&self) -> Result<Vec<String>> {
        let stem =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let folder = |path: &Path| {
            path.parent()
                .and_then(Path::file_name)
                .map_or(stem(path), |name| name.to_string_lossy().into_owned())
        };
        let ways: [&dyn Fn(&Path) -> String; 2] = [&stem, &folder];
        let mut candidates = ways.iter().map(|name| {
            self.files.iter().map(|path| name(path)).collect::<indexmap::IndexSet<_>>()
        });
        let names = candidates.find(|names| names.len() == self.files.len()).ok_or_else(|| {
            Diagnostic::error("two files would give their versions the same name")
                .help("rename one, or put each in a folder named after its version")
        })?;
        Ok(Vec::from_iter(names))
    }

    fn preprocess(&self, compiler: &[&str], path: &Path, patience: Duration) -> Result<String> {
        let failure = |what: String| {
            Diagnostic::error(format!("cannot preprocess {}: {what}", path.display()))
        };
        let mut command = Command::new(compiler[0]);
        command.args(&compiler[1..]).args(["-E", "-dD", "-w", "-x", "c"]);
        for folder in &self.include {
            command.arg("-I").arg(folder);
        }
        command.args(self.define.iter().map(|define| format!("-D{define}")));
        // The compiler would take such a name for a flag, or for a file of flags.
        let looks_like_flag = path.to_string_lossy().starts_with(['-', '@']);
        command.arg(if looks_like_flag { Path::new(".").join(path) } else { path.to_owned() });
        match captured(&mut command, patience) {
            Ok((true, text, _)) => Ok(text),
            Ok((false, _, complaints)) => {
                let error = failure(format!("`{}` failed", compiler[0]));
                let error = complaints.lines().take(12).fold(error, Diagnostic::note);
                Err(error.help("give the -I and -D that the file is built with").into())
            }
            Err(error) => {
                let help =
                    "name a gcc or clang with --cc, and check the file's includes and macros";
                Err(failure(format!("`{}`: {error}", compiler[0])).help(help).into())
            }
        }
    }
}

/// Whether the command succeeded, and what it wrote to each stream.
fn captured(command: &mut Command, patience: Duration) -> std::io::Result<(bool, String, String)> {
    let streams = [tempfile::tempfile()?, tempfile::tempfile()?];
    let mut child = command
        .stdin(Stdio::null())
        .stdout(streams[0].try_clone()?)
        .stderr(streams[1].try_clone()?)
        .spawn()?;
    let started = Instant::now();
    let status = loop {
        let status = child.try_wait()?;
        let size = streams[0].metadata()?.len() + streams[1].metadata()?.len();
        if size > MAX_PREPROCESSED_BYTES || status.is_none() && started.elapsed() > patience {
            child.kill().and_then(|()| child.wait())?;
            return Err(std::io::Error::other(format!(
                "it passed the limit of 32 MiB or {} s",
                patience.as_secs()
            )));
        }
        match status {
            Some(status) => break status,
            None => std::thread::sleep(Duration::from_millis(2)),
        }
    };
    let [text, complaints] = streams.map(|mut stream| {
        let mut bytes = Vec::new();
        std::io::Seek::rewind(&mut stream)?;
        stream.read_to_end(&mut bytes).map(|_| String::from_utf8_lossy(&bytes).into_owned())
    });
    Ok((status.success(), text?, complaints?))
}
