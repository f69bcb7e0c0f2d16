//! The checked spec, its values, and the evaluator. Nothing here knows of the solver.

mod edit;
mod evaluate;
mod floats;
mod operator;
mod program;
mod range_test;
mod release;
mod run;
mod spec;
mod tag;
mod types;
mod value;

pub(crate) use crate::number::{
    Number, compare_numbers, decimal_places, parse_number, power_of_ten, show_number,
};
pub(crate) use edit::Edit;
pub use edit::{EditKind, MutantKind};
pub(crate) use floats::InDoubles;
pub(crate) use operator::{Fault, Op};
pub(crate) use program::{
    Arm, Block, Condition, Decision, DecisionId, Expr, ExprId, Function, FunctionId, Logic, Lvalue,
    Member, Program, Stmt, StmtKind,
};
pub(crate) use range_test::RangeTest;
pub(crate) use release::{Admission, Earlier, Release};
pub use release::{InterfaceChange, InterfaceChangeKind};
pub(crate) use run::{Conditions, End, Observer, Outcome, Seen, Step};
pub use spec::Flavour;
pub(crate) use spec::{
    Category, Choice, Column, Group, HarnessEntry, Input, Predicate, Range, Spec, Version,
};
pub(crate) use tag::Tag;
pub(crate) use types::{Enum, FloatType, IntType, Record, RecordKind, Type};
pub(crate) use value::Value;
