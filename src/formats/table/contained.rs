//! Runs another crate's reader, which may panic on a damaged file.

use std::cell::Cell;
use std::panic::{self, UnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// None if `read` panics, and then nothing is printed. Other panics reach the hook that was set.
pub(super) fn contained<T>(read: impl FnOnce() -> T + UnwindSafe) -> Option<T> {
    static HOOKED: Once = Once::new();
    HOOKED.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CONTAINED.get() {
                report(panic);
            }
        }));
    });
    IS_CONTAINED.set(true);
    let result = panic::catch_unwind(read).ok();
    IS_CONTAINED.set(false);
    result
}
