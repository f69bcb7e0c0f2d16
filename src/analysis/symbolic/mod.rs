//! Symbolic execution: code as formulas over the inputs. Nothing here calls the solver.
//!
//! A formula is valid only for inputs within their types and ranges; simplifications rely on that.

mod axis;
mod build;
mod calendar;
mod cancel;
mod control;
mod difference;
mod encoding;
mod execute;
mod facts;
mod faults;
mod relevance;
mod rewrite;
mod shape;
mod show;
mod slice;
mod terms;
mod value_set;
mod words;

pub(crate) use axis::{Axis, Simplicity};
pub(crate) use difference::DifferenceConstraint;
pub(crate) use encoding::{Comparison, Encoding, Ending, Event, EventKind, Site};
pub(crate) use execute::{encode, encode_flipped, encode_predicate, encode_test};
pub(crate) use facts::{Features, Reads, Sort};
pub(crate) use rewrite::Rewriter;
pub(crate) use slice::MAX_CUTS;
pub(crate) use terms::{Node, Term, Terms, Var, Variable};
pub(crate) use value_set::{Cut, ValueSet};
