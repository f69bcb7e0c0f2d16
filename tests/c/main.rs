//! `pdt import` and `pdt export`, held to what compilers and test runners do.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used, clippy::panic)]

#[path = "../common/mod.rs"]
mod common;
mod evidence;
mod export;
mod generator;
mod meaning;
mod memory;
mod mutants;
mod programs;
mod projects;
mod random;
mod refusals;
mod stored;
mod tools;
mod verdicts;
