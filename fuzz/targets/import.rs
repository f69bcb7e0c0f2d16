//! The C importer, after the preprocessor.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| pdt::fuzzing::import(text));
