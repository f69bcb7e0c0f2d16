//! Runs a mutant on a test, and says whether the test notices it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::reuse::results_differ;
use crate::analysis::suite::{Tests, Unstated};
use crate::diagnostic::{Result, Span};
use crate::language::model::{Block, End, Fault, Outcome, Spec, StmtKind, Value, Version};

/// A mutant whose loop goes on this many rounds past its bound is taken never to end.
const EXTRA_ROUNDS: u64 = 10_000;

/// How a test notices a mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kill {
    /// It gives another result.
    Result,
    /// A loop is still running 10,000 rounds past its bound.
    Timeout,
    /// It faults, which in compiled C may take a sanitiser to see.
    Fault,
}

/// An input on which the version does not fault, with its result.
pub(crate) struct Trial {
    pub row: usize,
    pub inputs: Vec<Value>,
    pub result: Outcome,
    /// `None` checks the whole result.
    pub unstated: Option<Unstated>,
}

impl Trial {
    pub fn new(spec: &Spec, version: usize, inputs: Vec<Value>) -> Option<Self> {
        let result =
            spec.violation(&inputs).is_none().then(|| spec.run(version, &inputs, &mut ()))?;
        (!result.is_fault()).then_some(Self { row: 0, inputs, result, unstated: None })
    }

    pub fn of_suite(spec: &Spec, version: usize, tests: &dyn Tests) -> Result<Vec<Self>> {
        let mut trials = Vec::new();
        for row in 0..tests.count() {
            let trial = tests
                .test(row)?
                .runnable(spec)
                .ok()
                .and_then(|inputs| Self::new(spec, version, inputs));
            trials.extend(trial.map(|trial| Self {
                row,
                unstated: tests.unstated(row, version),
                ..trial
            }));
        }
        Ok(trials)
    }

    pub fn kills(&self, spec: &Spec, version: usize, mutant: &Version) -> Option<Kill> {
        let Some(mut result) = run(spec, mutant, &self.inputs) else { return Some(Kill::Timeout) };
        if result.is_fault() {
            return (!result.is_past_bound()).then_some(Kill::Fault);
        }
        if let Some(Unstated { end, outputs }) = &self.unstated {
            // An empty cell is the only way to expect nothing.
            if *end && self.result.end != End::Nothing {
                result.end.clone_from(&self.result.end);
            }
            outputs.iter().for_each(|&at| result.outputs[at].clone_from(&self.result.outputs[at]));
        }
        let types = [&spec.versions[version], mutant].map(|it| it.returns.as_ref());
        results_differ(&self.result, &result, types).then_some(Kill::Result)
    }
}

/// The mutant's result, or `None` for a timeout. A loop's bound was chosen for the version, so the
/// mutant may go on past it.
pub(crate) fn run(spec: &Spec, mutant: &Version, inputs: &[Value]) -> Option<Outcome> {
    let result = spec.run_version(mutant, inputs, &mut ());
    let End::Fault(Fault::LoopBound, span) = result.end else { return Some(result) };
    let longer = spec.run_version(&with_longer_loop(mutant, span, EXTRA_ROUNDS), inputs, &mut ());
    (longer.end != result.end).then_some(longer)
}

pub(super) fn with_longer_loop(mutant: &Version, span: Span, rounds: u64) -> Version {
    fn lengthen(block: &mut Block, span: Span, rounds: u64) {
        for statement in block {
            crate::deep(|| match &mut statement.kind {
                StmtKind::While { max, .. } if statement.span == span => *max += rounds,
                StmtKind::While { body, .. } => lengthen(body, span, rounds),
                StmtKind::If { arms, otherwise } => {
                    arms.iter_mut()
                        .map(|arm| &mut arm.then)
                        .chain([otherwise])
                        .for_each(|it| lengthen(it, span, rounds));
                }
                _ => {}
            });
        }
    }
    let mut longer = mutant.clone();
    longer.program.functions.iter_mut().for_each(|it| lengthen(&mut it.body, span, rounds));
    longer
}
