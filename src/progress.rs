//! How far the current job is. Stages count here; whoever has a terminal may look.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

static STAGE: Mutex<(&str, Option<u64>)> = Mutex::new(("working", None));
static DONE: AtomicU64 = AtomicU64::new(0);

thread_local!(static IS_SEEN: Cell<bool> = const { Cell::new(true) });

pub(crate) struct Progress {
    pub stage: &'static str,
    pub done: u64,
    pub total: Option<u64>,
}

/// Starts a stage of `total` steps, where that is known.
pub(crate) fn begin(stage: &'static str, total: Option<usize>) {
    if !IS_SEEN.get() {
        return;
    }
    *STAGE.lock().unwrap_or_else(PoisonError::into_inner) = (stage, total.map(|n| n as u64));
    DONE.store(0, Ordering::Relaxed);
}

pub(crate) fn advance(steps: usize) {
    if IS_SEEN.get() {
        DONE.fetch_add(steps as u64, Ordering::Relaxed);
    }
}

/// For work that runs beside the stage on show.
pub(crate) fn unseen<T>(work: impl FnOnce() -> T) -> T {
    let before = IS_SEEN.replace(false);
    let result = work();
    IS_SEEN.set(before);
    result
}

pub(crate) fn current() -> Progress {
    let (stage, total) = *STAGE.lock().unwrap_or_else(PoisonError::into_inner);
    Progress { stage, done: DONE.load(Ordering::Relaxed), total }
}
