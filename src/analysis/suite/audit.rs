//! Runs a suite through one version in the evaluator.

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::{Test, Tests};
use crate::analysis::coverage::{MAX_NAMED, Metric, Recorder, Tally};
use crate::analysis::partition::{LocatedRun, Partition, Places};
use crate::diagnostic::Result;
use crate::language::model::{End, Outcome, Spec, Value};
use crate::progress;

/// Rows given to a thread at a time.
const BATCH: usize = 512;

/// Why a test covers nothing.
#[derive(Clone, Debug)]
pub(crate) enum Exclusion {
    Partial(String),
    Invalid(String),
    Faulting(String),
}

impl Test {
    /// The test's values, if they are all there and in the domain.
    pub fn runnable(self, spec: &Spec) -> Result<Vec<Value>, Exclusion> {
        if let Some(reason) = self.unfit {
            return Err(Exclusion::Invalid(reason));
        }
        let mut given = spec.inputs.iter().zip(&self.inputs);
        let missing: Vec<&str> = given
            .clone()
            .filter(|(_, value)| value.is_none())
            .map(|(input, _)| &*input.name)
            .collect();
        if !missing.is_empty() {
            let violation = given.find_map(|(input, value)| input.violation(value.as_ref()?));
            return Err(violation.map_or_else(
                || Exclusion::Partial(format!("it has no value for {}", missing.join(", "))),
                Exclusion::Invalid,
            ));
        }
        let values: Vec<Value> = self.inputs.into_iter().flatten().collect();
        spec.violation(&values).map_or(Ok(values), |reason| Err(Exclusion::Invalid(reason)))
    }
}

/// The values of those tests that have them all, and lie in the domain.
pub(crate) fn runnable(spec: &Spec, tests: &[Test]) -> Vec<Vec<Value>> {
    tests.iter().filter_map(|test| test.clone().runnable(spec).ok()).collect()
}

/// How much an audit records about which tests meet each goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    None,
    /// The first few tests for each.
    Witnesses,
    Everything,
}

pub(crate) struct Audit {
    pub tally: Tally,
    /// For each row, the test's subdomains, if a partition was given.
    pub subdomains: Vec<Places>,
    /// The rows that cover nothing.
    pub set_aside: Vec<(usize, Exclusion)>,
    /// The rows whose expected values are not the version's.
    pub mismatches: Vec<(usize, String)>,
    /// Whether some test passes a loop's bound, so that its result is not known.
    pub passes_bound: bool,
}

impl Audit {
    pub fn new(
        spec: &Spec,
        version: usize,
        metric: Metric,
        partition: Option<&dyn Partition>,
        tests: &dyn Tests,
        detail: Detail,
    ) -> Result<Self> {
        let program = &spec.versions[version].program;
        let most_tests = if detail == Detail::Everything { usize::MAX } else { MAX_NAMED };
        let batch = |batch: usize| {
            let mut audit = Self {
                tally: Tally::new(program, metric).of_first(most_tests),
                subdomains: Vec::new(),
                set_aside: Vec::new(),
                mismatches: Vec::new(),
                passes_bound: false,
            };
            let mut run = partition.map_or_else(|| Recorder::new(metric), |it| it.recorder());
            for row in (batch * BATCH..tests.count()).take(BATCH) {
                let mut landing = tests.test(row)?.runnable(spec).map(|inputs| match partition {
                    Some(partition) if detail == Detail::None => partition.run(spec, &inputs),
                    Some(partition) => partition.run_recorded(spec, &inputs, &mut run),
                    None => LocatedRun {
                        outcome: run.run(spec, version, &inputs),
                        subdomains: Places::new(),
                    },
                });
                let places =
                    landing.as_mut().map(|landing| std::mem::take(&mut landing.subdomains));
                audit.subdomains.push(places.unwrap_or_default());
                match landing.map(|landing| landing.outcome) {
                    Ok(ref outcome @ Outcome { end: End::Fault(ref fault, span), .. }) => {
                        let place = spec.sources.locate(span);
                        audit.passes_bound |= outcome.is_past_bound();
                        audit
                            .mismatches
                            .extend(tests.mismatch(row, version, outcome).map(|how| (row, how)));
                        audit
                            .set_aside
                            .push((row, Exclusion::Faulting(format!("{fault} at {place}"))));
                    }
                    Ok(outcome) => {
                        if detail != Detail::None {
                            audit.tally.add(program, row, &run);
                        }
                        let mismatch = tests.mismatch(row, version, &outcome);
                        audit.mismatches.extend(mismatch.map(|how| (row, how)));
                    }
                    Err(exclusion) => audit.set_aside.push((row, exclusion)),
                }
            }
            progress::advance(audit.subdomains.len());
            Ok(audit)
        };
        progress::begin("running tests", Some(tests.count()));
        if tests.count() <= BATCH {
            return batch(0);
        }
        let batches = (0..tests.count().div_ceil(BATCH)).into_par_iter().map(batch);
        // The first error in the file wins, whichever thread meets it.
        let join = |early: Result<Self>, late: Result<Self>| Ok(early?.followed_by(late?));
        batches.reduce_with(join).unwrap_or_else(|| batch(0))
    }

    fn followed_by(mut self, later: Self) -> Self {
        self.tally.append(later.tally);
        self.subdomains.extend(later.subdomains);
        self.set_aside.extend(later.set_aside);
        self.mismatches.extend(later.mismatches);
        self.passes_bound |= later.passes_bound;
        self
    }

    /// The rows in each subdomain.
    pub fn rows_by_subdomain(&self, subdomains: usize) -> Vec<Vec<usize>> {
        let mut rows = vec![Vec::new(); subdomains];
        for (row, subdomain) in self.subdomains.iter().enumerate() {
            subdomain.iter().for_each(|&subdomain| rows[subdomain as usize].push(row));
        }
        rows
    }
}
