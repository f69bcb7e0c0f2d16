//! Running a command: on a large stack, with a progress line, and stopping cleanly on Ctrl-C.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::files;
use crate::diagnostic::{Diagnostic, Result};
use crate::progress::{self, Progress};

const STACK_BYTES: usize = 64 << 20;
/// Quicker work shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);
const REDRAW_EVERY: Duration = Duration::from_millis(100);
/// After the time limit, work gets this long to report what it knows.
const GRACE: Duration = Duration::from_secs(3);
const UNDECIDED: i32 = 3;
/// What a shell reports for a program that Ctrl-C stopped.
const INTERRUPTED: i32 = 130;

/// One line on standard error, drawn only if that is a terminal.
pub(super) struct ProgressLine(ProgressBar);

impl ProgressLine {
    pub fn new(wanted: bool) -> Self {
        let target =
            if wanted { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
        let style = ProgressStyle::with_template("{wide_msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_spinner());
        Self(ProgressBar::with_draw_target(None, target).with_style(style))
    }

    /// Takes the line off the screen while `write` runs.
    pub fn hiding<T>(&self, write: impl FnOnce() -> T) -> T {
        if self.is_drawn() { self.0.suspend(write) } else { write() }
    }

    fn is_drawn(&self) -> bool {
        !self.0.is_hidden() && self.0.elapsed() + REDRAW_EVERY >= PATIENCE
    }

    fn draw(&self, Progress { stage, done, total }: Progress, elapsed: Duration) {
        let count = match total {
            Some(total) => format!(": {done} of {total}"),
            None if done > 0 => format!(": {done}"),
            None => String::new(),
        };
        self.0.set_message(format!("{stage}{count} ({} s)", elapsed.as_secs()));
    }

    fn clear(&self) {
        if self.is_drawn() {
            self.0.finish_and_clear();
        }
    }
}

pub(super) fn watched<T: Send>(
    line: &ProgressLine,
    deadline: Option<Instant>,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    // This fails where signals are ignored on purpose, as under `nohup`; they then stay ignored.
    let _ = ctrlc::try_set_handler(|| {
        let _no_temporary_file = files::pause_writing();
        if io::stderr().is_terminal() {
            let _ = writeln!(io::stderr());
        }
        std::process::exit(INTERRUPTED);
    });
    let started = Instant::now();
    let (finished, finish) = mpsc::channel();
    thread::scope(|scope| {
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, move || finished.send(work()).is_ok())
            .map_err(|error| Diagnostic::error(format!("cannot start a thread: {error}")))?;
        let outcome = loop {
            match finish.recv_timeout(REDRAW_EVERY) {
                Ok(outcome) => break outcome,
                Err(_) if deadline.is_some_and(|end| Instant::now() > end + GRACE) => {
                    let _no_temporary_file = files::pause_writing();
                    line.clear();
                    let stage = progress::current().stage;
                    let _ = writeln!(
                        io::stderr(),
                        "error: the time limit was reached while {stage}, with no result"
                    );
                    std::process::exit(UNDECIDED);
                }
                Err(RecvTimeoutError::Timeout) if started.elapsed() < PATIENCE => {}
                Err(RecvTimeoutError::Timeout) => line.draw(progress::current(), started.elapsed()),
                Err(RecvTimeoutError::Disconnected) => {
                    break Err(Diagnostic::error("the work stopped without a result").into());
                }
            }
        };
        line.clear();
        outcome
    })
}
