//! The readers of suites, histories and JUnit reports.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pdt::fuzzing::table(bytes));
