//! The `pdt` command.

fn main() -> std::process::ExitCode {
    pdt::run()
}
