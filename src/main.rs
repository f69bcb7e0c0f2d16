//! The `pdt` command.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::process::{self, ExitCode};

/// The system's allocator, but running out of memory is a refusal like any other, not an abort.
struct Refusing;

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        // Nothing here may allocate.
        let _ = io::stderr().write_all(
            b"error: out of memory\n = help: allow pdt more memory, or give it a smaller spec, \
              suite or history\n",
        );
        process::exit(2);
    }
    memory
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
    pdt::run()
}
