//! The `pdt` command.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::process::{self, ExitCode};

/// The system's allocator, but running out of memory is a refusal like any other, not an abort.
struct Refusing;

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

/// Nothing here may allocate.
fn out_of_memory() -> ! {
    let _ = io::stderr().write_all(
        b"error: out of memory\n = help: allow pdt more memory, or give it a smaller spec, \
          suite or history\n",
    );
    process::exit(2)
}

fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        out_of_memory();
    }
    memory
}

/// Z3 has its own allocator. Where that fails, Z3's bindings panic or its exception aborts the
/// process, and only the system's last error says why.
///
/// The reader of workbooks can panic on a damaged file. The library turns that into an error, so
/// the panic itself is not printed.
fn handle_crashes() {
    fn check() {
        if io::Error::last_os_error().kind() == io::ErrorKind::OutOfMemory {
            out_of_memory();
        }
    }
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        check();
        if !panic.location().is_some_and(|place| place.file().contains("calamine")) {
            usual(panic);
        }
    }));
    #[cfg(unix)]
    {
        extern "C" fn on_abort(_: libc::c_int) {
            check();
        }
        // SAFETY: the handler runs on the aborting thread. It returns to `abort`, or ends the process.
        unsafe { libc::signal(libc::SIGABRT, on_abort as *const () as libc::sighandler_t) };
    }
}

// SAFETY: every call goes to `System` unchanged, and none unwinds.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

fn main() -> ExitCode {
    handle_crashes();
    // Libclang would parse on a small stack of its own, which deeply nested code overflows.
    // SAFETY: no other thread has started.
    unsafe { std::env::set_var("LIBCLANG_NOTHREADS", "1") };
    pdt::run()
}
