//! Supplies Z3 to the linker: the folder named by `PDT_Z3_DIR`, or else the Z3 team's own wheel,
//! which pip fetches once into a per-user folder.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

const REQUIREMENTS: &str = "z3-requirements.txt";
const WHEEL_FOLDER: &str = "z3-5.5.0.0";

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed={REQUIREMENTS}");
    println!("cargo::rerun-if-env-changed=PDT_Z3_DIR");
    println!("cargo::rerun-if-env-changed=PDT_RELOCATABLE");
    // docs.rs has no network, and links nothing.
    if env::var_os("DOCS_RS").is_some() {
        return ExitCode::SUCCESS;
    }
    let found = match env::var_os("PDT_Z3_DIR") {
        Some(folder) => library_folder(Path::new(&folder)),
        None => fetched_library_folder(),
    };
    match found.and_then(|folder| supply_cxx_runtime().map(|()| folder)) {
        Ok(folder) => {
            let folder = folder.display();
            println!("cargo::rerun-if-changed={folder}");
            println!("cargo::rustc-link-search=native={folder}");
            println!("cargo::rustc-env=PDT_Z3_LIB_DIR={folder}");
            // `packaging/build` sets this, and ships Z3 beside the binary.
            match env::var_os("PDT_RELOCATABLE") {
                Some(_) => println!("cargo::rustc-link-arg=-Wl,-rpath,$ORIGIN/../lib/pdt"),
                None => println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}"),
            }
            // A dependent's build script reads this as DEP_PDT_Z3_LIB_DIR, to set its own rpath.
            println!("cargo::metadata=lib_dir={folder}");
            ExitCode::SUCCESS
        }
        Err(cause) => {
            eprintln!(
                "pdt needs Z3 5 and could not get it: {cause}\n\n\
                 Supply Z3 in one of two ways:\n  \
                 - install pip and connect to the network; the build then fetches Z3 by itself\n  \
                 - set PDT_Z3_DIR to a folder that holds libz3, such as an unpacked Z3 release"
            );
            ExitCode::FAILURE
        }
    }
}

/// z3-sys links with `-lstdc++`, a name that only comes with a C++ compiler. Without one, a linker
/// script of that name points to the runtime library, which Z3 needs anyway.
fn supply_cxx_runtime() -> Result<(), String> {
    let linker = env::var_os("RUSTC_LINKER").unwrap_or_else(|| "cc".into());
    let probe = Command::new(linker).arg("-print-file-name=libstdc++.so").output();
    // The compiler answers with the bare name if it has no such file.
    let is_missing = probe.is_ok_and(|output| output.stdout.trim_ascii() == b"libstdc++.so");
    let Some(folder) = env::var_os("OUT_DIR").map(PathBuf::from).filter(|_| is_missing) else {
        return Ok(());
    };
    println!("cargo::rustc-link-search=native={}", folder.display());
    fs::write(folder.join("libstdc++.so"), "INPUT(-l:libstdc++.so.6)\n")
        .map_err(|error| format!("cannot write to {}: {error}", folder.display()))
}

/// The folder at or below `root` that holds the library.
fn library_folder(root: &Path) -> Result<PathBuf, String> {
    let library = format!("libz3{}", env::consts::DLL_SUFFIX);
    ["", "lib", "bin", "z3/lib"]
        .iter()
        .filter_map(|below| root.join(below).canonicalize().ok())
        .find(|folder| folder.join(&library).is_file())
        .ok_or_else(|| format!("{} holds no {library}", root.display()))
}

/// The library lives outside `target/`, because an installed binary outlasts that folder.
fn fetched_library_folder() -> Result<PathBuf, String> {
    let data = env::var_os("XDG_DATA_HOME")
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute())
        .or_else(|| env::home_dir().map(|home| home.join(".local/share")))
        .ok_or("there is no home folder to keep it in")?;
    let home = data.join("pdt").join(WHEEL_FOLDER);
    library_folder(&home).or_else(|_| {
        let staging = home.with_file_name(format!("staging-{}", std::process::id()));
        // The rename fails if another build got there first, and its copy serves as well.
        let fetched = pip_install(&staging).map(|()| fs::rename(&staging, &home));
        let _ = fs::remove_dir_all(&staging);
        fetched.and_then(|_| library_folder(&home))
    })
}

fn pip_install(target: &Path) -> Result<(), String> {
    let launchers: [(&str, &[&str]); 3] =
        [("python3", &["-m", "pip"]), ("pip3", &[]), ("pip", &[])];
    let (program, prefix) = launchers
        .into_iter()
        .find(|(program, prefix)| {
            let probe = Command::new(program).args(*prefix).arg("--version").output();
            probe.is_ok_and(|output| output.status.success())
        })
        .ok_or("pip is not installed")?;
    let output = Command::new(program)
        .args(prefix)
        .args(["install", "--quiet", "--no-deps", "--no-compile", "--only-binary=:all:"])
        .args(["--require-hashes", "--requirement", REQUIREMENTS, "--target"])
        .arg(target)
        .output()
        .map_err(|error| format!("pip did not start: {error}"))?;
    if output.status.success() {
        Ok(())
    } else {
        Err(format!("pip failed:\n{}", String::from_utf8_lossy(&output.stderr)))
    }
}
