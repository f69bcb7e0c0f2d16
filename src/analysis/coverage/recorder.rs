//! Notes every evaluation of a decision in one run.

use super::Metric;
use crate::language::model::{Decision, DecisionId, Observer, Outcome, Seen, Spec, Value};

pub(crate) struct Recorder {
    /// The values of skipped conditions are recorded for decisions of up to this many conditions.
    most_conditions: usize,
    seen: Vec<Seen>,
    /// Each evaluation's decision, and where its conditions end in `seen`.
    ends: Vec<(DecisionId, usize)>,
}

impl Recorder {
    /// Records everything that the metric's goals depend on.
    pub fn new(metric: Metric) -> Self {
        let most_conditions = if metric.needs_skipped() { usize::MAX } else { 0 };
        Self { most_conditions, seen: Vec::new(), ends: Vec::new() }
    }

    pub fn with_skipped_up_to(self, conditions: usize) -> Self {
        Self { most_conditions: self.most_conditions.max(conditions), ..self }
    }

    /// A run that faults leaves no evaluations.
    pub fn run(&mut self, spec: &Spec, version: usize, inputs: &[Value]) -> Outcome {
        self.seen.clear();
        self.ends.clear();
        let outcome = spec.run(version, inputs, self);
        if outcome.is_fault() {
            self.ends.clear();
        }
        outcome
    }

    pub fn evaluations(&self) -> impl ExactSizeIterator<Item = (DecisionId, &[Seen])> {
        let mut start = 0;
        self.ends.iter().map(move |&(decision, end)| {
            (decision, &self.seen[std::mem::replace(&mut start, end)..end])
        })
    }
}

impl Observer<'_> for Recorder {
    fn wants_skipped(&self, decision: &Decision) -> bool {
        decision.conditions.len() <= self.most_conditions
    }

    #[inline]
    fn decided(&mut self, decision: DecisionId, conditions: &[Seen], _: bool) {
        match conditions {
            &[only] => self.seen.push(only),
            _ => self.seen.extend(conditions),
        }
        self.ends.push((decision, self.seen.len()));
    }
}
