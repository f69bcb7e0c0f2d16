//! The parser, formatter, checker and evaluator.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| pdt::fuzzing::spec(text));
