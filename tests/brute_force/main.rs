//! Races the built `pdt` against running every input of seeded random specs.
//!
//! The oracle has its own tree and interpreter and shares no code with `pdt`. A failure prints the
//! seed, the spec and the commands. `PDT_SEEDS=100..500 cargo test --test brute_force` runs other
//! seeds.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod case;
#[path = "../common/mod.rs"]
mod common;
mod edits;
mod findings;
mod goals;
mod interpreter;
mod mutants;
mod partitions;
mod random_code;
mod random_spec;
mod reuse;
mod situations;
mod suites;
mod text;
mod tree;
mod variety;
