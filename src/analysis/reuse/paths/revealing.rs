//! Tests that show a change, in each new subdomain where there is one to show.

use std::collections::BTreeMap;

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashSet;

use super::Overlap;
use crate::analysis::partition::{Partition, subdomain_id};
use crate::analysis::reuse::Pair;
use crate::analysis::suite::SuiteBuilder;
use crate::analysis::symbolic::Ending;
use crate::diagnostic::Result;
use crate::language::model::Value;
use crate::progress;

impl Pair {
    /// Adds a test for each new subdomain in which results differ and no test shows it.
    pub fn reveal(self, suite: &mut SuiteBuilder, overlap: &Overlap) -> Result<()> {
        let spec = suite.search.prover.spec;
        let shown_in = |inputs: &[Value]| {
            let [old, new] = [overlap.old, overlap.new].map(|side| side.run(spec, inputs));
            new.subdomains().next().filter(|_| self.differ(spec, &old.outcome, &new.outcome))
        };
        progress::begin("running tests", None);
        let tests = suite.tests.par_iter().with_min_len(64);
        let shown: FxHashSet<usize> =
            tests.filter_map(|test| shown_in(&test.clone().runnable(spec).ok()?)).collect();

        // For each subdomain, an input, and whether the old version faults on it.
        let mut found = BTreeMap::<usize, (Vec<Value>, bool)>::new();
        let past_bound = suite.search.prover.encoding(self.old)?.past_bound;
        let within_bounds = suite.search.terms().not(past_bound);
        let stage = "looking for changed results";
        overlap.walk(suite.search.prover, stage, |[old, new], region, solver| {
            let Some((subdomain, ending)) = new.subdomain.zip(new.ending.as_ref()) else { return };
            let faulted = old.ending.is_none();
            // Prefer a changed result to an input on which the old version faults.
            let is_better = found.get(&subdomain).is_none_or(|(_, known)| *known && !faulted);
            if is_better && !shown.contains(&subdomain) {
                let differs =
                    |old: &Ending| old.differs(&mut solver.terms, ending, self.types(spec));
                let differs = old.ending.as_ref().map_or(within_bounds, differs);
                let near = region
                    .with(solver, differs, |it, solver| it.example_near(solver, &suite.starts));
                found.extend(near.map(|inputs| (subdomain, (inputs, faulted))));
            }
        })?;

        let found: Vec<_> = found.into_iter().map(|(at, (inputs, _))| (at, inputs)).collect();
        let is_wrong = |(subdomain, inputs): &&(usize, Vec<Value>)| {
            spec.violation(inputs).is_some() || shown_in(inputs) != Some(*subdomain)
        };
        if let Some((_, inputs)) = found.par_iter().with_min_len(64).find_first(is_wrong) {
            suite.search.prover.confirm(inputs, false)?;
        }
        for (subdomain, inputs) in found {
            suite.add(inputs, format!("shows the change in {}", subdomain_id(Some(subdomain))));
        }
        Ok(())
    }
}
