//! The criteria and their goals: which a suite meets, which an input could meet, and which none
//! can.

mod assess;
mod criterion;
mod defects;
mod formulas;
mod goals;
mod growth;
mod pairs;
mod reasons;
mod recorder;
mod tally;
mod vector;
mod witness;
mod wording;

pub(crate) use assess::{MAX_NAMED, Status, assess};
pub use criterion::Criterion;
pub(crate) use criterion::Metric;
pub(crate) use defects::{dead_branches, faults};
pub(crate) use formulas::Formulas;
pub(crate) use goals::{Aim, Goal, condition_name, goals_of};
pub(crate) use growth::{canonical_pairs, grow_pairs};
pub(crate) use recorder::Recorder;
pub(crate) use tally::Tally;
pub(crate) use vector::Vector;
pub(crate) use witness::WitnessSearch;
pub(crate) use wording::path_facts;
